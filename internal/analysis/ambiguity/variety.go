package ambiguity

import (
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
)

const (
	// maxExamples is how many texts are shown for one "/".
	maxExamples = 3
	// maxVarietySearches is how many searches are made for those after the first, each of varietyBudget steps.
	maxVarietySearches = 4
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
	for _, first := range c.Resolved {
		all = append(all, first)
		if c.operators[first.Span].expr.Op == grammar.Priority && c.ambiguous == 0 {
			all = append(all, c.unlike(first, questions[first.Span])...)
		}
	}
	c.Resolved = all
}

// unlike searches for texts with a token that the earlier ones lack, and keeps those that dispute other tokens.
func (c *checker) unlike(first Resolution, questions []question) (found []Resolution) {
	c.walker.shown = map[grammar.TokenID]bool{}
	defer func() { c.walker.shown = nil }()
	disputes := [][]string{disputed(first)}
	last := c.operators[first.Span].example
	for range maxVarietySearches {
		if len(questions) == 0 || len(disputes) == maxExamples {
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
		tokens := disputed(r)
		if !slices.ContainsFunc(disputes, func(earlier []string) bool { return slices.Equal(earlier, tokens) }) {
			found, disputes = append(found, r), append(disputes, tokens)
		}
	}
	return found
}

// A parent is the node that holds a token: its name, and the tokens that it covers.
type parent struct {
	token, name string
	from, to    int
}

// disputed returns the texts of the tokens whose parents differ between the two trees, sorted.
func disputed(r Resolution) (texts []string) {
	losing := appendParents(nil, r.Loser)
	for i, p := range appendParents(nil, r.Winner) {
		if i >= len(losing) || p != losing[i] {
			texts = append(texts, p.token)
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// appendParents appends the parent of each token in a tree.
func appendParents(parents []parent, node *diag.Tree) []parent {
	from := len(parents)
	var own []int
	for _, child := range node.Children {
		if child.Leaf {
			own = append(own, len(parents))
			parents = append(parents, parent{token: child.Name, name: node.Name, from: from})
		} else {
			parents = appendParents(parents, child)
		}
	}
	for _, i := range own {
		parents[i].to = len(parents)
	}
	return parents
}
