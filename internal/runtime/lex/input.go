package lex

import (
	"bytes"
	"unicode/utf8"
)

// Input is the text at hand.
type Input struct {
	Text  []byte
	Final bool // nothing follows Text

	Starved bool // a result depended on what follows Text, and is void
	Reach   int  // no byte from here on was examined; beyond Text if its end was

	// Before sums up the text before Origin, which is 0 unless a byte order mark comes first.
	Before Before
	Origin int

	Deleted int // how many bytes a repair has deleted just before the token that is being matched

	// outcomes holds the points from which no token can end, as in
	// Reps, "Maximal-munch tokenization in linear time" (1998). Without it a
	// token that keeps failing at its very end takes quadratic time. It
	// also holds those from which what must not follow a token does match,
	// and those within long matches that are not taken.
	outcomes  map[milestone]outcome
	Rereading int             // the text before this position is read repeatedly; the milestones of outcomes lie there
	unclosed  map[closing]int // a position after which the closing never comes
	dropped   int             // positions in the maps count dropped bytes too
	trail     []milestone
	hits      []hit
	found     []Found

	measured struct{ pos, column int } // the last answer of Column
}

// Before is all that a token can know of the text before it. The zero value is the start of a line.
type Before struct {
	Last   rune // the last character plus one, or 0 for a line break
	Column int
}

// A milestone is a point that a walk passed.
type milestone struct {
	state *State
	pos   int
	quest quest
}

// An outcome is how a walk ended.
type outcome struct {
	reach int   // the last position that it examined
	hits  []hit // in order
}

// A hit is the last place in a walk where a candidate matched or, with the role of observer, was a reserved word.
// The hit with no token is the last end of any pattern.
type hit struct {
	Candidate
	state *State
	end   int
}

// milestoneSpacing is the distance between the milestones that are remembered.
const milestoneSpacing = 256

// TabStop is the distance between the columns that a tab can reach in a block's prefix.
const TabStop = 4

// Reset begins another text.
func (in *Input) Reset(text []byte, final bool, before Before) {
	*in = Input{Text: text, Final: final, Before: before, trail: in.trail, hits: in.hits, found: in.found}
}

// ResetToPrefix begins a text that is the first n bytes of another.
func (in *Input) ResetToPrefix(of *Input, n int) {
	in.Reset(of.Text[:n], true, of.Before)
	in.Origin = of.Origin
}

// Drop forgets the first n bytes of the text, which before sums up.
func (in *Input) Drop(n int, before Before) {
	in.Text = in.Text[n:]
	in.Before = before
	in.Origin = max(in.Origin-n, 0)
	in.Reach = max(in.Reach-n, 0)
	in.Rereading = max(in.Rereading-n, 0)
	in.measured.pos = 0
	in.dropped += n
	if in.Rereading == 0 {
		clear(in.outcomes)
	}
}

// Touch records that the byte at pos, or the end of the text there, was examined.
func (in *Input) Touch(pos int) {
	in.Reach = max(in.Reach, pos+1)
	in.Starved = in.Starved || pos >= len(in.Text) && !in.Final
}

// Previous returns the character before pos. At the start of the input that is a line break.
func (in *Input) Previous(pos int) rune {
	switch {
	case pos > in.Origin:
		r, _ := utf8.DecodeLastRune(in.Text[:pos])
		return r
	case in.Before.Last == 0:
		return '\n'
	}
	return in.Before.Last - 1
}

// Column returns the column of pos, from 0. Asking for positions in order takes linear time in all.
func (in *Input) Column(pos int) int {
	from, column := min(in.Origin, pos), in.Before.Column
	if m := in.measured; from < m.pos && m.pos <= pos {
		from, column = m.pos, m.column
	}
	if i := bytes.LastIndexByte(in.Text[from:pos], '\n'); i >= 0 {
		from, column = from+i+1, 0
	}
	text := in.Text[from:pos]
	if column == 0 {
		text = bytes.TrimPrefix(text, []byte("\uFEFF")) // a byte order mark has no width
	}
	for _, b := range text {
		column = ColumnAfter(column, b)
	}
	in.measured.pos, in.measured.column = pos, column
	return column
}

// ColumnAfter returns the column that a byte leads to.
func ColumnAfter(column int, b byte) int {
	switch {
	case b == '\t':
		return (column/TabStop + 1) * TabStop
	case utf8.RuneStart(b):
		return column + 1
	}
	return column
}

// HasBreak reports whether a text holds a CR or an LF.
func HasBreak(text []byte) bool { return bytes.ContainsAny(text, "\r\n") }
