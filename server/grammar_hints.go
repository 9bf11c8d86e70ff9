package server

import (
	"context"

	"go.lsp.dev/protocol"

	"gzl/internal/analysis/ll"
	"gzl/internal/workbench"
)

func init() { handle(protocol.MethodTextDocumentInlayHint, inlayHints, grammarFile) }

// inlayHints waits for the check, which alone knows what each decision costs.
func inlayHints(ctx context.Context, snap *snapshot, params *protocol.InlayHintParams) ([]protocol.InlayHint, error) {
	view, err := snap.view(ctx)
	if err != nil {
		return nil, err
	}
	if _, view.Report, err = snap.checked(ctx); err != nil {
		return nil, err
	}
	return each(view.Hints(snap.offsets(params.Range)), func(d ll.Decision) protocol.InlayHint {
		return protocol.InlayHint{
			Position:     snap.spanRange(d.Span).Start,
			Label:        protocol.String(workbench.HintLabel(d)),
			Tooltip:      &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: d.Reason},
			PaddingRight: new(true),
		}
	}), nil
}
