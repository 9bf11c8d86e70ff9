package grammar

import (
	"slices"

	"gzl/analysis/diag"
)

// A gate opens once enough of its inputs have: all for a sequence, one for a choice.
type gate struct {
	waiting int
	feeds   []*gate
}

// finishing reports which rules can match some text, in time linear in the grammar.
func (r *resolver) finishing(neverMatches bool) []bool {
	rules := make([]gate, len(r.Rules))
	var open []*gate
	var wire func(e *Expr, into *gate)
	wire = func(e *Expr, into *gate) {
		if e.Op == RuleRef {
			rules[e.Rule].feeds = append(rules[e.Rule].feeds, into)
			return
		}
		inputs := needed(e)
		g := &gate{waiting: len(inputs), feeds: []*gate{into}}
		if (e.Op == Choice || e.Op == Priority) && (len(inputs) > 0 || !neverMatches) {
			g.waiting = 1
		}
		if g.waiting == 0 {
			open = append(open, g)
		}
		for _, input := range inputs {
			wire(input, g)
		}
	}
	for id, rule := range r.Rules {
		rules[id].waiting = 1
		wire(rule.Body, &rules[id])
	}
	for i := 0; i < len(open); i++ {
		for _, g := range open[i].feeds {
			g.waiting--
			if g.waiting == 0 {
				open = append(open, g)
			}
		}
	}
	finishes := make([]bool, len(rules))
	for id := range rules {
		finishes[id] = rules[id].waiting <= 0
	}
	return finishes
}

// needed returns the kids on which it depends whether e can match.
func needed(e *Expr) []*Expr {
	if e.Op == Optional || e.Op == Star || e.Op == anyToken || e.Negate {
		return nil
	}
	return e.Kids
}

// blocker returns a call that keeps e from finishing, or nil if it can.
func blocker(e *Expr, finishes []bool) *Expr {
	if e.Op == RuleRef && !finishes[e.Rule] {
		return e
	}
	var first *Expr
	for _, kid := range needed(e) {
		call := blocker(kid, finishes)
		if call == nil && (e.Op == Choice || e.Op == Priority) {
			return nil
		}
		if first == nil {
			first = call
		}
	}
	return first
}

// reportUnproductive reports each cycle of rules with no way out, and not the rules that merely need one.
func (r *resolver) reportUnproductive(finishes []bool) {
	visited := slices.Clone(finishes)
	for first := range r.Rules {
		var path []RuleID
		var calls []*Expr
		id := RuleID(first)
		for !visited[id] {
			call := blocker(r.Rules[id].Body, finishes)
			visited[id] = true
			path = append(path, id)
			calls = append(calls, call)
			id = call.Rule
		}
		if start := slices.Index(path, id); start >= 0 {
			r.reportCycle(r.Rules[id], calls[start:])
		}
	}
}

func (r *resolver) reportCycle(rule *Rule, calls []*Expr) {
	d := r.report(diag.Unproductive, rule.Span, "%s can never finish: every way through it needs a rule that cannot, such as %s",
		rule.Display, r.Rules[calls[0].Rule].Display)
	if len(calls) == 1 && len(rule.Body.Kids) == 1 {
		d.Message = rule.Display + " can never finish: it always needs itself"
	}
	d.Help = "add an alternative that does not recurse, or make the recursion optional"
	for _, call := range calls {
		d.Related = append(d.Related, diag.Related{Span: call.Span, Message: r.Rules[call.Rule].Display + " is needed here"})
	}
}
