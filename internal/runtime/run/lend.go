package run

import (
	"gzl/internal/runtime/network"
	"gzl/internal/runtime/predict"
	"gzl/internal/runtime/store"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
)

// The machine lends its scanner and its predicates to parsers that keep a stack of their own.

// A Cursor is a comparable place between tokens, with the scanner's state.
type Cursor struct {
	Offset  int
	mode    network.Mode
	scanner scanner
}

// StartCursor returns the cursor at the start of the text.
func (m *Machine) StartCursor() Cursor { return Cursor{mode: m.layout.Modes[table.EOL]} }

// NextToken finds the token at a cursor among those of a place from Tables.Offering. Records then holds its trivia.
func (m *Machine) NextToken(at Cursor, offers tables.Row) (token Lexeme, after Cursor, o Outcome) {
	w := &m.main
	w.cursor = cursor{pos: at.Offset, scanner: at.scanner}
	w.row = m.Tables.Variant(w.automaton, w.automaton.Place(offers), tables.Gap{}, at.mode)
	w.out, w.mark = w.out[:0], 0
	w.emptyStack()
	if at.Offset < m.In.Origin {
		m.SkipOrigin(m.In.Origin)
	}
	o = m.Drive(Unlimited)
	if o != Accepted {
		return Lexeme{}, at, o
	}
	taken := walker{cursor: w.cursor}
	if m.changesScanner(&taken) && m.applyToken(&taken, w.next) != goOn {
		return Lexeme{}, at, Limited
	}
	return w.next, Cursor{w.next.End, m.layout.Modes[tables.TokenAt(w.next.Column)], taken.scanner}, o
}

// CursorAtToken returns the cursor just before the token that NextToken found.
func (m *Machine) CursorAtToken() Cursor { return Cursor{Offset: m.main.pos, scanner: m.main.scanner} }

// Holds reports whether the term of a predicate matches at a token. The cursor gives the scanner's state.
func (m *Machine) Holds(machine int32, token Lexeme, at Cursor, broke, spaced bool) (bool, Outcome) {
	t := m.Tables
	gap := tables.Gap{Facts: predict.Broke*predict.GapFacts(store.Bit(broke)) | predict.Spaced*predict.GapFacts(store.Bit(spaced))}
	from := walker{automaton: t.Parse, cursor: cursor{pos: token.Start, scanner: at.scanner, pending: true, next: token}}
	from.row = t.Variant(t.Parse, t.Parse.Place(t.Start), gap, network.InLine)
	o := m.test(&from, machine, func(a *tables.Automaton) tables.Row { return t.PredicateStart(a, machine, gap.Facts) })
	return o == decided && m.looking.answer != 0, o
}
