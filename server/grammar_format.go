package server

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"gzl/analysis/diag"
	"gzl/internal/analysis/format"
)

// formatGrammar leaves a file with syntax errors alone, in silence, because it runs on every save.
func formatGrammar(_ context.Context, r *request, _ *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	return r.textEdits(r.formatting()), nil
}

// formatRange makes those changes of formatGrammar that lie within the lines of a range.
func formatRange(_ context.Context, r *request, params *protocol.DocumentRangeFormattingParams) ([]protocol.TextEdit, error) {
	if at := &params.Range; at.End.Character == 0 && at.End.Line > at.Start.Line {
		at.End.Line-- // the range ends before that line
	}
	start, end := r.lines(params.Range)
	return r.textEdits(slices.DeleteFunc(r.formatting(), func(e diag.Edit) bool { return e.Span.End < start || e.Span.End > end })), nil
}

func (r *request) formatting() []diag.Edit {
	return format.Edits(&diag.File{Path: r.doc.Real, Text: string(r.doc.Text().Text())})
}
