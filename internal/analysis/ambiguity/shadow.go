package ambiguity

import (
	"fmt"

	"gzl/analysis/diag"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/phrase"
)

// findNeverTaken reports the first occurrence on each way that the parser can never go.
func (c *checker) findNeverTaken() {
	net := c.net.Graph
	shadowed := map[*graph.Option]*graph.Option{} // by an option that outranks it
	for _, id := range c.net.Decisions {
		state, asked := &net.States[id], map[int]bool{}
		for _, rank := range state.Ranks {
			loser := &state.Options[rank.Loser]
			if asked[rank.Loser] || loser.Kind == graph.Close || c.ctx.Err() != nil {
				continue
			}
			asked[rank.Loser] = true
			if winner, lost := c.classes.Shadowed(id, rank.Loser); lost {
				shadowed[loser] = &state.Options[winner]
			}
		}
	}
	if len(shadowed) == 0 {
		return
	}
	taken, refused := c.followWinners(shadowed)
	_, inTrivia := c.rulesInUse()
	for _, loser := range refused {
		if span := loser.Term.Span; !taken[span] && !inTrivia[net.States[loser.To].Rule] {
			taken[span] = true
			c.Diagnostics = append(c.Diagnostics, diag.Diagnostic{
				Code: diag.NeverTaken, Span: span,
				Message: fmt.Sprintf("%s is never taken: an option of higher rank parses every text that it does", phrase.Code(span)),
				Related: []diag.Related{{Span: shadowed[loser].Term.Span, Message: "this ranks higher"}},
				Help:    "remove it, or rank it first",
			})
		}
	}
}

// followWinners goes through every machine by the options that are not shadowed.
func (c *checker) followWinners(shadowed map[*graph.Option]*graph.Option) (taken map[diag.Span]bool, refused []*graph.Option) {
	net, taken := c.net.Graph, map[diag.Span]bool{}
	var work []graph.StateID
	for i, machine := range net.Machines {
		if m := graph.MachineID(i); c.net.Model(m) == m && c.net.Reached(m) {
			work = append(work, machine.Start)
		}
	}
	seen := make([]bool, len(net.States))
	for ; len(work) > 0; work = work[1:] {
		for i := range net.States[work[0]].Options {
			o := &net.States[work[0]].Options[i]
			if shadowed[o] != nil {
				refused = append(refused, o)
				continue
			}
			if o.Term != nil && o.Kind != graph.Close {
				taken[o.Term.Span] = true
			}
			if o.Kind != graph.Return && !seen[o.To] {
				seen[o.To], work = true, append(work, o.To)
			}
		}
	}
	return taken, refused
}
