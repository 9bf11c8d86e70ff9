package run

import (
	"bytes"
	"slices"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/output"
	"gzl/internal/runtime/tables"
)

// A State is all that decides how a parse goes on. It is immutable, and small: states share their stacks.
type State struct {
	cursor
	stack    *node
	Recovery Recovery
	pins     []pin
	carry    []tables.Record // records that are not final yet
	passed   int             // how many of them come before the last token, and so wait for no next one
}

// Recovery is the part of going on after errors that outlasts one repair. Each field is a position, or 0 once it has passed.
type Recovery struct {
	FullCreditAt int // where the parse will have earned back what searching for repairs has spent
	QuietUntil   int // an error before this is part of the last one
	ResyncedAt   int // 1 + where the last resync went on
}

// An Extent counts records, bytes and errors from the start of what is held.
type Extent struct {
	Records, Bytes, Errors int
}

// A Snapshot is a point of the parse that the machine can go back to.
type Snapshot struct {
	State
	Final Extent // the output that it does not carry
	reach int
}

// Pos returns where the parse is in the text.
func (s *State) Pos() int { return s.pos }

// Held returns how much text the parse has read, and must be given again to go on.
func (s *State) Held() int { return max(s.pos, s.next.End) }

// Depth returns the number of places on the stack.
func (s *State) Depth() int { return s.stack.height() }

// Boundary returns how much of the output so far is final.
func (m *Machine) Boundary() Extent {
	w, all := &m.main, m.Tables.Records
	m.surface(w)
	records, length := len(w.out), w.pos
	if m.Tables.Form == output.Events {
		records, length = m.throughLastToken(records)
	} else if !all.Direct {
		if i := slices.IndexFunc(w.out[w.mark:], all.Waits); i >= 0 {
			records = w.mark + i
		}
		if m.net.Late {
			records = min(records, all.Settled(w.out, m.lateMachines()))
		}
		if records < len(w.out) {
			length = int(w.out[records].Start)
		}
	}
	if m.layout.Measures(w.place().Mode) {
		length = min(length, m.lineStart(w.pos))
	}
	if w.pos < m.Recovery.QuietUntil && m.Recovery.ResyncedAt > 0 {
		length = min(length, m.Recovery.ResyncedAt-1)
	}
	for records > 0 && int(w.out[records-1].End) > length {
		records--
		length = min(length, int(w.out[records].Start))
		if m.Tables.Form == output.Events { // never stop inside a trivia rule
			var end int
			records, end = m.throughLastToken(records)
			length = min(length, end)
		}
	}
	return Extent{records, length, len(m.Errors)}
}

// maxScanned bounds the places of the stack that lateMachines looks at.
const maxScanned = 100

// lateMachines returns at least as many as there are late machines in progress.
func (m *Machine) lateMachines() int {
	w := &m.main
	if w.depth() > maxScanned {
		return Unlimited
	}
	count := w.place().Segment.Late
	add := func(s slot) { count += w.automaton.Place(s.row).Segment.Late * int(1+s.repeats) }
	for _, s := range w.stack[1:] {
		add(s)
	}
	for n := w.under; n != nil; n = n.below {
		add(n.slot)
	}
	return count
}

// throughLastToken returns how many of the first n records can become events without the others, and where their text ends.
func (m *Machine) throughLastToken(n int) (records, length int) {
	records = m.Tables.Records.Expandable(m.main.out[:n])
	if records > 0 {
		length = int(m.main.out[records-1].End)
	}
	return records, length
}

func (m *Machine) lineStart(pos int) int { return bytes.LastIndexAny(m.In.Text[:pos], "\r\n") + 1 }

// Save returns the present point of the parse, to go back to while the output before it is still held.
// It copies only the records that the next token may change, however many wait for something later.
func (m *Machine) Save() Snapshot {
	m.surface(&m.main)
	return m.SaveAt(Extent{Records: min(m.main.mark, len(m.main.out)), Errors: len(m.Errors)})
}

// SaveAt is Save for a point that must outlast the output up to a Boundary.
func (m *Machine) SaveAt(final Extent) Snapshot {
	w := &m.main
	m.share()
	s := State{w.cursor, w.under, m.Recovery, slices.Clone(m.pinsFrom(w.pos)), slices.Clone(w.out[final.Records:]), max(w.mark-final.Records, 0)}
	if !s.pending {
		s.next = Lexeme{}
	}
	return Snapshot{s, final, m.In.Reach}
}

// Restore goes back to a saved point. Edits and Recovery stay as they are.
func (m *Machine) Restore(s *Snapshot) {
	w := &m.main
	w.cursor, w.action, w.under = s.cursor, nil, s.stack
	w.emptyStack()
	w.out, w.mark = append(w.out[:s.Final.Records], s.carry...), s.Final.Records+s.passed
	m.Errors = m.Errors[:s.Final.Errors]
	m.pins = append(m.pins[:0], s.pins...)
	m.Examined = max(m.Examined, m.In.Reach)
	m.In.Reach, m.In.Starved = s.reach, false
	m.fitStack(w)
	m.forgetLookahead()
}

