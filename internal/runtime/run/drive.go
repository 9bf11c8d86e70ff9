package run

import (
	"slices"
	"unicode/utf8"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
)

// drive runs a walker, doing for the hot loop all that it leaves out.
func (m *Machine) drive(w *walker) Outcome {
	for {
		w.view, m.lexer, m.looking.view = w.automaton.View(), m.Tables.Lexer.View(), m.looking.automaton.View()
		o := m.runHot(w)
		for o == goOn && !w.pending && (w.scanner.line.due || w.scanner.line.fresh) {
			o = m.scan(w)
		}
		if o != goOn {
			return o
		}
	}
}

// runHot runs the hot loop once, and deals with what stops it.
func (m *Machine) runHot(w *walker) Outcome {
	held, wasPending, changesScanner := w.next, w.pending, m.changesScanner(w)
	m.setTexts(w, changesScanner)
	why := m.hot(w)
	taken := wasPending && (!w.pending || w.next != held)
	if taken && held.End == held.Start {
		m.countIdle(w, held)
	}
	if taken && changesScanner {
		w.scanned++
		if o := m.applyToken(w, held); o != goOn {
			return o
		}
		if why == stopToScan && !w.scanner.line.due && !w.scanner.line.fresh {
			return goOn // the hot loop was given no text to try
		}
	}
	end := w.pos
	if w.pending {
		end = w.next.End
		// A match that failed part way means nothing by itself: the line may be due for measuring.
		if w.next.Column == m.columns.NoToken && end > w.pos || w.next.Column&(lex.ForScanner|lex.LooksBack) != 0 {
			w.pending, why = false, stopToScan
		}
	}
	m.In.Reach = max(m.In.Reach, end+lex.MaxPast)
	switch why {
	case stopToScan:
		return m.scan(w)
	case stopToAct:
		return m.act(w)
	case stopForRoom:
		return m.makeRoom(w)
	default:
		return Paused
	}
}

// setTexts gives the hot loop, and its lookahead, the text that each may read. The scanner deals with what lies beyond.
func (m *Machine) setTexts(w *walker, changesScanner bool) {
	line, quick := &w.scanner.line, &m.looking.quick
	w.text, quick.text, quick.fresh = nil, nil, line.fresh
	switch {
	case line.due || w.pending && m.isInserted(w):
	case !changesScanner && !line.fresh:
		w.text = m.plainText(w)
		quick.text = w.text
	case w.pending && !m.blocksMayFollow(w):
		quick.text = m.plainText(w)
	}
}

// plainText returns the text on which the lexer's rows alone give the tokens.
func (m *Machine) plainText(w *walker) []byte {
	if w.pos < m.In.Rereading || m.layout.LooksBack && m.deletedBefore(w) > 0 {
		return nil
	}
	end := len(m.In.Text)
	if !m.In.Final {
		// Whether a token at the very end is complete is for the scanner to say, however full the tables are.
		end -= utf8.UTFMax
	}
	if w.edit < len(m.Edits) {
		end = min(end, m.Edits[w.edit].Pos)
	}
	if m.Observer.Token != nil {
		end = min(end, m.Observer.From)
	}
	if pins := m.pinsFrom(w.pos); len(pins) > 0 {
		end = min(end, pins[0].pos)
	}
	return m.In.Text[:max(end, 0)]
}

func (m *Machine) makeRoom(w *walker) Outcome {
	if w.depth() > m.Limits.Depth {
		return m.tooDeep(w)
	}
	if !w.writes() {
		w.stack = slices.Grow(w.stack, 2)
		w.slots = w.stack[:cap(w.stack)]
		return m.chargeTokens(w)
	}
	m.fitStack(w)
	if len(w.out) == cap(w.out) {
		w.out = slices.Grow(w.out, max(len(w.out), 256))
	}
	return goOn
}

func (m *Machine) tooDeep(w *walker) Outcome {
	return m.limit(w, "the input nests deeper than the limit of %d frames", m.Limits.Depth)
}

// act runs an action that the hot loop does not.
func (m *Machine) act(w *walker) Outcome {
	a := w.action
	w.action = nil
	if a == nil {
		w.action = m.Tables.Fill(w.automaton, w.row, w.next.Column, &m.looking.effort)
		return m.checkTables(w)
	}
	switch a.Op {
	case tables.Ask:
		return m.ask(w, a)
	case tables.Carry:
		w.record(a.Record)
		gap := w.place().Gap
		if !m.pop(w) {
			return Accepted
		}
		below := w.place()
		w.row = m.Tables.Variant(w.automaton, below, m.Tables.Relevant(below, gap), below.Mode)
	case tables.Measure:
		return m.measureLine(w, a.Next)
	case tables.Nest:
		return m.readTriviaRule(w, a.Next != 0)
	case tables.Refill:
		if !m.refill(w) {
			return Accepted
		}
	case tables.Peek:
		real, ok := w.real.next(m)
		if !ok {
			return m.refuse(w)
		}
		w.row = m.Tables.Peeked(w.automaton, w.row, real, &m.looking.effort)
		w.asks++
		return m.checkTables(w)
	case tables.Rejoin:
		w.row = m.Tables.Rejoined(w.automaton, w.row, w.popSlot(), &m.looking.effort)
		w.asks++
		return m.checkTables(w)
	case tables.Decide:
		m.looking.answer = int32(a.Next)
		return decided
	case tables.Accept:
		if w.role == parsing {
			m.Tables.Records.Patch(w.out[w.mark:], uint16(slices.Index(m.net.Awaited, table.EOF)+1))
		}
		w.record(a.Record)
		return Accepted
	case tables.Refuse:
		return m.refuse(w)
	case tables.Overflow:
		return m.tablesTooLarge(w)
	default:
		return m.limit(w, "the grammar loops here without reading anything")
	}
	return goOn
}

