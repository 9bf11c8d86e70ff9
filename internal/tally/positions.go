package tally

import (
	"bytes"
	"sort"
	"unicode/utf8"
)

// Positions finds the lines and columns of a text's offsets. A byte order mark takes up no column.
type Positions struct {
	text  []byte
	marks []mark
}

// A mark is a known position. There is one at the start of each line, and one every markSpacing
// characters within it, so that finding a column never reads the whole of a long line.
type mark struct{ offset, line, column int }

const markSpacing = 128

// NewPositions reads the text once, and keeps it.
func NewPositions(text []byte) Positions {
	rest := bytes.TrimPrefix(text, []byte("\ufeff"))
	at := mark{offset: len(text) - len(rest), line: 1, column: 1}
	marks := []mark{at}
	for len(rest) > 0 {
		r, size := utf8.DecodeRune(rest)
		rest = rest[size:]
		at.offset += size
		at.column++
		if r == '\n' || r == '\r' && !bytes.HasPrefix(rest, []byte("\n")) {
			at.line, at.column = at.line+1, 1
		}
		if at.column%markSpacing == 1 {
			marks = append(marks, at)
		}
	}
	return Positions{text, marks}
}

// At returns the line and the character of an offset, which it clamps to the text. Both count from 1.
func (p Positions) At(offset int) (line, column int) {
	offset = max(min(offset, len(p.text)), p.marks[0].offset)
	last := p.marks[sort.Search(len(p.marks), func(i int) bool { return p.marks[i].offset > offset })-1]
	return last.line, last.column + utf8.RuneCount(p.text[last.offset:offset])
}
