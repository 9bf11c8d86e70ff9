package server

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"gzl/analysis/diag"
	"gzl/internal/registry"
	"gzl/parser"
)

// globConflict is the code of a warning that only the server gives.
const globConflict diag.Code = "glob-conflict"

// maxDiagnostics caps a document's list. Editors show no more than this.
const maxDiagnostics = 1000

// diagnostics returns those of any kind of document.
func (snap *snapshot) diagnostics(ctx context.Context) ([]protocol.Diagnostic, error) {
	switch snap.kind {
	case grammarFile:
		return snap.grammarDiagnostics(ctx)
	case testFile:
		failures, err := snap.testFailures(ctx)
		return convertAll(failures, snap.testDiagnostic), err
	default:
		faults, err := snap.syntaxErrors(ctx)
		return convertAll(faults, snap.syntaxDiagnostic), err
	}
}

func convertAll[T any](list []T, convert func(T) protocol.Diagnostic) []protocol.Diagnostic {
	return each(list[:min(len(list), maxDiagnostics)], convert)
}

func (snap *snapshot) syntaxErrors(ctx context.Context) ([]*parser.Error, error) {
	lang, err := snap.language(ctx)
	if lang == nil {
		return nil, err
	}
	return parseWhole(ctx, snap, func() ([]*parser.Error, error) { return snap.text.Errors(ctx) })
}

func (m *mapper) syntaxDiagnostic(fault *parser.Error) protocol.Diagnostic {
	code := diag.Syntax
	if fault.Limit {
		code = diag.Limit
	}
	return newDiagnostic(m.byteRange(int(fault.Start), int(fault.End)), diag.Diagnostic{Code: code, Message: fault.Message})
}

// diagnostic converts a fault in a grammar.
func (m *mapper) diagnostic(d diag.Diagnostic) protocol.Diagnostic {
	converted := newDiagnostic(m.spanRange(d.Span), d)
	for _, related := range d.Related {
		if related.Span.File != nil {
			converted.RelatedInformation = append(converted.RelatedInformation,
				protocol.DiagnosticRelatedInformation{Location: m.location(related.Span), Message: related.Message})
		}
	}
	return converted
}

func newDiagnostic(at protocol.Range, d diag.Diagnostic) protocol.Diagnostic {
	lines := append([]string{d.Message}, d.Notes...)
	if d.Help != "" {
		lines = append(lines, "help: "+d.Help)
	}
	converted := protocol.Diagnostic{
		Range:    at,
		Severity: protocol.DiagnosticSeverityError,
		Code:     protocol.String(d.Code),
		Source:   protocol.NewOptional("gzl"),
		Message:  protocol.String(strings.Join(lines, "\n")),
	}
	if d.Code.Severity() == diag.Warning || d.Code == globConflict {
		converted.Severity = protocol.DiagnosticSeverityWarning
	}
	if d.Code == diag.Unused {
		converted.Tags = protocol.NewDiagnosticTags(protocol.DiagnosticTagUnnecessary)
	}
	return converted
}

// grammarDiagnostics waits for the file's own check.
func (snap *snapshot) grammarDiagnostics(ctx context.Context) ([]protocol.Diagnostic, error) {
	s := snap.s
	if isClosed(snap.build.compiled) && errors.Is(snap.build.err, errTwin) {
		result, err := snap.compiled(ctx)
		if err != nil {
			return nil, err
		}
		return convertAll(verdict{real: snap.real, lists: [][]diag.Diagnostic{result.Diagnostics}}.diagnostics(), snap.diagnostic), nil
	}
	var v verdict
	err := s.await(ctx, func() (ready bool) {
		u := s.units[snap.real]
		if u == nil {
			return true
		}
		v, ready = s.verdictOn(snap.real)
		return ready && u.shown == u.build && isClosed(u.build.checked)
	})
	return convertAll(v.diagnostics(), snap.diagnostic), err
}

// A verdict is all that the session knows about one grammar file.
type verdict struct {
	real      string
	lists     [][]diag.Diagnostic // of the builds that judge it, about any of their files
	conflicts []diag.Diagnostic
}

// verdictOn gathers the verdict on a file. It is not ready while it would be
// about an earlier text. A file that registers no language and is imported is
// judged as its importers see it, because alone it may well lack rules.
func (s *session) verdictOn(real string) (v verdict, ready bool) {
	v.real = real
	doc, own := s.buffers[real], s.units[real]
	current := func(b *build) bool { return b != nil && (doc == nil || b.reads[real] == doc.digest) }
	imported := false
	for _, name := range slices.Sorted(maps.Keys(s.units)) {
		u := s.units[name]
		if u == own || u.hidden || u.reads[real] == 0 {
			continue
		}
		imported = true
		if current(u.shown) {
			v.lists = append(v.lists, u.shown.diagnostics())
		}
	}
	if own == nil || imported && own.entry.Name == "" {
		return v, !imported || len(v.lists) > 0
	}
	if !current(own.shown) {
		return v, false
	}
	v.lists = slices.Insert(v.lists, 0, own.shown.diagnostics())
	v.conflicts = s.conflicts(own)
	return v, true
}

// diagnostics returns those that lie in the file, each once.
func (v verdict) diagnostics() []diag.Diagnostic {
	type key struct {
		start, end int
		message    string
	}
	seen := map[key]bool{}
	here := map[string]bool{}
	var list []diag.Diagnostic
	for _, d := range slices.Concat(append(v.lists, v.conflicts)...) {
		name := d.Span.Path()
		if _, ok := here[name]; !ok {
			here[name] = name == "" || registry.Real(name) == v.real
		}
		if k := (key{d.Span.Start, d.Span.End, d.Message}); here[name] && !seen[k] {
			seen[k] = true
			list = append(list, d)
		}
	}
	return list
}

// conflicts returns a warning for each glob that a unit shares with another grammar.
func (s *session) conflicts(u *unit) []diag.Diagnostic {
	if u.hidden {
		return nil
	}
	var list []diag.Diagnostic
	for _, c := range s.languages.Conflicts(u.entry) {
		other := s.units[c.Other.Path]
		if other == nil {
			continue
		}
		list = append(list, diag.Diagnostic{
			Code:    globConflict,
			Span:    u.languageSpan(),
			Message: fmt.Sprintf("%q is also claimed by %s", c.Glob, registry.OSPath(s.alias(c.Other.Path))),
			Help:    "each file goes to the nearer grammar; to choose, change a glob or give it a folder, as in \"samples/*.x\"",
			Related: []diag.Related{{Span: other.languageSpan(), Message: "the other grammar"}},
		})
	}
	return list
}

// languageSpan returns the place of a unit's @language, or else the start of its file.
func (u *unit) languageSpan() diag.Span {
	if b := u.shown; b != nil && b.err == nil && b.result.Grammar != nil && b.result.Grammar.Language.Span.File != nil {
		return b.result.Grammar.Language.Span
	}
	return diag.Span{File: &diag.File{Path: u.entry.Path}}
}
