// Package facts holds what every analysis asks of a network: its shortest ways,
// the tokens at the ends of each rule, and derivations of a run of tokens.
package facts

import (
	"slices"
	"sync"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
)

// Endless is the length of a path that does not exist or is too long to show.
// A few rules that each double the last can have a shortest text of any length.
const Endless = 100_000

// An Edge is one option of one state.
type Edge struct {
	From   graph.StateID
	Option int
}

// A measure is the least number of tokens on a way, with the edge that achieves it.
type measure struct {
	length int
	doubts int // predicates on the way that ask for some text, and so may not hold
	edge   Edge
}

// Paths knows the shortest ways through a network, as tokens. It takes every
// predicate to hold, but avoids those that it can. It is safe for concurrent use.
type Paths struct {
	Net *graph.Network

	into    [][]Edge          // by state
	callers [][]Edge          // by machine
	shifts  [][]Edge          // by token
	returns [][]graph.StateID // by machine
	rest    []measure         // by state: to its machine's Return
	lead    []measure         // by state: from its machine's start
	entry   []measure         // by machine: from the start of the input to a Call of it

	first, last func() []Tokens // by machine
}

// NewPaths measures a network.
func NewPaths(net *graph.Network) *Paths {
	p := &Paths{Net: net, into: make([][]Edge, len(net.States)), callers: make([][]Edge, len(net.Machines))}
	p.shifts, p.returns = make([][]Edge, len(net.Grammar.Tokens)), make([][]graph.StateID, len(net.Machines))
	for s := range net.States {
		for i, o := range net.States[s].Options {
			edge := Edge{graph.StateID(s), i}
			switch o.Kind {
			case graph.Return:
				m := net.States[s].Machine
				p.returns[m] = append(p.returns[m], edge.From)
				continue
			case graph.Call:
				p.callers[o.Machine] = append(p.callers[o.Machine], edge)
			case graph.Shift:
				p.shifts[o.Token] = append(p.shifts[o.Token], edge)
			}
			p.into[o.To] = append(p.into[o.To], edge)
		}
	}
	p.measureRests()
	p.measureLeads()
	p.measureEntries()
	p.first = sync.OnceValue(func() []Tokens { return p.FirstWhere(anyState) })
	p.last = sync.OnceValue(func() []Tokens {
		return p.outerTokens(anyState, func(e Edge) int { return p.RestLength(p.Option(e).To) })
	})
	return p
}

// Rewrite measures a copy of the network in which edit has changed each state's options. The copy has no ranks.
func (p *Paths) Rewrite(edit func([]graph.Option) []graph.Option) *Paths {
	net := *p.Net
	net.States = slices.Clone(net.States)
	for i := range net.States {
		net.States[i].Options, net.States[i].Ranks = edit(slices.Clone(net.States[i].Options)), nil
	}
	return NewPaths(&net)
}

// Without is Rewrite that drops some options. It returns p if there is none to drop.
func (p *Paths) Without(drop func(graph.Option) bool) *Paths {
	if !slices.ContainsFunc(p.Net.States, func(s graph.State) bool { return slices.ContainsFunc(s.Options, drop) }) {
		return p
	}
	return p.Rewrite(func(options []graph.Option) []graph.Option { return slices.DeleteFunc(options, drop) })
}

// Option returns what an edge does.
func (p *Paths) Option(e Edge) *graph.Option { return &p.Net.States[e.From].Options[e.Option] }

// Into returns the edges that lead to a state.
func (p *Paths) Into(s graph.StateID) []Edge { return p.into[s] }

// Callers returns the Calls of a machine.
func (p *Paths) Callers(m graph.MachineID) []Edge { return p.callers[m] }

// Shifts returns the edges that read a token.
func (p *Paths) Shifts(token grammar.TokenID) []Edge { return p.shifts[token] }

// Returns returns the states at which a machine can end.
func (p *Paths) Returns(m graph.MachineID) []graph.StateID { return p.returns[m] }

