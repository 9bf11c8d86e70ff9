package run

import (
	"slices"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/network"
	"gzl/internal/runtime/predict"
	"gzl/internal/runtime/tables"
)

// maxAbandoned bounds the frames that resync looks at for each token.
const maxAbandoned = 24

// quietBytes is how soon after a resync an error is part of the same one.
const quietBytes = 20

// resync skips tokens until one of the top frames can go on, and abandons the frames above that one.
func (m *Machine) resync(w *walker, e *Edit) Outcome {
	switch w.role {
	case deciding:
		m.looking.answer = w.favourite()
		return decided
	case predicting:
		return Refused
	case inTrivia:
		return Accepted
	case parsing:
	}
	places := m.resumePoints(w)
	for broke := w.place().Gap.Broke(); ; broke = false {
		m.In.Touch(w.pos)
		if m.In.Starved {
			return Starved
		}
		if w.pos == len(m.In.Text) {
			m.pass(w, e)
			m.Abandon()
			return Accepted
		}
		for n, place := range places {
			row, ok := m.resumesAt(w, place, broke)
			if m.In.Starved {
				return Starved
			}
			if ok && w.pos >= e.End {
				m.abandon(w, n)
				m.pass(w, e)
				w.row = row
				m.noteResync(e, w.pos)
				return goOn
			}
		}
		end := m.LooseEnd(w.pos)
		if m.In.Starved || !m.skip(w, end) {
			return Starved
		}
		if m.Trying && w.pos > w.until {
			return m.fail(w, "")
		}
		w.row = m.Tables.Variant(w.automaton, w.place(), tables.Gap{}, network.InLine)
	}
}

// favourite returns the best option that a decision still has.
func (w *walker) favourite() int32 {
	if len(w.stack) > 1 {
		return w.automaton.Place(w.stack[1].row).Favourite()
	}
	return w.place().Favourite()
}

func (m *Machine) noteResync(e *Edit, pos int) {
	if m.Trying {
		return
	}
	m.Recovery.ResyncedAt = pos + 1
	if e.Error != nil {
		m.Recovery.QuietUntil = pos + quietBytes
	}
}

// resumesAt reports whether a place can take what is at the walker's position, and returns the row to go on from.
func (m *Machine) resumesAt(w *walker, place *tables.Place, broke bool) (tables.Row, bool) {
	t := m.Tables
	c := t.Candidates(t.Parse, place)
	if b := m.In.Text[w.pos]; broke || b == '\n' || b == '\r' {
		gap := tables.Gap{Facts: predict.Broke}
		if i := slices.IndexFunc(m.layout.Forced, c.Tokens.Has); i >= 0 {
			return t.Variant(t.Parse, place, gap, network.FirstForced+network.Mode(i)), true
		}
		if slices.ContainsFunc(m.layout.Fallbacks, c.Tokens.Has) {
			return t.Variant(t.Parse, place, gap, network.InLine), true
		}
	}
	match, ok := t.Lexer.Match(c.Start, &m.In, w.pos, &w.scanner)
	return place.Row, ok && match.Role != lex.Trivia && match.End > w.pos && !match.Unclosed && c.Tokens.Has(match.Token)
}

// resumePoints returns the places left after abandoning none, one and more of the frames that have something to read.
func (m *Machine) resumePoints(w *walker) (places []*tables.Place) {
	reader := w.reader()
	for row, ok := w.row, true; ok && len(places) < maxAbandoned; row, ok = reader.next(m) {
		place := w.automaton.Place(row)
		for i, f := range slices.Backward(place.Segment.Frames) {
			if !m.net.Final(f.State) {
				places = append(places, m.Tables.Truncated(place, i+1))
			}
		}
	}
	return places
}

// abandon gives up n frames that have something to read, and the finished ones
// above the next such frame. It closes their nodes.
func (m *Machine) abandon(w *walker, n int) {
	for {
		frames := w.place().Segment.Frames
		kept := len(frames)
		for ; kept > 0; kept-- {
			if !m.net.Final(frames[kept-1].State) {
				n--
			}
			if n < 0 {
				break
			}
		}
		w.record(m.Tables.Abandoned(frames[kept:]))
		if n < 0 || len(w.stack) == 1 && w.under == nil {
			return
		}
		m.pop(w)
	}
}

// Abandon closes every open node.
func (m *Machine) Abandon() {
	if m.surface(&m.main) {
		m.abandon(&m.main, Unlimited)
	}
}
