package graph

import (
	"slices"

	"gzl/internal/analysis/grammar"
)

// A reshaper makes the shape of a variant from that of its written rule. Each
// point of the new shape is a point of the written one in some phase.
type reshaper struct {
	*unhider
	v        variant
	outcome  outcome
	from, to *shape

	fans    map[phased]*fan
	copies  map[copyKey]*grammar.Expr
	pending []copyKey // those of to.order
}

// A phase says what a node holds so far. In the zero phase it holds some text, or that no longer matters.
type phase struct {
	first bool // it has no child yet
	empty bool // it holds no text

	// operand is a left-recursive call that has been moved to the front. The
	// empty children that are written before it are now being made.
	operand *grammar.Expr
}

type phased struct {
	fan   *fan
	phase phase
}

// A copyKey tells apart the occurrences of a new shape.
type copyKey struct {
	term  *grammar.Expr  // as written
	rule  grammar.RuleID // that it calls
	after phase
	front *grammar.Expr // if term is moved to the front, the written first child
}

func (u *unhider) reshape(v variant, o outcome) *shape {
	r := &reshaper{
		unhider: u, v: v, outcome: o, from: u.written[v.rule], to: &shape{positions: map[*grammar.Expr]*position{}},
		fans: map[phased]*fan{}, copies: map[copyKey]*grammar.Expr{},
	}
	r.to.first = r.fan(r.from.first, phase{first: true, empty: true})
	for i := 0; i < len(r.pending) && u.terms <= MaxStates; i++ {
		key := r.pending[i]
		p := r.to.positions[r.to.order[i]]
		if key.front != nil {
			p.next = fanOf(r.emptyCall(key.front, phase{operand: key.term}))
		} else {
			p.next = r.fan(r.from.positions[key.term].next, key.after)
		}
	}
	return r.to
}

// copy returns the new occurrence for a key. What follows it is filled in later.
func (r *reshaper) copy(key copyKey) *grammar.Expr {
	if r.copies[key] != nil {
		return r.copies[key]
	}
	term := *key.term
	term.Rule = key.rule
	r.copies[key] = &term
	r.net.written[&term] = key.term
	if key.front != nil {
		r.net.written[&term] = key.front
	}
	if term.Op != grammar.Alternative {
		p := *r.from.positions[key.term]
		r.to.positions[&term] = &p
		r.to.order = append(r.to.order, &term)
		r.pending = append(r.pending, key)
		r.terms++
	}
	return &term
}

func (r *reshaper) same(term *grammar.Expr, after phase) *fan {
	return fanOf(r.copy(copyKey{term: term, rule: term.Rule, after: after}))
}

// fan returns what can come next at a written point in some phase.
func (r *reshaper) fan(f *fan, at phase) *fan {
	key := phased{f, at}
	if r.fans[key] != nil {
		return r.fans[key]
	}
	if at != (phase{}) {
		f = r.decide(f, map[*fan]bool{})
	}
	r.fans[key] = f.substitute(func(term *grammar.Expr) *fan {
		switch {
		case at.operand != nil:
			return r.beforeOperand(term, at)
		case at.empty:
			return r.beforeText(term, at)
		default:
			return r.same(term, at)
		}
	})
	return r.fans[key]
}

// decide replaces each guard that holds by what follows it, and drops the others.
func (r *reshaper) decide(f *fan, seen map[*fan]bool) *fan {
	if seen[f] {
		return fanOf()
	}
	seen[f] = true
	return f.substitute(func(term *grammar.Expr) *fan {
		switch {
		case indexOfGuard(r.hidden[r.outcome.cycle], term) < 0:
			return fanOf(term)
		case r.fails(term, r.outcome):
			return fanOf()
		default:
			return r.decide(r.from.positions[term].next, seen)
		}
	})
}

// beforeOperand returns what a term becomes while the children before a moved operand are made.
func (r *reshaper) beforeOperand(term *grammar.Expr, at phase) *fan {
	ways := fanOf()
	if term == at.operand {
		ways = r.fan(r.from.positions[term].next, phase{})
	}
	if term.Op == grammar.RuleRef && r.leadsBack(r.v.rule, term) {
		return &fan{targets: append(slices.Clip(ways.targets), r.emptyCall(term, at)), ranks: ways.ranks}
	}
	return ways
}

