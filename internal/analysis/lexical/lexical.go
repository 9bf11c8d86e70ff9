// Package lexical finds faults in how a grammar's tokens divide a text.
package lexical

import (
	"context"
	"fmt"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/pattern"
	"gzl/internal/analysis/sample"
	"gzl/internal/analysis/tokenset"
)

// Check reports token-conflict, empty-token and greedy-token, and a limit for a
// token whose automaton is too large. If ctx ends it returns what it has found.
func Check(ctx context.Context, net *graph.Network) []diag.Diagnostic {
	c := &checker{
		ctx:      ctx,
		net:      net,
		tokens:   net.Grammar.Tokens,
		paths:    sample.NewPaths(net),
		patterns: make([]*pattern.Pattern, len(net.Grammar.Tokens)),
	}
	c.index()
	c.checkAutomata()
	c.checkEmpty()
	c.checkConflicts()
	c.checkSwallowing()
	return c.found
}

type checker struct {
	ctx      context.Context
	net      *graph.Network
	tokens   []*grammar.Token
	paths    *sample.Paths
	patterns []*pattern.Pattern // by token, on demand
	found    []diag.Diagnostic

	shifts  [][]sample.Edge   // by token
	returns [][]graph.StateID // by machine
	trivia  tokenset.Set      // the tokens that stand as trivia
	huge    tokenset.Set      // those that passed the limit, and are checked no further
	first   []tokenset.Set    // by machine
	last    []tokenset.Set    // by machine
}

func (c *checker) index() {
	c.shifts = make([][]sample.Edge, len(c.tokens))
	c.returns = make([][]graph.StateID, len(c.net.Machines))
	for s, state := range c.net.States {
		for i, o := range state.Options {
			switch o.Kind {
			case graph.Shift:
				c.shifts[o.Token] = append(c.shifts[o.Token], sample.Edge{From: graph.StateID(s), Option: i})
			case graph.Return:
				c.returns[state.Machine] = append(c.returns[state.Machine], graph.StateID(s))
			}
		}
	}
	c.trivia, c.huge = c.newSet(), c.newSet()
	for _, t := range c.net.Trivia {
		if t.Token != grammar.NoToken {
			c.trivia.Add(t.Token)
		}
	}
	c.first = c.outerTokens(func(e sample.Edge) int { return c.paths.LeadLength(e.From) })
	c.last = c.outerTokens(func(e sample.Edge) int { return c.paths.RestLength(c.paths.Option(e).To) })
}

// lexed reports whether the lexer ever matches a token against the text, within the limit.
func (c *checker) lexed(t *grammar.Token) bool {
	return t.Regex != nil && (len(c.shifts[t.ID]) > 0 || c.trivia.Has(t.ID)) && !c.huge.Has(t.ID)
}

func (c *checker) pattern(t *grammar.Token) *pattern.Pattern {
	if c.patterns[t.ID] == nil {
		c.patterns[t.ID] = pattern.Of(t)
	}
	return c.patterns[t.ID]
}

func (c *checker) checkAutomata() {
	for _, t := range c.tokens {
		if t.Kind != grammar.Regex || !c.lexed(t) || c.ctx.Err() != nil {
			continue
		}
		if endless, ok := c.pattern(t).Explore(); ok {
			c.checkRunaway(t, endless)
			continue
		}
		c.huge.Add(t.ID)
		c.found = append(c.found, diag.Diagnostic{
			Code:    diag.Limit,
			Span:    t.Span,
			Message: fmt.Sprintf("%s needs an automaton of more than %d states", t.Display, pattern.MaxStates),
			Help:    "a counted repeat after a loop, as in /.* a .{20}/, doubles the states with each count; match less and let a rule say the rest",
		})
	}
}
