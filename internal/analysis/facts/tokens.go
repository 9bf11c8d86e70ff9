package facts

import (
	"slices"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/bitset"
)

// Tokens is a set of one grammar's tokens.
type Tokens = bitset.Set[grammar.TokenID]

// NewTokens returns an empty set.
func NewTokens(g *grammar.Grammar) Tokens { return bitset.New[grammar.TokenID](len(g.Tokens)) }

// Nullable reports whether a machine can match no token.
func (p *Paths) Nullable(m graph.MachineID) bool { return p.RestLength(p.Net.Machines[m].Start) == 0 }

// First returns the tokens that a machine can begin with.
func (p *Paths) First(m graph.MachineID) Tokens { return p.first()[m] }

// Last returns the tokens that a machine can end with.
func (p *Paths) Last(m graph.MachineID) Tokens { return p.last()[m] }

// FirstWhere returns First for every machine, counting only the tokens that are read in some states.
func (p *Paths) FirstWhere(counts func(graph.StateID) bool) []Tokens {
	return p.outerTokens(counts, func(e Edge) int { return p.LeadLength(e.From) })
}

func anyState(graph.StateID) bool { return true }

// outerTokens returns the tokens that each machine can have at one end, given an edge's distance from that end.
func (p *Paths) outerTokens(counts func(graph.StateID) bool, distance func(Edge) int) []Tokens {
	sets := bitset.NewMany[grammar.TokenID](len(p.Net.Machines), len(p.shifts))
	for token, edges := range p.shifts {
		for _, e := range edges {
			if distance(e) == 0 && counts(e.From) {
				sets[p.Net.States[e.From].Machine].Add(grammar.TokenID(token))
			}
		}
	}
	var work bitset.Queue[graph.MachineID]
	for m := range slices.Backward(sets) {
		work.Push(graph.MachineID(m))
	}
	for m := range work.Drain {
		for _, e := range p.callers[m] {
			if caller := p.Net.States[e.From].Machine; distance(e) == 0 && sets[caller].AddAll(sets[m]) {
				work.Push(caller)
			}
		}
	}
	return sets
}

// Competitors returns, by token, those that share an @compete with it. It is nil for a token that is in none.
func Competitors(g *grammar.Grammar) []Tokens {
	sets := make([]Tokens, len(g.Tokens))
	for _, group := range g.Competitors {
		members := NewTokens(g)
		for _, t := range group {
			members.Add(t)
		}
		for _, t := range group {
			sets[t] = sets[t].Union(members)
		}
	}
	return sets
}
