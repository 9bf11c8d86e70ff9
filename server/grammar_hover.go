package server

import (
	"context"

	"go.lsp.dev/protocol"
)

func grammarHover(ctx context.Context, r *request, params *protocol.HoverParams) (*protocol.Hover, error) {
	view, err := r.view(ctx)
	if err != nil {
		return nil, err
	}
	text, span := view.Hover(r.offset(params.Position))
	if text == "" {
		return nil, nil
	}
	return r.client.hover(text, r.spanRange(span)), nil
}
