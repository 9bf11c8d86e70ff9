package parser

import (
	"cmp"
	"slices"

	"gzl/internal/table"
	"gzl/parser/internal/store"
)

// Lookahead runs all the live options of a decision side by side, as in ALL(*)
// (Parr, Harwell and Fisher, 2014). Each step is cached as a place of a second
// automaton, which the same hot loop runs. It keeps no tokens: the parser reads
// the text again, and finds the same ones, because its candidates are a subset
// that holds each winner.
type lookahead struct {
	ahead        automaton
	prospects    store.Table[*prospect]
	setFollows   store.Table[*followSet] // by set and the follow set of its base
	heads        store.Table[stackSet]   // by first set and token
	peeks        store.Table[rowID]
	rejoins      store.Table[rowID]
	prospectSlab store.Slab[prospect]
	setSlab      store.Slab[stackSet]
	stacks
}

// Bounds on the lookahead cache. It is emptied between decisions once it passes
// the first; one decision may not take it past the second.
const (
	keptLookaheadBytes = 16 << 20
	maxLookaheadBytes  = 256 << 20
)

func (e *engine) resetLookahead() {
	e.lookahead = lookahead{}
	e.initStacks()
	e.ahead.reset(e.width, 1+e.usualPlaces()/3)
	for _, q := range e.parse.questions {
		q.start = 0
	}
}

func (e *engine) lookaheadBytes() int { return e.ahead.bytes() + e.nodeBytes + 32*e.results.Len() }

// A decision is a choice that the next token does not settle.
type decision struct {
	frames  []frame
	old     int
	open    bool
	gap     gap
	options []int32 // of the top frame's state, best first
}

// A prospect is what each option of a decision could still become.
type prospect struct {
	options []stackSet // best first
	base    *tail      // nil in a predicate, which has one option and never reads the real stack
	inner   bool       // it stands for all the options, and its base for the prospect that they were pushed as
	follow  *followSet
	place   rowID // the first of a list
}

func (e *engine) internProspect(options []stackSet, base *tail, inner bool) *prospect {
	var key store.Key
	if base != nil {
		key = store.Key(base.id)
	}
	key = store.Hash(key, options)
	p, ok := e.prospects.Find(key, func(p *prospect) bool { return p.base == base && p.inner == inner && slices.Equal(p.options, options) })
	if !ok {
		p = e.prospects.Add(key, e.prospectSlab.New(prospect{options: e.setSlab.Clone(options), base: base, inner: inner}))
	}
	return p
}

// favourite returns the best option that is still alive.
func (p *prospect) favourite() int32 {
	return int32(max(0, slices.IndexFunc(p.options, func(s stackSet) bool { return s != noStacks })))
}

func (e *engine) decisionStart(d *decision) rowID {
	rule, last := gapRefused, len(d.frames)-1
	if d.open {
		rule = gapAllowed
	}
	rest := baseOnly
	for i, f := range d.frames[:last] {
		if i < d.old-1 {
			rest = e.onto(f.state, rest)
		} else {
			rest = e.relink(link{whole(f.state), rule, rest})
		}
	}
	var options []stackSet
	for _, option := range d.options {
		options = append(options, e.relink(link{item{d.frames[last].state, option}, rule, rest}))
	}
	return e.ahead.place(placeKey{prospect: e.internProspect(options, d.frames[0].below, false), gap: d.gap})
}

func (e *engine) predicateStart(machine int32, broke bool) rowID {
	start := e.tables.Machines[machine].Start
	set := e.onto(start, e.onto(e.stopState(e.states[start].Scope), baseOnly))
	return e.ahead.place(placeKey{prospect: e.internProspect([]stackSet{set}, nil, false), gap: gap{broke: broke, closed: true}})
}

// peek returns a lookahead place once the next place of the real stack is known.
func (e *engine) peek(row, real rowID) rowID {
	pair := store.Pair(row, real)
	next, ok := e.peeks.Get(pair)
	if !ok {
		key, s := e.ahead.at(row).placeKey, e.parse.at(real).segment
		bottom := baseOnly
		for _, f := range s.frames {
			bottom = e.onto(f.state, bottom)
		}
		options := slices.Clone(key.prospect.options)
		for i, set := range options {
			options[i] = e.graft(set, bottom)
		}
		key.prospect = e.internProspect(options, s.below, false)
		next = e.peeks.Add(pair, e.ahead.place(key))
	}
	return next
}

func (e *engine) prospectFollow(p *prospect) *followSet {
	if p.follow == nil {
		var entries draft
		for _, set := range p.options {
			entries = e.mergeUnder(entries, 0, e.setFollow(set, cmp.Or(p.base, e.noTail)))
		}
		p.follow = e.internFollow(entries)
	}
	return p.follow
}

func (e *engine) setFollow(set stackSet, base *tail) *followSet {
	key := store.Pair(set, base.all.id)
	if f, ok := e.setFollows.Get(key); ok {
		return f
	}
	var entries draft
	n := e.nodes[set]
	if n.base {
		entries = e.mergeUnder(entries, 0, base.all)
	}
	for _, l := range n.links {
		entries = e.mergeFirst(entries, l.state)
		for _, g := range e.first(l.item).empty {
			entries = e.mergeUnder(entries, g, e.setFollow(l.rest, base))
		}
	}
	return e.setFollows.Add(key, e.internFollow(entries))
}

