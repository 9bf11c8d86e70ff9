// Package sample writes texts for a grammar: a plausible spelling for a token,
// a readable input for a run of tokens, shortest examples and random sentences.
package sample

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"

	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/parser"
)

// randomAttempts is how many random mixes of spellings and spacings Render tries
// after the regular ones. Tokens that fail this many can seldom be written at all.
const randomAttempts = 12

// A Sampler writes texts for one grammar. It is safe for concurrent use, and
// its answers do not depend on what it was asked before.
type Sampler struct {
	Context context.Context // if not nil, it cancels the parses of samples; set it before the first use

	net     *graph.Network
	runtime *parser.Grammar
	paths   func() *facts.Paths
	speller *speller
	fillers func() []filler // by scope
	openers facts.Tokens    // those that an inserted token is owed for
}

// New returns a Sampler. It does its work on demand.
func New(net *graph.Network, runtime *parser.Grammar) *Sampler {
	s := &Sampler{net: net, runtime: runtime, speller: newSpeller(net.Grammar)}
	s.paths = sync.OnceValue(func() *facts.Paths { return facts.NewPaths(net) })
	s.fillers = sync.OnceValue(s.findFillers)
	s.openers = facts.NewTokens(net.Grammar)
	for _, t := range net.Grammar.Tokens {
		for i := 0; t.Insert != nil && i < len(t.Insert.For); i++ {
			s.openers.Add(t.Insert.For[i])
		}
	}
	return s
}

// Paths returns the shortest ways through the network.
func (s *Sampler) Paths() *facts.Paths { return s.paths() }

// Token returns a short text that the token matches, and if it can, one that is
// no keyword. A token that has no text of its own, such as $indent, gives "".
func (s *Sampler) Token(id grammar.TokenID) string { return s.speller.spellings(id)[0] }

// Render writes tokens as a readable input; a last grammar.EOF is optional. It
// reports whether the runtime accepts the text and reads exactly those tokens from
// it. If not, the text is still fit to show, as for the mere beginning of an input.
func (s *Sampler) Render(tokens []grammar.TokenID) (text string, ok bool) {
	return s.RenderUntil(tokens, func(text string) bool {
		r, _ := s.Read(text, tokens)
		return r != nil
	})
}

// RenderUntil is Render with the caller's own test of each way to write the tokens.
func (s *Sampler) RenderUntil(tokens []grammar.TokenID, accept func(text string) bool) (text string, ok bool) {
	tokens = withoutEOF(tokens)
	gaps := s.findGaps(s.net.States[s.net.Start].Machine, append(slices.Clip(tokens), grammar.EOF))
	text = s.write(tokens, gaps, s.Token, tidy)
	if accept(text) {
		return text, true
	}
	tried := map[string]bool{text: true}
	rng := rand.New(rand.NewPCG(0, 0))
	for attempt := range len(otherSpacings) + randomAttempts {
		spell, spacing := s.Token, otherSpacings[attempt%len(otherSpacings)]
		if attempt >= len(otherSpacings) {
			spell = s.speller.anyOf(rng)
			if attempt%2 == 0 {
				spacing = func(_, _ string) space { return space(rng.IntN(int(spaceKinds))) }
			}
		}
		other := s.write(tokens, gaps, spell, spacing)
		if !tried[other] && accept(other) {
			return other, true
		}
		tried[other] = true
	}
	return text, false
}

func withoutEOF(tokens []grammar.TokenID) []grammar.TokenID {
	if n := len(tokens); n > 0 && tokens[n-1] == grammar.EOF {
		return tokens[:n-1]
	}
	return tokens
}

// findGaps returns the gap before each token, by a derivation of the tokens by a machine.
// If there is none it follows the longest beginning that has one, and the other gaps get the machine's scope.
func (s *Sampler) findGaps(m graph.MachineID, tokens []grammar.TokenID) (gaps []facts.Gap) {
	if len(s.net.Trivia) > 0 {
		gaps = facts.Gaps(s.net, s.paths().Derive(tokens).Longest(m))
	}
	for len(gaps) < len(tokens) {
		gaps = append(gaps, facts.Gap{Scope: s.net.States[s.net.Machines[m].Start].Scope})
	}
	return gaps
}
