package highlight

import (
	"io"
	"maps"
	"slices"
	"sync"

	"gzl/internal/runtime/output"
	"gzl/internal/spare"
	"gzl/parser"
)

// flushSize is how much output gathers between writes: the capacity of a pipe on Linux.
const flushSize = 64 << 10

// A printer gathers small pieces of text into large writes.
type printer struct {
	to     io.Writer
	styles *styleTexts
	buffer []byte
	err    error
}

var buffers spare.Pool[byte]

func newPrinter(to io.Writer, styles *styleTexts) printer {
	return printer{to: to, styles: styles, buffer: buffers.Get()}
}

func (o *printer) end() error {
	defer buffers.Put(&o.buffer)
	if o.styles != nil {
		o.styles.spare.Put(o.styles)
		o.styles = nil
	}
	return o.flush()
}

func (o *printer) flush() error {
	if o.err == nil && len(o.buffer) > 0 {
		_, o.err = o.to.Write(o.buffer)
	}
	o.buffer = o.buffer[:0]
	return o.err
}

// A snippet is a text that is printed often. Copying a fixed number of bytes
// spares the processor from guessing at its length, which costs more than the copy.
type snippet struct {
	text string
	head [headBytes]byte
}

const headBytes = 32

func newSnippet(text string) *snippet {
	s := &snippet{text: text}
	copy(s.head[:], text)
	return s
}

func (s *snippet) appendTo(buffer []byte) []byte {
	n := len(buffer)
	if len(s.text) > headBytes || cap(buffer)-n < headBytes {
		return append(buffer, s.text...)
	}
	head := s.head
	*(*[headBytes]byte)(buffer[n : n+headBytes]) = head
	return buffer[:n+len(s.text)]
}

// styleTexts has what a Writer prints for each style, worked out when that first occurs.
type styleTexts struct {
	*textFormat
	styles []parser.Style
	theme  Theme
	known  []*snippet // by StyleID
}

// A textFormat says what to print for a style. It keeps the texts of closed
// Writers for later ones, since working them out takes longer than printing a small file.
type textFormat struct {
	text  func(parser.Style, Theme) string
	spare sync.Pool // of *styleTexts
}

func (f *textFormat) texts(styles []parser.Style, theme Theme) *styleTexts {
	s, _ := f.spare.Get().(*styleTexts)
	if s == nil || !slices.EqualFunc(s.styles, styles, sameStyle) || !maps.Equal(s.theme, theme) {
		return &styleTexts{textFormat: f, styles: slices.Clone(styles), theme: maps.Clone(theme)}
	}
	return s
}

func sameStyle(a, b parser.Style) bool {
	return a.Type == b.Type && slices.Equal(a.Modifiers, b.Modifiers)
}

func (s *styleTexts) of(id parser.StyleID) *snippet {
	if s.ifKnown(id) == nil {
		s.add(id)
	}
	return s.known[id]
}

func (s *styleTexts) ifKnown(id parser.StyleID) *snippet {
	if uint(id) < uint(len(s.known)) {
		return s.known[id]
	}
	return nil
}

func (s *styleTexts) add(id parser.StyleID) {
	if int(id) >= len(s.styles) {
		s.styles = append(s.styles, output.Styles()[len(s.styles):]...) // a guest has been loaded since
	}
	text := ""
	if style := s.styles[id]; style.Type != "" {
		text = s.text(style, s.theme)
	}
	s.known = append(s.known, make([]*snippet, len(s.styles)-len(s.known))...)
	s.known[id] = newSnippet(text)
}
