package automaton

import (
	"slices"

	"gzl/internal/bitset"
)

// An Algorithm is a rule for merging states that have the same core.
type Algorithm string

// The algorithms.
const (
	LALR      Algorithm = "lalr1" // always merge (DeRemer 1969)
	PGM       Algorithm = "pgm1"  // merge if weakly compatible (Pager 1977)
	IELR      Algorithm = "ielr1" // merge unless an action or conflict would change (Denny and Malloy 2010)
	Canonical Algorithm = "lr1"   // merge only equal states (Knuth 1965)
)

// Algorithms lists the algorithms, those that merge most first.
var Algorithms = []Algorithm{LALR, PGM, IELR, Canonical}

// Title returns the usual name, such as LALR(1).
func (a Algorithm) Title() string {
	return map[Algorithm]string{LALR: "LALR(1)", PGM: "PGM(1)", IELR: "IELR(1)", Canonical: "LR(1)"}[a]
}

// A Builder makes the automata of one grammar, which share their cores.
type Builder struct {
	g      *Grammar
	budget *Budget
	width  int // of a set of tokens, in words
	cores  []*Core
	lalr   []*draft
	built  map[Algorithm]*Automaton
}

// A draft is a state under construction.
type draft struct {
	core   *Core
	kernel Set       // the lookahead of each kernel item, side by side
	next   []StateID // by edge
}

// NewBuilder takes a prepared grammar. All the automata spend from one budget.
func NewBuilder(g *Grammar, budget *Budget) *Builder {
	return &Builder{g: g, budget: budget, width: bitset.Words(g.Tokens), built: map[Algorithm]*Automaton{}}
}

// Build returns the automaton, or the budget's error.
func (b *Builder) Build(algorithm Algorithm) (*Automaton, error) {
	if a := b.built[algorithm]; a != nil {
		return a, nil
	}
	if b.cores == nil {
		b.cores = buildCores(b.g, b.budget)
	}
	if !b.budget.Spend(0) {
		return nil, b.budget.Err()
	}
	drafts := b.drafts(algorithm)
	if !b.budget.Spend(0) {
		return nil, b.budget.Err()
	}
	a := &Automaton{Grammar: b.g, Algorithm: algorithm, States: b.resolve(drafts)}
	a.prune()
	if algorithm != LALR {
		a.remerge(b.budget)
	}
	if !b.budget.Spend(0) {
		return nil, b.budget.Err()
	}
	b.built[algorithm] = a
	return a, nil
}

func (b *Builder) drafts(algorithm Algorithm) []*draft {
	switch algorithm {
	case Canonical:
		return b.split(nil)
	case PGM:
		return b.refresh(b.split(b.weaklyCompatible))
	case IELR:
		if lanes := b.traceLanes(b.drafts(LALR)); lanes != nil {
			return b.refresh(b.cut(b.split(lanes.compatible)))
		}
	}
	if b.lalr == nil {
		b.lalr = b.split(func(*Core, Set, Set) bool { return true })
	}
	return b.lalr
}

// A mergeRule says whether two kernel lookaheads of a core may share a state.
type mergeRule func(c *Core, a, b Set) bool

// A splitter is the construction: it carries lookahead along the edges of the
// cores, into the first state that the merge rule accepts, or else a new one.
type splitter struct {
	*Builder
	mayMerge mergeRule // nil merges only equal states, which are found in equal
	equal    map[string]StateID
	byCore   [][]StateID
	states   []*draft
	work     bitset.Queue[StateID]
	key      []byte
}

func (b *Builder) split(mayMerge mergeRule) []*draft {
	s := &splitter{Builder: b, mayMerge: mayMerge, equal: map[string]StateID{}, byCore: make([][]StateID, len(b.cores))}
	s.add(b.cores[0], make(Set, b.width))
	var slots, kernel Set
	for id := range s.work.Drain {
		d := s.states[id]
		slots = d.core.fill(slots, d.kernel, b.width)
		steps := len(slots)
		for i := range d.core.Edges {
			edge := &d.core.Edges[i]
			kernel = edge.carry(kernel, slots, b.width)
			d.next[i] = s.place(edge.To, kernel, d.next[i])
			steps += len(kernel)
		}
		if !b.budget.Spend(steps) {
			return nil
		}
	}
	return s.states
}

// place finds a state for the lookahead, preferring the one that the edge led to before.
func (s *splitter) place(c *Core, kernel Set, before StateID) StateID {
	if s.mayMerge == nil {
		s.key = kernel.AppendKey(bitset.AppendKey(s.key[:0], c.id))
		id, known := s.equal[string(s.key)]
		if !known {
			id = s.add(c, kernel)
			s.equal[string(s.key)] = id
		}
		return id
	}
	if before != NoState && s.merge(before, kernel) {
		return before
	}
	for _, id := range s.byCore[c.id] {
		if id != before && s.merge(id, kernel) {
			return id
		}
	}
	return s.add(c, kernel)
}

func (s *splitter) merge(id StateID, kernel Set) bool {
	d := s.states[id]
	if slices.Equal(d.kernel, kernel) {
		return true
	}
	if !s.mayMerge(d.core, d.kernel, kernel) {
		return false
	}
	if d.kernel.AddAll(kernel) {
		s.work.Push(id)
	}
	return true
}

func (s *splitter) add(c *Core, kernel Set) StateID {
	id := StateID(len(s.states))
	s.states = append(s.states, &draft{c, slices.Clone(kernel), slices.Repeat([]StateID{NoState}, len(c.Edges))})
	s.byCore[c.id] = append(s.byCore[c.id], id)
	s.work.Push(id)
	s.budget.Spend(stepsPerCore)
	return id
}

// weaklyCompatible is Pager's test: merging gives no two items a token in common unless they had one already.
func (b *Builder) weaklyCompatible(c *Core, x, y Set) bool {
	b.budget.Spend(len(c.Kernel) * len(x))
	for i := range c.Kernel {
		xi, yi := x.Block(i, b.width), y.Block(i, b.width)
		for j := range i {
			xj, yj := x.Block(j, b.width), y.Block(j, b.width)
			if (xi.Meets(yj) || xj.Meets(yi)) && !xi.Meets(xj) && !yi.Meets(yj) {
				return false
			}
		}
	}
	return true
}

// cut removes the edges that precedence takes away, so that no lookahead arrives
// along them and makes a conflict that no input reaches. In IELR(1), less lookahead never brings an edge back.
func (b *Builder) cut(drafts []*draft) []*draft {
	if b.g.Rank != nil {
		for id, s := range b.resolve(drafts) {
			drafts[id].next = s.Next
		}
	}
	return drafts
}

// refresh computes the lookahead anew along the final edges. An edge that was
// moved to another state has left tokens behind that can no longer arrive.
func (b *Builder) refresh(states []*draft) []*draft {
	for _, d := range states {
		clear(d.kernel)
	}
	var work bitset.Queue[StateID]
	var slots, kernel Set
	reached := make([]bool, len(states))
	work.Push(0)
	for id := range work.Drain {
		if !b.budget.Spend(len(slots)) {
			return nil
		}
		d := states[id]
		slots = d.core.fill(slots, d.kernel, b.width)
		for i, to := range d.next {
			if to == NoState {
				continue
			}
			kernel = d.core.Edges[i].carry(kernel, slots, b.width)
			if states[to].kernel.AddAll(kernel) || !reached[to] {
				reached[to] = true
				work.Push(to)
			}
		}
	}
	return states
}
