package ambiguity

import (
	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/sample"
	"gzl/internal/runtime/engine"
	"gzl/parser"
)

// lexerSuffices reports whether a question's example is better read by relex. The runtime has
// no budget, and is slow on a grammar that is ambiguous all over. But it knows which
// tree wins, and which tokens predicates and scopes leave as candidates.
func (c *checker) lexerSuffices(q question) bool {
	exact := len(c.net.Graph.Trivia) == 0 && !c.net.HasPredicates()
	return exact && (!q.ranked || c.ambiguous > 0)
}

// relex is like Sampler.Read, but drives the runtime's lexer alone, with every token that could come next.
func (c *checker) relex(text string, want []grammar.TokenID) *sample.Reading {
	r, lexer := &sample.Reading{Text: text}, (*engine.Grammar)(c.runtime).NewLexer([]byte(text), engine.Options{})
	at := lexer.Start()
	for i, candidates := range c.candidates(want) {
		found, ok := lexer.Try(at, (*engine.Grammar)(c.runtime).Candidates(candidates))
		if !ok || grammar.TokenID(found.Token) != want[i] {
			return nil
		}
		r.Tokens = append(r.Tokens, sample.Lexeme{Token: want[i], Gap: at.Offset, Start: found.Start, End: found.End})
		at = found.Next
	}
	return r
}

// candidates returns what can stand in the place of each token.
func (c *checker) candidates(tokens []grammar.TokenID) [][]engine.Candidate {
	net, next := c.net.Graph, make([]facts.Tokens, len(tokens)+1)
	for i := range next {
		next[i] = facts.NewTokens(net.Grammar)
	}
	d := c.net.Paths.Derive(tokens)
	d.Visit = func(at facts.Position) { next[at.Token].AddAll(c.net.States[c.net.Of(at.State)].First) }
	d.Longest(net.States[net.Start].Machine)
	all := make([][]engine.Candidate, len(tokens))
	for i := 0; i < len(all) && !d.Spent(); i++ { // past that some may be missing, so offer none
		for token := range next[i].All() {
			all[i] = append(all[i], engine.Candidate{Token: parser.TokenID(token), Bare: true})
		}
	}
	return all
}
