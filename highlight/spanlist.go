package highlight

import (
	"encoding/binary"
	"io"
	"strconv"
	"sync"

	"gzl/parser"
)

// NewSpanList returns a Writer of the "tokens" format: for each span a line of
// its start, its end and its style, with tabs between. Offsets count bytes.
func NewSpanList(to io.Writer, styles []parser.Style) Writer {
	return &spanList{printer: newPrinter(to, lineEnds.texts(styles, nil))}
}

var lineEnds = textFormat{text: func(style parser.Style, _ Theme) string { return StyleName(style) + "\n" }}

type spanList struct {
	printer

	// Printing each offset with strconv took half as long as parsing. Offsets rise
	// slowly, so all but their last three digits are kept from one to the next.
	base   int64  // a multiple of 1000
	prefix uint64 // those digits, the first in the lowest byte
	length uint8  // how many there are
}

// lastDigits has the numbers below 1000, each as three digits and a tab.
var lastDigits = sync.OnceValue(func() *[1000]uint32 {
	table := new([1000]uint32)
	for n := range uint32(len(table)) {
		table[n] = ('0' + n/100) | ('0'+n/10%10)<<8 | ('0'+n%10)<<16 | '\t'<<24
	}
	return table
})

func (w *spanList) Batch(b *parser.Batch) error {
	spans := b.Spans
	for len(spans) > 0 && w.err == nil {
		spans = w.printQuickly(b.Offset, spans)
		if len(spans) > 0 {
			w.print(b.Offset, spans[0])
			spans = spans[1:]
		}
	}
	return w.flush()
}

const (
	maxPrefix = 7
	lineRoom  = 2*(maxPrefix+4) + headBytes
)

// printQuickly prints spans for as long as it has their prefix, their style's name and room. It returns the rest.
func (w *spanList) printQuickly(offset int64, spans []parser.Span) []parser.Span {
	lines, n := w.buffer[:cap(w.buffer)], len(w.buffer)
	digits, k := lastDigits(), int(w.length&maxPrefix)
	offset -= w.base
	for i, span := range spans {
		start, end := uint64(offset+int64(span.Start)), uint64(offset+int64(span.End))
		name := w.styles.ifKnown(span.Style)
		if start >= 1000 || end >= 1000 || k == 0 && start < 100 || name == nil || uint(len(name.text)-1) >= headBytes || n+lineRoom > len(lines) {
			w.buffer = lines[:n]
			return spans[i:]
		}
		room := (*[lineRoom]byte)(lines[n : n+lineRoom])
		binary.LittleEndian.PutUint64(room[:], w.prefix)
		binary.LittleEndian.PutUint32(room[k:], digits[start])
		binary.LittleEndian.PutUint64(room[k+4:], w.prefix)
		binary.LittleEndian.PutUint32(room[2*k+4:], digits[end])
		head := name.head
		*(*[headBytes]byte)(room[2*k+8:]) = head
		n += 2*k + 8 + len(name.text)
	}
	w.buffer = lines[:n]
	return nil
}

// print prints any span, and keeps the first digits of its end.
func (w *spanList) print(offset int64, span parser.Span) {
	if len(w.buffer) >= flushSize {
		_ = w.flush() // the error is kept for Batch
	}
	name, end := w.styles.of(span.Style), offset+int64(span.End)
	if name.text == "" {
		return
	}
	line := append(strconv.AppendInt(w.buffer, offset+int64(span.Start), 10), '\t')
	line = append(strconv.AppendInt(line, end, 10), '\t')
	w.buffer = name.appendTo(line)
	if end >= 1000 && end < 1e10 {
		var prefix [8]byte
		w.length = uint8(len(strconv.AppendInt(prefix[:0], end/1000, 10)))
		w.base, w.prefix = end-end%1000, binary.LittleEndian.Uint64(prefix[:])
	}
}

func (w *spanList) Close() error { return w.end() }