// Bounds on filling in the lookahead tables. Real grammars soon find nearly every step there; a very
// ambiguous one keeps making new ones. Raising the limit on lookahead lifts these.
const (
	maxLookaheadBytes = 256 << 20
	maxEffort         = 1_500_000 // at once, which takes about a fifth of a second,
	effortPerByte     = 100       // of which each byte that is read pays off this much

	// A low limit on steps lowers maxEffort to so much for each, but not below minEffort.
	effortPerStep = 4
	minEffort     = 100_000
)

// checkTables follows each filling of the tables.
func (m *Machine) checkTables(w *walker) Outcome {
	if w.writes() {
		return m.checkCancelled(w)
	}
	l := &m.looking
	l.effort = max(l.effort-effortPerByte*max(w.pos-l.paidUpTo, 0), 0)
	l.paidUpTo = max(l.paidUpTo, w.pos)
	switch {
	case m.Limits.Lookahead > DefaultLookahead:
	case w.automaton.Bytes() > maxLookaheadBytes:
		return m.tablesTooLarge(w)
	case l.effort > maxEffort || l.effort > minEffort && l.effort/effortPerStep > m.Limits.Steps:
		return m.limit(&m.main, "the text here can be read in too many ways; choosing among them takes more work than the limit")
	}
	return m.chargeTokens(w)
}

func (m *Machine) tablesTooLarge(w *walker) Outcome {
	return m.limit(w, "this input needs larger parse tables than the limit")
}

// subParse reads as much of a rule as it can at w's position, as trivia at a place or, if that is nil, with no ancestors.
func (m *Machine) subParse(w *walker, machine table.MachineID, at *tables.Place) (*walker, Outcome) {
	b := m.borrow(w, inTrivia)
	row, code := m.Tables.Root(machine, at)
	b.moveTo(row)
	b.record(code)
	return b, m.runBorrowed(b)
}

// triviaRuleAsks is what a trivia rule costs a lookahead, which starts a walker for it.
const triviaRuleAsks = 3

// readTriviaRule takes the trivia rule that the pending token begins, or else the token alone if it has an action.
func (m *Machine) readTriviaRule(w *walker, alone bool) Outcome {
	token, _ := m.columns.TriviaAt(w.next.Column)
	place := w.place()
	for i := range m.Tables.TriviaStartingWith(m.candidates(w), token) {
		trivium := m.net.Grammar.Trivia[i]
		if trivium.Token != table.None {
			continue
		}
		w.asks += triviaRuleAsks
		b, o := m.subParse(w, trivium.Machine, place)
		if o == Refused || o == Accepted && b.pos == w.pos {
			continue
		}
		if o != Accepted {
			return o
		}
		if w.writes() {
			m.Tables.Records.Patch(b.out[:b.mark], 0)
			w.out = append(w.out, b.out...)
		}
		for w.edit < b.edit {
			m.pass(w, &m.Edits[w.edit])
		}
		broke := lex.HasBreak(m.In.Text[w.pos:b.pos])
		w.scanner = b.scanner.afterTriviaRule(w.scanner, broke)
		start := w.pos
		w.pos = b.pos
		w.moveTo(m.Tables.Variant(w.automaton, place, m.Tables.Widened(place, m.net.TriviaClass[i], broke), place.Mode))
		m.noteBranches(w, start)
		return goOn
	}
	if alone {
		w.action = w.automaton.Alone(w.row, w.next.Column)
		return goOn
	}
	if m.Failure.Start <= w.pos {
		return m.fail(w, "")
	}
	return Refused
}

// refuse deals with a token that the place does not admit: by inserting a
// fallback token, by scanning again without it, or as an error.
func (m *Machine) refuse(w *walker) Outcome {
	c, token := m.candidates(w), tables.TokenAt(w.next.Column)
	inserted, empty := m.isInserted(w), w.next.End == w.next.Start
	mayBan := offers(c, token)
	m.unpin(w)
	switch {
	case !empty || inserted || token == table.EOF || w.next.Column == m.columns.NoToken:
	case m.net.HasText(token) && token != table.EOL: // a pattern matched nothing
	case mayBan && m.layout.Offered.Has(token):
		return m.ban(w, token)
	default:
		return m.fail(w, "")
	}
	fallback, ok := m.fallback(w, c)
	switch {
	case m.In.Starved:
		return Starved
	case ok && inserted:
		w.edit--
		return m.found(w, tables.ColumnOf(fallback), w.pos)
	case ok:
		return m.standIn(w, fallback)
	case inserted:
	case mayBan:
		return m.ban(w, token)
	case m.mayCloseBlock(w, c):
		return m.standIn(w, table.Dedent)
	case c.Tokens.Has(m.net.Stop) && w.role != predicting:
		return m.found(w, tables.ColumnOf(m.net.Stop), w.pos)
	}
	return m.fail(w, "")
}

// standIn puts an empty token before the one that was refused. With fewer candidates, another might have won and been taken.
func (m *Machine) standIn(w *walker, token table.TokenID) Outcome {
	w.asks++
	if w.next.Column == m.columns.NoToken {
		return m.found(w, tables.ColumnOf(token), w.pos)
	}
	return m.foundAndPinned(w, tables.ColumnOf(token), w.pos)
}

// ban makes the scanner look again, without a token.
func (m *Machine) ban(w *walker, token table.TokenID) Outcome {
	w.asks++
	m.In.Reread(w.next.Start, w.next.End)
	place := w.place()
	w.moveTo(m.Tables.Variant(w.automaton, place, place.Gap.Banning(token), place.Mode))
	return goOn
}
