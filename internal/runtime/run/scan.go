package run

import (
	"slices"
	"strings"
	"unicode/utf8"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/network"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
)

// Bounds on a run of tokens with no text. Only a token that can loop while matching nothing reaches them.
// They are low, since each region of a guest may do so again.
const (
	baseIdle     = 256
	idlePerFrame = 16 // that may end with such tokens
	maxIdle      = 1 << 16
)

// scan finds the next token where the hot loop could not.
func (m *Machine) scan(w *walker) Outcome {
	if w.row == tables.Bottom {
		if !m.refill(w) {
			return m.limit(w, "the grammar ends before the input does")
		}
		return goOn
	}
	if w.scanner.line.due {
		return m.readPrefixes(w)
	}
	c := m.candidates(w)
	forced, isForced := m.layout.ForcedIn(c.Mode)
	isForced = isForced && c.Gap.Broke()
	if e := m.editAt(w); e != nil {
		switch {
		case e.Kind == Take && w.pos >= e.End:
			return m.apply(w, e)
		case c.Tokens.Has(m.net.Stop) && w.role != predicting:
			return m.found(w, tables.ColumnOf(m.net.Stop), w.pos) // the edit is for the text around a trivia rule
		case m.waitsForText(w, e, c):
		case e.Kind >= Halt, !m.layout.Measures(c.Mode) && (e.Kind == Ignore || !isForced):
			return m.apply(w, e)
		}
	}
	if owed := w.scanner.owed; owed != nil && offers(c, owed.oldest().token) {
		return m.found(w, tables.ColumnOf(owed.oldest().token), w.pos)
	}
	if isForced {
		return m.found(w, tables.ColumnOf(forced), w.pos)
	}
	return m.scanText(w, c, false)
}

// offers reports whether a token is a candidate that has not been refused.
func offers(c *tables.Candidates, token table.TokenID) bool {
	return c.Tokens.Has(token) && !c.Gap.Banned(token)
}

// scanText finds the next token by the patterns, unless layout puts one before it and the line is not measured yet.
func (m *Machine) scanText(w *walker, c *tables.Candidates, measured bool) Outcome {
	var quick Lexeme
	quick.Column, quick.Start, quick.End = m.lexer.Next(c.Start.Row, m.plainText(w), w.pos)
	if quick.Start > w.pos && !c.Fragile && !measured {
		w.pos, w.scanner.line.aligned = quick.Start, false // past trivia that needs no record
		return goOn
	}
	m.In.Deleted = m.deletedBefore(w)
	match, ok := m.match(w, c, quick)
	m.In.Deleted = 0
	if m.In.Starved {
		return Starved
	}
	next := Lexeme{w.pos, match.End, m.columns.NoToken}
	if ok && !match.Unclosed {
		next.Column = m.columns.Column(match.Token, match.Role == lex.Trivia, match.Broke)
	} else if !match.Unclosed {
		next.End = w.pos
	}
	pinned, isPinned := m.pinAt(w, c)
	switch {
	case isPinned && (!measured || pinned.Column != m.columns.Measure):
		w.scanner.ended = w.scanner.ended || pinned == Lexeme{w.pos, w.pos, tables.ColumnOf(table.EOL)}
		return m.found(w, pinned.Column, pinned.End)
	case w.pos == len(m.In.Text):
		return m.scanEnd(w, c, next.Column)
	}
	fragile := match.Narrow || c.Fragile
	if col, ok := m.layoutColumn(w, c); ok && !measured && match.Role != lex.Trivia {
		next, match.Unclosed = Lexeme{w.pos, w.pos, col}, false
		fragile = w.role == deciding && m.triviaMatches(w, c)
	}
	switch {
	case m.In.Starved:
		return Starved
	case match.Unclosed:
		m.found(w, next.Column, next.End)
		return m.fail(w, "this "+strings.ReplaceAll(m.net.Tokens[match.Token].Display, "_", " ")+" is not closed")
	case fragile:
		return m.foundAndPinned(w, next.Column, next.End)
	}
	return m.found(w, next.Column, next.End)
}

// triviaMatches reports whether trivia could be read here, if no real token were a candidate.
func (m *Machine) triviaMatches(w *walker, c *tables.Candidates) bool {
	return c.Trivia != 0 && slices.ContainsFunc(m.Tables.Lexer.All(c.Start, &m.In, w.pos, &w.scanner), func(f lex.Found) bool { return f.Role == lex.Trivia })
}

// layoutColumn returns what indentation or blocks put before the next token, if anything.
func (m *Machine) layoutColumn(w *walker, c *tables.Candidates) (tables.Column, bool) {
	if m.layout.Measures(c.Mode) {
		return m.columns.Measure, true
	}
	token, ok := m.blockToken(w, c)
	return tables.ColumnOf(token), ok
}

