package server

import (
	"context"

	"go.lsp.dev/protocol"

	"gzl/internal/analysis/grammar"
	"gzl/internal/lists"
	"gzl/internal/workbench"
)

var completionKinds = map[grammar.SymbolKind]protocol.CompletionItemKind{
	grammar.RuleSymbol:    protocol.CompletionItemKindFunction,
	grammar.TokenSymbol:   protocol.CompletionItemKindConstant,
	grammar.ParamSymbol:   protocol.CompletionItemKindVariable,
	grammar.LevelSymbol:   protocol.CompletionItemKindOperator,
	grammar.LabelSymbol:   protocol.CompletionItemKindEnumMember,
	grammar.SlotSymbol:    protocol.CompletionItemKindField,
	grammar.CaptureSymbol: protocol.CompletionItemKindReference,
	workbench.Keyword:     protocol.CompletionItemKindKeyword,
	workbench.Style:       protocol.CompletionItemKindValue,
}

func complete(ctx context.Context, r *request, params *protocol.CompletionParams) ([]protocol.CompletionItem, error) {
	view, err := r.view(ctx)
	if err != nil {
		return nil, err
	}
	list, word := view.Complete(r.offset(params.Position))
	replaced := r.spanRange(word)
	return lists.Map(list, func(c workbench.Completion) protocol.CompletionItem {
		item := protocol.CompletionItem{Label: c.Text, Kind: completionKinds[c.Kind], TextEdit: &protocol.TextEdit{Range: replaced, NewText: c.Text}}
		if c.Detail != "" {
			item.Detail = protocol.NewOptional(c.Detail)
		}
		if c.Doc != "" {
			item.Documentation = &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: c.Doc}
		}
		return item
	}), nil
}
