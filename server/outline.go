package server

import (
	"cmp"
	"context"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"gzl/highlight"
	"gzl/internal/ide"
	"gzl/internal/lists"
	"gzl/internal/workspace"
)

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
	return lists.Map(symbols, func(symbol *ide.Symbol) protocol.DocumentSymbol {
		return protocol.DocumentSymbol{
			Name:           symbol.Name,
			Kind:           symbolKind(symbol.Type),
			Range:          m.byteRange(symbol.Whole.Start, symbol.Whole.End),
			SelectionRange: m.byteRange(symbol.At.Start, symbol.At.End),
			Children:       m.documentSymbols(symbol.Children),
		}
	})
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

// An outlineWriter writes nested symbols in JSON. A megabyte of text has thousands,
// and they are asked for after each edit, so they skip the general encoder.
type outlineWriter struct {
	out    rawJSON
	cursor *cursor
	text   positions
}

// usualSymbolBytes is a little over the mean length of a symbol in JSON.
const usualSymbolBytes = 210

func countSymbols(symbols []*ide.Symbol) int {
	count := len(symbols)
	for _, s := range symbols {
		count += countSymbols(s.Children)
	}
	return count
}

func (w *outlineWriter) write(symbols []*ide.Symbol) {
	w.out = append(w.out, '[')
	for i, s := range symbols {
		if i > 0 {
			w.out = append(w.out, ',')
		}
		start := w.text.toClient(w.cursor.position(s.Whole.Start))
		w.out = append(w.out, `{"name":`...)
		w.writeString(s.Name)
		w.writeNumber(`,"kind":`, int(symbolKind(s.Type)))
		at := w.text.toClient(w.cursor.position(s.At.Start))
		w.writeRange(`,"selectionRange":`, at.Line, at.Character, s.At.End)
		if len(s.Children) > 0 {
			w.out = append(w.out, `,"children":`...)
			w.write(s.Children)
		}
		w.writeRange(`,"range":`, start.Line, start.Character, s.Whole.End)
		w.out = append(w.out, '}')
	}
	w.out = append(w.out, ']')
}

func (w *outlineWriter) writeString(text string) {
	w.out, _ = jsontext.AppendQuote(w.out, text) // it mends what is not UTF-8, which is its only error
}

func (w *outlineWriter) writeNumber(key string, n int) {
	w.out = strconv.AppendInt(append(w.out, key...), int64(n), 10)
}

func (w *outlineWriter) writeRange(key string, line, character, endOffset int) {
	end := w.text.toClient(w.cursor.position(endOffset))
	w.out = append(w.out, key...)
	w.writeNumber(`{"start":{"line":`, line)
	w.writeNumber(`,"character":`, character)
	w.writeNumber(`},"end":{"line":`, end.Line)
	w.writeNumber(`,"character":`, end.Character)
	w.out = append(w.out, "}}"...)
}
