package server

import (
	"context"
	"strings"

	"go.lsp.dev/protocol"

	"gzl/analysis/diag"
	"gzl/highlight"
	"gzl/internal/lists"
	"gzl/internal/workspace"
	"gzl/parser"
)

// maxDiagnostics caps a document's list. Editors show no more than this.
const maxDiagnostics = 1000

// diagnostics returns those of any kind of document.
func (r *request) diagnostics(ctx context.Context) ([]protocol.Diagnostic, error) {
	switch r.doc.Kind() {
	case workspace.GrammarFile:
		list, err := r.session.workspace.Diagnostics(ctx, r.doc)
		return convertAll(list, r.diagnostic), err
	case workspace.TestFile:
		failures, err := r.testFailures(ctx)
		return convertAll(failures, r.testDiagnostic), err
	default:
		faults, err := r.syntaxErrors(ctx)
		if err != nil {
			return nil, err
		}
		ofNames, err := r.nameDiagnostics(ctx)
		list := append(convertAll(faults, r.syntaxDiagnostic), ofNames...)
		return list[:min(len(list), maxDiagnostics)], err
	}
}

func convertAll[T any](list []T, convert func(T) protocol.Diagnostic) []protocol.Diagnostic {
	return lists.Map(list[:min(len(list), maxDiagnostics)], convert)
}

func (r *request) syntaxErrors(ctx context.Context) (faults []*parser.Error, err error) {
	err = r.session.workspace.Parse(ctx, r.doc, workspace.WholeText, func(ctx context.Context, text *highlight.Document, _ *workspace.Language) (err error) {
		faults, err = text.Errors(ctx)
		return err
	})
	return faults, err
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
		if at := m.location(related.Span); at.URI != "" {
			converted.RelatedInformation = append(converted.RelatedInformation,
				protocol.DiagnosticRelatedInformation{Location: at, Message: related.Message})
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
	if d.Code.Severity() == diag.Warning || d.Code == workspace.GlobConflict {
		converted.Severity = protocol.DiagnosticSeverityWarning
	}
	if d.Code == diag.Unused {
		converted.Tags = protocol.NewDiagnosticTags(protocol.DiagnosticTagUnnecessary)
	}
	return converted
}
