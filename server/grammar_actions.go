package server

import (
	"context"

	"go.lsp.dev/protocol"

	"gzl/analysis/diag"
)

// grammarActions offers the fixes for the diagnostics in a range, then the refactorings.
func grammarActions(ctx context.Context, r *request, params *protocol.CodeActionParams) ([]object, error) {
	view, err := r.linkedView(ctx)
	if err != nil {
		return nil, err
	}
	var actions []object
	offer := func(kind protocol.CodeActionKind, fix diag.Fix, fixed ...protocol.Diagnostic) {
		if edit, err := r.grammarEdit(fix.Edits); err == nil {
			actions = append(actions, r.client.action(kind, fix.Title, edit, fixed...))
		}
	}
	start, end := r.offsets(params.Range)
	if wantsKind(params, protocol.CodeActionKindQuickFix) {
		fixes, err := view.QuickFixes(ctx, start, end)
		if err != nil {
			return nil, err
		}
		for _, fix := range fixes {
			offer(protocol.CodeActionKindQuickFix, fix.Fix, r.diagnostic(fix.Diagnostic))
		}
	}
	// Each refactoring checks the changed grammar, which is too dear for every move of the cursor.
	if start == end && params.Context.TriggerKind == protocol.CodeActionTriggerKindAutomatic {
		return actions, nil
	}
	if wantsKind(params, protocol.CodeActionKindRefactorExtract) {
		if fix, ok := view.Extract(ctx, start, end); ok {
			offer(protocol.CodeActionKindRefactorExtract, fix)
		}
	}
	if wantsKind(params, protocol.CodeActionKindRefactorInline) {
		if fix, ok := view.Inline(ctx, start); ok {
			offer(protocol.CodeActionKindRefactorInline, fix)
		}
	}
	return actions, nil
}
