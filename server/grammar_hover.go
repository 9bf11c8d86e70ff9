package server

import (
	"context"

	"go.lsp.dev/protocol"
)

func init() { handle(protocol.MethodTextDocumentHover, grammarHover, grammarFile) }

func grammarHover(ctx context.Context, snap *snapshot, params *protocol.HoverParams) (*protocol.Hover, error) {
	view, err := snap.view(ctx)
	if err != nil {
		return nil, err
	}
	text, span := view.Hover(snap.offset(params.Position))
	if text == "" {
		return nil, nil
	}
	return &protocol.Hover{
		Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text},
		Range:    new(snap.spanRange(span)),
	}, nil
}
