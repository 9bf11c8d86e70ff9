package reference

import (
	"slices"
	"strings"
)

// A layout is what the tokens without text depend on.
type layout struct {
	line
	lineStart bool
	blocks    *block
	captures  *capture
	debts     *debt  // the oldest first
	ended     bool   // the end of the input has given its $eol
	forced    *token // it stands at the next line break
	filled    bool   // the last token was a fallback
}

// within returns the layout in which a predicate or a trivia rule begins.
func (l layout) within() layout {
	l.lineStart, l.forced, l.filled = false, nil, false
	return l
}

// A width is an indentation, counted with a tab as reaching the next multiple of 8, and as one column.
type width struct{ wide, narrow int }

func (b *block) indentation() width {
	if b == nil {
		return width{}
	}
	return b.width
}

func (r *reader) indentation() (w width) {
	if r.pos == len(r.text) {
		return w
	}
	before := strings.TrimPrefix(r.text[:r.pos], byteOrderMark)
	for _, c := range before[strings.LastIndexAny(before, "\r\n\f")+1:] {
		w.narrow++
		w.wide++
		if c == '\t' {
			w.wide = (w.wide + 7) / 8 * 8
		}
	}
	return w
}

// measure returns the $indent or $dedent that stands here, if any. It reports false if the indentation is an error.
func (r *reader) measure() (*token, bool) {
	if !r.indents || !r.layout.lineStart {
		return nil, true
	}
	line, top := r.indentation(), r.layout.blocks.indentation()
	switch {
	case line == top:
		r.layout.lineStart = r.pos == len(r.text) || strings.IndexAny(r.text[r.pos:], "\r\n") == 0
		return nil, true
	case line.wide == top.wide:
		return nil, false
	case line.wide > top.wide:
		return r.indent, line.narrow > top.narrow
	default:
		return r.dedent, line.wide <= r.layout.blocks.outer.indentation().wide
	}
}

// endsLine reports whether the end of the input gives an $eol.
func (r *reader) endsLine() bool {
	blank := r.layout.lineStart || r.aligns && !r.layout.begun
	closes := r.aligns && r.layout.blocks != nil && r.expects(r.dedent)
	return r.expects(r.eol) && !r.layout.ended && (!blank || !r.expects(r.end) && !closes)
}

func (t *token) isFallback() bool { return t.atBreak || t.before != nil }

// fallback returns the token of an "@insert before" that may stand here.
func (r *reader) fallback() *token {
	if r.layout.filled {
		return nil
	}
	comesNext := func(t *token) bool {
		return t == r.end && r.pos == len(r.text) || r.lengthOf(candidate{token: t}, r.text[r.pos:]) >= 0
	}
	for _, t := range r.tokens {
		if (t.atBreak && r.gap.broke || slices.ContainsFunc(t.before, comesNext)) && r.expects(t) {
			return t
		}
	}
	return nil
}

// pass brings the layout up to date as a token is taken.
func (r *reader) pass(t *token, length int) {
	l := &r.layout
	r.affect(l, t, r.text[r.pos:r.pos+length])
	r.passBlocks(t, length)
	if t == r.eol {
		l.ended = length == 0
	}
	l.lineStart = r.lines && (t == r.eol || r.indents && (t == r.indent || t == r.dedent))
	l.filled = t.isFallback()
	l.forced = nil
	for _, inserted := range slices.Backward(r.tokens) {
		if slices.Contains(inserted.after, t) {
			l.forced = inserted
		}
	}
}
