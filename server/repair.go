package server

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"gzl/parser"
)

// repairs offers the repair of each syntax error on the lines of a range.
func repairs(ctx context.Context, r *request, params *protocol.CodeActionParams) ([]object, error) {
	if !wantsKind(params, protocol.CodeActionKindQuickFix) {
		return nil, nil
	}
	faults, err := r.syntaxErrors(ctx)
	start, end := r.lines(params.Range)
	var actions []object
	for _, fault := range faults {
		if len(fault.Repair) == 0 || int(fault.End) < start || int(fault.Start) > end || len(actions) == maxDiagnostics {
			continue
		}
		var edits []protocol.TextEdit
		for _, e := range fault.Repair {
			edits = append(edits, protocol.TextEdit{Range: r.byteRange(int(e.Start), int(e.End)), NewText: e.Text})
		}
		actions = append(actions, r.client.action(protocol.CodeActionKindQuickFix, repairTitle(fault.Repair), r.documentEdit(edits), r.syntaxDiagnostic(fault)))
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
