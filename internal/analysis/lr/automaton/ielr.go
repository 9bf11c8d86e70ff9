package automaton

import (
	"cmp"
	"slices"

	"gzl/internal/bitset"
)

// An annotation says how the kernel lookahead of a core bears on a contest in
// that core or a later one (Denny and Malloy 2010, section 3.4).
type annotation struct {
	*contest
	always Set    // the rivals that have the token whatever the lookahead
	needs  []need // ordered
}

// A need says that a rival has the token if a kernel item has.
type need struct{ rival, item int32 }

// lanes holds the annotations on the paths that lead to contests.
type lanes struct {
	*Builder
	lalr    []Set // by core: the widest kernel lookahead
	sure    []Set // by core: the narrowest
	byCore  [][]*annotation
	seen    map[string]bool
	work    []pending
	next    annotation // being made; most are not kept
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
			l.begin(c, bitset.New[int](len(c.rivals)))
			for i, rival := range c.rivals {
				l.depend(int32(i), d.core, d.core.Reductions[rival].slot)
			}
			l.keep(d.core)
		}
	}
	for len(l.work) > 0 {
		p := l.work[len(l.work)-1]
		l.work = l.work[:len(l.work)-1]
		if !b.budget.Spend(len(p.core.parents) * (2 + len(p.note.needs))) {
			return nil
		}
		for i, parent := range p.core.parents { // restate it in terms of the core before
			l.begin(p.note.contest, p.note.always)
			for _, n := range p.note.needs {
				l.depend(n.rival, parent, p.core.sources[i][n.item])
			}
			l.keep(parent)
		}
	}
	if len(l.seen) == 0 {
		return nil
	}
	return l
}

// sureLookahead returns, by core, the kernel lookahead that every state of it has.
// Without it, n operators give n*n*n annotations that all prove useless a few cores back.
func (b *Builder) sureLookahead() []Set {
	sure := make([]Set, len(b.cores))
	sure[0] = make(Set, b.width)
	var work bitset.Queue[int]
	var slots, kernel Set
	work.Push(0)
	for id := range work.Drain {
		c := b.cores[id]
		slots = c.fill(slots, sure[id], b.width)
		if !b.budget.Spend(len(slots)) {
			return nil
		}
		for i := range c.Edges {
			to := c.Edges[i].To.id
			kernel = c.Edges[i].carry(kernel, slots, b.width)
			if sure[to] != nil {
				kernel.Intersect(sure[to])
			}
			if !slices.Equal(kernel, sure[to]) {
				sure[to] = append(sure[to][:0], kernel...)
				work.Push(to)
			}
		}
	}
	return sure
}

func (l *lanes) begin(c *contest, always Set) {
	l.next = annotation{c, append(l.next.always[:0], always...), l.next.needs[:0]}
}

// depend notes that a rival has the token if a slot of the core has.
func (l *lanes) depend(rival int32, c *Core, slot int32) {
	token := int(l.next.token)
	add := func(k int) {
		if l.sure[c.id].Block(k, l.width).Has(token) {
			l.next.always.Add(int(rival))
		} else if l.lalr[c.id].Block(k, l.width).Has(token) {
			l.next.needs = append(l.next.needs, need{rival, int32(k)})
		}
	}
	at := int(slot) - len(c.Kernel)
	switch {
	case at < 0:
		add(int(slot))
	case c.flows[at].always.Has(token):
		l.next.always.Add(int(rival))
	default:
		for k := range c.flows[at].inherit.All() {
			add(k)
		}
	}
}

// keep adds the annotation just made, unless it is useless or known. Contests that
// differ only in where they happen constrain merging alike, so they count as one.
func (l *lanes) keep(c *Core) {
	note := &l.next
	note.needs = slices.DeleteFunc(note.needs, func(n need) bool { return note.always.Has(int(n.rival)) })
	if l.stable(note) {
		return
	}
	slices.SortFunc(note.needs, func(a, b need) int { return int(cmp.Or(a.rival-b.rival, a.item-b.item)) })
	note.needs = slices.Compact(note.needs)
	l.key = append(bitset.AppendKey(l.key[:0], c.id, int(note.token), len(note.rivals)), flag(note.shift))
	for _, verdict := range note.verdicts {
		l.key = append(l.key, byte(verdict))
	}
	l.key = note.always.AppendKey(l.key)
	for _, n := range note.needs {
		l.key = bitset.AppendKey(l.key, n.rival, n.item)
	}
	if !l.seen[string(l.key)] {
		l.seen[string(l.key)] = true
		l.budget.Spend(stepsPerCore)
		kept := &annotation{note.contest, slices.Clone(note.always), slices.Clone(note.needs)}
		l.byCore[c.id], l.work = append(l.byCore[c.id], kept), append(l.work, pending{c, kept})
	}
}

// copies returns three sets that equal always, good until the next call.
func (l *lanes) copies(always Set) (a, b, c Set) {
	l.scratch = append(append(append(l.scratch[:0], always...), always...), always...)
	return l.scratch.Block(0, len(always)), l.scratch.Block(1, len(always)), l.scratch.Block(2, len(always))
}

// stable reports whether every lookahead that gives the token an action gives it the same outcome.
func (l *lanes) stable(note *annotation) bool {
	// A rival that changes nothing alone loses to the shift, and so changes nothing in company.
	return !slices.ContainsFunc(note.needs, func(n need) bool {
		if !note.shift {
			return n.rival != note.needs[0].rival || !note.always.Empty()
		}
		with, without, _ := l.copies(note.always)
		with.Add(int(n.rival))
		return !note.decide(with).equal(note.decide(without))
	})
}

// compatible reports whether each contest ahead has the same outcome for both
// lookaheads and for their union, or no action at all for one of them.
func (l *lanes) compatible(c *Core, x, y Set) bool {
	l.budget.Spend(len(l.byCore[c.id]))
	for _, note := range l.byCore[c.id] {
		has := func(kernel Set, n need) bool { return kernel.Has(int(n.item)*l.width*64 + int(note.token)) }
		if !slices.ContainsFunc(note.needs, func(n need) bool { return has(x, n) != has(y, n) }) {
			continue
		}
		inX, inY, inBoth := l.copies(note.always)
		for _, n := range note.needs {
			if has(x, n) {
				inX.Add(int(n.rival))
			}
			if has(y, n) {
				inY.Add(int(n.rival))
			}
		}
		if !note.shift && (inX.Empty() || inY.Empty()) {
			continue
		}
		inBoth.AddAll(inX)
		inBoth.AddAll(inY)
		if o := note.decide(inBoth); !o.equal(note.decide(inX)) || !o.equal(note.decide(inY)) {
			return false
		}
	}
	return true
}
