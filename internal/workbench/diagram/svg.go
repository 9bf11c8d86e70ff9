// Package diagram draws grammars as SVG: railroad diagrams, parse trees and
// lookahead automata, and the HTML page that gathers them.
//
// A picture has classes and no colours or styles of its own, so that it follows
// the theme of the page that holds it; Stylesheet gives the classes their look.
// Text from a grammar enters a picture only through escape.
package diagram

import (
	_ "embed"
	"fmt"
	"html"
	"strconv"
	"strings"
	"unicode"

	"gzl/internal/visible"
)

// Stylesheet styles every picture. A page themes it by setting its --gzl-* properties.
//
//go:embed diagram.css
var Stylesheet string

// Measures in pixels. The widths of a column go with the font sizes in Stylesheet.
const (
	columnWidth     = 8
	noteColumnWidth = 7
	boxHeight       = 24
	boxPadding      = 9
	margin          = 8
)

// maxColumns keeps one long regex or token from stretching a whole picture.
// The full text is in the box's tooltip.
const maxColumns = 48

// A canvas collects the elements of one picture.
type canvas struct{ strings.Builder }

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(c, format, args...) }

// svg wraps what was drawn. The title is for screen readers.
func (c *canvas) svg(class, title string, width, height int) string {
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" class="gzl-diagram %s" role="group" aria-label="%s" width="%d" height="%d" viewBox="0 0 %[3]d %[4]d">%s</svg>`,
		class, escape(title), width, height, c.String())
}

// track draws a line from a point. The rest of the path is a format.
func (c *canvas) track(x, y int, path string, args ...any) {
	c.printf(`<path class="track" d="M%d %d%s"/>`, x, y, fmt.Sprintf(path, args...))
}

// arrow draws an arrowhead with its tip at a point, turned clockwise from pointing right.
func (c *canvas) arrow(x, y, degrees int) {
	c.printf(`<path class="arrow" d="M0 0l-7 -4v8z" transform="translate(%d %d) rotate(%d)"/>`, x, y, degrees)
}

// note draws small text centred on a point.
func (c *canvas) note(x, y int, text string) {
	c.printf(`<text class="note" x="%d" y="%d">%s%s</text>`, x, y, tooltip(text), escape(shorten(text)))
}

func noteWidth(text string) int { return visible.Cells(shorten(text)) * noteColumnWidth }

// A box is a framed text: a term, a node or a state.
type box struct {
	class  string
	prefix string // drawn fainter, before the text
	text   string
	anchor string // the fragment that it links to, if any
	round  bool
}

func (b box) width() int {
	return visible.Cells(shorten(b.prefix)+shorten(b.text))*columnWidth + 2*boxPadding
}

// draw puts the middle of the box's left side at a point.
func (b box) draw(c *canvas, x, y int) {
	if b.anchor != "" {
		c.printf(`<a href="#%s">`, escape(b.anchor))
		defer c.printf(`</a>`)
	}
	corner := 3
	if b.round {
		corner = boxHeight / 2
	}
	c.printf(`<g class="box %s">%s`, b.class, tooltip(b.text))
	c.printf(`<rect x="%d" y="%d" width="%d" height="%d" rx="%d"/>`, x, y-boxHeight/2, b.width(), boxHeight, corner)
	c.printf(`<text x="%d" y="%d">`, x+b.width()/2, y)
	if b.prefix != "" {
		c.printf(`<tspan class="prefix">%s</tspan>`, escape(shorten(b.prefix)))
	}
	c.printf(`%s</text></g>`, escape(shorten(b.text)))
}

// tooltip gives the whole of a text that is too long to draw.
func tooltip(text string) string {
	if shorten(text) == spelled(text) {
		return ""
	}
	return "<title>" + escape(text) + "</title>"
}

// shorten returns text as it is drawn: visible, and at most maxColumns wide.
func shorten(text string) string {
	text = spelled(text)
	if visible.Cells(text) <= maxColumns {
		return text
	}
	columns := 0
	end := strings.IndexFunc(text, func(r rune) bool {
		columns += visible.Cells(string(r))
		return columns >= maxColumns
	})
	return text[:end] + "…"
}

// spelled writes out line breaks and the characters that XML cannot hold or that reorder text.
func spelled(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Noncharacter_Code_Point) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r) // an invalid byte becomes U+FFFD
		}
	}
	return out.String()
}

// escape makes text safe as the content of an element or a quoted attribute.
func escape(text string) string { return html.EscapeString(spelled(text)) }
