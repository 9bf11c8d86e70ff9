package server

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"gzl/parser"
)

func init() {
	handle(protocol.MethodTextDocumentCodeAction, repairs, sampleFile)
	handle(protocol.MethodTextDocumentCodeAction, testUpdates, testFile)
}

// wantsKind reports whether the client asks for actions of a kind.
func wantsKind(params *protocol.CodeActionParams, kind protocol.CodeActionKind) bool {
	only := params.Context.Only
	return len(only) == 0 || slices.ContainsFunc(only, func(k protocol.CodeActionKind) bool {
		return k == "" || strings.HasPrefix(string(kind)+".", string(k)+".")
	})
}

// repairs offers the repair of each syntax error on the lines of a range.
func repairs(ctx context.Context, snap *snapshot, params *protocol.CodeActionParams) ([]protocol.CodeAction, error) {
	if !wantsKind(params, protocol.CodeActionKindQuickFix) {
		return nil, nil
	}
	faults, err := snap.syntaxErrors(ctx)
	start, end := snap.lines(params.Range)
	var actions []protocol.CodeAction
	for _, fault := range faults {
		if len(fault.Repair) == 0 || int(fault.End) < start || int(fault.Start) > end || len(actions) == maxDiagnostics {
			continue
		}
		var edits []protocol.TextEdit
		for _, e := range fault.Repair {
			edits = append(edits, protocol.TextEdit{Range: snap.byteRange(int(e.Start), int(e.End)), NewText: e.Text})
		}
		actions = append(actions, snap.quickFix(repairTitle(fault.Repair), snap.syntaxDiagnostic(fault), edits))
	}
	return actions, err
}

func repairTitle(edits []parser.Edit) string {
	var inserted []string
	deletes := false
	for _, e := range edits {
		deletes = deletes || e.End > e.Start
		if e.Text != "" {
			inserted = append(inserted, e.Text)
		}
	}
	text := strings.Join(inserted, " ")
	if trimmed := strings.TrimSpace(text); trimmed != "" {
		text = trimmed
	}
	switch {
	case text == "":
		return "Delete the unexpected text"
	case deletes:
		return fmt.Sprintf("Replace the unexpected text with %q", text)
	default:
		return fmt.Sprintf("Insert %q", text)
	}
}

// testUpdates offers to accept the actual result of each failing case in a range.
func testUpdates(ctx context.Context, snap *snapshot, params *protocol.CodeActionParams) ([]protocol.CodeAction, error) {
	if !wantsKind(params, protocol.CodeActionKindQuickFix) {
		return nil, nil
	}
	failures, err := snap.testFailures(ctx)
	start, end := snap.lines(params.Range)
	var actions []protocol.CodeAction
	for _, failure := range failures {
		if failure.Span.End < start || failure.Span.Start > end {
			continue
		}
		for _, fix := range failure.Fixes {
			var edits []protocol.TextEdit
			for _, e := range fix.Edits {
				edits = append(edits, protocol.TextEdit{Range: snap.byteRange(e.Span.Start, e.Span.End), NewText: e.Text})
			}
			actions = append(actions, snap.quickFix(fix.Title, snap.testDiagnostic(failure), edits))
		}
	}
	return actions, err
}

func (snap *snapshot) quickFix(title string, fixes protocol.Diagnostic, edits []protocol.TextEdit) protocol.CodeAction {
	return protocol.CodeAction{
		Title:       title,
		Kind:        new(protocol.CodeActionKindQuickFix),
		Diagnostics: []protocol.Diagnostic{fixes},
		Edit:        &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{snap.uri: edits}},
	}
}
