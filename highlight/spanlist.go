package highlight

import (
	"io"
	"strconv"

	"gzl/parser"
)

// NewSpanList returns a Writer of the "tokens" format: for each span a line of
// its start, its end and its style, with tabs between. Offsets count bytes.
func NewSpanList(to io.Writer, styles []parser.Style) Writer {
	format := func(style parser.Style) string { return "\t" + StyleName(style) + "\n" }
	return &spanList{printer: newPrinter(to), names: styleTexts{styles: styles, format: format}}
}

type spanList struct {
	printer
	names styleTexts // the ends of lines
}

func (w *spanList) Batch(b *parser.Batch) error {
	for _, span := range b.Spans {
		name := w.names.of(span.Style)
		if name == "" {
			continue
		}
		line := append(strconv.AppendInt(w.buffer, b.Offset+int64(span.Start), 10), '\t')
		w.buffer = append(strconv.AppendInt(line, b.Offset+int64(span.End), 10), name...)
		if len(w.buffer) >= flushSize && w.flush() != nil {
			break
		}
	}
	return w.flush()
}

func (w *spanList) Close() error { return w.end() }
