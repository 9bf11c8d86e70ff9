package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/registry"
	"gzl/internal/tasks"
)

// judges returns the grammars that judge a file: its own, then those that import it, outermost
// first. A file that registers no language is judged only by the outermost of its importers, because
// alone, or within another such file, it may well lack rules.
func (s *Snapshot) judges(real string) []*Grammar {
	var importers []*Grammar
	for _, name := range s.paths {
		if g := s.grammars[name]; name != real && !g.hidden && g.reads[real] != 0 {
			importers = append(importers, g)
		}
	}
	slices.SortStableFunc(importers, func(a, b *Grammar) int { return len(b.reads) - len(a.reads) })
	var judges []*Grammar
	for _, g := range importers {
		imports := func(outer *Grammar) bool { return outer.reads[g.Entry.Path] != 0 }
		if g.Entry.Name != "" || !slices.ContainsFunc(judges, imports) {
			judges = append(judges, g)
		}
	}
	if own := s.grammars[real]; own != nil && (own.Entry.Name != "" || len(judges) == 0) {
		judges = slices.Insert(judges, 0, own)
	}
	return judges
}

// Diagnostics returns those that lie in a grammar file, each once. They are not
// ready while they would be about an earlier text.
func (s *Snapshot) Diagnostics(real string) (list []diag.Diagnostic, ready bool) {
	if isOldVersion(real) {
		return nil, true
	}
	judges, open := s.judges(real), s.buffers[real]
	ready = len(judges) == 0
	for _, g := range judges {
		own := g.Entry.Path == real
		if g.shown == nil || len(open) > 0 && g.shown.reads[real] != open[0].digest {
			if own {
				return nil, false
			}
			continue
		}
		ready = true
		list = append(list, g.shown.diagnostics()...)
		if own {
			list = append(list, s.conflicts(g)...)
		}
	}
	return within(real, list), ready
}

// isOldVersion reports whether a path is another version of a file on disk, as the old side of
// a diff is. Its faults cannot be mended, and the imports that it was written for may be gone.
func isOldVersion(name string) bool {
	if onDisk(name) == name {
		return false
	}
	_, err := fs.Stat(registry.Files(nil), onDisk(name))
	return err == nil
}

// Diagnostics waits for the check of a grammar file, and returns what lies in that file.
func (w *Workspace) Diagnostics(ctx context.Context, doc Document) ([]diag.Diagnostic, error) {
	if open := w.Snapshot().buffers[doc.Real]; len(open) > 0 && open[0].digest != doc.digest {
		if report, err := doc.Build.Report(ctx); err == nil {
			return within(doc.Real, report.Diagnostics), nil
		}
	}
	s, err := w.awaitSnapshot(ctx, func(s *Snapshot) bool {
		if own := s.grammars[doc.Real]; own != nil && own.Entry.Name == "" && !s.knowsImporters() {
			return false
		}
		return !slices.ContainsFunc(s.judges(doc.Real), func(g *Grammar) bool {
			g.Build.hurry()
			return g.shown != g.Build || !tasks.IsClosed(g.Build.checked)
		})
	})
	list, _ := s.Diagnostics(doc.Real)
	return list, err
}

// knowsImporters reports whether every grammar has been found, and has been compiled once.
func (s *Snapshot) knowsImporters() bool {
	return !s.Scanning && !slices.ContainsFunc(s.paths, func(name string) bool { return s.grammars[name].reads == nil })
}

// within returns the diagnostics that lie in a file, each once.
func within(real string, all []diag.Diagnostic) []diag.Diagnostic {
	type key struct {
		start, end int
		message    string
	}
	seen := map[key]bool{}
	here := map[string]bool{}
	var list []diag.Diagnostic
	for _, d := range all {
		if grammar.IsBundled(d.Span.Path()) { // no editor can open that, so it goes at the start of the file
			d.Message, d.Span, d.Fixes = d.Span.String()+": "+d.Message, diag.Span{}, nil
		}
		name := d.Span.Path()
		if _, ok := here[name]; !ok {
			here[name] = name == "" || registry.Real(name) == real
		}
		if k := (key{d.Span.Start, d.Span.End, d.Message}); here[name] && !seen[k] {
			seen[k] = true
			list = append(list, d)
		}
	}
	return list
}

// conflicts returns a warning for each glob that a grammar shares with another.
func (s *Snapshot) conflicts(g *Grammar) []diag.Diagnostic {
	if g.hidden || g.deleted {
		return nil
	}
	var list []diag.Diagnostic
	for _, c := range s.Languages.Conflicts(g.Entry) {
		other := s.grammars[c.Other.Path]
		if other == nil {
			continue
		}
		list = append(list, diag.Diagnostic{
			Code:    GlobConflict,
			Span:    g.languageSpan(),
			Message: fmt.Sprintf("%q is also claimed by %s", c.Glob, registry.OSPath(s.Alias(c.Other.Path))),
			Help:    "each file goes to the nearer grammar; to choose, change a glob or give it a folder, as in \"samples/*.x\"",
			Related: []diag.Related{{Span: other.languageSpan(), Message: "the other grammar"}},
		})
	}
	return list
}

// languageSpan returns the place of a grammar's @language, or else the start of its file.
func (g *Grammar) languageSpan() diag.Span {
	if b := g.shown; b != nil && b.err == nil && b.result.Grammar != nil && b.result.Grammar.Language.Span.File != nil {
		return b.result.Grammar.Language.Span
	}
	return diag.Span{File: &diag.File{Path: g.Entry.Path}}
}