// match returns the token at a walker's position. It is the one that the lexer's rows gave, where that is sure.
func (m *Machine) match(w *walker, c *tables.Candidates, quick Lexeme) (lex.Found, bool) {
	col, start, end := quick.Column, quick.Start, quick.End
	if col == m.columns.NoToken && start == w.pos && end == start && m.In.Text[end] < utf8.RuneSelf && m.editAt(w) == nil {
		m.In.Reach = max(m.In.Reach, end+1)
		return lex.Found{}, false
	}
	if col != lex.Slow && start == w.pos && end > start {
		col &^= lex.ForScanner | lex.LooksBack
		token, trivia := m.tokenOf(Lexeme{Column: col})
		if token < m.net.Stop && m.Tables.Lexer.MayFollow(token, &m.In, start) {
			found := lex.Found{Candidate: lex.Candidate{Token: token}, End: end}
			if trivia {
				found.Role = lex.Trivia
				_, found.Broke = m.columns.TriviaAt(col)
			}
			m.In.Reach = max(m.In.Reach, end+lex.MaxPast)
			return found, true
		}
	}
	if match, ok, edited := m.editedMatch(w, c); edited {
		return match, ok
	}
	if m.layout.Blocks && c.Trivia != 0 {
		if match, ok := m.matchBlankLineEnd(w, c); ok {
			match.Narrow = match.Narrow || c.Trivia&^c.Follow.Common != 0
			return match, true
		}
	}
	return m.Tables.Lexer.Match(c.Start, &m.In, w.pos, &w.scanner)
}

// Matches returns each of some candidates that matches at pos.
func (m *Machine) Matches(pos int, c *tables.Candidates) []lex.Found {
	return slices.Clone(m.Tables.Lexer.All(c.Start, &m.In, pos, &m.main.scanner))
}

// scanEnd finds what the end of input stands for. A token may have matched the empty text there.
func (m *Machine) scanEnd(w *walker, c *tables.Candidates, empty tables.Column) Outcome {
	s, mayEnd := &w.scanner, c.Tokens.Has(table.EOF)
	if forced, ok := m.layout.ForcedIn(c.Mode); ok {
		return m.found(w, tables.ColumnOf(forced), w.pos)
	}
	lineIsEmpty := c.Mode == network.LineStart || s.line.fresh
	endsLine := c.Tokens.Has(table.EOL) && !s.ended
	closesBlock := m.layout.Blocks && s.blocks != nil && offers(c, table.Dedent)
	col := tables.ColumnOf(table.EOF)
	switch {
	case m.layout.Measures(c.Mode) && (s.blocks != nil || m.editAt(w) != nil):
		col = m.columns.Measure
	case endsLine && (!lineIsEmpty || !mayEnd && !closesBlock):
		col, s.ended = tables.ColumnOf(table.EOL), true
	case closesBlock:
		col = tables.ColumnOf(table.Dedent)
	case offers(c, table.EOF):
	case offers(c, m.layout.Align):
		col = tables.ColumnOf(m.layout.Align)
	case empty != m.columns.NoToken:
		col = empty
	}
	return m.foundAndPinned(w, col, w.pos)
}

// found makes a token pending.
func (m *Machine) found(w *walker, col tables.Column, end int) Outcome {
	w.pending, w.action, w.next = true, nil, Lexeme{w.pos, end, col}
	if m.Observer.Token != nil && m.looking.predicates == 0 && col < m.columns.Measure && end >= m.Observer.From && !m.isInserted(w) {
		m.Observer.Token(w.next, m.candidates(w))
	}
	if end > w.pos || col == tables.ColumnOf(table.Dedent) {
		return goOn
	}
	m.HasEmptyTokens = m.HasEmptyTokens || m.net.HasText(tables.TokenAt(col))
	if w.idleHere() > w.idleLimit {
		return m.limit(w, "a token keeps matching nothing here")
	}
	return goOn
}

// countIdle counts a token with no text that has been taken. Those that the mode or the blocks tell of are left out.
func (m *Machine) countIdle(w *walker, taken Lexeme) {
	token := tables.TokenAt(taken.Column)
	if taken.Column == m.columns.Measure || token >= m.net.Stop || token == table.Dedent || m.layout.Imposed(token) {
		return
	}
	if w.idleAt != taken.Start || w.idle == 0 {
		frames := m.main.depth() + max(taken.Start-m.main.pos, 0) // each byte that is read ahead may open one
		w.idle, w.idleAt, w.idleLimit = 0, taken.Start, min(baseIdle+idlePerFrame*frames, maxIdle)
	}
	w.idle++
}

// fallback returns the token that may stand in where nothing else goes on.
func (m *Machine) fallback(w *walker, c *tables.Candidates) (table.TokenID, bool) {
	if c.Mode == network.AfterFallback {
		return 0, false
	}
	isNext := func(t table.TokenID) bool {
		if t == table.EOF { // a pattern may have matched nothing there
			return m.In.Final && w.pos == len(m.In.Text)
		}
		end := m.Tables.Lexer.Longest(t, &m.In, w.pos, &w.scanner)
		return end >= 0 && (!m.net.Tokens[t].Word || !m.Tables.Lexer.WordGoesOn(&m.In, w.pos, end))
	}
	for _, id := range m.layout.Fallbacks {
		t := &m.net.Tokens[id]
		if c.Tokens.Has(id) && (t.InsertAtBreak && c.Gap.Broke() || slices.Contains(t.InsertBefore, tables.TokenAt(w.next.Column)) ||
			!m.isInserted(w) && slices.ContainsFunc(t.InsertBefore, isNext)) {
			return id, true
		}
	}
	return 0, false
}
