package highlight

import (
	"io"
	"strconv"

	"gzl/parser"
)

// NewSpanList returns a Writer of the "tokens" format: for each span a line of
// its start, its end and its style, with tabs between. Offsets count bytes.
func NewSpanList(to io.Writer, styles []parser.Style) Writer {
	w := &spanList{output: newOutput(to), names: make([]string, len(styles))}
	for id, style := range styles {
		if style.Type != "" {
			w.names[id] = "\t" + StyleName(style) + "\n"
		}
	}
	return w
}

type spanList struct {
	output
	names []string // the end of the line, by StyleID
}

func (w *spanList) Batch(b *parser.Batch) error {
	for _, span := range b.Spans {
		name := w.names[span.Style]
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
