package server

import (
	"context"
	"path"

	"go.lsp.dev/protocol"

	"gzl/internal/analysis/grammar"
	"gzl/internal/workbench"
	"gzl/server/internal/structure"
)

func init() {
	handle(protocol.MethodTextDocumentDocumentSymbol, grammarOutline, grammarFile)
	handle(protocol.MethodWorkspaceSymbol, workspaceSymbols, noDocument)
	handle(protocol.MethodTextDocumentFoldingRange, grammarFolds, grammarFile)
}

// maxWorkspaceSymbols caps a search. The client asks again as the query grows.
const maxWorkspaceSymbols = 1000

var grammarSymbolKinds = map[grammar.SymbolKind]protocol.SymbolKind{
	grammar.RuleSymbol:  protocol.SymbolKindFunction,
	grammar.TokenSymbol: protocol.SymbolKindConstant,
	grammar.LevelSymbol: protocol.SymbolKindOperator,
	grammar.LabelSymbol: protocol.SymbolKindEnumMember,
}

func grammarOutline(ctx context.Context, snap *snapshot, _ *protocol.DocumentSymbolParams) (any, error) {
	view, err := snap.ownView(ctx)
	if err != nil {
		return nil, err
	}
	return snap.outline(each(view.Outline(), snap.entrySymbol)), nil
}

func (m *mapper) entrySymbol(e workbench.Entry) protocol.DocumentSymbol {
	return protocol.DocumentSymbol{
		Name: e.Name, Detail: &e.Detail, Kind: grammarSymbolKinds[e.Kind],
		Range: m.spanRange(e.Whole), SelectionRange: m.spanRange(e.Span), Children: each(e.Children, m.entrySymbol),
	}
}

func workspaceSymbols(ctx context.Context, snap *snapshot, params *protocol.WorkspaceSymbolParams) ([]protocol.SymbolInformation, error) {
	all, err := snap.allGrammars(ctx)
	found := workbench.Search(all, params.Query)
	return each(found[:min(len(found), maxWorkspaceSymbols)], snap.entryInformation), err
}

func (m *mapper) entryInformation(e workbench.Entry) protocol.SymbolInformation {
	return protocol.SymbolInformation{
		BaseSymbolInformation: protocol.BaseSymbolInformation{Name: e.Name, Kind: grammarSymbolKinds[e.Kind], ContainerName: new(path.Base(e.Span.Path()))},
		Location:              m.location(e.Span),
	}
}

func grammarFolds(ctx context.Context, snap *snapshot, _ *protocol.FoldingRangeParams) ([]protocol.FoldingRange, error) {
	view, err := snap.ownView(ctx)
	if err != nil {
		return nil, err
	}
	return snap.foldingRanges(each(view.Folds(), func(f workbench.Fold) structure.Fold {
		return structure.Fold{Start: f.Span.Start, End: f.Span.End, Comment: f.Comment}
	})), nil
}
