package run

import (
	"gzl/internal/runtime/predict"
	"gzl/internal/runtime/store"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
)

// maxNesting bounds predicates and trivia rules within one another, which use Go's stack.
const maxNesting = 10_000

// rereadFactor times the lookahead limit bounds the steps that choices may spend on
// one stretch of text, each reading it once more. That takes a fraction of a second.
const rereadFactor = 30

// looking is what the walkers other than the main one share.
type looking struct {
	automaton  *tables.Automaton
	view       tables.View
	quick      quickLookahead
	spare      []*walker
	nesting    int // spare walkers in use
	predicates int // how many of them try predicates
	answer     int32
	tested     map[testKey]int32

	// Lookaheads that overlap make one stretch of text.
	stretchEnd   int
	stretchSteps int // Stats.Steps when it began, or when the parser was last restored

	effort   int // spent on the lookahead tables, and not yet paid off by reading on
	paidUpTo int // the position up to which reading has paid
}

// ask answers a question, and gives the walker the action for that answer.
func (m *Machine) ask(w *walker, ask *tables.Action) Outcome {
	q, o := w.automaton.Question(ask), decided
	switch {
	case q.IsDecision():
		o = m.decide(w, ask, q)
	case q.Predicate == predict.AtEnd:
		m.In.Touch(w.pos)
		m.looking.answer = int32(store.Bit(w.pos == len(m.In.Text)))
	case q.Predicate == predict.WholeWord:
		m.looking.answer = int32(store.Bit(m.isInserted(w) || !m.Tables.Lexer.WordGoesOn(&m.In, w.next.Start, w.next.End)))
	default:
		o = m.test(w, q.Predicate, func(a *tables.Automaton) tables.Row { return m.Tables.StartOf(ask, q, a, &m.looking.effort) })
	}
	if m.In.Starved {
		return Starved
	}
	if o != decided {
		return o
	}
	w.action = m.Tables.Answer(w.automaton, ask, m.looking.answer, &m.looking.effort)
	return m.checkTables(w)
}

// borrow returns a walker at the same point of the text as w. The caller must pass it to runBorrowed.
func (m *Machine) borrow(w *walker, r role) *walker {
	l := &m.looking
	if l.nesting == len(l.spare) {
		l.spare = append(l.spare, &walker{until: Unlimited, slots: make([]slot, 4), out: make([]tables.Record, 0, 64)})
	}
	if l.nesting == 0 {
		l.automaton = m.Tables.Lookahead()
		if w.pos >= l.stretchEnd {
			l.stretchSteps = m.Stats.Steps
		}
	}
	b := l.spare[l.nesting]
	l.nesting++
	b.cursor, b.role, b.owner, b.action = w.cursor, r, w, nil
	b.out, b.mark, b.tokens, b.asks, b.scanned, b.charged = b.out[:0], 0, 0, 0, 0, 0
	b.emptyStack()
	if r == inTrivia {
		b.automaton = m.Tables.Parse
	} else {
		b.automaton, b.stack, b.real = l.automaton, b.slots[:1], w.reader()
	}
	return b
}

// runBorrowed drives a borrowed walker to its end, and gives it back.
func (m *Machine) runBorrowed(b *walker) (o Outcome) {
	l := &m.looking
	if l.nesting > maxNesting {
		o = m.limit(b, "predicates or trivia rules nest deeper than the limit of %d", maxNesting)
	} else {
		o = m.drive(b)
	}
	l.nesting--
	if b.writes() {
		return o
	}
	l.stretchEnd = max(l.stretchEnd, b.pos+1)
	if o == Starved {
		m.Stats.Steps -= b.charged // how much was charged on the way depends on which tables were filled
	}
	if o == Starved || o == Limited {
		return o
	}
	b.tokens++
	if limited := m.chargeTokens(b); limited != goOn {
		return limited
	}
	if b.charged == 0 {
		b.owner.asks += b.asks
	}
	m.Stats.Lookahead = max(m.Stats.Lookahead, b.tokens)
	m.Stats.Held = max(m.Stats.Held, b.pos-b.owner.pos)
	return o
}

// askSteps is what each of walker.asks and walker.scanned costs a lookahead, besides what answering a question reads.
const askSteps = 16

// chargeTokens empties a lookahead's records, one for each token, and checks the limits.
// A lookahead that quickAnswer could make is free, since whether it does depends on the tables.
func (m *Machine) chargeTokens(w *walker) Outcome {
	w.tokens += len(w.out)
	w.out, w.mark = w.out[:0], 0
	if w.tokens > maxQuickTokens || w.asks > maxQuickAsks {
		total := w.tokens + askSteps*(w.asks+w.scanned)
		m.Stats.Steps += total - w.charged
		w.charged = total
	}
	switch {
	case w.tokens > m.Limits.Lookahead:
		return m.limit(w.owner, "a choice here needs more lookahead than the limit of %d tokens", m.Limits.Lookahead)
	case (m.Stats.Steps-m.looking.stretchSteps)/rereadFactor > m.Limits.Lookahead:
		return m.limit(w.owner, "the choices here take more than %d times as many steps as the lookahead limit of %d tokens", rereadFactor, m.Limits.Lookahead)
	case m.Stats.Steps > m.Limits.Steps:
		return m.limit(w.owner, "the parse takes more than the limit of %d steps", m.Limits.Steps)
	}
	return m.checkCancelled(w)
}

func (m *Machine) decide(w *walker, ask *tables.Action, q *tables.Question) Outcome {
	b := m.borrow(w, deciding)
	b.row = m.Tables.StartOf(ask, q, b.automaton, &m.looking.effort)
	o := m.runBorrowed(b)
	if o == Refused { // a repair will change the tokens
		m.pins = m.pins[:m.pinsBefore(w.pos, 0)]
	}
	if m.Observer.Decision != nil && o == decided && b.tokens > 1 && !m.Trying {
		m.Observer.Decision(q, w.pos, b.tokens)
	}
	return o
}

type testKey struct {
	machine   int32
	pos, edit int
	facts     predict.GapFacts
	sees      tables.Column // the empty token that it starts with, or 0
	scanner   scanner
}

// predicatesSee reports whether a predicate starts with a pending token that has no text. It looks past the others.
func (m *Machine) predicatesSee(col tables.Column) bool {
	token := tables.TokenAt(col)
	return token == table.EOL || m.layout.Imposed(token)
}

// test runs a predicate's machine from the start of the pending token.
func (m *Machine) test(w *walker, machine int32, start func(*tables.Automaton) tables.Row) Outcome {
	l := &m.looking
	key := testKey{machine, w.pos, w.edit, w.place().Gap.Facts, 0, w.scanner}
	if w.pending && w.next.End == w.next.Start && m.predicatesSee(w.next.Column) {
		key.sees = w.next.Column
	} else if w.pending && m.isInserted(w) {
		key.edit--
	}
	if len(l.tested) > 0 {
		if holds, ok := l.tested[key]; ok {
			l.answer = holds
			return decided
		}
	}
	b := m.borrow(w, predicting)
	b.row, b.pending, b.edit = start(b.automaton), key.sees != 0, key.edit
	steps := m.Stats.Steps
	l.predicates++
	o := m.runBorrowed(b)
	l.predicates--
	if o == Refused {
		o, l.answer = decided, 0
	}
	// Without this, predicates within predicates take exponential time.
	if o == decided && l.nesting > 0 && m.Stats.Steps > steps {
		if l.tested == nil {
			l.tested = map[testKey]int32{}
		}
		l.tested[key] = l.answer
	}
	return o
}
