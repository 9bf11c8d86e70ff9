package parser

import (
	"slices"

	"gzl/internal/table"
	"gzl/parser/internal/store"
)

// Where all the options of a decision read the same bracketed phrase, lookahead
// pushes what sets them apart and reads the phrase once, as an inner prospect.
// Otherwise each way of nesting brackets would need places of its own, and few
// would ever be used twice.

// factor splits a prospect into the frame that all its stacks have on top and what lies beneath.
func (e *engine) factor(p *prospect) (inner, outer *prospect) {
	top, calls := e.commonTop(p)
	if top == table.None {
		return nil, nil
	}
	rests := make([]stackSet, len(p.options))
	for i, set := range p.options {
		for _, l := range e.nodes[set].links {
			if calls {
				l.rest = e.onto(e.states[l.state].Options[0].To, l.rest)
			}
			rests[i] = e.union(rests[i], l.rest)
		}
	}
	if p.inner && rests[0] == baseOnly {
		return nil, nil
	}
	if outer = e.internProspect(rests, p.base, p.inner); e.reachesUnread(outer) {
		return nil, nil
	}
	beneath := e.internTail(e.prospectFollow(outer), nil, table.None)
	return e.internProspect([]stackSet{e.onto(top, baseOnly)}, beneath, true), outer
}

// commonTop returns the state that all the stacks of a prospect are in, or the
// start of the machine that they all call next, if it must read something.
func (e *engine) commonTop(p *prospect) (top stateID, calls bool) {
	states := make([]stateID, 0, 16)
	for _, set := range p.options {
		if e.nodes[set].base {
			return table.None, false
		}
		for _, l := range e.nodes[set].links {
			states = append(states, l.state)
		}
	}
	if top = states[0]; slices.ContainsFunc(states, func(s stateID) bool { return s != top }) {
		callee := func(s stateID) stateID {
			at := &e.states[s]
			if len(at.Options) != 1 || at.Options[0].Kind != table.Call {
				return table.None
			}
			if start := e.canon[e.tables.Machines[at.Options[0].Symbol].Start]; e.states[start].Scope == at.Scope {
				return start
			}
			return table.None
		}
		if top, calls = callee(top), true; slices.ContainsFunc(states, func(s stateID) bool { return callee(s) != top }) {
			return table.None, false
		}
	}
	if top == table.None || len(e.first(whole(top)).empty) > 0 {
		return table.None, false
	}
	return top, calls
}

// innerAction is the action of a token that an inner prospect cannot keep to itself, if it is one.
func (q *inquiry) innerAction(after derived) (act action, leaves bool) {
	switch {
	case after.set == noStacks && !after.peeks:
		return action{op: opRefuse}, true
	case after.set == noStacks && q.gap == gap{}:
		return action{op: opPop}, true
	}
	return action{op: opRejoin}, after.peeks || q.token == table.EOF || q.token == q.stop
}

// rejoin returns the place for an inner prospect on top of the one that it was split from.
func (e *engine) rejoin(row, outerRow rowID) rowID {
	pair := store.Pair(row, outerRow)
	next, ok := e.rejoins.Get(pair)
	if !ok {
		key, outer := e.ahead.at(row).placeKey, e.ahead.at(outerRow).prospect
		options := slices.Clone(outer.options)
		for i, set := range options {
			if set != noStacks {
				options[i] = e.graft(key.prospect.options[0], set)
			}
		}
		key.prospect = e.internProspect(options, outer.base, outer.inner)
		next = e.rejoins.Add(pair, e.ahead.place(key))
	}
	return next
}

// favourite returns the best option that a lookahead still has.
func (w *walker) favourite() int32 {
	if len(w.stack) > 1 {
		return w.at(w.stack[1].row).prospect.favourite()
	}
	return w.at(w.row).prospect.favourite()
}
