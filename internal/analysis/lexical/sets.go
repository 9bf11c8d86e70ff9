package lexical

import (
	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/graph"
)

func (c *checker) newSet() facts.Tokens { return facts.NewTokens(c.net.Grammar) }

// expectedByScope returns the tokens that can come after a gap of each scope. A gap
// belongs to the node that holds both neighbours, so a node's first token does not count.
func (c *checker) expectedByScope() []facts.Tokens {
	sets := make([]facts.Tokens, len(c.net.Scopes))
	for i := range sets {
		sets[i] = c.newSet()
	}
	started := c.afterToken()
	for s, state := range c.net.States {
		for _, o := range state.Options {
			switch {
			case !started[s]:
			case o.Kind == graph.Shift:
				sets[state.Scope].Add(o.Token)
			case o.Kind == graph.Call:
				sets[state.Scope].AddAll(c.paths.First(o.Machine))
			}
		}
	}
	return sets
}

// afterToken marks the states that can come after a token of their own machine, and the start of the input.
func (c *checker) afterToken() []bool {
	queue := []graph.StateID{c.net.Start}
	for _, state := range c.net.States {
		for _, o := range state.Options {
			if o.Kind == graph.Shift || o.Kind == graph.Call && !c.paths.First(o.Machine).Empty() {
				queue = append(queue, o.To)
			}
		}
	}
	return reach(c.net, queue, func(_ graph.StateID, o *graph.Option, next []graph.StateID) []graph.StateID {
		if o.Kind == graph.Return {
			return next
		}
		return append(next, o.To)
	})
}

// reach marks the states that are reached from some, where follow appends those that an option leads to.
func reach(net *graph.Network, queue []graph.StateID, follow func(graph.StateID, *graph.Option, []graph.StateID) []graph.StateID) []bool {
	seen := make([]bool, len(net.States))
	for ; len(queue) > 0; queue = queue[1:] {
		if s := queue[0]; !seen[s] {
			seen[s] = true
			for i := range net.States[s].Options {
				queue = follow(s, &net.States[s].Options[i], queue)
			}
		}
	}
	return seen
}
