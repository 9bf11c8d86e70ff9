package incremental

import (
	"unicode/utf8"

	"gzl/internal/tally"
)

// Encoding is the unit of a Position's Character.
type Encoding uint8

// The encodings.
const (
	UTF8 Encoding = iota
	UTF16
)

// A Position counts from 0. Lines end at LF, CRLF or a lone CR.
type Position struct{ Line, Character int }

// An extent is the size of a text.
type extent struct {
	bytes, lines     int
	units, runes     int  // of its last line
	startsLF, endsCR bool // so that a CRLF may be cut in two
}

func (e *extent) add(next *extent) {
	switch {
	case next.bytes == 0:
		return
	case e.bytes == 0:
		e.startsLF = next.startsLF
	case e.endsCR && next.startsLF:
		e.lines--
	}
	if next.lines > 0 {
		e.units, e.runes = 0, 0
	}
	e.bytes, e.lines, e.endsCR = e.bytes+next.bytes, e.lines+next.lines, next.endsCR
	e.units, e.runes = e.units+next.units, e.runes+next.runes
}

func (enc Encoding) measure(text []byte) extent {
	n := len(text)
	if n == 0 {
		return extent{}
	}
	lines, start := tally.Breaks(text)
	e := extent{bytes: n, lines: lines, startsLF: text[0] == '\n', endsCR: text[n-1] == '\r'}
	runes, astral := tally.Runes(text[start:])
	if e.runes, e.units = runes, n-start; enc == UTF16 {
		e.units = runes + astral
	}
	return e
}

func (enc Encoding) width(text []byte) int {
	if enc == UTF8 {
		return len(text)
	}
	runes, astral := tally.Runes(text)
	return runes + astral
}

// extentTo measures the text before an offset.
func (d *Document) extentTo(offset int) extent {
	i, before := d.chunks.find(func(s *sum) bool { return s.bytes > offset })
	if c := d.chunks.reader(i).chunk(); c != nil {
		part := d.encoding.measure(c.text[:max(offset-before.bytes, 0)])
		before.extent.add(&part)
	}
	return before.extent
}

// Position returns the position of an offset, which it clamps to the text.
func (d *Document) Position(offset int) Position {
	e := d.extentTo(offset)
	return Position{e.lines, e.units}
}

// Offset returns the offset of a position, which it clamps to the line and to the text.
func (d *Document) Offset(p Position) int {
	if p.Line < 0 {
		return 0
	}
	i, before := d.chunks.find(func(s *sum) bool {
		return s.lines > p.Line || s.lines == p.Line && s.units > p.Character
	})
	c := d.chunks.reader(i).chunk()
	if c == nil {
		return before.bytes
	}
	line, units, afterCR := before.lines, before.units, before.endsCR
	for k, b := range c.text {
		switch {
		case b == '\n' && afterCR:
		case b == '\n' || b == '\r':
			if line == p.Line {
				return before.bytes + k
			}
			line, units = line+1, 0
		case line < p.Line:
		case units >= p.Character && utf8.RuneStart(b):
			return before.bytes + k
		default:
			units += d.encoding.width(c.text[k : k+1])
		}
		afterCR = b == '\r'
	}
	return before.bytes + len(c.text)
}
