package run

import (
	"slices"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
)

// In a grammar with $align or prefix tokens, each line starts with the prefixes of the open blocks.

// A line is how the present line stands to the open blocks.
type line struct {
	due     bool // a line break has been read, and the prefixes have not
	fresh   bool // no token with text has been read since, nor an $align
	aligned bool // the line's first token is next, right at the margin
	missing int  // the blocks whose prefixes it lacks; a $dedent is owed for each
	margin  int  // the column where the innermost prefix ended
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' }

// peek returns the byte at pos, or 0 at the end of the text.
func (m *Machine) peek(pos int) byte {
	m.In.Touch(pos)
	if pos < len(m.In.Text) {
		return m.In.Text[pos]
	}
	return 0
}

// openBlocks lists some blocks, outermost first. It only rewrites what has changed since the last call.
func (m *Machine) openBlocks(top *entry) []*entry {
	list, depth := m.scratch.blocks, top.orZero().depth
	list = append(list[:min(depth, len(list))], make([]*entry, max(depth-len(list), 0))...)
	for e := top; e != nil && list[e.depth-1] != e; e = e.outer {
		list[e.depth-1] = e
	}
	m.scratch.blocks = list
	return list
}

// readPrefixes reads the prefixes of the open blocks, as far as they match.
func (m *Machine) readPrefixes(w *walker) Outcome {
	blocks, records := m.openBlocks(w.scanner.blocks), len(w.out)
	pos, column, margin, matched := w.pos, 0, 0, 0
	for _, b := range blocks {
		end, reached, code := pos, column, m.Tables.Records.Margin
		if b.token != 0 {
			end = m.Tables.Lexer.Longest(b.token, &m.In, pos, &w.scanner)
			if end < 0 {
				break
			}
			reached, code = m.In.Column(end), m.Tables.TriviaCode(nil, b.token)
			margin = reached
		} else {
			for ; reached < margin+b.wide && isBlank(m.peek(end)); end++ {
				reached = lex.ColumnAfter(reached, m.In.Text[end])
			}
			if next := m.peek(end); reached < margin+b.wide && next != '\n' && next != '\r' {
				break
			}
			margin += b.wide
		}
		if end > pos {
			w.recordRange(pos, end, code)
		}
		pos, column = end, reached
		matched++
		if top := w.scanner.blocks; column < margin && b.prefixes == top.prefixes {
			matched, margin = len(blocks), margin+top.width-b.width // the rest of the line is blank, which suits all that are left
			break
		}
	}
	next := m.peek(pos)
	if m.In.Starved {
		w.out = w.out[:records]
		return Starved
	}
	aligned := column == margin && pos < len(m.In.Text) && !isBlank(next) && next != '\n' && next != '\r'
	w.pos = pos
	w.scanner.line = line{fresh: true, aligned: aligned, missing: len(blocks) - matched, margin: margin}
	return goOn
}

// matchBlankLineEnd makes the match within the rest of the line, if that is white space which trivia
// can match. Such trivia must not run on into the next line's prefixes.
func (m *Machine) matchBlankLineEnd(w *walker, c *tables.Candidates) (lex.Found, bool) {
	end := w.pos
	for isBlank(m.peek(end)) || m.peek(end) == '\r' {
		end++
	}
	if m.peek(end) != '\n' || m.peek(end+1) > ' ' {
		return lex.Found{}, false
	}
	m.scratch.line.ResetToPrefix(&m.In, end+1)
	all := m.Tables.Lexer.All(c.Start, &m.scratch.line, w.pos, &w.scanner)
	if !slices.ContainsFunc(all, func(f lex.Found) bool { return f.Role == lex.Trivia && f.End == end+1 }) {
		return lex.Found{}, false
	}
	return m.Tables.Lexer.Match(c.Start, &m.scratch.line, w.pos, &w.scanner)
}

// blockToken returns the empty token that the blocks put before the next one, if any.
func (m *Machine) blockToken(w *walker, c *tables.Candidates) (table.TokenID, bool) {
	s := &w.scanner
	switch {
	case !m.layout.Blocks:
	case s.line.missing > 0 && offers(c, table.Dedent):
		return table.Dedent, true
	case s.line.aligned && s.line.missing == 0 && s.blocks != nil && offers(c, m.layout.Margin):
		return m.layout.Margin, true
	case offers(c, m.layout.Align):
		return m.layout.Align, true
	}
	return 0, false
}

// mayCloseBlock reports whether a $dedent may stand where nothing else goes on. It may not
// if the line has just matched the block's prefix, nor at the start of a predicate, which would then always see one.
func (m *Machine) mayCloseBlock(w *walker, c *tables.Candidates) bool {
	s := &w.scanner
	if !m.layout.Blocks || s.blocks == nil || !offers(c, table.Dedent) || c.Gap.Closed() {
		return false
	}
	return !s.line.fresh || s.blocks.wide == 0 && s.blocks.token == 0
}

// applyToBlocks changes the blocks and the line for a token that has been taken.
func (m *Machine) applyToBlocks(s *scanner, token table.TokenID, trivia bool, l Lexeme) {
	switch {
	case trivia || token == m.layout.Margin:
		s.line.aligned = false
	case token == table.Dedent:
		s.closeBlock()
	case token == m.layout.Align:
		column := m.In.Column(l.Start)
		s.blocks = push(m, s.blocks, entryFields{wide: max(column-s.line.margin, 0)}, "")
		s.line = line{margin: column}
	case m.layout.Effects.Has(token) && m.net.Tokens[token].Layout == table.Prefix:
		s.blocks = push(m, s.blocks, entryFields{token: token}, "")
		s.line = line{margin: m.In.Column(l.End)}
	case l.End > l.Start:
		s.line = line{margin: s.line.margin}
	}
	if l.End > l.Start && m.In.Text[l.End-1] == '\n' {
		s.line = line{due: true}
	}
}

func (s *scanner) closeBlock() {
	if s.blocks == nil {
		return
	}
	if s.line.missing > 0 {
		s.line.missing--
	} else {
		s.line.margin = max(s.line.margin-s.blocks.wide, 0)
	}
	for s.captures != nil && s.captures.wide >= s.blocks.depth {
		s.captures = s.captures.outer
	}
	s.blocks = s.blocks.outer
}

// afterTriviaRule returns the scanner of a trivia rule's walker as it is for the walker around it.
// The rule counts as one token of trivia: it begins a line only by ending with a line break.
func (s scanner) afterTriviaRule(before scanner, broke bool) scanner {
	endsLine := broke && (s.line.fresh || s.line.due)
	if !endsLine {
		s.line.fresh, s.line.missing = before.line.fresh, before.line.missing
	}
	if !endsLine && s.blocks.equal(before.blocks) {
		s.line.margin = before.line.margin
	}
	s.ended = before.ended
	return s
}

// blocksMayFollow reports whether the blocks may put a prefix, a $margin or a $dedent right after the pending token.
func (m *Machine) blocksMayFollow(w *walker) bool {
	line, token := &w.scanner.line, tables.TokenAt(w.next.Column)
	if w.next.End > w.next.Start {
		return m.layout.Blocks && m.In.Text[w.next.End-1] == '\n'
	}
	return line.fresh && (line.missing > 0 || token != m.layout.Margin && token != m.layout.Align)
}