// Resume starts a machine that has been Reset at a saved state, and returns that as a Snapshot.
func (m *Machine) Resume(s *State) Snapshot {
	start := Snapshot{State: *s}
	m.Restore(&start)
	m.Resumed, m.Recovery, m.Lowest = true, s.Recovery, s.Depth()
	return start
}

func (m *Machine) forgetLookahead() {
	m.looking.stretchSteps = m.Stats.Steps
	clear(m.looking.tested)
}

// Before sums up the text before a position, as far as the grammar can tell.
func (m *Machine) Before(pos int) (before lex.Before) {
	if previous := m.In.Previous(pos); m.layout.LooksBack && previous != '\n' {
		before.Last = previous + 1
	}
	if m.layout.Blocks {
		before.Column = m.In.Column(pos)
	}
	return before
}

// Discard drops the start of the output and of the text, and moves every position back.
func (m *Machine) Discard(gone Extent) {
	w := &m.main
	m.In.Drop(gone.Bytes, m.Before(gone.Bytes))
	m.Offset += int64(gone.Bytes)
	w.out = w.out[:copy(w.out, w.out[gone.Records:])]
	w.mark = max(w.mark-gone.Records, 0)
	m.Errors = slices.Delete(m.Errors, 0, gone.Errors)
	m.Observer.From -= gone.Bytes
	m.Examined -= gone.Bytes
	m.looking.paidUpTo -= gone.Bytes
	m.looking.stretchEnd -= gone.Bytes
	clear(m.looking.tested)

	now := State{w.cursor, nil, m.Recovery, m.pinsFrom(w.pos), w.out, w.mark}
	now.moveBack(gone.Bytes)
	w.cursor, m.Recovery, m.pins = now.cursor, now.Recovery, now.pins
}

// AfterDiscard returns the snapshot as it stands once what is final in it has been discarded.
func (s Snapshot) AfterDiscard() Snapshot {
	s.pins, s.carry = slices.Clone(s.pins), slices.Clone(s.carry)
	s.moveBack(s.Final.Bytes)
	return Snapshot{State: s.State, reach: max(s.reach-s.Final.Bytes, 0)}
}

func (s *State) moveBack(n int) {
	s.pos -= n
	s.idleAt -= n
	if s.pending {
		s.next.Start -= n
		s.next.End -= n
	}
	r := s.Recovery
	s.Recovery = Recovery{max(r.FullCreditAt-n, 0), max(r.QuietUntil-n, 0), max(r.ResyncedAt-n, 0)}
	for i := range s.pins {
		s.pins[i].pos -= n
	}
	for i := range s.carry {
		s.carry[i].Start -= uint32(n)
		s.carry[i].End -= uint32(n)
	}
}

// Compare reports whether two states are alike, looking only at the top few places of their stacks, and whether they are equal.
func (s *State) Compare(other *State, top int) (alike, equal bool) {
	if s.row != other.row || s.pos != other.pos || s.Recovery != other.Recovery || !s.scanner.equal(&other.scanner) ||
		s.idleHere() != other.idleHere() || s.passed != other.passed || !slices.Equal(s.pins, other.pins) || !slices.Equal(s.carry, other.carry) {
		return false, false
	}
	a, b := s.stack, other.stack
	for range top {
		if b == nil || a.slot != b.slot {
			return false, false
		}
		a, b = a.below, b.below
	}
	return true, a.equal(b)
}

// Rebase takes a state that a parse reached from one state, reading only the top few places of its
// stack, and makes it the state that the parse would reach from another that is alike.
func (s *State) Rebase(from, onto *State, top int) {
	base := onto.stack
	for range top {
		base = base.below
	}
	s.stack = s.stack.moved(from.Depth()-top, base)
}

// A Position sums up a state, for telling whether two trials have met.
type Position struct {
	Depth      int
	Candidates *tables.Candidates
	blocks     uint32
	top        uint64 // a hash of the top few places
}

// positionPlaces is how many places of the stack a Position sums up. Repairs that differ do so near the top.
const positionPlaces = 16

// Position returns where the parse is. It reports false if the grammar has ended.
func (m *Machine) Position() (Position, bool) {
	w := &m.main
	if !m.surface(w) {
		return Position{}, false
	}
	p, reader := Position{Depth: w.depth(), Candidates: m.candidates(w), blocks: w.scanner.hash()}, w.reader()
	for range min(p.Depth, positionPlaces) {
		row, _ := reader.next(m)
		p.top = (p.top + uint64(row)) * 0x9e3779b97f4a7c15
	}
	return p, true
}