// Shortest returns the option with which Rest begins.
func (p *Paths) Shortest(s graph.StateID) *graph.Option { return p.Option(p.rest[s].edge) }

// Entry returns the Call on a shortest way to a machine, or NoEdge.
func (p *Paths) Entry(m graph.MachineID) Edge { return p.entry[m].edge }

// LastOfLead returns the edge with which Lead ends, or NoEdge.
func (p *Paths) LastOfLead(s graph.StateID) Edge { return p.lead[s].edge }

// Root returns the machine from which the shortest way to another starts.
func (p *Paths) Root(m graph.MachineID) graph.MachineID {
	for p.Entry(m) != NoEdge {
		m = p.Net.States[p.Entry(m).From].Machine
	}
	return m
}

// OptionLength returns the fewest tokens that an option itself reads.
func (p *Paths) OptionLength(o *graph.Option) int {
	switch o.Kind {
	case graph.Shift:
		return 1
	case graph.Call:
		return p.rest[p.Net.Machines[o.Machine].Start].length
	default:
		return 0
	}
}

// RestLength returns the length of Rest.
func (p *Paths) RestLength(s graph.StateID) int { return p.rest[s].length }

// LeadLength returns the length of Lead.
func (p *Paths) LeadLength(s graph.StateID) int { return p.lead[s].length }

// PrefixLength returns the length of Prefix.
func (p *Paths) PrefixLength(s graph.StateID) int {
	return min(p.entry[p.Net.States[s].Machine].length+p.lead[s].length, Endless)
}

// Rest appends the fewest tokens that lead from a state to its machine's Return; none if they are Endless.
func (p *Paths) Rest(tokens []grammar.TokenID, s graph.StateID) []grammar.TokenID {
	for p.rest[s].length > 0 && p.rest[s].length < Endless {
		o := p.Option(p.rest[s].edge)
		tokens, s = p.Across(tokens, o), o.To
	}
	return tokens
}

// Across appends the fewest tokens that an option itself reads.
func (p *Paths) Across(tokens []grammar.TokenID, o *graph.Option) []grammar.TokenID {
	switch o.Kind {
	case graph.Shift:
		return append(tokens, o.Token)
	case graph.Call:
		return p.Rest(tokens, p.Net.Machines[o.Machine].Start)
	default:
		return tokens
	}
}

// Lead appends the fewest tokens that lead from its machine's start to a state; none if they are Endless.
func (p *Paths) Lead(tokens []grammar.TokenID, s graph.StateID) []grammar.TokenID {
	if lead := p.lead[s]; lead.length > 0 && lead.length < Endless {
		return p.Across(p.Lead(tokens, lead.edge.From), p.Option(lead.edge))
	}
	return tokens
}

// Prefix returns the fewest tokens that lead from the start of the input to a
// state, and the states that the calls then open return to, outermost first. For
// a state that only trivia or a predicate reaches, it starts where that does.
func (p *Paths) Prefix(s graph.StateID) (tokens []grammar.TokenID, stack []graph.StateID) {
	if entry := p.entry[p.Net.States[s].Machine]; entry.edge != NoEdge {
		tokens, stack = p.Prefix(entry.edge.From)
		stack = append(stack, p.Option(entry.edge).To)
	}
	return p.Lead(tokens, s), stack
}

// Completion returns the fewest tokens that finish the input from a state,
// given a stack as Prefix returns it. They end with grammar.EOF.
func (p *Paths) Completion(s graph.StateID, stack []graph.StateID) []grammar.TokenID {
	tokens := p.Rest(nil, s)
	for _, frame := range slices.Backward(stack) {
		tokens = p.Rest(tokens, frame)
	}
	return tokens
}

// LengthVia returns the fewest tokens to the machine's Return by way of one option.
func (p *Paths) LengthVia(o *graph.Option) int {
	if o.Kind == graph.Return {
		return 0
	}
	return p.OptionLength(o) + p.rest[o.To].length
}

