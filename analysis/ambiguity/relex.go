package ambiguity

import (
	"slices"

	"gzl/analysis/grammar"
	"gzl/parser"
)

// lexerSuffices reports whether a question's example is better read by relex. The runtime stops
// at a loop that reads nothing, and has no budget for a grammar that is ambiguous all over.
// But it knows which tree wins, and which tokens predicates and scopes leave as candidates.
func (c *checker) lexerSuffices(q question) bool {
	exact := len(c.net.Graph.Trivia) == 0 && !c.net.HasPredicates()
	return len(c.grows) > 0 || exact && (!q.ranked || c.ambiguous > 0)
}

// relex is like read, but drives the runtime's lexer alone, with every token that could come next.
func (c *checker) relex(text string, want []grammar.TokenID) *reading {
	r := &reading{net: c.net.Graph, runtime: c.runtime, text: text, lexer: c.runtime.NewLexer([]byte(text))}
	at := r.lexer.Start()
	for i, candidates := range c.candidates(want) {
		found, ok := r.lexer.Try(at, c.runtime.Candidates(candidates))
		if !ok || grammar.TokenID(found.Token) != want[i] {
			return nil
		}
		r.tokens = append(r.tokens, lexeme{want[i], at.Offset, found.Start, found.End, outermost(found.Trivia)})
		at = found.Next
	}
	return r
}

// outermost returns the trivia of a gap, without what lies within those that are rules.
func outermost(events []parser.Event) (trivia []trivium) {
	depth := 0
	for _, e := range events {
		switch {
		case depth == 0 && e.Kind == parser.Trivia:
			trivia = append(trivia, trivium{grammar.TokenID(e.Token), grammar.NoRule})
		case depth == 0 && e.Kind == parser.Open && e.Trivia:
			trivia = append(trivia, trivium{grammar.NoToken, grammar.RuleID(e.Rule)})
		}
		switch e.Kind {
		case parser.Open, parser.Wrap:
			depth++
		case parser.Close:
			depth--
		}
	}
	return trivia
}

// candidates returns what can stand in the place of each token, were every predicate to hold.
func (c *checker) candidates(tokens []grammar.TokenID) [][]parser.Candidate {
	net, all := c.net.Graph, make([][]parser.Candidate, len(tokens))
	d := deriver{net: net, text: bare(tokens), ends: map[place][]*step{}}
	d.visit = func(start, at place) {
		// A gap belongs to a node that holds the token before it.
		if at.token == len(tokens) || at.token == start.token && start.state != net.Start {
			return
		}
		scope := net.States[at.state].Scope
		for token := range c.net.States[c.net.Of(at.state)].First.All() {
			candidate := parser.Candidate{Token: parser.TokenID(token), Scope: int(scope), Bare: scope == 0}
			if !slices.Contains(all[at.token], candidate) {
				all[at.token] = append(all[at.token], candidate)
			}
		}
	}
	d.call(net.States[net.Start].Machine, 0)
	if d.steps > maxDerivation {
		return make([][]parser.Candidate, 1) // they may be incomplete, so let nothing be read
	}
	return all
}
