package tables

import (
	"slices"
	"sync/atomic"

	"gzl/internal/runtime/network"
	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// A Question is something that an action needs to know about the text ahead: a predicate, or which of some options leads to a parse.
type Question struct {
	Predicate int32 // a machine to try, or one of package predict's; unused by a decision

	decision *decision
	place    *Place
	column   Column
	earlier  []int32       // the answers that led here
	start    atomic.Uint64 // the generation of a lookahead automaton, and the row where this starts in it
}

// IsDecision reports whether the question is a choice among options.
func (q *Question) IsDecision() bool { return q.decision != nil }

// State returns the state of a decision's options.
func (q *Question) State() table.StateID { return q.decision.frames[len(q.decision.frames)-1].State }

// knownStart returns where a lookahead automaton starts to answer the question, or 0.
func (q *Question) knownStart(a *Automaton) Row {
	if start := q.start.Load(); uint32(start>>32) == a.ahead.generation {
		return Row(start)
	}
	return 0
}

// maxAnswers bounds the predicates and decisions that one token can meet. Only
// a huge tree of empty nodes comes near it.
const maxAnswers = 1000

// charge adds to a parser's count the effort that has been spent since some earlier total.
// The methods that fill in lookahead take such a count, since that can cost far more than reading a token.
func (f *filler) charge(effort *int, since int) { *effort += f.sets.Effort - since }

// Fill returns the action for a column at a place, and works it out if need be.
func (t *Tables) Fill(a *Automaton, row Row, col Column, effort *int) *Action {
	return t.fill(a, ActionKey(row, col), effort, func(f *filler) Action { return f.build(a, a.Place(row), col, nil) })
}

// Answer returns the action that follows from an answer to the question of an Ask.
func (t *Tables) Answer(a *Automaton, ask *Action, answer int32, effort *int) *Action {
	return t.fill(a, AnswerKey(ask, uint32(answer)), effort, func(f *filler) Action {
		q := a.Question(ask)
		return f.build(a, q.place, q.column, append(slices.Clone(q.earlier), answer))
	})
}

func (t *Tables) fill(a *Automaton, key store.Key, effort *int, build func(*filler) Action) *Action {
	if act := a.actions.View().Find(key); act != nil {
		return act
	}
	f := t.lock()
	defer f.unlock()
	defer f.charge(effort, f.sets.Effort)
	return a.actionFor(key, func() Action { return build(f) })
}

// actionFor builds the action for a key unless another core, or another question, has done so.
func (a *Automaton) actionFor(key store.Key, build func() Action) *Action {
	if act := a.actions.View().Find(key); act != nil {
		return act
	}
	return a.add(key, build())
}

// actionEffort is what any action takes, beyond its operations on sets.
const actionEffort = 8

// build works out the action for a column at a place, given the answers so far.
func (f *filler) build(a *Automaton, p *Place, col Column, answers []int32) Action {
	q := &f.query
	*q = query{filler: f, ahead: a.ahead, place: p, token: TokenAt(col), answers: answers, known: q.known[:0]}
	if q.ahead == nil {
		q.ahead = f.Tables.ahead.Load().ahead
	}
	f.sets.Effort += actionEffort
	act := f.action(a, p, col)
	if f.isVoid() {
		return Action{Op: Overflow}
	}
	if ask := q.asked; ask != nil {
		ask.place, ask.column, ask.earlier = p, col, answers
		act = Action{Op: Ask, Depth: int8(store.Bit(a.IsLookahead())), Next: uint32(a.questions.Add(ask))}
	}
	if (act.Op <= Repeat || act.Op == Measure) && act.Next != 0 {
		f.candidatesAt(a, a.Place(act.Next))
	}
	return act
}

func (f *filler) action(a *Automaton, p *Place, col Column) Action {
	c, q, key := f.Columns, &f.query, p.placeKey
	switch {
	case p.Row == Bottom:
		return Action{Op: Refill}
	case len(q.answers) > maxAnswers:
		return Action{Op: Loop}
	case col == c.Measure:
		key.Mode = network.InLine
		return Action{Op: Measure, Next: f.place(a, key)}
	case col == c.unsealed && f.reachesUnknown(a.ahead, p.configs):
		return Action{Op: Peek}
	case col == c.unsealed:
		return Action{Op: Skip, Next: p.Row}
	case col >= c.mode && col < c.unsealed:
		key.Mode = network.Mode(col - c.mode)
		return Action{Op: Skip, Next: f.place(a, key)}
	case c.IsTrivia(col):
		return f.triviaAction(a, p, col)
	case p.configs != nil:
		return q.lookaheadAction()
	case !q.admits(p.Follow):
		return Action{Op: Refuse}
	}
	return q.parseAction()
}

func (f *filler) triviaAction(a *Automaton, p *Place, col Column) Action {
	token, broke := f.Columns.TriviaAt(col)
	var class uint64
	nests, alone := false, token == table.EOL && p.Mode == network.LineStart
	if alone {
		class = f.Net.BlankLineClass
	}
	for i := range f.TriviaStartingWith(f.candidatesAt(a, p), token) {
		if f.Net.Grammar.Trivia[i].Token == table.None {
			nests = true
		} else {
			alone, class = true, f.Net.TriviaClass[i]
		}
	}
	if nests && !alone {
		return Action{Op: Nest}
	}
	key := p.placeKey
	key.Gap = f.Widened(p, class, broke)
	act := Action{Op: Skip, Next: f.place(a, key)}
	if p.Segment != nil {
		act.Record = f.triviaRecord(p.Segment.gapPaint, token)
	}
	if nests {
		a.add(aloneKey(p.Row, col), act)
		return Action{Op: Nest, Next: 1}
	}
	return act
}
