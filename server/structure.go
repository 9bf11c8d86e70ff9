package server

import (
	"cmp"
	"context"

	"go.lsp.dev/protocol"

	"gzl/server/internal/structure"
)

func init() {
	handle(protocol.MethodTextDocumentFoldingRange, sampleFolds, sampleFile)
	handle(protocol.MethodTextDocumentDocumentSymbol, sampleOutline, sampleFile)
	handle(protocol.MethodTextDocumentSelectionRange, selectionRanges, sampleFile, grammarFile)
}

// parsed returns the whole document's tree, or nil if it has no language. An open
// document keeps no tree, so this costs a parse.
func (snap *snapshot) parsed(ctx context.Context) (*structure.Text, error) {
	lang, err := snap.language(ctx)
	if lang == nil {
		return nil, err
	}
	return structure.Parse(ctx, lang.parser, snap.text.Text())
}

func sampleFolds(ctx context.Context, snap *snapshot, _ *protocol.FoldingRangeParams) ([]protocol.FoldingRange, error) {
	text, err := snap.parsed(ctx)
	if text == nil {
		return nil, err
	}
	return snap.foldingRanges(text.Folds()), nil
}

// foldingRanges converts as many folds as the client takes.
func (snap *snapshot) foldingRanges(folds []structure.Fold) []protocol.FoldingRange {
	if limit := snap.s.client.maxFolds; limit > 0 && len(folds) > limit {
		folds = structure.Largest(folds, limit)
	}
	list := make([]protocol.FoldingRange, len(folds))
	for i, fold := range folds {
		r := snap.byteRange(fold.Start, fold.End)
		list[i] = protocol.FoldingRange{StartLine: r.Start.Line, EndLine: r.End.Line}
		if fold.Comment {
			list[i].Kind = protocol.FoldingRangeKindComment
		}
	}
	return list
}

func selectionRanges(ctx context.Context, snap *snapshot, params *protocol.SelectionRangeParams) ([]*protocol.SelectionRange, error) {
	text, err := snap.parsed(ctx)
	if text == nil {
		return nil, err
	}
	list := make([]*protocol.SelectionRange, len(params.Positions))
	for i, position := range params.Positions {
		link := &list[i]
		for _, r := range text.Selections(snap.offset(position)) {
			*link = &protocol.SelectionRange{Range: snap.byteRange(r.Start, r.End)}
			link = &(*link).Parent
		}
		if list[i] == nil {
			list[i] = &protocol.SelectionRange{Range: protocol.Range{Start: position, End: position}}
		}
	}
	return list, nil
}

// symbolKinds gives the kind of symbol for a highlight type. Any other is a variable.
var symbolKinds = map[string]protocol.SymbolKind{
	"namespace": protocol.SymbolKindNamespace, "type": protocol.SymbolKindClass, "class": protocol.SymbolKindClass,
	"enum": protocol.SymbolKindEnum, "interface": protocol.SymbolKindInterface, "struct": protocol.SymbolKindStruct,
	"property": protocol.SymbolKindProperty, "enumMember": protocol.SymbolKindEnumMember, "event": protocol.SymbolKindEvent,
	"function": protocol.SymbolKindFunction, "method": protocol.SymbolKindMethod, "macro": protocol.SymbolKindFunction,
	"constant": protocol.SymbolKindConstant, "operator": protocol.SymbolKindOperator, "string": protocol.SymbolKindKey,
}

func sampleOutline(ctx context.Context, snap *snapshot, _ *protocol.DocumentSymbolParams) (any, error) {
	text, err := snap.parsed(ctx)
	if text == nil {
		return nil, err
	}
	symbols, err := text.Outline(ctx)
	return snap.outline(snap.documentSymbols(symbols)), err
}

func (m *mapper) documentSymbols(symbols []*structure.Symbol) []protocol.DocumentSymbol {
	var list []protocol.DocumentSymbol
	for _, symbol := range symbols {
		list = append(list, protocol.DocumentSymbol{
			Name:           symbol.Name,
			Kind:           cmp.Or(symbolKinds[symbol.Type], protocol.SymbolKindVariable),
			Range:          m.byteRange(symbol.Whole.Start, symbol.Whole.End),
			SelectionRange: m.byteRange(symbol.At.Start, symbol.At.End),
			Children:       m.documentSymbols(symbol.Children),
		})
	}
	return list
}

// outline returns symbols in the form that the client takes: nested, or else flat.
func (snap *snapshot) outline(symbols []protocol.DocumentSymbol) any {
	if snap.s.client.outlines {
		return symbols
	}
	var flat []protocol.SymbolInformation
	var add func(symbols []protocol.DocumentSymbol, container *string)
	add = func(symbols []protocol.DocumentSymbol, container *string) {
		for _, symbol := range symbols {
			flat = append(flat, protocol.SymbolInformation{
				BaseSymbolInformation: protocol.BaseSymbolInformation{Name: symbol.Name, Kind: symbol.Kind, ContainerName: container},
				Location:              protocol.Location{URI: snap.uri, Range: symbol.Range},
			})
			add(symbol.Children, &symbol.Name)
		}
	}
	add(symbols, nil)
	return flat
}
