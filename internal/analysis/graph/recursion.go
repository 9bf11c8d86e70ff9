package graph

import (
	"fmt"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/scc"
)

// findCycles numbers the rules so that two share a number when each can begin
// with the other, and reports left recursion that no loop can stand for.
func (b *builder) findCycles() []diag.Diagnostic {
	passes := b.findEmptyTerms()
	begins := make([][]int32, len(b.shapes))
	for rule, s := range b.shapes {
		s.skim(s.first, passes, func(term *grammar.Expr) {
			if runsRule(term) {
				begins[rule] = append(begins[rule], int32(term.Rule))
			}
		})
	}
	b.cycle = scc.Components(begins)

	var faults []diag.Diagnostic
	reported := map[diag.Span]bool{}
	for rule := range b.shapes {
		if fault, found := b.hiddenRecursion(grammar.RuleID(rule), passes); found && !reported[fault.Span] {
			reported[fault.Span] = true
			faults = append(faults, fault)
		}
	}
	return faults
}

func runsRule(term *grammar.Expr) bool { return term.Op == grammar.RuleRef || term.Op == grammar.Ahead }

// findEmptyTerms returns a test of whether an occurrence can match no token.
func (b *builder) findEmptyTerms() func(*grammar.Expr) bool {
	empty := make([]bool, len(b.shapes))
	passes := func(term *grammar.Expr) bool {
		return term.IsPredicate() || term.Op == grammar.RuleRef && empty[term.Rule]
	}
	users := make([][]int, len(b.shapes))
	var work []int
	for rule, s := range b.shapes {
		work = append(work, rule)
		for _, term := range s.order {
			if term.Op == grammar.RuleRef {
				users[term.Rule] = append(users[term.Rule], rule)
			}
		}
	}
	for i := 0; i < len(work); i++ {
		rule := work[i]
		if s := b.shapes[rule]; !empty[rule] && s.skim(s.first, passes, func(*grammar.Expr) {}) {
			empty[rule] = true
			work = append(work, users[rule]...)
		}
	}
	return passes
}

// hiddenRecursion looks for a way back into rule that reads no token and is not its first child.
func (b *builder) hiddenRecursion(rule grammar.RuleID, passes func(*grammar.Expr) bool) (diag.Diagnostic, bool) {
	s := b.shapes[rule]
	for _, front := range s.first.targets {
		if front.Op == grammar.Ahead && b.cycle[front.Rule] == b.cycle[rule] {
			return b.circularPredicate(rule, front), true
		}
		if !passes(front) {
			continue
		}
		var back *grammar.Expr
		s.skim(s.places[front].next, passes, func(term *grammar.Expr) {
			if back == nil && runsRule(term) && b.cycle[term.Rule] == b.cycle[rule] {
				back = term
			}
		})
		switch {
		case back == nil:
		case back.Op == grammar.Ahead:
			return b.circularPredicate(rule, back), true
		default:
			return b.hiddenBehind(rule, front, back), true
		}
	}
	return diag.Diagnostic{}, false
}

func (b *builder) circularPredicate(rule grammar.RuleID, test *grammar.Expr) diag.Diagnostic {
	return diag.Diagnostic{
		Code:    diag.Unsupported,
		Span:    test.Span,
		Message: fmt.Sprintf("this predicate leads back to %s before any token is read", b.g.Rules[rule].Display),
		Help:    "test for the tokens that tell the cases apart, or move the predicate after a token",
	}
}

func (b *builder) hiddenBehind(rule grammar.RuleID, front, back *grammar.Expr) diag.Diagnostic {
	name, inner := b.g.Rules[rule].Display, b.g.Rules[back.Rule].Display
	fault := diag.Diagnostic{
		Code:    diag.Unsupported,
		Span:    back.Span,
		Message: fmt.Sprintf("the left recursion of %s is hidden behind a predicate", name),
		Help:    fmt.Sprintf("move the predicate after %s, or into the alternatives that are not left-recursive", inner),
		Related: []diag.Related{{Span: front.Span, Message: "this can match no text"}},
	}
	if front.Op == grammar.RuleRef {
		empty := b.g.Rules[front.Rule].Display
		fault.Message = fmt.Sprintf("the left recursion of %s is hidden behind %s, which can be empty", name, empty)
		fault.Help = fmt.Sprintf("make %s match at least one token, and write %s? %s here", empty, empty, inner)
	}
	return fault
}
