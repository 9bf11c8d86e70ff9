package server

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"gzl/internal/analysis/grammar"
	"gzl/internal/lists"
)

func grammarDefinition(ctx context.Context, r *request, params *protocol.DefinitionParams) ([]protocol.Location, error) {
	view, err := r.view(ctx)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(lists.Map(view.Definition(r.offset(params.Position)), r.location), isNowhere), nil
}

func grammarReferences(ctx context.Context, r *request, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	view, err := r.linkedView(ctx)
	if err != nil {
		return nil, err
	}
	var locations []protocol.Location
	for _, m := range view.References(r.offset(params.Position)) {
		if !m.Defines || params.Context.IncludeDeclaration {
			locations = append(locations, r.location(m.Span))
		}
	}
	return slices.DeleteFunc(locations, isNowhere), nil
}

func isNowhere(at protocol.Location) bool { return at.URI == "" }

func grammarHighlights(ctx context.Context, r *request, params *protocol.DocumentHighlightParams) ([]protocol.DocumentHighlight, error) {
	view, err := r.view(ctx)
	if err != nil {
		return nil, err
	}
	return lists.Map(view.Highlights(r.offset(params.Position)), func(m grammar.Mention) protocol.DocumentHighlight {
		highlight := protocol.DocumentHighlight{Range: r.spanRange(m.Span), Kind: protocol.DocumentHighlightKindRead}
		if m.Defines {
			highlight.Kind = protocol.DocumentHighlightKindWrite
		}
		return highlight
	}), nil
}
