package engine

import (
	"bytes"

	"gzl/internal/runtime/output"
	"gzl/internal/tally"
)

// A locator gives errors their lines and columns.
type locator struct {
	whole   []byte // the input, if all of it is at hand; then lines are counted only when an error needs them
	counted int64
	at      lineCounter
}

// pass moves past the text of a batch.
func (l *locator) pass(text []byte) {
	if l.whole == nil {
		l.at.pass(text)
	}
}

// locate takes errors in the text that starts at an offset, just after what has been passed.
func (l *locator) locate(offset int64, text []byte, errs ...*output.Error) {
	if len(errs) > 0 && l.whole != nil {
		l.at.pass(l.whole[l.counted:offset])
		l.counted = offset
	}
	at, pos := l.at, 0
	for _, err := range errs {
		start := int(err.Start - offset)
		if start < pos {
			at, pos = l.at, 0
		}
		at.pass(text[pos:start])
		pos = start
		err.Line, err.Column = at.line+1, at.column+1
	}
}

// A lineCounter is a line and a column, from 0.
type lineCounter struct {
	line, column int
	started      bool
	afterCR      bool
}

func (c *lineCounter) pass(text []byte) {
	if !c.started && len(text) > 0 {
		c.started = true
		text = bytes.TrimPrefix(text, byteOrderMark)
	}
	if len(text) == 0 {
		return
	}
	breaks, lastLine := tally.Breaks(text)
	c.line += breaks
	if c.afterCR && text[0] == '\n' {
		c.line--
	}
	c.afterCR = text[len(text)-1] == '\r'
	if breaks > 0 {
		c.column = 0
	}
	runes, _ := tally.Runes(text[lastLine:])
	c.column += runes
}
