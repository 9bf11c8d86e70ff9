package paint

import (
	"slices"

	"gzl/internal/runtime/network"
	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// A selector such as call.callee colours a left operand that was read before the
// parser knew of the call. In a machine where that can happen, the context of the
// outermost node so far is one of a few cases, depending on what will wrap it.
// A frame then carries a context for each case, and a token gets a colour for each.
// Reading the records backwards, from the end of the machine, tells which case held.

// A Cases is a list of contexts, or a map between two such lists; 0 is none.
type Cases int32

type late struct {
	lists     [][]int32
	listIndex store.Table[Cases]
	entered   store.Table[lateEntry] // by machine and context
}

type lateEntry struct {
	inside Context
	toCase Cases
}

// maxCases bounds the cases of a machine. A real grammar has a handful.
const maxCases = 1 << 12

func (p *Painter) internList(list []int32) Cases {
	key := store.Hash(0, list)
	id, ok := p.listIndex.Find(key, func(id Cases) bool { return slices.Equal(p.List(id), list) })
	if !ok {
		p.lists = append(p.lists, slices.Clone(list))
		id = p.listIndex.Add(key, Cases(len(p.lists)))
	}
	return id
}

// List returns the items of a Cases. It is never changed.
func (p *Painter) List(id Cases) []int32 { return p.lists[id-1] }

// Each returns the context of each case, or just c if it does not depend on the case.
func (p *Painter) Each(c Context) []int32 {
	if c >= 0 {
		return []int32{int32(c)}
	}
	return p.List(Cases(-c))
}

// forEach makes a move from the context of each case.
func (p *Painter) forEach(m move, step func(Context) Context) Context {
	return p.remember(m, func() Context {
		list := make([]int32, 0, 8)
		for _, each := range p.Each(m.from) {
			list = append(list, int32(step(Context(each))))
		}
		if slices.Min(list) == slices.Max(list) {
			return Context(list[0])
		}
		return -Context(p.internList(list))
	})
}

// EnterLate returns the context at the start of a late machine, and a map from the caller's
// case to the case that holds when the machine ends. The map is 0 if there is only one case.
// It fails if there are too many.
func (p *Painter) EnterLate(n *network.Network, arriving Context, m table.Machine) (inside Context, toCase Cases, ok bool) {
	key := store.Pair(m.Start, arriving)
	if e, ok := p.entered.Get(key); ok {
		return e.inside, e.toCase, true
	}
	cases := slices.Clone(p.Each(arriving))
	slices.Sort(cases)
	cases = slices.Compact(cases)
	states := n.StatesOf(m.Start)
	for i := 0; i < len(cases); i++ {
		if len(cases) > maxCases {
			return 0, 0, false
		}
		for _, s := range states {
			for _, o := range n.States[s].Options {
				if o.Kind != table.Wrap {
					continue
				}
				if c := p.wrapped(n, Context(cases[i]), s, &o); !slices.Contains(cases, c) {
					cases = append(cases, c)
				}
			}
		}
	}
	e := lateEntry{inside: Context(cases[0])}
	if len(cases) > 1 {
		slices.Sort(cases)
		e = lateEntry{-Context(p.internList(cases)), p.indexes(p.Each(arriving), cases)}
	}
	p.entered.Add(key, e)
	return e.inside, e.toCase, true
}

// wrapped returns the context of the node that has closed at a state, given that of the node that wraps it.
func (p *Painter) wrapped(n *network.Network, outer Context, at table.StateID, wrap *table.Option) int32 {
	return int32(p.Child(outer, wrap, n.RuleHidden(n.States[at].Rule)))
}

// Wrap returns a map from the case of a new node to that of the operand that it wraps, or 0 if they are always the same.
func (p *Painter) Wrap(n *network.Network, inside Context, at table.StateID, wrap *table.Option) Cases {
	cases := p.Each(inside)
	operands := make([]int32, 0, 8)
	for _, c := range cases {
		operands = append(operands, p.wrapped(n, Context(c), at, wrap))
	}
	if slices.Equal(operands, cases) {
		return 0
	}
	return p.indexes(operands, cases)
}

// indexes returns where each of some contexts is among the cases.
func (p *Painter) indexes(contexts, cases []int32) Cases {
	list := make([]int32, 0, 8)
	for _, c := range contexts {
		list = append(list, int32(max(slices.Index(cases, c), 0)))
	}
	return p.internList(list)
}
