package server

import (
	"gzl/highlight"
	"gzl/internal/tally"
)

// A cursor finds the positions of offsets that mostly come in order, far faster than a search for each.
// No offset may lie within a CRLF.
type cursor struct {
	doc    *highlight.Document
	utf16  bool
	offset int
	at     highlight.Position
	ahead  []byte // some of the text from the offset on
	buffer []byte // holds ahead
}

// cursorReach is the longest step that is counted out. A search is quicker for a longer one.
const cursorReach = 4 << 10

func (r *request) cursor() *cursor {
	return &cursor{doc: r.text.Document, utf16: r.client.encoding == highlight.UTF16}
}

// position returns one of the document's own positions; see [positions.toClient].
func (c *cursor) position(offset int) highlight.Position {
	if offset < c.offset || offset > c.offset+cursorReach {
		c.offset, c.at, c.ahead = offset, c.doc.Position(offset), nil
		return c.at
	}
	if len(c.ahead) < offset-c.offset {
		c.buffer = c.doc.AppendText(c.buffer[:0], c.offset, c.offset+2*cursorReach)
		c.ahead = c.buffer
	}
	passed := c.ahead[:offset-c.offset]
	lines, start := tally.Breaks(passed)
	if lines > 0 {
		c.at = highlight.Position{Line: c.at.Line + lines}
	}
	width := len(passed) - start
	if c.utf16 {
		runes, astral := tally.Runes(passed[start:])
		width = runes + astral
	}
	c.offset, c.at.Character, c.ahead = offset, c.at.Character+width, c.ahead[len(passed):]
	return c.at
}