// NoEdge is what comes before the start of a way.
var NoEdge = Edge{From: -1}

func unmeasured(n int) []measure { return slices.Repeat([]measure{{length: Endless, edge: NoEdge}}, n) }

// improve keeps the shorter way, or of two as short the surer. As it never takes
// an equal one, the edges kept form no cycle.
func (m *measure) improve(other measure) bool {
	if other.length > m.length || other.length == m.length && other.doubts >= m.doubts {
		return false
	}
	*m = other
	return true
}

// extend returns the measure of a way with one more edge.
func (p *Paths) extend(way measure, e Edge) measure {
	o := p.Option(e)
	way.length, way.edge = way.length+p.OptionLength(o), e
	if o.Kind == graph.Call {
		way.doubts = min(way.doubts+p.rest[p.Net.Machines[o.Machine].Start].doubts, Endless)
	} else if o.Kind == graph.Test && !o.Term.Negate {
		way.doubts++
	}
	return way
}

func (p *Paths) measureRests() {
	p.rest = unmeasured(len(p.Net.States))
	var queue []Edge
	for s := range p.Net.States {
		for i, o := range p.Net.States[s].Options {
			if o.Kind == graph.Return {
				queue = append(queue, Edge{graph.StateID(s), i})
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		edge := queue[0]
		var after measure
		if o := p.Option(edge); o.Kind != graph.Return {
			after = p.rest[o.To]
		}
		if !p.rest[edge.From].improve(p.extend(after, edge)) {
			continue
		}
		queue = append(queue, p.into[edge.From]...)
		if m := p.Net.States[edge.From].Machine; p.Net.Machines[m].Start == edge.From {
			queue = append(queue, p.callers[m]...)
		}
	}
}

func (p *Paths) measureLeads() {
	p.lead = unmeasured(len(p.Net.States))
	var queue []graph.StateID
	for _, m := range p.Net.Machines {
		p.lead[m.Start].length = 0
		queue = append(queue, m.Start)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		for i := range p.Net.States[s].Options {
			o := &p.Net.States[s].Options[i]
			if o.Kind != graph.Return && p.lead[o.To].improve(p.extend(p.lead[s], Edge{s, i})) {
				queue = append(queue, o.To)
			}
		}
	}
}

// measureEntries starts from the input's machine, then from each trivium or predicate that it does not reach.
func (p *Paths) measureEntries() {
	p.entry = unmeasured(len(p.Net.Machines))
	calls := make([][]Edge, len(p.Net.Machines))
	for _, edges := range p.callers {
		for _, e := range edges {
			m := p.Net.States[e.From].Machine
			calls[m] = append(calls[m], e)
		}
	}
	settled := make([]bool, len(p.Net.Machines))
	for _, root := range p.roots() {
		if settled[root] {
			continue
		}
		p.entry[root].length = 0
		reached := []graph.MachineID{root}
		for i := 0; i < len(reached); i++ {
			for _, e := range calls[reached[i]] {
				if callee := p.Option(e).Machine; !settled[callee] && p.entry[callee].improve(measure{p.PrefixLength(e.From), p.entry[reached[i]].doubts + p.lead[e.From].doubts, e}) {
					reached = append(reached, callee)
				}
			}
		}
		for _, m := range reached {
			settled[m] = true
		}
	}
}

// roots returns the machines that can run with no caller: the input's, then those of trivia and predicates.
func (p *Paths) roots() []graph.MachineID {
	roots := []graph.MachineID{p.Net.States[p.Net.Start].Machine}
	for _, t := range p.Net.Trivia {
		if t.Token == grammar.NoToken {
			roots = append(roots, t.Machine)
		}
	}
	for m, machine := range p.Net.Machines {
		if machine.Rule != grammar.NoRule && p.Net.Grammar.Rules[machine.Rule].Predicate {
			roots = append(roots, graph.MachineID(m))
		}
	}
	return roots
}
