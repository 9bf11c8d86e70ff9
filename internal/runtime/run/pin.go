package run

import (
	"cmp"
	"slices"

	"gzl/internal/runtime/network"
	"gzl/internal/runtime/tables"
)

// A decision finds tokens among the candidates of all its options. The parser then reads the text again with those
// of one option, and nearly always finds the same tokens. Where it might not, the decision pins what it took.
type pin struct {
	pos, length int
	column      tables.Column
	turn        turn
}

// A turn tells apart the scans at one position, which have empty tokens between them.
type turn struct {
	mode         network.Mode
	blocks, idle int
}

func (w *walker) turn() turn {
	return turn{w.place().Mode, w.scanner.blocks.orZero().depth, w.idleHere()}
}

// foundAndPinned is found for a token that fewer candidates might not give.
func (m *Machine) foundAndPinned(w *walker, col tables.Column, end int) Outcome {
	if w.role == deciding {
		m.unpin(w)
		m.pins = slices.Insert(m.pins, m.pinsBefore(w.pos, w.idleHere()), pin{w.pos, end - w.pos, col, w.turn()})
	}
	return m.found(w, col, end)
}

// pinsBefore counts the pins, which are in order, before a position and some empty tokens there.
func (m *Machine) pinsBefore(pos, idle int) int {
	n, _ := slices.BinarySearchFunc(m.pins, pos, func(p pin, pos int) int { return cmp.Or(p.pos-pos, p.turn.idle-idle) })
	return n
}

func (m *Machine) pinsFrom(pos int) []pin {
	if len(m.pins) == 0 {
		return nil
	}
	return m.pins[m.pinsBefore(pos, 0):]
}

// pinIndex returns the index of the pin where a walker is, or -1. Predicates and trivia rules read with their own candidates.
func (m *Machine) pinIndex(w *walker) int {
	if len(m.pins) == 0 || w.role == predicting || w.role == inTrivia {
		return -1
	}
	for i := m.pinsBefore(w.pos, w.idleHere()); i < len(m.pins) && m.pins[i].pos == w.pos && m.pins[i].turn.idle == w.idleHere(); i++ {
		if m.pins[i].turn == w.turn() {
			return i
		}
	}
	return -1
}

// pinAt returns the token that is pinned where a walker is, unless a repair has made it no candidate.
func (m *Machine) pinAt(w *walker, c *tables.Candidates) (Lexeme, bool) {
	i := m.pinIndex(w)
	if i < 0 || m.editAt(w) != nil {
		return Lexeme{}, false
	}
	p := m.pins[i]
	fits := m.columns.IsTrivia(p.column) || p.column == m.columns.Measure || offers(c, tables.TokenAt(p.column))
	return Lexeme{p.pos, p.pos + p.length, p.column}, fits
}

func (m *Machine) unpin(w *walker) {
	if i := m.pinIndex(w); i >= 0 {
		m.pins = slices.Delete(m.pins, i, i+1)
	}
}
