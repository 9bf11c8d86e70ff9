package server

import (
	"cmp"
	"context"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"gzl/highlight"
	"gzl/internal/ide"
	"gzl/internal/workspace"
)

func sampleFolds(ctx context.Context, r *request, _ *protocol.FoldingRangeParams) ([]protocol.FoldingRange, error) {
	structure, err := r.structure(ctx)
	if structure == nil {
		return nil, err
	}
	return r.foldingRanges(structure.Folds()), nil
}

// foldingRanges converts as many folds as the client takes.
func (r *request) foldingRanges(folds []ide.Fold) []protocol.FoldingRange {
	if limit := r.client.maxFolds; limit > 0 && len(folds) > limit {
		folds = ide.Largest(folds, limit)
	}
	list := make([]protocol.FoldingRange, len(folds))
	starts := r.cursor()
	for i, fold := range folds {
		start := r.text.toClient(starts.position(fold.Start))
		ends := *starts
		ends.buffer = nil // it may read on without spoiling what lies ahead of starts
		list[i] = protocol.FoldingRange{StartLine: uint32(start.Line), EndLine: uint32(r.text.toClient(ends.position(fold.End)).Line)}
		if fold.Comment {
			list[i].Kind = protocol.FoldingRangeKindComment
		}
	}
	return list
}

func selectionRanges(ctx context.Context, r *request, params *protocol.SelectionRangeParams) ([]*protocol.SelectionRange, error) {
	structure, err := r.structure(ctx)
	if structure == nil {
		return nil, err
	}
	list := make([]*protocol.SelectionRange, len(params.Positions))
	for i, position := range params.Positions {
		ranges, err := structure.Selections(ctx, r.offset(position))
		if err != nil {
			return nil, err
		}
		link := &list[i]
		for _, at := range ranges {
			*link = &protocol.SelectionRange{Range: r.byteRange(at.Start, at.End)}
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

func symbolKind(highlightType string) protocol.SymbolKind {
	return cmp.Or(symbolKinds[highlightType], protocol.SymbolKindVariable)
}

func sampleOutline(ctx context.Context, r *request, _ *protocol.DocumentSymbolParams) (any, error) {
	symbols, err := r.symbols(ctx)
	if r.doc.Language == nil || err != nil {
		return nil, err
	}
	if !r.client.outlines {
		return r.outline(r.documentSymbols(symbols)), nil
	}
	w := outlineWriter{out: make(rawJSON, 0, usualSymbolBytes*countSymbols(symbols)), cursor: r.cursor(), text: r.text}
	w.write(symbols)
	return w.out, nil
}

// symbols returns the document's outline: from its names if it has any, and else from its colours.
func (r *request) symbols(ctx context.Context) (symbols []*ide.Symbol, err error) {
	file, err := r.names(ctx)
	if err != nil {
		return nil, err
	} else if file != nil {
		return ide.NamesOutline(file), nil
	}
	structure, err := r.structure(ctx)
	if structure == nil {
		return nil, err
	}
	err = r.session.workspace.Parse(ctx, r.doc, workspace.WholeText, func(ctx context.Context, doc *highlight.Document, _ *workspace.Language) (err error) {
		symbols, err = structure.Outline(ctx, doc)
		return err
	})
	return symbols, err
}

func (m *mapper) documentSymbols(symbols []*ide.Symbol) []protocol.DocumentSymbol {
	var list []protocol.DocumentSymbol
	for _, symbol := range symbols {
		list = append(list, protocol.DocumentSymbol{
			Name:           symbol.Name,
			Kind:           symbolKind(symbol.Type),
			Range:          m.byteRange(symbol.Whole.Start, symbol.Whole.End),
			SelectionRange: m.byteRange(symbol.At.Start, symbol.At.End),
			Children:       m.documentSymbols(symbol.Children),
		})
	}
	return list
}

// outline returns symbols in the form that the client takes: nested, or else flat.
func (r *request) outline(symbols []protocol.DocumentSymbol) any {
	if r.client.outlines {
		return symbols
	}
	var flat []protocol.SymbolInformation
	var add func(symbols []protocol.DocumentSymbol, container *string)
	add = func(symbols []protocol.DocumentSymbol, container *string) {
		for _, symbol := range symbols {
			flat = append(flat, protocol.SymbolInformation{
				BaseSymbolInformation: protocol.BaseSymbolInformation{Name: symbol.Name, Kind: symbol.Kind, ContainerName: container},
				Location:              protocol.Location{URI: uri.URI(r.doc.URI), Range: symbol.Range},
			})
			add(symbol.Children, &symbol.Name)
		}
	}
	add(symbols, nil)
	return flat
}
