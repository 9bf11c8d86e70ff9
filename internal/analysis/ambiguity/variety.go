package ambiguity

import (
	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/phrase"
)

const (
	// maxExamples is how many texts are shown for one "/".
	maxExamples = 3
	// maxVarietySearches is how many searches are made for those after the first, each of varietyBudget steps.
	maxVarietySearches = 5
	varietyBudget      = 2_000
)

// addUnlikeExamples looks for more texts that each "/" ranks. One mark between a declaration
// and an expression decides both "a;" and "g(x);", and its author may have meant only one.
func (c *checker) addUnlikeExamples(ranked []question) {
	questions := map[diag.Span][]question{}
	for _, q := range ranked {
		for _, mark := range q.marks {
			questions[mark] = append(questions[mark], q)
		}
	}
	var all []Resolution
	for _, first := range c.resolved {
		all = append(all, first)
		if c.operators[first.Span].expr.Op == grammar.Priority && c.ambiguous == 0 && !c.coarse.spent {
			all = append(all, c.unlike(first, questions[first.Span])...)
		}
	}
	c.resolved = all
}

// unlike searches for texts with a token that the earlier ones lack, and keeps those whose parses differ in a new way.
func (c *checker) unlike(first Resolution, questions []question) (found []Resolution) {
	c.walker.shown = map[grammar.TokenID]bool{}
	defer func() { c.walker.shown = nil }()
	forms := map[string]bool{}
	addDisputedForms(forms, first)
	last := c.operators[first.Span].example
	for range maxVarietySearches {
		if len(questions) == 0 || 1+len(found) == maxExamples {
			break
		}
		for _, token := range last.Tokens {
			c.walker.shown[token.Token] = true
		}
		a := c.walk(questions[0], method{budget: varietyBudget})
		if a.witness == nil {
			questions = questions[1:]
			continue
		}
		last = a.witness
		r := resolution(first.Span, first.Rule, questions[0], last)
		if addDisputedForms(forms, r) {
			found = append(found, r)
		}
	}
	return found
}

// addDisputedForms adds the form of each node that only one of two parses has, and reports whether any was new.
// A form is the node's name with those of its disputed children, so what both parses share does not count.
func addDisputedForms(forms map[string]bool, r Resolution) bool {
	known := len(forms)
	only := phrase.Unshared(r.Winner, r.Loser)
	for node := range only {
		form := node.Name
		for _, child := range node.Children {
			if only[child] {
				form += " " + child.Name
			} else {
				form += " ."
			}
		}
		forms[form] = true
	}
	return len(forms) > known
}
