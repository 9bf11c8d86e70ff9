package server

import (
	"context"
	"errors"

	"go.lsp.dev/protocol"

	"gzl/internal/analysis/ll"
	"gzl/internal/lists"
	"gzl/internal/workbench"
	"gzl/internal/workspace"
)

// inlayHints waits for the check, which alone knows what each decision costs.
func inlayHints(ctx context.Context, r *request, params *protocol.InlayHintParams) ([]protocol.InlayHint, error) {
	root, err := r.root(ctx)
	if err != nil {
		return nil, err
	}
	view := workbench.NewView(root.Result, root.File)
	view.Report, err = root.Build.Report(ctx)
	if errors.Is(err, workspace.ErrSuperseded) {
		return nil, err
	} else if err != nil {
		return nil, ctx.Err() // a diagnostic says why the check failed
	}
	return lists.Map(view.Hints(r.offsets(params.Range)), func(d ll.Decision) protocol.InlayHint {
		return protocol.InlayHint{
			Position:     r.spanRange(d.Span).Start,
			Label:        protocol.String(workbench.HintLabel(d)),
			Tooltip:      &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: d.Reason},
			PaddingRight: new(true),
		}
	}), nil
}
