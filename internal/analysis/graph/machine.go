package graph

import (
	"slices"

	"gzl/internal/analysis/grammar"
)

// A member is one of the nodes that a machine builds: its goal, or a node that
// can be the goal's leftmost descendant and have the goal as its own.
type member struct {
	node
	shape  *shape
	first  StateID // before the first child; 0 if every alternative is left-recursive
	corner StateID
	after  map[*grammar.Expr]StateID
}

// fill builds a machine by the left-corner construction (Rosenkrantz and Lewis
// 1970), applied only to the rules that are left-recursive through its goal.
func (b *builder) fill(id MachineID) {
	start := b.addState(id, b.goals[id], nil)
	b.net.Machines[id].Start = start
	members, byNode := b.addMembers(id)
	var opens []Option
	for _, m := range members {
		b.connect(m)
		b.addWraps(m, byNode)
		if m.first != 0 {
			open := newOption(Open, m.first)
			open.Rule = m.rule
			opens = append(opens, open)
		}
	}
	b.setOptions(start, opens, nil)
	goal := &b.net.States[members[0].corner]
	goal.Options = append(goal.Options, newOption(Return, 0))
}

// recursive reports whether term, as the first child of rule, is left recursion.
func (b *builder) recursive(rule grammar.RuleID, term *grammar.Expr) bool {
	return term.Op == grammar.RuleRef && b.cycle[term.Rule] == b.cycle[rule]
}

// addMembers makes the states of a machine's members; the goal is the first.
func (b *builder) addMembers(id MachineID) ([]*member, map[node]*member) {
	members := []*member{{node: b.goals[id]}}
	byNode := map[node]*member{b.goals[id]: members[0]}
	for i := 0; i < len(members) && len(b.net.States) <= MaxStates; i++ {
		m := members[i]
		m.shape, m.after = b.shapes[m.rule], map[*grammar.Expr]StateID{}
		for _, term := range m.shape.first.targets {
			if !b.recursive(m.rule, term) {
				if m.first == 0 {
					m.first = b.addState(id, m.node, nil)
				}
			} else if inner := b.scopes.enter(term.Rule, m.scope); byNode[inner] == nil {
				byNode[inner] = &member{node: inner}
				members = append(members, byNode[inner])
			}
		}
		for _, term := range m.shape.order {
			m.after[term] = b.addState(id, m.node, m.shape.places[term].alt)
		}
		m.corner = b.addState(id, m.node, nil)
	}
	if len(b.net.States) > MaxStates { // Build gives up, so the rest need no states
		members = slices.DeleteFunc(members, func(m *member) bool { return m.shape == nil })
	}
	return members, byNode
}

// connect gives options to the states within a member. States with the same ways on share them.
func (b *builder) connect(m *member) {
	if m.first != 0 {
		base := m.shape.first.filter(func(term *grammar.Expr) bool { return !b.recursive(m.rule, term) })
		b.setOptions(m.first, b.makeOptions(m, base, true), base.ranks)
		b.net.States[m.first].from = base.from
	}
	type key struct {
		next    *fan
		leading bool
	}
	made := map[key][]Option{}
	for _, term := range m.shape.order {
		p := m.shape.places[term]
		k := key{p.next, p.leading}
		if made[k] == nil {
			made[k] = b.makeOptions(m, p.next, p.leading)
		}
		b.setOptions(m.after[term], made[k], p.next.ranks)
		b.net.States[m.after[term]].from = p.next.from
	}
}

func (b *builder) makeOptions(m *member, f *fan, leading bool) []Option {
	options := make([]Option, len(f.targets))
	for i, term := range f.targets {
		o := newOption(Test, m.after[term])
		o.Term = term
		if runsRule(term) {
			o.Rule, o.Machine = term.Rule, b.machine(b.scopes.enter(term.Rule, m.scope))
		}
		switch term.Op {
		case grammar.Alternative:
			o.Kind, o.To, o.Rule = Close, m.corner, m.rule
		case grammar.TokenRef:
			o.Kind, o.Token = Shift, term.Token
		case grammar.RuleRef:
			o.Kind = Call
			if p := m.shape.places[term]; p.last {
				o.Level = p.alt.Level
				o.Inherit = leading && o.Level == grammar.NoLevel
			}
		}
		options[i] = o
	}
	return options
}

// addWraps adds each left-recursive occurrence in m to the corner of the node that it matches.
func (b *builder) addWraps(m *member, byNode map[node]*member) {
	var done []grammar.RuleID
	for _, left := range m.shape.first.targets {
		if !b.recursive(m.rule, left) || slices.Contains(done, left.Rule) {
			continue
		}
		done = append(done, left.Rule)
		corner := &b.net.States[byNode[b.scopes.enter(left.Rule, m.scope)].corner]
		offset := len(corner.Options)
		if offset == 0 {
			corner.Scope = m.scope // the next token is a child of the new node
		}
		wraps := m.shape.first.filter(func(term *grammar.Expr) bool { return term.Op == grammar.RuleRef && term.Rule == left.Rule })
		for _, term := range wraps.targets {
			o := newOption(Wrap, m.after[term])
			o.Rule, o.Term, o.Level = m.rule, term, m.shape.places[term].alt.Level
			corner.Options = append(corner.Options, o)
		}
		for _, rank := range wraps.ranks {
			corner.Ranks = append(corner.Ranks, Rank{rank.Winner + offset, rank.Loser + offset, rank.By})
		}
		b.options += len(wraps.targets) + len(wraps.ranks)
	}
}
