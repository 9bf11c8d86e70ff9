package lexical

import (
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/sample"
	"gzl/internal/analysis/tokenset"
)

func (c *checker) newSet() tokenset.Set { return tokenset.New(c.net.Grammar) }

// outerTokens returns the tokens that each machine can have at one end, given an edge's distance from that end.
func (c *checker) outerTokens(distance func(sample.Edge) int) []tokenset.Set {
	sets := make([]tokenset.Set, len(c.net.Machines))
	queue := make([]graph.MachineID, len(sets))
	for m := range sets {
		sets[m], queue[m] = c.newSet(), graph.MachineID(len(sets)-1-m)
	}
	for token, edges := range c.shifts {
		for _, e := range edges {
			if distance(e) == 0 {
				sets[c.net.States[e.From].Machine].Add(grammar.TokenID(token))
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, e := range c.paths.Callers(queue[0]) {
			if caller := c.net.States[e.From].Machine; distance(e) == 0 && sets[caller].AddAll(sets[queue[0]]) {
				queue = append(queue, caller)
			}
		}
	}
	return sets
}

// expectedByScope returns the tokens that can come after a gap of each scope. A gap
// belongs to the node that holds both neighbours, so a node's first token does not count.
func (c *checker) expectedByScope() []tokenset.Set {
	sets := make([]tokenset.Set, len(c.net.Scopes))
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
				sets[state.Scope].AddAll(c.first[o.Machine])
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
			if o.Kind == graph.Shift || o.Kind == graph.Call && !c.first[o.Machine].Empty() {
				queue = append(queue, o.To)
			}
		}
	}
	return c.reach(queue, func(_ graph.StateID, o *graph.Option, next []graph.StateID) []graph.StateID {
		if o.Kind == graph.Return {
			return next
		}
		return append(next, o.To)
	})
}

// reach marks the states that are reached from some, where follow appends those that an option leads to.
func (c *checker) reach(queue []graph.StateID, follow func(graph.StateID, *graph.Option, []graph.StateID) []graph.StateID) []bool {
	seen := make([]bool, len(c.net.States))
	for ; len(queue) > 0; queue = queue[1:] {
		if s := queue[0]; !seen[s] {
			seen[s] = true
			for i := range c.net.States[s].Options {
				queue = follow(s, &c.net.States[s].Options[i], queue)
			}
		}
	}
	return seen
}
