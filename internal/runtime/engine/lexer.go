package engine

import (
	"bytes"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/output"
	"gzl/internal/runtime/repair"
	"gzl/internal/runtime/run"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
)

// A Lexer gives other algorithms the runtime's tokens: contextual, with layout
// and inserted tokens. It is not safe for concurrent use.
type Lexer struct {
	machine  run.Machine
	expander tables.Expander
	events   []output.Event
	limit    *output.Error
}

type (
	// A Cursor is a comparable place between tokens, layout state included.
	Cursor = run.Cursor
	// A Candidate is a token that can come next.
	Candidate = tables.Offer
)

// Candidates is a prepared set, good for any Lexer of the same Grammar.
type Candidates struct {
	list   []Candidate
	tables *tables.Tables
	row    tables.Row
}

// A Lexeme is a token with the trivia before it.
type Lexeme struct {
	Token      table.TokenID
	Start, End int
	Break      bool           // a line break came before it
	Spaced     bool           // any trivia did
	Trivia     []output.Event // with offsets into the text; valid until the next call
	Next       Cursor

	from Cursor
}

// Candidates prepares a set of candidates.
func (g *Grammar) Candidates(list []Candidate) *Candidates {
	t := g.Tables(output.Events)
	return &Candidates{append([]Candidate(nil), list...), t, t.Offering(list)}
}

// NewLexer returns a Lexer for a whole text. Of the options it heeds the caps and the context.
func (g *Grammar) NewLexer(text []byte, opts Options) *Lexer {
	l := new(Lexer)
	l.machine.Reset(g.Tables(output.Events), opts.limits())
	l.machine.In.Reset(text, true, lex.Before{})
	if bytes.HasPrefix(text, byteOrderMark) {
		l.machine.In.Origin = len(byteOrderMark)
	}
	return l
}

// Start returns the cursor at the start of the text.
func (l *Lexer) Start() Cursor { return l.machine.StartCursor() }

// Steps returns the work that predicates and trivia rules have taken so far; see Stats.
func (l *Lexer) Steps() int { return l.machine.Stats.Steps }

// Limit returns the first cap that was passed, or nil. The answers since then are void.
func (l *Lexer) Limit() *output.Error { return l.limit }

func (l *Lexer) noteLimit(o run.Outcome) {
	if o == run.Limited && l.limit == nil {
		l.limit = repair.Describe(&l.machine, l.machine.Failure)
	}
}

// Next returns the token at a cursor.
func (l *Lexer) Next(at Cursor, c *Candidates) (Lexeme, *output.Error) {
	lexeme, ok := l.Try(at, c)
	if ok {
		return lexeme, nil
	}
	err := repair.Describe(&l.machine, l.machine.Failure)
	new(locator).locate(0, l.machine.In.Text, err)
	return Lexeme{}, err
}

// Try is Next for a parser that backtracks: it makes no Error, which takes a pass
// over the text. If it fails, the Lexeme is an empty token -1 where the trivia ends.
func (l *Lexer) Try(at Cursor, c *Candidates) (Lexeme, bool) {
	m, row := &l.machine, c.row
	if c.tables != m.Tables {
		row = m.Tables.Offering(c.list)
	}
	token, next, o := m.NextToken(at, row)
	l.noteLimit(o)
	found := Lexeme{Token: tables.TokenAt(token.Column), Start: token.Start, End: token.End, Next: next, from: at}
	if o == run.Accepted {
		l.events = l.expander.Expand(m.Tables.Records, l.events[:0], m.Records(), uint32(at.Offset))
		found.Trivia, found.from = l.events, m.CursorAtToken()
	} else {
		found.Start = max(m.Failure.Start, at.Offset)
		found.End = found.Start
	}
	found.Spaced = len(found.Trivia) > 0
	found.Break = lex.HasBreak(m.In.Text[at.Offset:found.Start])
	return found, o == run.Accepted
}

// Ahead reports whether the term of a predicate matches where next starts.
func (l *Lexer) Ahead(machine int, next Lexeme) bool {
	token := run.Lexeme{Start: next.Start, End: next.End, Column: tables.ColumnOf(next.Token)}
	holds, o := l.machine.Holds(int32(machine), token, next.from, next.Break, next.Spaced)
	l.noteLimit(o)
	return holds
}
