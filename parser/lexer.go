package parser

import (
	"bytes"

	"gzl/internal/table"
)

// A Lexer gives other algorithms the runtime's tokens: contextual, with layout
// and inserted tokens. It is not safe for concurrent use.
type Lexer struct {
	p      *Parser
	events []Event
}

// A Cursor is a comparable place between tokens, layout state included.
type Cursor struct {
	Offset int
	mode   mode
	indent *indentation
	ended  bool
}

// A Candidate is a token that can come next.
type Candidate struct {
	Token TokenID
	Scope int  // of the node that holds the gap before it
	Bare  bool // written where no trivia is allowed, so a word may match the front of a longer one
}

// Candidates is a prepared set, good for any Lexer of the same Grammar.
type Candidates struct {
	segment *segment // no frames, over a stack that reads just these
}

// A Lexeme is a token with the trivia before it.
type Lexeme struct {
	Token      TokenID
	Start, End int
	Break      bool    // a line break came before it
	Trivia     []Event // with offsets into the text; valid until the next call
	Next       Cursor
}

// Candidates prepares a set of candidates.
func (g *Grammar) Candidates(list []Candidate) *Candidates {
	e := g.pin(Events)
	e.mu.Lock()
	defer e.mu.Unlock()
	var entries draft
	for _, c := range list {
		e.on(&entries, terms{scope: table.ScopeID(c.Scope), bare: c.Bare && g.tables.Tokens[c.Token].Word}).add(c.Token)
	}
	return &Candidates{e.internSegment(nil, e.internTail(e.internFollow(entries), nil, table.None))}
}

// NewLexer returns a Lexer for a whole text.
func (g *Grammar) NewLexer(text []byte) *Lexer {
	p := newParser(g.pin(Events), Options{}, nil)
	p.in.Reset(text, true)
	return &Lexer{p: p}
}

// Start returns the cursor at the start of the text.
func (l *Lexer) Start() Cursor { return Cursor{mode: l.p.modes[table.EOL]} }

// Next returns the token at a cursor.
func (l *Lexer) Next(at Cursor, c *Candidates) (Lexeme, *Error) {
	lexeme, ok := l.Try(at, c)
	if ok {
		return lexeme, nil
	}
	p := l.p
	p.mu.Lock()
	defer p.mu.Unlock()
	err := p.describe(p.failure)
	p.locate([]*Error{err})
	return Lexeme{}, err
}

// Try is Next for a parser that backtracks: it makes no Error, which takes a pass
// over the text. If it fails, the Lexeme is an empty token -1 where the trivia ends.
func (l *Lexer) Try(at Cursor, c *Candidates) (Lexeme, bool) {
	p, w := l.p, &l.p.main
	p.mu.Lock()
	defer p.mu.Unlock()
	row := p.parse.place(placeKey{segment: c.segment, mode: at.mode})
	w.cursor = cursor{row: row, pos: at.Offset, indent: at.indent, ended: at.ended}
	w.stack, w.out, w.mark, w.until, w.idle = append(w.stack[:0], slot{row: p.bottom}), w.out[:0], 0, noLimit, 0
	if at.Offset == 0 && at == l.Start() {
		p.skipMark()
	}
	if p.drive(w) != accepted {
		start := max(p.failure.start, at.Offset)
		return Lexeme{Token: table.None, Start: start, End: start, Break: l.breaks(at, start), Next: at}, false
	}
	l.events, _ = p.expand(l.events[:0], w.out, uint32(at.Offset), &p.held)
	token := TokenID(w.next.column - 1)
	return Lexeme{
		Token: token, Start: w.next.start, End: w.next.end, Trivia: l.events,
		Break: l.breaks(at, w.next.start),
		Next:  Cursor{w.next.end, p.modes[token], w.indent, w.ended},
	}, true
}

func (l *Lexer) breaks(at Cursor, next int) bool {
	return bytes.ContainsAny(l.p.in.Text[at.Offset:next], "\r\n")
}

// Ahead reports whether the term of a predicate matches where next starts.
func (l *Lexer) Ahead(machine int, next Lexeme) bool {
	p := l.p
	p.mu.Lock()
	defer p.mu.Unlock()
	from := walker{automaton: &p.parse, cursor: cursor{pos: next.Start, indent: next.Next.indent}}
	from.row = p.parse.place(placeKey{segment: p.internSegment(nil, p.noTail), gap: gap{broke: next.Break}})
	return p.test(&from, &question{predicate: int32(machine)}) == decided && p.answer != 0
}
