package tables

import (
	"slices"

	"gzl/internal/runtime/predict"
	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// Where all the options of a decision read the same bracketed phrase, lookahead
// pushes what sets them apart and reads the phrase once, as an inner configuration set.
// Otherwise each way of nesting brackets would need places of its own, and few
// would ever be used twice.

// factor splits a decision's set into the frame that all its stacks have on top and what lies beneath, if it can.
func (q *query) factor(c *configSet) (inner, outer *configSet) {
	if c.base == nil {
		return nil, nil
	}
	f, l := q.filler, q.ahead
	top, calls := q.commonTop(c)
	if top == table.None {
		return nil, nil
	}
	rests := make([]predict.StackSet, len(c.options))
	for i, set := range c.options {
		for _, link := range l.stacks.Node(set).Links {
			if calls {
				link.Rest = l.stacks.Onto(f.Net.States[link.State].Options[0].To, link.Rest)
			}
			rests[i] = l.stacks.Union(rests[i], link.Rest)
		}
	}
	if c.inner && rests[0] == predict.BaseOnly {
		return nil, nil
	}
	outer = l.intern(rests, c.base, c.inner)
	if f.reachesUnknown(l, outer) {
		return nil, nil
	}
	beneath := f.sets.SummaryOf(f.configFollow(l, outer))
	return l.intern([]predict.StackSet{l.stacks.Onto(top, predict.BaseOnly)}, beneath, true), outer
}

// commonTop returns the state that all the stacks of a set are in, or the start
// of the machine that they all call next, if it must read something. Otherwise it returns None.
func (q *query) commonTop(c *configSet) (top table.StateID, calls bool) {
	states := make([]table.StateID, 0, 16)
	for _, set := range c.options {
		n := q.ahead.stacks.Node(set)
		if n.Base {
			return table.None, false
		}
		for _, l := range n.Links {
			states = append(states, l.State)
		}
	}
	top = states[0]
	if slices.Min(states) != slices.Max(states) {
		top, calls = q.filler.onlyCallee(top), true
		if slices.ContainsFunc(states, func(s table.StateID) bool { return q.filler.onlyCallee(s) != top }) {
			return table.None, false
		}
	}
	if top == table.None || len(q.filler.sets.First(predict.Whole(top)).Empty) > 0 {
		return table.None, false
	}
	return top, calls
}

// onlyCallee returns the start of the machine that a state must call, if that has the same scope, or None.
func (f *filler) onlyCallee(state table.StateID) table.StateID {
	at := &f.Net.States[state]
	if len(at.Options) != 1 || at.Options[0].Kind != table.Call {
		return table.None
	}
	start := f.Net.Canonical(f.Net.Grammar.Machines[at.Options[0].Symbol].Start)
	if slices.ContainsFunc(f.sets.First(predict.Whole(start)).Entries, func(e predict.Entry) bool { return e.Scope != at.Scope }) {
		return table.None
	}
	return start
}

// innerAction is the action of a token in an inner set, given what it leaves of that.
func (q *query) innerAction(after derived) Action {
	switch {
	case after.set == predict.NoStacks && !after.peeks:
		return Action{Op: Refuse}
	case after.set == predict.NoStacks && q.place.Gap == Gap{}:
		return Action{Op: Pop}
	case after.peeks || q.endsInput():
		return Action{Op: Rejoin}
	}
	return q.stepTo(q.ahead.intern([]predict.StackSet{after.set}, q.place.configs.base, true))
}

// Rejoined returns the place for an inner set on top of the one that it was split from.
func (t *Tables) Rejoined(a *Automaton, row, outerRow Row, effort *int) Row {
	l, pair := a.ahead, store.Pair(row, outerRow)
	if next, ok := l.rejoins.Get(pair); ok {
		return next
	}
	f := t.lock()
	defer f.unlock()
	defer f.charge(effort, f.sets.Effort)
	key, outer := a.Place(row).placeKey, a.Place(outerRow).configs
	options := slices.Clone(outer.options)
	for i, set := range options {
		if set != predict.NoStacks {
			options[i] = l.stacks.Graft(key.configs.options[0], set)
		}
	}
	key.configs = l.intern(options, outer.base, outer.inner)
	return *l.rejoins.Add(pair, f.place(a, key))
}