// beforeText returns what a term becomes while its node holds no text.
func (r *reshaper) beforeText(term *grammar.Expr, at phase) *fan {
	switch {
	case term.Op == grammar.Alternative && r.v.extent == someText:
		return fanOf()
	case term.Op == grammar.Alternative:
		return r.same(term, phase{})
	case term.IsPredicate():
		return r.same(term, phase{empty: true})
	case r.v.extent == noText:
		return r.withoutText(term, at)
	case term.Op == grammar.TokenRef:
		return r.same(term, phase{})
	}
	ways := fanOf()
	if at.first || !r.callsBack(r.v.rule, term) {
		ways = fanOf(r.copy(copyKey{term: term, rule: r.callee(term)}))
	}
	if !r.splits(term) {
		return ways
	}
	ways.targets = append(ways.targets, r.emptyCall(term, phase{empty: true}))
	if len(ways.targets) == 2 {
		ways.ranks = r.rankEmpty(term.Rule)
		ways = ways.winnersFirst()
	}
	if at.first {
		operands := r.operandsAfter(term, term, map[*fan]*fan{})
		for _, rank := range operands.ranks {
			ways.ranks = append(ways.ranks, Rank{rank.Winner + len(ways.targets), rank.Loser + len(ways.targets), rank.By})
		}
		ways.targets = append(ways.targets, operands.targets...)
	}
	return ways
}

// operandsAfter returns the recursive calls that can follow an empty term, moved before the first child, with their ranks.
func (r *reshaper) operandsAfter(term, front *grammar.Expr, known map[*fan]*fan) *fan {
	next := r.from.positions[term].next
	if known[next] == nil {
		known[next] = fanOf() // for a loop that reads nothing
		known[next] = r.decide(next, map[*fan]bool{}).substitute(func(later *grammar.Expr) *fan {
			calls := fanOf()
			if later.Op != grammar.Alternative && r.leadsBack(r.v.rule, later) {
				calls = r.operandsAfter(later, front, known)
			}
			if !r.callsBack(r.v.rule, later) {
				return calls
			}
			moved := r.copy(copyKey{term: later, rule: r.callee(later), front: front})
			return &fan{targets: append(slices.Clip(calls.targets), moved), ranks: calls.ranks}
		})
	}
	return known[next]
}

// splits reports whether it matters if a call matches the empty text.
func (r *reshaper) splits(call *grammar.Expr) bool {
	return r.nullable[call.Rule] && r.v.extent == someText || r.leadsBack(r.v.rule, call)
}

// callee returns the rule for a call, leaving out the empty text if the call is split.
func (r *reshaper) callee(call *grammar.Expr) grammar.RuleID {
	if r.splits(call) {
		return r.variant(variant{rule: call.Rule, extent: someText})
	}
	return call.Rule
}

func (r *reshaper) emptyCall(call *grammar.Expr, after phase) *grammar.Expr {
	return r.emptyCallAt(call, after, r.depths[r.recursion.cycle[call.Rule]])
}

func (r *reshaper) emptyCallAt(call *grammar.Expr, after phase, depth int) *grammar.Expr {
	rule := r.variant(variant{rule: call.Rule, extent: noText, outcome: r.outcome, depth: depth, before: after.operand != nil})
	return r.copy(copyKey{term: call, rule: rule, after: after})
}

// withoutText returns what a child becomes in a variant that matches only the empty text. Its
// depth only drops trees in which a rule derives itself twice over, and those have endless others beside them.
func (r *reshaper) withoutText(term *grammar.Expr, at phase) *fan {
	after := phase{empty: true}
	switch {
	case !r.canBeEmpty(term):
		return fanOf()
	case !r.callsBack(r.v.rule, term):
		return fanOf(r.emptyCall(term, after))
	case at.first:
		return fanOf(r.emptyCallAt(term, after, r.v.depth))
	case r.v.depth > 0:
		return fanOf(r.emptyCallAt(term, after, r.v.depth-1))
	default:
		return fanOf()
	}
}

// rankEmpty ranks a rule's matches with text (0) against its empty ones (1), if its first choice alone does.
func (r *reshaper) rankEmpty(rule grammar.RuleID) []Rank {
	first := r.written[rule].first
	side := func(target int) int {
		if first.targets[target].Op == grammar.Alternative {
			return 1
		}
		return 0
	}
	var sizes [2]int
	for i, term := range first.targets {
		if r.canBeEmpty(term) || r.callsBack(rule, term) {
			return nil
		}
		sizes[side(i)]++
	}
	for winner := range 2 {
		rank, count := Rank{Winner: winner, Loser: 1 - winner}, 0
		for _, pair := range first.ranks {
			if side(pair.Winner) == rank.Winner && side(pair.Loser) == rank.Loser {
				rank.By = union(rank.By, pair.By)
				count++
			}
		}
		if count > 0 && count == sizes[0]*sizes[1] {
			return []Rank{rank}
		}
	}
	return nil
}
