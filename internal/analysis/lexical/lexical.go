// Package lexical finds faults in how a grammar's tokens divide a text.
package lexical

import (
	"context"
	"fmt"

	"gzl/analysis/diag"
	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/pattern"
)

// Check reports token-conflict, empty-token, greedy-token, tokens that layout keeps from being read, and
// a limit for a token whose automaton is too large. If ctx ends it returns what it has found.
func Check(ctx context.Context, paths *facts.Paths) []diag.Diagnostic {
	net := paths.Net
	c := &checker{
		ctx:         ctx,
		net:         net,
		tokens:      net.Grammar.Tokens,
		competitors: facts.Competitors(net.Grammar),
		paths:       paths,
		patterns:    make([]*pattern.Pattern, len(net.Grammar.Tokens)),
	}
	c.trivia, c.huge = c.newSet(), c.newSet()
	for _, t := range net.Trivia {
		if t.Token != grammar.NoToken {
			c.trivia.Add(t.Token)
		}
	}
	c.checkAutomata()
	c.checkEmpty()
	c.checkConflicts()
	c.checkSwallowing()
	c.checkIndents()
	c.checkAligns()
	return c.found
}

type checker struct {
	ctx      context.Context
	net      *graph.Network
	tokens   []*grammar.Token
	paths    *facts.Paths
	patterns []*pattern.Pattern // by token, on demand
	found    []diag.Diagnostic

	competitors []facts.Tokens // by token
	trivia      facts.Tokens   // the tokens that stand as trivia
	huge        facts.Tokens   // those that passed the limit, and are checked no further
}

// lexed reports whether the lexer ever matches a token against the text, within the limit.
func (c *checker) lexed(t *grammar.Token) bool {
	return t.Regex != nil && (len(c.paths.Shifts(t.ID)) > 0 || c.trivia.Has(t.ID) || c.competitors[t.ID] != nil) && !c.huge.Has(t.ID)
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