// A derivation works out the stacks that are left after a token.
type derivation struct {
	*inquiry
	base    *tail
	derived map[stackSet]derived
	guarded map[item]stackSet // heads that hold for these answers only
}

type derived struct {
	set   stackSet
	peeks bool // the token may also belong to a frame that has not been read
}

func (q *inquiry) lookaheadAction(key placeKey) action {
	p := key.prospect
	d := derivation{inquiry: q, base: p.base}
	switch {
	case p.base == nil:
		return d.predicateAction(p)
	case p.inner:
		after := d.derive(p.options[0])
		if act, leaves := q.innerAction(after); leaves {
			return act
		}
		return q.stepTo(q.internProspect([]stackSet{after.set}, p.base, true))
	}
	options := make([]stackSet, len(p.options))
	better, alive, last, peeks := noStacks, 0, 0, false
	for i, set := range p.options {
		after := d.derive(set)
		if options[i] = q.minus(after.set, better); options[i] != noStacks || after.peeks {
			alive, last, peeks = alive+1, i, peeks || after.peeks
		}
		if i < len(options)-1 {
			better = q.union(better, after.set)
		}
	}
	switch {
	case alive == 0:
		return action{op: opRefuse}
	case alive == 1:
		return action{op: opDecide, next: uint32(last)}
	case peeks:
		return action{op: opPeek}
	}
	next := q.internProspect(options, p.base, false)
	if q.token == table.EOF || q.token == q.stop {
		return action{op: opDecide, next: uint32(next.favourite())}
	}
	return q.stepTo(next)
}

// predicateAction answers 1 as soon as the predicate's term can end.
func (d *derivation) predicateAction(p *prospect) action {
	if slices.ContainsFunc(d.prospectFollow(p).entries, func(en entry) bool {
		return en.tokens.has(d.stop) && d.allows(en.scope, d.gap) && d.passes(en.guard)
	}) {
		return action{op: opDecide, next: 1}
	}
	set := d.derive(p.options[0]).set
	switch next := d.internProspect([]stackSet{set}, nil, false); {
	case set == noStacks && d.token > d.stop && !d.mayFallBack(p):
		return action{op: opDecide}
	case set == noStacks:
		return action{op: opRefuse}
	case d.surelyStops(next):
		return action{op: opDecide, next: 1}
	default:
		return d.stepTo(next)
	}
}

func (q *inquiry) stepTo(next *prospect) action {
	act := action{op: opShift, record: 1}
	if q.reachesUnread(next) {
		act.then = q.readColumn
	} else if next.base != nil {
		if inner, outer := q.factor(next); inner != nil {
			act.depth, act.push[0], next = 1, q.ahead.place(placeKey{prospect: outer}), inner
		}
	}
	act.next = q.ahead.place(placeKey{prospect: next, mode: q.modes[q.token]})
	return act
}

func (e *engine) surelyStops(p *prospect) bool {
	return slices.ContainsFunc(e.prospectFollow(p).entries, func(en entry) bool { return en.guard == 0 && en.tokens.has(e.stop) })
}

func (e *engine) mayFallBack(p *prospect) bool {
	return slices.ContainsFunc(e.fallbacks, e.prospectFollow(p).tokens.has)
}

func (d *derivation) derive(set stackSet) derived {
	result, ok := d.derived[set]
	if ok {
		return result
	}
	n := d.nodes[set]
	result.peeks = n.base && d.base != nil && d.admits(d.base.all)
	for _, l := range n.links {
		if l.gap == gapAllowed || l.gap == byScope && d.allows(d.states[l.state].Scope, d.gap) {
			result.set = d.union(result.set, d.graft(d.head(l.item), d.scoped(l.rest)))
		}
		if d.finishes(d.first(l.item)) {
			below := d.derive(l.rest)
			result = derived{d.union(result.set, below.set), result.peeks || below.peeks}
		}
	}
	if len(n.links) > 1 { // paths that never part cannot meet again
		if d.derived == nil {
			d.derived = map[stackSet]derived{}
		}
		d.derived[set] = result
	}
	return result
}

// head returns the frames that an item leaves once it has read the token without returning.
func (d *derivation) head(it item) stackSet {
	f := d.first(it)
	reads, guarded := false, false
	for _, en := range f.entries {
		if en.tokens.has(d.token) {
			reads, guarded = true, guarded || en.guard != 0
		}
	}
	if !reads {
		return noStacks
	}
	key := store.Pair(f.id, d.token)
	result, ok := d.heads.Get(key)
	if guarded {
		result, ok = d.guarded[it]
	}
	if ok {
		return result
	}
	for _, m := range f.moves {
		left := baseOnly
		if m.Kind == table.Call {
			left = d.head(d.entrance(m.Symbol))
		} else if TokenID(m.Symbol) != d.token {
			continue
		}
		if left != noStacks && d.passes(m.guard) {
			result = d.union(result, d.graft(left, d.onto(m.To, baseOnly)))
		}
	}
	if guarded {
		if d.guarded == nil {
			d.guarded = map[item]stackSet{}
		}
		d.guarded[it] = result
	} else {
		d.heads.Add(key, result)
	}
	return result
}
