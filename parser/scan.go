package parser

import (
	"bytes"
	"slices"

	"gzl/internal/table"
	"gzl/parser/internal/lex"
)

// maxIdle bounds a run of tokens with no text. Only a token that can loop while matching nothing reaches it.
const maxIdle = 1 << 16

// scan finds the next token where the hot loop could not.
func (p *Parser) scan(w *walker) outcome {
	if w.automaton == &p.parse && w.row == p.bottom {
		if !p.refill(w) {
			return p.limit(w, "the grammar ends before the input does")
		}
		return goOn
	}
	s := p.siteAt(w.automaton, w.row)
	forced := s.mode >= firstForced
	switch e := p.editAt(w); {
	case e == nil:
	case s.tokens.has(p.stop) && !w.inPredicate():
		return p.found(w, columnOf(p.stop), w.pos) // the edit is for the text around a trivia rule
	case e.kind == resyncEdit, !p.measures(s.mode) && (e.kind == ignoreEdit || !forced || !s.gap.broke):
		return p.apply(w, e)
	}
	if forced && s.gap.broke {
		return p.found(w, columnOf(p.forced[s.mode-firstForced]), w.pos)
	}
	match, ok := p.lexer.Match(s.start, &p.in, w.pos)
	if w.edit < len(p.edits) && p.edits[w.edit].kind == insertEdit && p.edits[w.edit].pos > w.pos {
		match.End = min(match.End, p.edits[w.edit].pos) // a closing quote may go inside what was one token
	}
	switch {
	case p.in.Starved:
		return starved
	case p.spent():
		return p.checkTables(w)
	case w.pos == len(p.in.Text):
		return p.scanEnd(w, s, match, ok)
	case ok && match.Role == lex.Trivia && !match.Unclosed && match.End > w.pos:
		return p.found(w, p.column(match.Token, true, match.Broke), match.End)
	case p.measures(s.mode):
		return p.found(w, p.measure, w.pos)
	case ok && match.Unclosed:
		p.found(w, p.noToken, match.End)
		return p.fail(w, "this "+p.TokenName(match.Token)+" is never closed")
	case ok && match.Role != lex.Trivia:
		return p.found(w, columnOf(match.Token), match.End)
	}
	return p.found(w, p.noToken, w.pos)
}

// scanEnd finds what the end of input stands for.
func (p *Parser) scanEnd(w *walker, s *site, empty lex.Found, ok bool) outcome {
	token, mayEnd := table.EOF, s.tokens.has(table.EOF)
	switch {
	case s.mode >= firstForced:
		token = p.forced[s.mode-firstForced]
	case p.measures(s.mode) && (w.indent != nil || p.editAt(w) != nil):
		return p.found(w, p.measure, w.pos)
	case s.tokens.has(table.EOL) && !w.ended && (s.mode != lineStart || !mayEnd):
		token, w.ended = table.EOL, true
	case !mayEnd && ok && empty.Role != lex.Trivia:
		token = empty.Token
	}
	return p.found(w, columnOf(token), w.pos)
}

// found makes a token pending.
func (p *Parser) found(w *walker, col column, end int) outcome {
	w.pending, w.action, w.next = true, 0, lexeme{w.pos, end, col}
	if p.tracing && p.testing == 0 && col != p.measure && !p.isTrivia(col) && !p.inserted(w) {
		p.note(w)
	}
	if x := p.watched; x != nil && x.site == nil && p.testing == 0 && int64(w.pos) <= x.offset-p.offset && x.offset-p.offset < int64(end) {
		x.site = p.siteAt(w.automaton, w.row)
	}
	if end > w.pos || col == columnOf(table.Dedent) {
		return goOn
	}
	p.untidy = p.untidy || col < columnOf(p.stop) && len(p.tables.Tokens[col-1].Pattern) > 0
	if w.idleAt != w.pos {
		w.idle, w.idleAt = 0, w.pos
	}
	if w.idle++; w.idle > maxIdle {
		return p.limit(w, "a token keeps matching nothing here")
	}
	return goOn
}

// fallback returns the token that may stand in where nothing else goes on.
func (p *Parser) fallback(w *walker, s *site) (TokenID, bool) {
	if s.mode == justFilled {
		return 0, false
	}
	for _, id := range p.fallbacks {
		t := &p.tables.Tokens[id]
		switch {
		case !s.tokens.has(id):
		case t.InsertAtBreak && s.gap.broke, slices.Contains(t.InsertBefore, TokenID(w.next.column-1)):
			return id, true
		case !p.inserted(w):
			if _, ok := p.lexer.Match(p.startOf(id, t.InsertBefore), &p.in, w.pos); ok {
				return id, true
			}
		}
	}
	return 0, false
}

