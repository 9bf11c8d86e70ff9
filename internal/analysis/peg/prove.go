package peg

import (
	"slices"

	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
)

// proofSteps bounds the unfolding of two alternatives. It reaches past the shared
// start of alternatives as people write them; recursion would unfold for ever.
const proofSteps = 300

// A prover shows that no two alternatives of a choice can match at one place. A rule
// matches in one way at a place, so it may strip a rule that both begin with, nesting and all.
type prover struct {
	*Parser
	machines map[grammar.RuleID]graph.MachineID
	operands map[*grammar.Expr]bool  // the left operands of left-recursive rules
	growing  map[grammar.RuleID]bool // those rules
	steps    int
}

func newProver(p *Parser) *prover {
	v := &prover{Parser: p, machines: map[grammar.RuleID]graph.MachineID{}, operands: map[*grammar.Expr]bool{}, growing: map[grammar.RuleID]bool{}}
	for m, machine := range p.net.Machines {
		v.machines[machine.Rule] = graph.MachineID(m)
	}
	for _, state := range p.net.States {
		for _, o := range state.Options {
			if o.Kind == graph.Wrap {
				v.operands[o.Term], v.growing[o.Rule] = true, true
			}
		}
	}
	return v
}

// orderFree reports whether each two alternatives of a choice in a rule exclude each other.
func (v *prover) orderFree(rule grammar.RuleID, choice *grammar.Expr) bool {
	for i, a := range choice.Kids {
		for _, b := range choice.Kids[:i] {
			v.steps = proofSteps
			if !v.exclusive(rule, []*grammar.Expr{a}, []*grammar.Expr{b}, true) {
				return false
			}
		}
	}
	return true
}

// exclusive reports whether two runs of terms can never both match. With leading,
// neither has left the rule's own first terms.
func (v *prover) exclusive(rule grammar.RuleID, a, b []*grammar.Expr, leading bool) bool {
	v.steps--
	if len(a) == 0 || len(b) == 0 || v.steps < 0 {
		return false
	}
	isOperand := func(e *grammar.Expr) bool { return leading && v.operands[e] && e.Rule == rule }
	x, y := a[0], b[0]
	switch {
	case x.Op == grammar.TokenRef && y.Op == grammar.TokenRef:
		return x.Token != y.Token || v.exclusive(rule, a[1:], b[1:], false)
	case !isChild(x):
	case !isChild(y):
		a, b = b, a
	case isOperand(x) && !v.operands[y], isOperand(y) && !v.operands[x]:
		return true // one is tried for the seed, and the other only to extend it
	case x.Op == y.Op && x.Rule == y.Rule:
		return v.exclusive(rule, a[1:], b[1:], false)
	case v.apart(x, y):
		return true
	case x.Op == grammar.TokenRef || v.growing[x.Rule]:
		a, b = b, a
	}
	if head := a[0]; isChild(head) {
		if head.Op == grammar.TokenRef || v.growing[head.Rule] {
			return false
		}
		leading = false
	}
	return !slices.ContainsFunc(v.unfold(a[0]), func(way []*grammar.Expr) bool {
		return !v.exclusive(rule, slices.Concat(way, a[1:]), b, leading)
	})
}

func isChild(e *grammar.Expr) bool { return e.Op == grammar.TokenRef || e.Op == grammar.RuleRef }

// unfold returns runs of terms that cover all that a term can match.
func (v *prover) unfold(e *grammar.Expr) (ways [][]*grammar.Expr) {
	switch e.Op {
	case grammar.RuleRef:
		return append(ways, []*grammar.Expr{v.net.Grammar.Rules[e.Rule].Body})
	case grammar.Choice, grammar.Priority:
		return slices.Collect(slices.Chunk(e.Kids, 1))
	case grammar.Optional:
		return append(ways, nil, e.Kids)
	case grammar.Star:
		return append(ways, nil, []*grammar.Expr{{Op: grammar.Plus, Kids: e.Kids, Sep: e.Sep}})
	case grammar.Plus:
		again := []*grammar.Expr{e.Kids[0], e.Sep, e}
		return append(ways, e.Kids, slices.DeleteFunc(again, func(e *grammar.Expr) bool { return e == nil }))
	default:
		return append(ways, e.Kids) // a predicate has none, and only narrows
	}
}

// apart reports whether two children always begin with different tokens.
func (v *prover) apart(x, y *grammar.Expr) bool {
	a, b := v.begins(x), v.begins(y)
	return a != nil && b != nil && !a.Meets(b)
}

// begins returns the first tokens of a child, or nil if it can be empty.
func (v *prover) begins(child *grammar.Expr) facts.Tokens {
	if child.Op == grammar.TokenRef {
		set := facts.NewTokens(v.net.Grammar)
		set.Add(child.Token)
		return set
	}
	if m, ok := v.machines[child.Rule]; ok && !v.paths.Nullable(m) {
		return v.paths.First(m)
	}
	return nil
}
