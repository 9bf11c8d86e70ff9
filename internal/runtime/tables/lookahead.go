package tables

import (
	"cmp"
	"slices"
	"sync/atomic"

	"gzl/internal/runtime/predict"
	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// Lookahead runs all the live options of a decision side by side, as in ALL(*)
// (Parr, Harwell and Fisher, 2014). Each step is cached as a place of a second
// automaton, which the same hot loop runs. It keeps no tokens: the parser reads
// the text again, and finds the same ones, because its candidates are a subset
// that holds each winner. Package run pins the exceptions.
type lookahead struct {
	automaton  *Automaton
	generation uint32
	stacks     *predict.Stacks
	configSets store.Table[*configSet]
	heads      store.Table[predict.StackSet] // by first set and token
	peeks      store.Cache[Row]
	rejoins    store.Cache[Row]
	configSlab store.Slab[configSet]
	setSlab    store.Slab[predict.StackSet]
}

func (f *filler) newLookahead(generation uint32) *Automaton {
	a := newAutomaton()
	a.ahead = &lookahead{automaton: a, generation: generation, stacks: predict.NewStacks(f.sets)}
	return a
}

// A decision is a choice that the next token does not settle.
type decision struct {
	frames  []Frame
	old     int
	gap     predict.GapRule // of the frames from old on
	options []int32         // of the top frame's state, best first
}

// A configSet has, for each option of a decision, the stacks that it could still be in.
type configSet struct {
	options []predict.StackSet // best first
	base    *predict.Summary   // nil in a predicate, which has one option and never reads the real stack
	inner   bool               // it stands for all the options, and its base for the set that they were pushed as
	follow  *predict.Follow
	places  atomic.Pointer[Place]
}

func (l *lookahead) intern(options []predict.StackSet, base *predict.Summary, inner bool) *configSet {
	var key store.Key
	if base != nil {
		key = store.Key(base.ID)
	}
	key = store.Hash(key, options)
	c, ok := l.configSets.Find(key, func(c *configSet) bool { return c.base == base && c.inner == inner && slices.Equal(c.options, options) })
	if !ok {
		c = &l.configSlab.Make(1)[0]
		c.options, c.base, c.inner = l.setSlab.Clone(options), base, inner
		l.configSets.Add(key, c)
	}
	return c
}

// Favourite returns the best option that a place of a decision still has.
func (p *Place) Favourite() int32 { return p.configs.favourite() }

func (c *configSet) favourite() int32 {
	return int32(max(0, slices.IndexFunc(c.options, func(s predict.StackSet) bool { return s != predict.NoStacks })))
}

// StartOf returns the place where a lookahead automaton starts to answer the question of an Ask. It also fills in the action for its FirstStepKey.
func (t *Tables) StartOf(ask *Action, q *Question, a *Automaton, effort *int) Row {
	if row := q.knownStart(a); row != 0 {
		return row
	}
	f := t.lock()
	defer f.unlock()
	defer f.charge(effort, f.sets.Effort)
	var row Row
	var first Action
	if q.decision != nil {
		row = f.place(a, placeKey{configs: a.ahead.decisionStart(q.decision), Gap: q.place.Gap})
		first = *a.actionFor(ActionKey(row, q.column), func() Action { return f.build(a, a.Place(row), q.column, nil) })
	} else {
		row = f.predicateStart(a, q.Predicate, q.place.Gap.Facts)
		first = Action{Op: Begin, Depth: int8(store.Bit(f.candidatesAt(a, a.Place(row)).Tokens.Meets(f.Net.Layout.Offered))), Next: row}
	}
	a.add(FirstStepKey(ask), first)
	q.start.Store(uint64(store.Pair(a.ahead.generation, row)))
	return row
}

func (l *lookahead) decisionStart(d *decision) *configSet {
	link := func(i int, option int32, rest predict.StackSet) predict.StackSet {
		made := predict.Link{Item: predict.Item{State: d.frames[i].State, Option: option}, Rest: rest}
		if i >= d.old {
			made.Gap = d.gap
		}
		return l.stacks.OfLink(made)
	}
	rest, last := predict.BaseOnly, len(d.frames)-1
	for i := range last {
		rest = link(i, table.None, rest)
	}
	var options []predict.StackSet
	for _, option := range d.options {
		options = append(options, link(last, option, rest))
	}
	return l.intern(options, d.frames[0].Below, false)
}

// PredicateStart returns the place where a lookahead automaton starts to run a predicate's machine.
func (t *Tables) PredicateStart(a *Automaton, machine int32, facts predict.GapFacts) Row {
	f := t.lock()
	defer f.unlock()
	return f.predicateStart(a, machine, facts)
}

func (f *filler) predicateStart(a *Automaton, machine int32, facts predict.GapFacts) Row {
	start, stacks := f.Net.Grammar.Machines[machine].Start, a.ahead.stacks
	set := stacks.Onto(start, stacks.Onto(f.Net.StopState(f.Net.States[start].Scope), predict.BaseOnly))
	return f.place(a, placeKey{configs: a.ahead.intern([]predict.StackSet{set}, nil, false), Gap: Gap{Facts: facts, closed: true}})
}

// Peeked returns a lookahead's place once the next place of the real stack is known.
func (t *Tables) Peeked(a *Automaton, row, real Row, effort *int) Row {
	l, pair := a.ahead, store.Pair(row, real)
	if next, ok := l.peeks.Get(pair); ok {
		return next
	}
	f := t.lock()
	defer f.unlock()
	defer f.charge(effort, f.sets.Effort)
	key, segment := a.Place(row).placeKey, t.Parse.Place(real).Segment
	bottom := predict.BaseOnly
	for _, frame := range segment.Frames {
		bottom = l.stacks.Onto(frame.State, bottom)
	}
	options := slices.Clone(key.configs.options)
	for i, set := range options {
		options[i] = l.stacks.Graft(set, bottom)
	}
	key.configs = l.intern(options, segment.below, false)
	return *l.peeks.Add(pair, f.place(a, key))
}

func (f *filler) configFollow(l *lookahead, c *configSet) *predict.Follow {
	if c.follow == nil {
		var entries predict.Draft
		for _, set := range c.options {
			entries = f.sets.MergeUnder(entries, 0, l.stacks.Follow(set, cmp.Or(c.base, f.sets.Bottom)))
		}
		c.follow = f.sets.Finish(entries)
	}
	return c.follow
}

// reachesUnknown reports whether lookahead has left a sealed frame, and must read the real stack to know what can follow.
func (f *filler) reachesUnknown(l *lookahead, c *configSet) bool {
	return c.base == f.sets.Unknown && f.configFollow(l, c).Tokens.Has(f.Net.Stop)
}

// endsInput reports whether the token is the last of the input or of a trivia rule.
func (q *query) endsInput() bool { return q.token == table.EOF || q.token == q.filler.Net.Stop }

func (q *query) lookaheadAction() Action {
	c, stacks := q.place.configs, q.ahead.stacks
	d := derivation{query: q, base: c.base}
	switch {
	case c.base == nil:
		return d.predicateAction()
	case c.inner:
		return q.innerAction(d.derive(c.options[0]))
	}
	options := make([]predict.StackSet, len(c.options))
	better, alive, last, peeks := predict.NoStacks, 0, 0, false
	for i, set := range c.options {
		after := d.derive(set)
		options[i] = stacks.Minus(after.set, better)
		if options[i] != predict.NoStacks || after.peeks {
			alive++
			last, peeks = i, peeks || after.peeks
		}
		if i < len(options)-1 {
			better = stacks.Union(better, after.set)
		}
	}
	switch {
	case alive == 0:
		return Action{Op: Refuse}
	case alive == 1:
		return Action{Op: Decide, Next: uint32(last)}
	case peeks:
		return Action{Op: Peek}
	}
	next := q.ahead.intern(options, c.base, false)
	if q.endsInput() {
		return Action{Op: Decide, Next: uint32(next.favourite())}
	}
	return q.stepTo(next)
}

// predicateAction answers 1 as soon as the predicate's term can end.
func (d *derivation) predicateAction() Action {
	f, stop := d.filler, d.filler.Net.Stop
	if d.reads(d.place.Follow.Entries, stop, predict.ByScope) {
		return Action{Op: Decide, Next: 1}
	}
	set := d.derive(d.place.configs.options[0]).set
	if set == predict.NoStacks {
		if d.token > stop && !f.Net.Layout.MayFallBack(d.place.Follow.Tokens) {
			return Action{Op: Decide}
		}
		return Action{Op: Refuse}
	}
	next := d.ahead.intern([]predict.StackSet{set}, nil, false)
	if slices.ContainsFunc(f.configFollow(d.ahead, next).Entries, func(e predict.Entry) bool { return e.Guard == 0 && e.Tokens.Has(stop) }) {
		return Action{Op: Decide, Next: 1}
	}
	return d.stepTo(next)
}

func (q *query) stepTo(next *configSet) Action {
	f, a := q.filler, q.ahead.automaton
	act := Action{Op: Shift, Record: 1}
	if f.reachesUnknown(q.ahead, next) {
		act.Then = f.Columns.unsealed
	} else if inner, outer := q.factor(next); inner != nil {
		act.Depth, act.Push[0] = 1, f.place(a, placeKey{configs: outer})
		next = inner
	}
	act.Next = f.place(a, placeKey{configs: next, Mode: f.Net.Layout.Modes[q.token]})
	return act
}
