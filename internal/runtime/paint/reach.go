package paint

import (
	"slices"

	"gzl/internal/table"
)

// An expression inside a class is coloured like any other, though a selector
// such as `class function.name` has begun to match there. Forgetting selectors
// that cannot go on gives both one Context, and so the parser one set of places.

// A nameSet has a bit for each of the first 64 names that a selector asks for after its first step.
type nameSet = uint64

// Enter returns a context without the selectors that cannot match within a machine.
func (p *Painter) Enter(from Context, machine table.Machine) Context {
	m := move{from: from, kind: enterMove, a: int32(machine.Start)}
	if from < 0 {
		return p.forEach(m, func(c Context) Context { return p.Enter(c, machine) })
	}
	if c := &p.contexts[from]; c.progress == nil && c.arriving == nil {
		return from
	}
	return p.memo(m, func(c *context) {
		if p.reach == nil {
			p.findReach()
		}
		names := p.reach[machine.Start]
		for _, trivium := range p.g.Trivia {
			if trivium.Token == table.None {
				names |= p.reach[p.g.Machines[trivium.Machine].Start]
			}
		}
		for _, parent := range c.parents {
			names |= p.bits[parent]
		}
		c.progress, c.arriving = p.within(c.progress, names), p.within(c.arriving, names)
	})
}

// within returns the steps from which a selector asks only for some names.
func (p *Painter) within(steps []int32, names nameSet) (kept []int32) {
	for _, from := range steps {
		rest := p.steps[from:]
		rest = rest[:slices.IndexFunc(rest, func(s step) bool { return s.last })+1]
		if !slices.ContainsFunc(rest, func(s step) bool { return p.bits[s.Name]&^names != 0 }) {
			kept = append(kept, from)
		}
	}
	return kept
}

// findReach works out, for each state, the names of the nodes that it is in or can lead to without returning.
func (p *Painter) findReach() {
	g := p.g
	p.bits, p.reach = make([]nameSet, len(g.Names)), make([]nameSet, len(g.States))
	next := nameSet(1)
	for _, s := range p.steps {
		if !s.first && s.Token == table.None && s.Name != 0 && p.bits[s.Name] == 0 {
			p.bits[s.Name], next = next, next<<1
		}
	}
	// The edges into each state form a list, whose end is 0.
	type edge struct{ from, next int32 }
	edges, into := make([]edge, 1, 2*len(g.States)), make([]int32, len(g.States))
	var work []int32
	for id, s := range g.States {
		link := func(to table.StateID) {
			edges = append(edges, edge{int32(id), into[to]})
			into[to] = int32(len(edges) - 1)
		}
		names := p.bits[s.Label]
		if s.Rule != table.None {
			names |= p.bits[g.Rules[s.Rule].Name]
		}
		for _, o := range s.Options {
			switch o.Kind {
			case table.Return:
				continue
			case table.Call:
				link(g.Machines[o.Symbol].Start)
			case table.Open, table.Wrap:
				names |= p.bits[g.Rules[o.Symbol].Name]
			case table.Close:
				names |= p.bits[o.Slot]
			default:
			}
			link(o.To)
		}
		p.reach[id] = names
		if names != 0 {
			work = append(work, int32(id))
		}
	}
	for len(work) > 0 {
		to := work[len(work)-1]
		work = work[:len(work)-1]
		for e := into[to]; e != 0; e = edges[e].next {
			if from := edges[e].from; p.reach[to]&^p.reach[from] != 0 {
				p.reach[from] |= p.reach[to]
				work = append(work, from)
			}
		}
	}
}
