package automaton

import "slices"

// An annotation says how the kernel lookahead of a core bears on a contest in
// that core or a later one (Denny and Malloy 2010, section 3.4).
type annotation struct {
	*contest
	always Set   // the rivals that have the token whatever the lookahead
	needs  []Set // by rival: it has the token if one of these kernel items has
}

// lanes holds the annotations on the paths that lead to contests.
type lanes struct {
	*Builder
	lalr    []Set // by core: the widest kernel lookahead
	sure    []Set // by core: the narrowest
	byCore  [][]*annotation
	seen    map[string]bool
	work    []pending
	key     []byte
	scratch Set
}

type pending struct {
	core *Core
	note *annotation
}

// traceLanes annotates the cores backwards from each contest of the LALR(1)
// states. It returns nil if no splitting can change an action.
func (b *Builder) traceLanes(lalr []*draft) *lanes {
	l := &lanes{Builder: b, sure: b.sureLookahead(), seen: map[string]bool{}}
	if !b.budget.Spend(0) {
		return nil
	}
	l.lalr, l.byCore = make([]Set, len(b.cores)), make([][]*annotation, len(b.cores))
	for _, d := range lalr {
		l.lalr[d.core.id] = d.kernel
	}
	for _, d := range lalr {
		for _, c := range b.contests(d.core, b.lookaheads(d)) {
			note := newAnnotation(c, d.core)
			for i, rival := range c.rivals {
				l.depend(note, i, d.core, d.core.Reductions[rival].slot)
			}
			l.keep(d.core, note)
		}
	}
	for len(l.work) > 0 && b.budget.Spend(1) {
		p := l.work[len(l.work)-1]
		l.work = l.work[:len(l.work)-1]
		for _, parent := range p.core.parents {
			l.keep(parent, l.pull(p.note, parent, p.core.symbol))
		}
	}
	if len(l.seen) == 0 {
		return nil
	}
	return l
}

func newAnnotation(c *contest, core *Core) *annotation {
	return &annotation{c, NewSet(len(c.rivals)), NewSets(len(c.rivals), len(core.Kernel))}
}

// sureLookahead returns, by core, the kernel lookahead that every state of it has.
// Without it, n operators give n*n*n annotations that all prove useless a few cores back.
func (b *Builder) sureLookahead() []Set {
	sure := make([]Set, len(b.cores))
	sure[0] = make(Set, b.width)
	var work queue[int]
	var slots, kernel Set
	work.push(0)
	for id := range work.drain {
		c := b.cores[id]
		if slots = c.fill(slots, sure[id], b.width); !b.budget.Spend(len(slots)) {
			return nil
		}
		for i := range c.Edges {
			to := c.Edges[i].To.id
			if kernel = c.Edges[i].carry(kernel, slots, b.width); sure[to] != nil {
				kernel.Intersect(sure[to])
			}
			if !slices.Equal(kernel, sure[to]) {
				sure[to] = append(sure[to][:0], kernel...)
				work.push(to)
			}
		}
	}
	return sure
}

// depend notes that a rival has the token if a slot of the core has.
func (l *lanes) depend(note *annotation, rival int, c *Core, slot int32) {
	token := int(note.token)
	need := func(k int) {
		if l.sure[c.id].slot(k, l.width).Has(token) {
			note.always.Add(rival)
		} else if l.lalr[c.id].slot(k, l.width).Has(token) {
			note.needs[rival].Add(k)
		}
	}
	switch at := int(slot) - len(c.Kernel); {
	case at < 0:
		need(int(slot))
	case c.flows[at].always.Has(token):
		note.always.Add(rival)
	default:
		for k := range c.flows[at].inherit.All {
			need(k)
		}
	}
	if note.always.Has(rival) {
		clear(note.needs[rival])
	}
}

// pull restates an annotation in terms of the core before an edge.
func (l *lanes) pull(note *annotation, parent *Core, symbol Symbol) *annotation {
	l.budget.Spend(10 * len(note.rivals))
	pulled, slots := newAnnotation(note.contest, parent), parent.Edges[parent.Edge(symbol)].slots
	copy(pulled.always, note.always)
	for rival, needs := range note.needs {
		for k := range needs.All {
			l.depend(pulled, rival, parent, slots[k])
		}
	}
	return pulled
}

// keep adds an annotation unless it is useless or known. Contests that differ
// only in where they happen constrain merging alike, so they count as one.
func (l *lanes) keep(c *Core, note *annotation) {
	if note.stable() {
		return
	}
	l.key = note.always.AppendKey(AppendKey(l.key[:0], c.id, int(note.token), len(note.rivals)))
	for i, needs := range note.needs {
		l.key = needs.AppendKey(append(l.key, byte(note.verdicts[i])))
	}
	if note.shift {
		l.key = append(l.key, 1)
	}
	if !l.seen[string(l.key)] {
		l.seen[string(l.key)] = true
		l.budget.Spend(stepsPerCore)
		l.byCore[c.id] = append(l.byCore[c.id], note)
		l.work = append(l.work, pending{c, note})
	}
}

// stable reports whether every lookahead that gives the token an action gives it the same outcome.
func (n *annotation) stable() bool {
	var open []int
	for rival, needs := range n.needs {
		if !needs.Empty() {
			open = append(open, rival)
		}
	}
	if !n.shift && n.always.Empty() {
		return len(open) < 2
	}
	// A rival that changes nothing alone loses to the shift, and so changes nothing in company.
	return !slices.ContainsFunc(open, func(rival int) bool {
		present := slices.Clone(n.always)
		present.Add(rival)
		return !n.decide(present).equal(n.decide(slices.Clone(n.always)))
	})
}

// compatible reports whether each contest ahead has the same outcome for both
// lookaheads and for their union, or no action at all for one of them.
func (l *lanes) compatible(c *Core, x, y Set) bool {
	for _, note := range l.byCore[c.id] {
		l.budget.Spend(len(note.rivals))
		n := len(note.always)
		l.scratch = append(append(append(l.scratch[:0], note.always...), note.always...), note.always...)
		inX, inY, inBoth := l.scratch.slot(0, n), l.scratch.slot(1, n), l.scratch.slot(2, n)
		l.findRivals(inX, note, x)
		l.findRivals(inY, note, y)
		if slices.Equal(inX, inY) || !note.shift && (inX.Empty() || inY.Empty()) {
			continue
		}
		inBoth.Union(inX)
		inBoth.Union(inY)
		if o := note.decide(inBoth); !o.equal(note.decide(inX)) || !o.equal(note.decide(inY)) {
			return false
		}
	}
	return true
}

// findRivals adds the rivals that a kernel lookahead gives the token.
func (l *lanes) findRivals(present Set, note *annotation, kernel Set) {
	for rival, needs := range note.needs {
		for k := range needs.All {
			if kernel.slot(k, l.width).Has(int(note.token)) {
				present.Add(rival)
				break
			}
		}
	}
}
