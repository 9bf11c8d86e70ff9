package sample

import (
	"sync"

	"gzl/analysis/grammar"
	"gzl/analysis/graph"
)

// findStarters returns, for each token, a function that works out once which machines can begin with it.
func (s *Sampler) findStarters() []func() map[graph.MachineID]bool {
	readers := make([][]graph.StateID, len(s.net.Grammar.Tokens))
	for id, state := range s.net.States {
		for _, o := range state.Options {
			if o.Kind == graph.Shift {
				readers[o.Token] = append(readers[o.Token], graph.StateID(id))
			}
		}
	}
	starters := make([]func() map[graph.MachineID]bool, len(readers))
	for token, states := range readers {
		starters[token] = sync.OnceValue(func() map[graph.MachineID]bool { return s.paths().reaching(states) })
	}
	return starters
}

// reaching returns the machines that can get to one of some states without reading a token.
func (p *Paths) reaching(work []graph.StateID) map[graph.MachineID]bool {
	machines, seen := map[graph.MachineID]bool{}, map[graph.StateID]bool{}
	for len(work) > 0 {
		s := work[len(work)-1]
		if work = work[:len(work)-1]; seen[s] {
			continue
		}
		seen[s] = true
		for _, e := range p.into[s] {
			if p.OptionLength(p.Option(e)) == 0 {
				work = append(work, e.From)
			}
		}
		if m := p.net.States[s].Machine; p.net.Machines[m].Start == s {
			machines[m] = true
			for _, e := range p.callers[m] {
				work = append(work, e.From)
			}
		}
	}
	return machines
}

// mayMatch reports whether a machine can be empty, or can read the first of some tokens.
func (s *Sampler) mayMatch(m graph.MachineID, tokens []grammar.TokenID) bool {
	return s.paths().RestLength(s.net.Machines[m].Start) == 0 || len(tokens) > 0 && s.starters()[tokens[0]]()[m]
}
