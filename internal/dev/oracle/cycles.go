package oracle

import (
	"slices"

	"gzl/internal/analysis/grammar"
)

// withoutTokens returns the points that are reached from p over one or more
// empty children.
func (f *Forest) withoutTokens(p *point) []*point {
	var reached []*point
	var visit func(p *point)
	add := func(p *point) {
		if !slices.Contains(reached, p) {
			reached = append(reached, p)
			visit(p)
		}
	}
	visit = func(p *point) {
		for _, m := range p.moves {
			if m.to == nil || m.to.term.Op != grammar.RuleRef {
				continue
			}
			if f.childEnds(m.to.term, 0) != 0 {
				add(m.to)
			}
		}
	}
	visit(p)
	return reached
}

// LoopsOverEmpty reports whether a loop can go round on empty children alone.
func (o *Oracle) LoopsOverEmpty() bool {
	empty := o.Parse(nil)
	return slices.ContainsFunc(o.points, func(p *point) bool { return slices.Contains(empty.withoutTokens(p), p) })
}

// Cyclic reports whether some text has endless parses: a loop goes round on empty children, or a rule derives itself.
func (o *Oracle) Cyclic() bool {
	empty := o.Parse(nil)
	return o.LoopsOverEmpty() || slices.ContainsFunc(o.starts, func(start *point) bool {
		reached := []*point{start}
		for i := 0; i < len(reached); i++ {
			for _, child := range empty.onlyChildren(reached[i]) {
				if child == start {
					return true
				} else if !slices.Contains(reached, child) {
					reached = append(reached, child)
				}
			}
		}
		return false
	})
}

// onlyChildren returns the starts of the rules that can be a node's one child that is not empty.
func (f *Forest) onlyChildren(start *point) (children []*point) {
	for _, p := range append(f.withoutTokens(start), start) {
		for _, m := range p.moves {
			if m.to != nil && m.to.term.Op == grammar.RuleRef && f.endsOf(m.to, 0) != 0 {
				children = append(children, f.starts[m.to.term.Rule])
			}
		}
	}
	return children
}

// LeftRecursive reports whether a node of some rule can begin with a node of the same rule.
func (o *Oracle) LeftRecursive() bool {
	return slices.ContainsFunc(o.starts, func(p *point) bool { return o.leads[p.rule][p.rule] })
}
