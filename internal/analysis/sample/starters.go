package sample

import (
	"sync"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
)

// findStarters returns, for each token, a function that works out once which machines can begin with it.
func (s *Sampler) findStarters() []func() map[graph.MachineID]bool {
	net, paths := s.net, s.paths()
	readers := make([][]graph.StateID, len(net.Grammar.Tokens))
	before := make([][]graph.StateID, len(net.States)) // the states that get to each without reading
	for id, state := range net.States {
		from := graph.StateID(id)
		for i := range state.Options {
			o := &state.Options[i]
			if o.Kind == graph.Shift {
				readers[o.Token] = append(readers[o.Token], from)
			} else if o.Kind != graph.Return && paths.OptionLength(o) == 0 {
				before[o.To] = append(before[o.To], from)
			}
			if o.Kind == graph.Call {
				start := net.Machines[o.Machine].Start
				before[start] = append(before[start], from)
			}
		}
	}
	starters := make([]func() map[graph.MachineID]bool, len(readers))
	for token, work := range readers {
		starters[token] = sync.OnceValue(func() map[graph.MachineID]bool {
			machines, seen := map[graph.MachineID]bool{}, map[graph.StateID]bool{}
			for ; len(work) > 0; work = work[1:] {
				if at := work[0]; !seen[at] {
					seen[at], work = true, append(work, before[at]...)
					if m := net.States[at].Machine; net.Machines[m].Start == at {
						machines[m] = true
					}
				}
			}
			return machines
		})
	}
	return starters
}

// mayMatch reports whether a machine can be empty, or can read the first of some tokens.
func (s *Sampler) mayMatch(m graph.MachineID, tokens []grammar.TokenID) bool {
	return s.paths().RestLength(s.net.Machines[m].Start) == 0 || len(tokens) > 0 && s.starters()[tokens[0]]()[m]
}