// startOf returns the lexer for a fixed list of tokens, which key names.
func (e *engine) startOf(key TokenID, tokens []TokenID) lex.State {
	start, ok := e.starts[key]
	if !ok {
		var candidates []lex.Candidate
		for _, t := range tokens {
			candidates = append(candidates, lex.Candidate{Token: t, Role: lex.Role(bit(e.tables.Tokens[t].Word))})
		}
		start = e.lexer.Start(candidates, lex.Options{})
		e.starts[key] = start
	}
	return start
}

// An indentation is a level of the stack of open blocks; nil is the margin.
// As in Python, lines must compare alike whether a tab is eight columns or one.
type indentation struct {
	wide, narrow int
	phantom      bool // a repair made it, and it ends without a $dedent
	outer        *indentation
}

const tabWidth = 8

// maxIndentations bounds the cache that spares an allocation for each block.
const maxIndentations = 1 << 14

func (e *engine) indentation(level indentation) *indentation {
	known := e.indentations[level]
	if known == nil {
		if len(e.indentations) >= maxIndentations {
			clear(e.indentations)
		}
		known = new(indentation)
		*known = level
		e.indentations[level] = known
	}
	return known
}

func (level *indentation) get() indentation {
	if level == nil {
		return indentation{}
	}
	return *level
}

func (level *indentation) equal(other *indentation) bool {
	for level != other {
		if level == nil || other == nil || level.wide != other.wide || level.narrow != other.narrow || level.phantom != other.phantom {
			return false
		}
		level, other = level.outer, other.outer
	}
	return true
}

func (p *Parser) lineStart(pos int) int { return bytes.LastIndexByte(p.in.Text[:pos], '\n') + 1 }

func (p *Parser) lineIndentation(pos int) (line indentation) {
	if pos == len(p.in.Text) {
		return line
	}
	start := pos
	for start > 0 && p.in.Text[start-1] == ' ' {
		start--
	}
	if start > 0 && p.in.Text[start-1] == '\n' {
		return indentation{wide: pos - start, narrow: pos - start}
	}
	for _, c := range bytes.TrimPrefix(p.in.Text[p.lineStart(pos):pos], byteOrderMark) {
		switch {
		case c == '\f':
			line = indentation{}
		case c == '\t':
			line.wide, line.narrow = (line.wide/tabWidth+1)*tabWidth, line.narrow+1
		case c&0xc0 != 0x80:
			line.wide, line.narrow = line.wide+1, line.narrow+1
		}
	}
	return line
}

// measureLine compares the first token of a line with the open blocks.
func (p *Parser) measureLine(w *walker) outcome {
	line := p.lineIndentation(w.pos)
	for w.indent != nil && w.indent.phantom && line.wide < w.indent.wide {
		w.indent = w.indent.outer
	}
	top := w.indent.get()
	e := p.editAt(w)
	ignore := e != nil && e.kind == ignoreEdit
	if ignore {
		p.pass(w, e)
	}
	token, fault := table.Indent, ""
	switch {
	case line.wide == top.wide && line.narrow == top.narrow:
		return p.settleLine(w)
	case line.wide == top.wide || line.wide > top.wide && line.narrow <= top.narrow:
		fault = "tabs and spaces are mixed differently here than in the lines above"
	case line.wide > top.wide:
		line.outer, line.phantom = w.indent, ignore
		w.indent = p.indentation(line)
	case line.wide > top.outer.get().wide:
		fault = "this indentation matches no enclosing block"
		if ignore && e.adopts {
			line.outer, line.phantom = top.outer, top.phantom
			w.indent = p.indentation(line)
		}
	default:
		token, w.indent = table.Dedent, top.outer
	}
	switch {
	case ignore && fault == "":
		w.pending = false
		return goOn
	case ignore:
		return p.settleLine(w)
	}
	o := p.found(w, columnOf(token), w.pos)
	if fault != "" {
		return p.fail(w, fault)
	}
	return o
}

func (p *Parser) settleLine(w *walker) outcome {
	at := w.at(w.row)
	if at.settled == 0 {
		key := at.placeKey
		key.mode = inLine
		at.settled = w.place(key)
	}
	w.row, w.pending = at.settled, false
	return goOn
}
