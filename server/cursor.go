package server

import (
	"gzl/highlight"
	"gzl/internal/tally"
)

// A cursor finds the positions of offsets that mostly come in order, far faster than a search for each.
// No offset may lie within a CRLF.
type cursor struct {
	doc    *highlight.Document
	text   []byte // that of doc
	utf16  bool
	offset int
	at     highlight.Position
}

// cursorReach is the longest step that is counted out. A search is quicker for a longer one.
const cursorReach = 4 << 10

func (r *request) cursor(text []byte) *cursor {
	return &cursor{doc: r.text.Document, text: text, utf16: r.client.encoding == highlight.UTF16}
}

// position returns one of the document's own positions; see [positions.toClient].
func (c *cursor) position(offset int) highlight.Position {
	if offset < c.offset || offset > c.offset+cursorReach {
		c.offset, c.at = offset, c.doc.Position(offset)
		return c.at
	}
	passed := c.text[c.offset:offset]
	lines, start := tally.Breaks(passed)
	if lines > 0 {
		c.at = highlight.Position{Line: c.at.Line + lines}
	}
	width := len(passed) - start
	if c.utf16 {
		runes, astral := tally.Runes(passed[start:])
		width = runes + astral
	}
	c.offset, c.at.Character = offset, c.at.Character+width
	return c.at
}
