package reference

import (
	"slices"
	"strings"
)

// A block is opened by $indent, $align or a prefix token, and closed by $dedent. Nil is the page.
type block struct {
	width       // of $indent
	columns int // of $align: how far its margin is from the one around it
	prefix  *token
	outer   *block
}

// A margin is where a block's prefix ended on this line. Nil is that of the page.
type margin struct {
	block  *block
	column int
	opened bool // the block began on this line
	outer  *margin
}

func (m *margin) get() margin {
	if m == nil {
		return margin{}
	}
	return *m
}

// A line is what the blocks have made of the current line.
type line struct {
	margin  *margin // that of the innermost block that matched
	begun   bool    // it has a token with text, or an $align
	aligned bool    // it has its $margin, or can have none: it is too short, or trivia follows its prefixes
}

const blockTab = 4

func (r *reader) columnAt(pos int) (column int) {
	before := strings.TrimPrefix(r.text[:pos], byteOrderMark)
	for _, c := range strings.TrimPrefix(before[strings.LastIndex(before, "\n")+1:], byteOrderMark) {
		column++
		if c == '\t' {
			column = (column + blockTab - 1) / blockTab * blockTab
		}
	}
	return column
}

func (r *reader) restIsBlank() bool {
	rest := strings.TrimLeft(r.text[r.pos:], " \t")
	return strings.IndexAny(rest, "\r\n") == 0
}

// beginLine reads the prefixes of the open blocks, if the text just read ended a line.
func (r *reader) beginLine(read span) {
	if r.aligns && strings.HasSuffix(r.text[read.start:read.end], "\n") {
		r.layout.line = line{}
		r.readPrefixes(r.layout.blocks)
	}
}

func (r *reader) readPrefixes(b *block) bool {
	if b == nil || !r.readPrefixes(b.outer) {
		return b == nil
	}
	end, column := r.pos, r.layout.margin.get().column+b.columns
	if b.prefix != nil {
		if end += r.lengthOf(candidate{token: b.prefix, bare: true}, r.text[r.pos:]); end < r.pos {
			return false
		}
		column = r.columnAt(end)
	}
	for r.columnAt(end) < column && end < len(r.text) && strings.IndexByte(" \t", r.text[end]) >= 0 {
		end++
	}
	if r.columnAt(end) < column {
		if !r.restIsBlank() {
			return false
		}
		r.layout.aligned = true
	}
	if end > r.pos {
		r.gap.trivia = append(r.gap.trivia, &lexeme{span: span{r.pos, end}, token: b.prefixOr(r.align)})
	}
	r.pos, r.layout.margin = end, &margin{block: b, column: column, outer: r.layout.margin}
	return true
}

func (b *block) prefixOr(blanks *token) *token {
	if b.prefix == nil {
		return blanks
	}
	return b.prefix
}

// visible returns the text in which tokens are matched. It stops after this line, if what is left
// of that is white space that trivia can match, so that such trivia leaves the next line's prefixes.
func (r *reader) visible(candidates []candidate) string {
	rest := r.text[r.pos:]
	line := rest[:strings.Index(rest, "\n")+1]
	coversLine := func(c candidate) bool { return c.trivia != 0 && r.lengthOf(c, line) == len(line) }
	if r.aligns && strings.TrimLeft(line, " \t\r") == "\n" && slices.ContainsFunc(candidates, coversLine) {
		return line
	}
	return rest
}

// takeBlockToken takes an owed $dedent, a $margin or an $align, if one stands here.
func (r *reader) takeBlockToken() bool {
	if !r.aligns {
		return false
	}
	l := r.layout
	at := l.margin.get()
	owed := l.blocks != nil && (r.pos == len(r.text) || !l.begun && at.block != l.blocks)
	atMargin := l.blocks != nil && !owed && !l.begun && !l.aligned && !at.opened && r.columnAt(r.pos) == at.column &&
		strings.IndexAny(r.text[r.pos:], " \t\r\n") != 0
	finished := r.pos == len(r.text) && r.expects(r.end) && !slices.Contains(r.gap.refused, r.end)
	return owed && r.offer(r.dedent) || atMargin && r.offer(r.margin) || !finished && r.offer(r.align)
}

// offer takes a token without text, if some parse can.
func (r *reader) offer(t *token) bool { return r.expects(t) && r.take(t, 0) }

// takeLastDedent closes a block where nothing else can go on, unless the line has just shown that it belongs to it.
func (r *reader) takeLastDedent() bool {
	b, at := r.layout.blocks, r.layout.margin.get()
	if !r.aligns || b == nil || r.gap.closed || !r.layout.begun && at.block == b && !at.opened && (b.prefix != nil || b.columns > 0) {
		return false
	}
	return r.offer(r.dedent)
}

// passBlocks opens or closes a block as a token is taken.
func (r *reader) passBlocks(t *token, length int) {
	l := &r.layout
	switch {
	case t == r.indent:
		l.blocks = &block{width: r.indentation(), outer: l.blocks}
	case t == r.align:
		column := r.columnAt(r.pos)
		l.blocks = &block{columns: max(column-l.margin.get().column, 0), outer: l.blocks}
		l.margin = &margin{l.blocks, column, true, l.margin}
	case t.prefix:
		l.blocks = &block{prefix: t, outer: l.blocks}
		l.margin = &margin{l.blocks, r.columnAt(r.pos + length), true, l.margin}
	case t == r.margin:
		l.aligned = true
	case t == r.dedent:
		if l.margin.get().block == l.blocks {
			l.margin = l.margin.outer
		}
		for r.aligns && l.captures != nil && l.captures.block == l.blocks {
			l.captures = l.captures.outer
		}
		l.blocks = l.blocks.outer
	}
	l.begun = l.begun || length > 0 || t == r.align
}
