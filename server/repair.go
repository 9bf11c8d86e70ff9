package server

import (
	"context"
	"sync"

	"go.lsp.dev/protocol"

	"gzl/internal/ide"
)

// repairs offers the repair of each syntax error on the lines of a range.
func repairs(ctx context.Context, r *request, params *protocol.CodeActionParams) ([]object, error) {
	if !wantsKind(params, protocol.CodeActionKindQuickFix) {
		return nil, nil
	}
	faults, err := r.syntaxErrors(ctx)
	start, end := r.lines(params.Range)
	text := sync.OnceValue(r.text.Text)
	var actions []object
	for _, fault := range faults {
		if len(fault.Repair) == 0 || int(fault.End) < start || int(fault.Start) > end || len(actions) == maxDiagnostics {
			continue
		}
		var edits []protocol.TextEdit
		for _, e := range fault.Repair {
			edits = append(edits, protocol.TextEdit{Range: r.byteRange(int(e.Start), int(e.End)), NewText: e.Text})
		}
		title := ide.RepairTitle(text(), fault.Repair)
		actions = append(actions, r.client.action(protocol.CodeActionKindQuickFix, title, r.documentEdit(edits), r.syntaxDiagnostic(fault)))
	}
	return actions, err
}
