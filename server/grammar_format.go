package server

import (
	"context"

	"go.lsp.dev/protocol"

	"gzl/analysis/diag"
	"gzl/internal/analysis/format"
)

func init() { handle(protocol.MethodTextDocumentFormatting, formatGrammar, grammarFile) }

// formatGrammar leaves a file with syntax errors alone, in silence, because it runs on every save.
func formatGrammar(_ context.Context, snap *snapshot, _ *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	return snap.textEdits(format.Edits(&diag.File{Path: snap.real, Text: string(snap.text.Text())})), nil
}
