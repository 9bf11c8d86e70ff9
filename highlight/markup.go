package highlight

import (
	"bytes"
	"html"
	"io"
	"sync"
	"unicode/utf8"

	"gzl/internal/visible"
	"gzl/parser"
)

const byteOrderMark = "\uFEFF"

// A Writer prints one input's batches of spans. Give Batch to a parser as its sink, then call Close.
type Writer interface {
	Batch(*parser.Batch) error
	Close() error
}

// NewANSI returns a Writer for terminals; with a nil theme it uses no colour.
// The input's control characters are shown as pictures, a lone CR becomes LF, and no colour runs over a line end.
func NewANSI(to io.Writer, styles []parser.Style, theme Theme) Writer {
	return &markup{printer: newPrinter(to, ansiMarks.texts(styles, theme)), close: newSnippet("\x1b[0m"), escaping: ansiEscaping()}
}

// NewHTML returns a Writer of one pre element. A span's classes are its type and its modifiers.
func NewHTML(to io.Writer, styles []parser.Style) Writer {
	w := &markup{printer: newPrinter(to, htmlMarks.texts(styles, nil)), close: newSnippet("</span>"), footer: "</code></pre>\n", escaping: htmlEscaping()}
	w.buffer = append(w.buffer, `<pre class="gzl"><code>`...)
	return w
}

// The marks that open a styled piece. An empty one stands for none.
var (
	ansiMarks = textFormat{text: func(style parser.Style, theme Theme) string { return theme.look(style).ansi() }}
	htmlMarks = textFormat{text: func(style parser.Style, _ Theme) string {
		return `<span class="` + html.EscapeString(styleName(style, " ")) + `">`
	}}
)

// Page returns the text that goes before and after NewHTML's to make a whole page.
func Page(title string, theme Theme) (before, after string) {
	return "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n<title>" + html.EscapeString(visible.String(title)) +
		"</title>\n<style>\n.gzl{padding:1em;overflow:auto;tab-size:4}\n" + theme.CSS() + theme.pageCSS() + "</style>\n</head>\n<body>\n", "</body>\n</html>\n"
}

// StyleName returns a style as it is written in a grammar: "type.modifier".
func StyleName(style parser.Style) string { return styleName(style, ".") }

func styleName(style parser.Style, separator string) string {
	name := style.Type
	for _, modifier := range style.Modifiers {
		name += separator + modifier
	}
	return visible.String(name)
}

// markup writes the input's text with a mark before and after each styled piece.
type markup struct {
	printer
	close  *snippet
	footer string
	cut    []byte // a CR or the start of a character that ended the last batch
	*escaping
}

type escaping struct {
	plain   [256]bool             // bytes that are copied as they are
	escapes [utf8.RuneSelf]string // what stands for the other ASCII bytes
}

var (
	ansiEscaping = escapingWith(nil)
	htmlEscaping = escapingWith(map[byte]string{'<': "&lt;", '>': "&gt;", '&': "&amp;"})
)

func escapingWith(entities map[byte]string) func() *escaping {
	return sync.OnceValue(func() *escaping {
		e := new(escaping)
		for c := range byte(utf8.RuneSelf) {
			if shown := visible.Rune(rune(c)); shown != rune(c) {
				e.escapes[c] = string(shown)
			} else {
				e.escapes[c] = entities[c]
			}
			e.plain[c] = e.escapes[c] == "" && c != '\n'
		}
		return e
	})
}

func (w *markup) Batch(b *parser.Batch) error {
	at := w.finishCut(b.Text)
	if b.Offset == 0 && bytes.HasPrefix(b.Text, []byte(byteOrderMark)) {
		at = len(byteOrderMark)
	}
	text := b.Text[:at+whole(b.Text[at:])]
	for _, span := range b.Spans {
		if open := w.styles.of(span.Style); open.text != "" {
			at = w.piece(text, at, min(int(span.Start), len(text)), nil)
			at = w.piece(text, at, min(int(span.End), len(text)), open)
		}
	}
	w.piece(text, at, len(text), nil)
	w.cut = append(w.cut, b.Text[len(text):]...)
	return w.flush()
}

func (w *markup) Close() error {
	w.piece(w.cut, 0, len(w.cut), nil)
	w.buffer = append(w.buffer, w.footer...)
	return w.end()
}

// whole returns the length of text without an ending that only later bytes can explain.
func whole(text []byte) int {
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax); i-- {
		if !utf8.RuneStart(text[i]) {
			continue
		}
		if !utf8.FullRune(text[i:]) || text[len(text)-1] == '\r' {
			return i
		}
		break
	}
	return len(text)
}

// finishCut completes what the last batch left unfinished, and returns how much of text that took.
func (w *markup) finishCut(text []byte) (taken int) {
	for ; len(w.cut) > 0; taken++ {
		if taken == len(text) {
			return taken
		}
		crlf := string(w.cut) == "\r" && text[taken] == '\n'
		if !crlf && (utf8.FullRune(w.cut) || utf8.RuneStart(text[taken])) {
			break
		}
		w.cut = append(w.cut, text[taken])
	}
	w.piece(w.cut, 0, len(w.cut), nil)
	w.cut = w.cut[:0]
	return taken
}

// piece writes text[at:end] with marks around each of its lines unless open is nil, and returns where it stopped.
func (w *markup) piece(text []byte, at, end int, open *snippet) int {
	for at < end {
		if c := text[at]; isLineEnd(c) {
			if at++; at == len(text) || text[at] != '\n' {
				c = '\n' // a lone CR ends a line too, but would make a terminal overwrite it
			}
			w.buffer = append(w.buffer, c)
			continue
		}
		if open == nil {
			at = w.line(text, at, end)
		} else {
			w.buffer = open.appendTo(w.buffer)
			at = w.line(text, at, end)
			w.buffer = w.close.appendTo(w.buffer)
		}
		if len(w.buffer) >= flushSize {
			_ = w.flush() // the error is kept for Batch
		}
	}
	return at
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// line writes text from at up to end or a line end, and returns where it stopped.
func (w *markup) line(text []byte, at, end int) int {
	for at < end {
		start := at
		for at < end && w.plain[text[at]] {
			at++
		}
		w.buffer = append(w.buffer, text[start:at]...)
		if at == end || isLineEnd(text[at]) {
			break
		}
		r, size := utf8.DecodeRune(text[at:])
		if r < utf8.RuneSelf {
			w.buffer = append(w.buffer, w.escapes[r]...)
		} else {
			w.buffer = utf8.AppendRune(w.buffer, visible.Rune(r))
		}
		at += size
	}
	return at
}
