package engine

import (
	"bytes"
	"slices"

	"gzl/internal/runtime/output"
	"gzl/internal/runtime/repair"
	"gzl/internal/spare"
	"gzl/internal/tally"
)

// A locator gives errors their final places, lines and columns. It counts lines only when it must.
type locator struct {
	whole      []byte // the input, if all of it is at hand
	recent     []byte // or else the text from counted up to the next batch
	counted    int64
	at         lineCounter // at counted
	lastAnchor int64       // of the last error
}

// maxRecent bounds the text that a locator keeps.
const maxRecent = 3 * output.HindsightBytes

// pass moves past the text of a batch.
func (l *locator) pass(text []byte) {
	if l.whole != nil {
		return
	}
	if l.recent == nil {
		l.recent = spareRecent.Get()
	}
	l.recent = append(l.recent, text...)
	if len(l.recent) > maxRecent {
		l.count(l.recent[:len(l.recent)-output.HindsightBytes-repair.Backup])
	}
}

var spareRecent spare.Pool[byte]

func (l *locator) release() { spareRecent.Put(&l.recent) }

// count moves past some text that no error can be in.
func (l *locator) count(text []byte) {
	l.at.pass(text)
	l.counted += int64(len(text))
	if l.whole == nil {
		l.recent = append(l.recent[:0], l.recent[len(text):]...)
	}
}

// locate takes the errors of the text that starts at an offset, just after what has been passed.
func (l *locator) locate(offset int64, text []byte, errs ...*output.Error) {
	between := func(start, end int64) []byte {
		switch {
		case l.whole != nil:
			return l.whole[start:end]
		case start >= offset:
			return text[start-offset : end-offset]
		case end <= offset:
			return l.recent[start-l.counted : end-l.counted]
		}
		return slices.Concat(l.recent[start-l.counted:], text[:end-offset])
	}
	if len(errs) == 0 {
		return
	}
	if known := min(l.lastAnchor, offset); known > l.counted {
		l.count(between(l.counted, known))
	}
	at, pos := l.at, l.counted
	for _, err := range errs {
		output.Settle(err, l.lastAnchor, between)
		l.lastAnchor = max(l.lastAnchor, output.Anchor(err))
		if err.Start < pos {
			at, pos = l.at, l.counted
		}
		at.pass(between(pos, err.Start))
		pos = err.Start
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
