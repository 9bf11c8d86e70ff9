package server

import (
	"context"

	"go.lsp.dev/protocol"

	"gzl/analysis/diag"
)

func init() { handle(protocol.MethodTextDocumentCodeAction, grammarActions, grammarFile) }

// grammarActions offers the fixes for the diagnostics in a range, then the refactorings.
func grammarActions(ctx context.Context, snap *snapshot, params *protocol.CodeActionParams) ([]protocol.CodeAction, error) {
	view, err := snap.linkedView(ctx)
	if err != nil {
		return nil, err
	}
	var actions []protocol.CodeAction
	offer := func(kind protocol.CodeActionKind, fix diag.Fix, fixed ...protocol.Diagnostic) {
		actions = append(actions, protocol.CodeAction{Title: fix.Title, Kind: &kind, Diagnostics: fixed, Edit: snap.workspaceEdit(fix.Edits)})
	}
	start, end := snap.offsets(params.Range)
	if wantsKind(params, protocol.CodeActionKindQuickFix) {
		fixes, err := view.QuickFixes(ctx, start, end)
		if err != nil {
			return nil, err
		}
		for _, fix := range fixes {
			offer(protocol.CodeActionKindQuickFix, fix.Fix, snap.diagnostic(fix.Diagnostic))
		}
	}
	if wantsKind(params, protocol.CodeActionKindRefactorExtract) {
		if fix, ok := view.Extract(start, end); ok {
			offer(protocol.CodeActionKindRefactorExtract, fix)
		}
	}
	if wantsKind(params, protocol.CodeActionKindRefactorInline) {
		if fix, ok := view.Inline(start); ok {
			offer(protocol.CodeActionKindRefactorInline, fix)
		}
	}
	return actions, nil
}
