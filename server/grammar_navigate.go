package server

import (
	"context"

	"go.lsp.dev/protocol"

	"gzl/internal/analysis/grammar"
)

func init() {
	handle(protocol.MethodTextDocumentDefinition, grammarDefinition, grammarFile)
	handle(protocol.MethodTextDocumentReferences, grammarReferences, grammarFile)
	handle(protocol.MethodTextDocumentDocumentHighlight, grammarHighlights, grammarFile)
}

func grammarDefinition(ctx context.Context, snap *snapshot, params *protocol.DefinitionParams) ([]protocol.Location, error) {
	view, err := snap.view(ctx)
	if err != nil {
		return nil, err
	}
	return each(view.Definition(snap.offset(params.Position)), snap.location), nil
}

func grammarReferences(ctx context.Context, snap *snapshot, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	view, err := snap.linkedView(ctx)
	if err != nil {
		return nil, err
	}
	var locations []protocol.Location
	for _, m := range view.References(snap.offset(params.Position)) {
		if !m.Defines || params.Context.IncludeDeclaration {
			locations = append(locations, snap.location(m.Span))
		}
	}
	return locations, nil
}

func grammarHighlights(ctx context.Context, snap *snapshot, params *protocol.DocumentHighlightParams) ([]protocol.DocumentHighlight, error) {
	view, err := snap.view(ctx)
	if err != nil {
		return nil, err
	}
	return each(view.Highlights(snap.offset(params.Position)), func(m grammar.Mention) protocol.DocumentHighlight {
		highlight := protocol.DocumentHighlight{Range: snap.spanRange(m.Span), Kind: protocol.DocumentHighlightKindRead}
		if m.Defines {
			highlight.Kind = protocol.DocumentHighlightKindWrite
		}
		return highlight
	}), nil
}
