package server

import (
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"gzl/internal/ide"
)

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
