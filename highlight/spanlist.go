package highlight

import (
	"io"
	"strconv"
	"sync"

	"gzl/parser"
)

// NewSpanList returns a Writer of the "tokens" format: for each span a line of
// its start, its end and its style, with tabs between. Offsets count bytes.
func NewSpanList(to io.Writer, styles []parser.Style) Writer {
	format := func(style parser.Style) string { return StyleName(style) + "\n" }
	return &spanList{printer: newPrinter(to), names: styleTexts{styles: styles, format: format}}
}

type spanList struct {
	printer
	names styleTexts // the ends of lines

	// Printing each offset with strconv took half as long as parsing. Offsets rise
	// slowly, so all but their last three digits are kept from one to the next.
	base   int64 // a multiple of 1000
	prefix [16]byte
	length int // of the prefix
}

// lastDigits has the numbers below 1000, each as three digits and a tab.
var lastDigits = sync.OnceValue(func() (table *[1000][4]byte) {
	table = new([1000][4]byte)
	for n := range table {
		table[n] = [4]byte{'0' + byte(n/100), '0' + byte(n/10%10), '0' + byte(n%10), '\t'}
	}
	return table
})

// lineRoom holds the two longest offsets, each with its tab.
const lineRoom = 40

func (w *spanList) Batch(b *parser.Batch) error {
	lines, digits := w.buffer, lastDigits()
	for _, span := range b.Spans {
		name := w.names.of(span.Style)
		if name.text == "" {
			continue
		}
		start, end := uint64(b.Offset+int64(span.Start)-w.base), uint64(b.Offset+int64(span.End)-w.base)
		if n, k := len(lines), w.length; start < 1000 && end < 1000 && w.base+int64(start) >= 100 && cap(lines)-n >= lineRoom {
			room := (*[lineRoom]byte)(lines[n : n+lineRoom])
			*(*[16]byte)(room[:]) = w.prefix
			*(*[4]byte)(room[k:]) = digits[start]
			*(*[16]byte)(room[k+4:]) = w.prefix
			*(*[4]byte)(room[2*k+4:]) = digits[end]
			lines = name.appendTo(lines[:n+2*k+8])
			continue
		}
		w.buffer = lines
		w.printSlowly(b.Offset+int64(span.Start), b.Offset+int64(span.End), name)
		lines = w.buffer
	}
	w.buffer = lines
	return w.flush()
}

// printSlowly prints any span, and keeps the first digits of its end.
func (w *spanList) printSlowly(start, end int64, name *snippet) {
	if len(w.buffer) >= flushSize {
		_ = w.flush() // the error is kept for Batch
	}
	line := append(strconv.AppendInt(w.buffer, start, 10), '\t')
	line = append(strconv.AppendInt(line, end, 10), '\t')
	w.buffer = name.appendTo(line)
	if end >= 1000 {
		w.base, w.length = end-end%1000, len(strconv.AppendInt(w.prefix[:0], end/1000, 10))
	}
}

func (w *spanList) Close() error { return w.end() }
