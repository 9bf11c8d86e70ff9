package graph

import (
	"slices"

	"gzl/internal/analysis/grammar"
)

// A member is one of the nodes that a machine builds: its goal, or a node that
// can be the goal's leftmost descendant and have the goal as its own.
type member struct {
	memberKey
	shape  *shape
	first  StateID // before the first child; 0 if every alternative is left-recursive
	corner StateID
	after  map[*grammar.Expr]StateID
}

type memberKey struct {
	node
	holds int // the outcome of the guards, if the rule has any
}

// fill builds a machine by the left-corner construction (Rosenkrantz and Lewis
// 1970), applied only to the rules that are left-recursive through its goal.
func (b *builder) fill(id MachineID) {
	start := b.addState(id, b.goals[id], nil)
	b.net.Machines[id].Start = start
	members, byKey := b.addMembers(id)
	if len(b.net.States) > MaxStates {
		return // Build gives up
	}
	var opens []Option
	opened := map[node]bool{}
	for _, m := range members {
		b.connect(m)
		b.addWraps(m, byKey)
		if m.first != 0 && !opened[m.node] {
			opened[m.node] = true
			open := newOption(Open, b.testGuards(id, memberKey{node: m.node}, 0, byKey))
			open.Rule = m.rule
			opens = append(opens, open)
		}
	}
	b.setOptions(start, opens, nil)
	for _, m := range members {
		if m.node == b.goals[id] {
			corner := &b.net.States[m.corner]
			corner.Options = append(corner.Options, newOption(Return, 0))
		}
	}
}

// testGuards returns the state that tests a node's guards from the given one on, and leads to
// the first state of the member for their outcome. It returns 0 if no outcome has such a state.
func (b *builder) testGuards(id MachineID, key memberKey, guard int, byKey map[memberKey]*member) StateID {
	guards := b.guards[key.rule]
	if guard == len(guards) {
		if m := byKey[key]; m != nil {
			return m.first
		}
		return 0
	}
	test := func(holds bool, to StateID) Option {
		term := *guards[guard]
		term.Negate = !holds
		return b.termOption(&term, key.scope, to)
	}
	var options []Option
	for _, holds := range []int{1, 0} {
		if to := b.testGuards(id, memberKey{key.node, key.holds | holds<<guard}, guard+1, byKey); to != 0 {
			options = append(options, test(holds == 1, to))
		}
	}
	if m := byKey[memberKey{key.node, bothWays(guards)}]; guard == 0 && m != nil && m.first != 0 {
		between := b.addState(id, key.node, nil)
		b.setOptions(between, []Option{test(false, m.first)}, nil)
		options = append(options, test(true, between))
	}
	if len(options) == 0 {
		return 0
	}
	state := b.addState(id, key.node, nil)
	b.setOptions(state, options, nil)
	return state
}

// termOption returns a Test of a term, which the caller changes if the term is no predicate.
func (b *builder) termOption(term *grammar.Expr, scope ScopeID, to StateID) Option {
	o := newOption(Test, to)
	o.Term = term
	if runsRule(term) {
		o.Rule, o.Machine = term.Rule, b.machine(b.scopes.enter(term.Rule, scope))
	}
	return o
}

// recursive reports whether term, as the first child of rule, is left recursion.
func (b *builder) recursive(rule grammar.RuleID, term *grammar.Expr) bool {
	return term.Op == grammar.RuleRef && b.cycle[term.Rule] == b.cycle[rule]
}

// firstChild returns the member that a left-recursive term of m matches.
func (b *builder) firstChild(m *member, term *grammar.Expr) memberKey {
	return memberKey{b.scopes.enter(term.Rule, m.scope), m.holds}
}

// addMembers makes the states of a machine's members; the goal is the first.
func (b *builder) addMembers(id MachineID) ([]*member, map[memberKey]*member) {
	var members []*member
	byKey := map[memberKey]*member{}
	add := func(key memberKey) {
		if byKey[key] == nil {
			byKey[key] = &member{memberKey: key, shape: b.shapes[key.rule][key.holds], after: map[*grammar.Expr]StateID{}}
			members = append(members, byKey[key])
		}
	}
	goal := b.goals[id]
	for holds, s := range b.shapes[goal.rule] {
		if len(b.guards[goal.rule]) == 0 || len(s.first.targets) > 0 {
			add(memberKey{goal, holds})
		}
	}
	for i := 0; i < len(members) && len(b.net.States) <= MaxStates; i++ {
		m := members[i]
		for _, term := range m.shape.first.targets {
			if b.recursive(m.rule, term) {
				add(b.firstChild(m, term))
			} else if m.first == 0 {
				m.first = b.addState(id, m.node, nil)
			}
		}
		for _, term := range m.shape.order {
			m.after[term] = b.addState(id, m.node, m.shape.positions[term].alt)
		}
		m.corner = b.addState(id, m.node, nil)
	}
	return members, byKey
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
		p := m.shape.positions[term]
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
		o := b.termOption(term, m.scope, m.after[term])
		switch term.Op {
		case grammar.Alternative:
			o.Kind, o.To, o.Rule = Close, m.corner, m.rule
		case grammar.TokenRef:
			o.Kind, o.Token = Shift, term.Token
		case grammar.RuleRef:
			o.Kind = Call
			if p := m.shape.positions[term]; p.last {
				o.Level = p.alt.Level
				o.Inherit = leading && o.Level == grammar.NoLevel
			}
		}
		options[i] = o
	}
	return options
}

// addWraps adds each left-recursive occurrence in m to the corner of the node that it matches.
func (b *builder) addWraps(m *member, byKey map[memberKey]*member) {
	var done []grammar.RuleID
	for _, left := range m.shape.first.targets {
		if !b.recursive(m.rule, left) || slices.Contains(done, left.Rule) {
			continue
		}
		done = append(done, left.Rule)
		corner := &b.net.States[byKey[b.firstChild(m, left)].corner]
		offset := len(corner.Options)
		if offset == 0 {
			corner.Scope = m.scope // the next token is a child of the new node
		}
		wraps := m.shape.first.filter(func(term *grammar.Expr) bool { return term.Op == grammar.RuleRef && term.Rule == left.Rule })
		for _, term := range wraps.targets {
			o := newOption(Wrap, m.after[term])
			o.Rule, o.Term, o.Level = m.rule, term, m.shape.positions[term].alt.Level
			corner.Options = append(corner.Options, o)
		}
		for _, rank := range wraps.ranks {
			corner.Ranks = append(corner.Ranks, Rank{rank.Winner + offset, rank.Loser + offset, rank.By})
		}
		b.options += len(wraps.targets) + len(wraps.ranks)
	}
}
