package graph

import (
	"fmt"
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/scc"
)

// MaxGuards is how many different predicates may stand before the left-recursive calls
// of one cycle of rules. Its machine has a copy of its states for each of their outcomes.
const MaxGuards = 8

// A recursion describes the left recursion of the rules as they are written.
type recursion struct {
	shapes   []*shape
	nullable []bool  // by rule
	cycle    []int32 // by rule; shared by rules that can each begin with the other

	// hidden has each cycle with a left-recursive call that is not the first term
	// of its rule, and the predicates that can stand before such calls.
	hidden map[int32][]*grammar.Expr
	first  *grammar.Expr // one such call
	leads  map[*fan]bool // see leadsBack
}

func runsRule(term *grammar.Expr) bool { return term.Op == grammar.RuleRef || term.Op == grammar.Ahead }

func findRecursion(g *grammar.Grammar, shapes []*shape) (*recursion, []diag.Diagnostic) {
	r := &recursion{shapes: shapes, hidden: map[int32][]*grammar.Expr{}, leads: map[*fan]bool{}}
	r.findNullable()
	begins := make([][]int32, len(shapes))
	for rule, s := range shapes {
		s.skim(s.first, r.canBeEmpty, func(term *grammar.Expr) {
			if runsRule(term) {
				begins[rule] = append(begins[rule], int32(term.Rule))
			}
		})
	}
	r.cycle = scc.Components(begins)
	var faults []diag.Diagnostic
	reported := map[diag.Span]bool{}
	for _, rule := range g.Rules {
		if fault, found := r.findHidden(rule); found && !reported[fault.Span] {
			reported[fault.Span] = true
			faults = append(faults, fault)
		}
	}
	return r, faults
}

// canBeEmpty reports whether an occurrence can match no token.
func (r *recursion) canBeEmpty(term *grammar.Expr) bool {
	return term.IsPredicate() || term.Op == grammar.RuleRef && r.nullable[term.Rule]
}

func (r *recursion) findNullable() {
	r.nullable = make([]bool, len(r.shapes))
	users := make([][]int, len(r.shapes))
	var work []int
	for rule, s := range r.shapes {
		work = append(work, rule)
		for _, term := range s.order {
			if term.Op == grammar.RuleRef {
				users[term.Rule] = append(users[term.Rule], rule)
			}
		}
	}
	for i := 0; i < len(work); i++ {
		rule := work[i]
		if s := r.shapes[rule]; !r.nullable[rule] && s.canEnd(s.first, r.canBeEmpty) {
			r.nullable[rule] = true
			work = append(work, users[rule]...)
		}
	}
}

// callsBack reports whether a term of rule calls a rule of its own cycle.
func (r *recursion) callsBack(rule grammar.RuleID, term *grammar.Expr) bool {
	return term.Op == grammar.RuleRef && r.cycle[term.Rule] == r.cycle[rule]
}

// callsAfter returns the calls of its own cycle that can follow a term of rule with no token between.
func (r *recursion) callsAfter(rule grammar.RuleID, term *grammar.Expr) []*grammar.Expr {
	var calls []*grammar.Expr
	s := r.shapes[rule]
	s.skim(s.positions[term].next, r.canBeEmpty, func(later *grammar.Expr) {
		if r.callsBack(rule, later) && !slices.Contains(calls, later) {
			calls = append(calls, later)
		}
	})
	return calls
}

// leadsBack reports whether a term of rule can match no token and be followed by a call of its own cycle.
func (r *recursion) leadsBack(rule grammar.RuleID, term *grammar.Expr) bool {
	if !r.canBeEmpty(term) {
		return false
	}
	next := r.shapes[rule].positions[term].next
	leads, known := r.leads[next]
	if !known {
		leads = len(r.callsAfter(rule, term)) > 0
		r.leads[next] = leads
	}
	return leads
}

// findHidden notes a rule's hidden left recursion, and reports a predicate that needs its own answer.
func (r *recursion) findHidden(rule *grammar.Rule) (fault diag.Diagnostic, found bool) {
	s, cycle := r.shapes[rule.ID], r.cycle[rule.ID]
	entered := map[grammar.RuleID]bool{}
	s.skim(s.first, r.canBeEmpty, func(term *grammar.Expr) {
		switch {
		case found:
		case term.Op == grammar.Ahead && r.cycle[term.Rule] == cycle:
			fault, found = circularPredicate(rule, term), true
		case r.leadsBack(rule.ID, term):
			if r.first == nil {
				r.first = r.callsAfter(rule.ID, term)[0]
			}
			known := len(r.hidden[cycle])
			r.hidden[cycle] = r.addGuards(r.hidden[cycle], term, entered)
			if known <= MaxGuards && len(r.hidden[cycle]) > MaxGuards {
				fault, found = tooManyGuards(rule, term), true
			}
		}
	})
	return fault, found
}

// addGuards adds the predicates that decide whether a term matches the empty text.
func (r *recursion) addGuards(guards []*grammar.Expr, term *grammar.Expr, entered map[grammar.RuleID]bool) []*grammar.Expr {
	if term.IsPredicate() {
		if indexOfGuard(guards, term) < 0 {
			guards = append(guards, term)
		}
		return guards
	}
	if entered[term.Rule] {
		return guards
	}
	entered[term.Rule] = true
	s := r.shapes[term.Rule]
	s.skim(s.first, r.canBeEmpty, func(inner *grammar.Expr) {
		if r.canBeEmpty(inner) && s.canEnd(s.positions[inner].next, r.canBeEmpty) {
			guards = r.addGuards(guards, inner, entered)
		}
	})
	return guards
}

// indexOfGuard finds the predicate that asks the same as term, or the opposite.
func indexOfGuard(guards []*grammar.Expr, term *grammar.Expr) int {
	return slices.IndexFunc(guards, func(guard *grammar.Expr) bool { return guard.Op == term.Op && guard.Rule == term.Rule })
}

func circularPredicate(rule *grammar.Rule, test *grammar.Expr) diag.Diagnostic {
	return diag.Diagnostic{
		Code:    diag.Unproductive,
		Span:    test.Span,
		Message: fmt.Sprintf("this predicate can never finish: it leads back to %s, and so to itself, before any token is read", rule.Display),
		Help:    "test for the tokens that tell the cases apart, or move the predicate after a token",
	}
}

func tooManyGuards(rule *grammar.Rule, term *grammar.Expr) diag.Diagnostic {
	return diag.Diagnostic{
		Code:    diag.Limit,
		Span:    term.Span,
		Message: fmt.Sprintf("more than %d different predicates stand before the left recursion of %s", MaxGuards, rule.Display),
		Help:    "move some of them into the alternatives that are not left-recursive",
	}
}

// findCycles numbers the rules so that two share a number when each can have the other as its first child.
func (b *builder) findCycles() {
	begins := make([][]int32, len(b.shapes))
	for rule, shapes := range b.shapes {
		for _, s := range shapes {
			for _, term := range s.first.targets {
				if term.Op == grammar.RuleRef {
					begins[rule] = append(begins[rule], int32(term.Rule))
				}
			}
		}
	}
	b.cycle = scc.Components(begins)
}
