package graph

import (
	"maps"
	"slices"

	"gzl/internal/analysis/grammar"
)

// An outcome says which guards of a cycle hold, with a bit for each, or is bothWays.
type outcome struct {
	cycle int32
	holds int
}

// bothWays is the outcome in which each guard passes, and its opposite too. No parse has it. But
// predicates do not narrow the candidates, so a token behind two that contradict each other is still one.
func bothWays(guards []*grammar.Expr) int { return 1 << len(guards) }

// fails reports whether a term is a guard that an outcome rules out.
func (r *recursion) fails(term *grammar.Expr, o outcome) bool {
	guards := r.hidden[o.cycle]
	guard := indexOfGuard(guards, term)
	return guard >= 0 && o.holds != bothWays(guards) && (o.holds>>guard&1 == 1) == term.Negate
}

// countOutcomes returns how many outcomes each cycle with guards has. bothWays
// counts only where it adds a candidate, since the verdicts pay for its states.
func (r *recursion) countOutcomes() map[int32]int {
	counts := map[int32]int{}
	for rule, cycle := range r.cycle {
		guards := r.hidden[cycle]
		if len(guards) == 0 || counts[cycle] > bothWays(guards) {
			continue
		}
		missed := r.beginnings(grammar.RuleID(rule), outcome{cycle, bothWays(guards)})
		for holds := 0; holds < bothWays(guards) && len(missed) > 0; holds++ {
			reached := r.beginnings(grammar.RuleID(rule), outcome{cycle, holds})
			maps.DeleteFunc(missed, func(term *grammar.Expr, _ bool) bool { return reached[term] })
		}
		counts[cycle] = bothWays(guards) + min(len(missed), 1)
	}
	return counts
}

// beginnings returns the tokens and calls that can come first in a rule under an outcome, and nil if it can be empty.
// It enters only the rules in which guards are decided.
func (r *recursion) beginnings(rule grammar.RuleID, o outcome) map[*grammar.Expr]bool {
	found, empty, rules := map[*grammar.Expr]bool{}, map[grammar.RuleID]bool{}, []grammar.RuleID{rule}
	pass := func(term *grammar.Expr) bool {
		return term.IsPredicate() && !r.fails(term, o) || term.Op == grammar.RuleRef && empty[term.Rule]
	}
	visit := func(term *grammar.Expr) {
		if term.IsPredicate() || found[term] {
			return
		}
		found[term] = true
		if (r.callsBack(rule, term) || r.canBeEmpty(term)) && !slices.Contains(rules, term.Rule) {
			rules = append(rules, term.Rule)
		}
	}
	for known := -1; known < len(found)+len(empty); {
		known = len(found) + len(empty)
		for i := 0; i < len(rules); i++ {
			if s := r.shapes[rules[i]]; s.skim(s.first, pass, visit) {
				empty[rules[i]] = true
			}
		}
	}
	if empty[rule] {
		found[nil] = true
	}
	return found
}
