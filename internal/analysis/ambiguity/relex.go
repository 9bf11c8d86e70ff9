package ambiguity

import (
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/tokenset"
	"gzl/parser"
)

// lexerSuffices reports whether a question's example is better read by relex. The runtime has
// no budget, and is slow on a grammar that is ambiguous all over. But it knows which
// tree wins, and which tokens predicates and scopes leave as candidates.
func (c *checker) lexerSuffices(q question) bool {
	exact := len(c.net.Graph.Trivia) == 0 && !c.net.HasPredicates()
	return exact && (!q.ranked || c.ambiguous > 0)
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
		r.tokens = append(r.tokens, lexeme{id: want[i], gap: at.Offset, start: found.Start, end: found.End})
		at = found.Next
	}
	return r
}

// candidates returns what can stand in the place of each token.
func (c *checker) candidates(tokens []grammar.TokenID) [][]parser.Candidate {
	net, next := c.net.Graph, make([]tokenset.Set, len(tokens)+1)
	for i := range next {
		next[i] = tokenset.New(net.Grammar)
	}
	d := deriver{net: net, text: bare(tokens), ends: map[place][]*step{}}
	d.visit = func(at place) { next[at.token].AddAll(c.net.States[c.net.Of(at.state)].First) }
	d.call(net.States[net.Start].Machine, 0)
	all := make([][]parser.Candidate, len(tokens))
	for i := 0; i < len(all) && d.steps <= maxDerivation; i++ { // past that some may be missing, so offer none
		for token := range next[i].All() {
			all[i] = append(all[i], parser.Candidate{Token: parser.TokenID(token), Bare: true})
		}
	}
	return all
}
