package server

import (
	"context"
	"path"

	"go.lsp.dev/protocol"

	"gzl/internal/analysis/grammar"
	"gzl/internal/ide"
	"gzl/internal/lists"
	"gzl/internal/workbench"
)

// maxWorkspaceSymbols caps a search. The client asks again as the query grows.
const maxWorkspaceSymbols = 1000

var grammarSymbolKinds = map[grammar.SymbolKind]protocol.SymbolKind{
	grammar.RuleSymbol:  protocol.SymbolKindFunction,
	grammar.TokenSymbol: protocol.SymbolKindConstant,
	grammar.LevelSymbol: protocol.SymbolKindOperator,
	grammar.LabelSymbol: protocol.SymbolKindEnumMember,
}

func grammarOutline(ctx context.Context, r *request, _ *protocol.DocumentSymbolParams) (any, error) {
	view, err := r.ownView(ctx)
	if err != nil {
		return nil, err
	}
	return r.outline(lists.Map(view.Outline(), r.entrySymbol)), nil
}

func (m *mapper) entrySymbol(e workbench.Entry) protocol.DocumentSymbol {
	return protocol.DocumentSymbol{
		Name: e.Name, Detail: &e.Detail, Kind: grammarSymbolKinds[e.Kind],
		Range: m.spanRange(e.Whole), SelectionRange: m.spanRange(e.Span), Children: lists.Map(e.Children, m.entrySymbol),
	}
}

func workspaceSymbols(ctx context.Context, r *request, params *protocol.WorkspaceSymbolParams) ([]protocol.SymbolInformation, error) {
	all, err := r.allGrammars(ctx)
	if err != nil {
		return nil, err
	}
	found := workbench.Search(all, params.Query)
	list := lists.Map(found[:min(len(found), maxWorkspaceSymbols)], r.entryInformation)
	declared, err := r.searchNames(ctx, params.Query, maxWorkspaceSymbols)
	return append(list, declared...), err
}

func (m *mapper) entryInformation(e workbench.Entry) protocol.SymbolInformation {
	return protocol.SymbolInformation{
		BaseSymbolInformation: protocol.BaseSymbolInformation{Name: e.Name, Kind: grammarSymbolKinds[e.Kind], ContainerName: new(path.Base(e.Span.Path()))},
		Location:              m.location(e.Span),
	}
}

func grammarFolds(ctx context.Context, r *request, _ *protocol.FoldingRangeParams) (any, error) {
	view, err := r.ownView(ctx)
	if err != nil {
		return nil, err
	}
	return r.foldingRanges(lists.Map(view.Folds(), func(f workbench.Fold) ide.Fold {
		return ide.Fold{Line: r.text.Position(f.Span.Start).Line, LastLine: r.text.Position(f.Span.End).Line, Comment: f.Comment}
	})), nil
}
