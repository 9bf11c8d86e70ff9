package flat

import (
	"math/rand/v2"
	"slices"

	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/bitset"
)

// findFirsts fills in First and the emptiness of each state, given the tokens that each Test lets through.
func (n *Net) findFirsts(allows func(Move) facts.Tokens) {
	users := make([][]StateID, len(n.States))
	var work bitset.Queue[StateID]
	for id, state := range slices.Backward(n.States) {
		state.First = facts.NewTokens(n.Graph.Grammar)
		work.Push(StateID(id))
		for _, m := range state.Moves {
			if m.Kind != graph.Shift {
				users[m.To] = append(users[m.To], StateID(id))
				users[m.Callee] = append(users[m.Callee], StateID(id))
			}
		}
	}
	for id := range work.Drain {
		if n.absorb(n.States[id], allows) {
			for _, user := range users[id] {
				work.Push(user)
			}
		}
	}
}

// absorb brings a state up to date with those that it leads to, and reports whether it changed.
func (n *Net) absorb(s *State, allows func(Move) facts.Tokens) (grew bool) {
	empty, surely := s.Ends || s.Empty, s.Ends || s.SurelyEmpty
	tests := s.tests
	for _, m := range s.Moves {
		to, callee := n.States[m.To], n.States[m.Callee]
		switch m.Kind {
		case graph.Shift:
			grew = grew || !s.First.Has(m.Token)
			s.First.Add(m.Token)
		case graph.Test:
			grew = s.First.AddCommon(to.First, allows(m)) || grew
			empty, tests = empty || to.Empty, true
		case graph.Call:
			grew = s.First.AddAll(callee.First) || grew
			tests = tests || callee.tests || callee.Empty && to.tests
			if callee.Empty {
				grew = s.First.AddAll(to.First) || grew
				empty, surely = empty || to.Empty, surely || callee.SurelyEmpty && to.SurelyEmpty
			}
		}
	}
	grew = grew || empty != s.Empty || surely != s.SurelyEmpty || tests != s.tests
	s.Empty, s.SurelyEmpty, s.tests = empty, surely, tests
	return grew
}

// add makes a state whose moves lead to states that exist, or to itself.
func (n *Net) add(s *State) StateID {
	s.First, s.source = facts.NewTokens(n.Graph.Grammar), -1
	n.States = append(n.States, s)
	n.absorb(s, func(m Move) facts.Tokens { return n.predicate(m).allow })
	if !s.Ends {
		s.Length = n.lengthVia(n.shortestMove(s))
	}
	return StateID(len(n.States) - 1)
}

func (n *Net) shortestMove(s *State) Move {
	return slices.MinFunc(s.Moves, func(a, b Move) int { return n.lengthVia(a) - n.lengthVia(b) })
}

func (n *Net) lengthVia(m Move) int {
	length := n.States[m.To].Length
	switch m.Kind {
	case graph.Shift:
		length++
	case graph.Call:
		length += n.States[m.Callee].Length
	}
	return min(length, facts.Endless)
}

// Only returns a state that has just one move.
func (n *Net) Only(m Move) StateID {
	id, known := n.single[m]
	if !known {
		id = n.add(&State{Moves: []Move{m}})
		n.single[m] = id
	}
	return id
}

// Shifts returns a state's Shifts, which are sorted by token, and its other moves.
func (s *State) Shifts() (shifts, others []Move) {
	count := len(s.Moves)
	for count > 0 && s.Moves[count-1].Kind != graph.Shift {
		count--
	}
	return s.Moves[:count], s.Moves[count:]
}

// OnlyShifts returns a state that has just the Shifts of one that has some.
func (n *Net) OnlyShifts(id StateID) StateID {
	s := n.States[id]
	if s.shifts == Done {
		s.shifts = id
		if shifts, others := s.Shifts(); s.Ends || len(others) > 0 {
			s.shifts = n.add(&State{Moves: shifts})
		}
	}
	return s.shifts
}

// OnlyReads returns a state less its Tests and its return, or false if that leaves no move.
func (n *Net) OnlyReads(id StateID) (StateID, bool) {
	s := n.States[id]
	count := len(s.Moves)
	for count > 0 && s.Moves[count-1].Kind == graph.Test {
		count--
	}
	if count > 0 && s.reads == Done {
		s.reads = id
		if s.Ends || count < len(s.Moves) {
			s.reads = n.add(&State{Moves: s.Moves[:count]})
		}
	}
	return s.reads, count > 0
}

// Option returns what is left of a call once an option is chosen, but not yet taken.
func (n *Net) Option(o *graph.Option) StateID {
	switch {
	case o.Kind == graph.Return:
		return Done
	case structural(o.Kind):
		return n.Of(o.To)
	}
	return n.Only(n.move(o))
}

// Complete appends a text of a state. It makes up to *detours moves at random,
// counting them off, and takes the shortest way after that.
func (n *Net) Complete(tokens []grammar.TokenID, id StateID, detours *int, rng *rand.Rand) []grammar.TokenID {
	for {
		s := n.States[id]
		var m Move
		switch {
		case *detours > 0 && len(s.Moves) > 0 && (!s.Ends || rng.IntN(2) == 0):
			*detours -= min(len(s.Moves)-1+int(bit(s.Ends)), 1)
			m = s.Moves[rng.IntN(len(s.Moves))]
		case s.Ends:
			return tokens
		case s.source >= 0:
			return n.Paths.Rest(tokens, s.source)
		default:
			m = n.shortestMove(s)
		}
		if len(tokens)+n.lengthVia(m) >= facts.Endless {
			return tokens
		}
		switch m.Kind {
		case graph.Shift:
			tokens = append(tokens, m.Token)
		case graph.Call:
			tokens = n.Complete(tokens, m.Callee, detours, rng)
		}
		id = m.To
	}
}

// Lead appends a text that leads from its machine's start to a state, with detours as for Complete.
func (n *Net) Lead(tokens []grammar.TokenID, s graph.StateID, detours *int, rng *rand.Rand) []grammar.TokenID {
	edges := n.Paths.Into(s)
	if *detours == 0 || len(edges) == 0 || n.Paths.LeadLength(s) == facts.Endless {
		return n.Paths.Lead(tokens, s)
	}
	*detours -= min(len(edges)-1, 1)
	edge := edges[rng.IntN(len(edges))]
	tokens = n.Lead(tokens, edge.From, detours, rng)
	o := n.Paths.Option(edge)
	if o.Kind == graph.Call {
		return n.Complete(tokens, n.Entry(o.Machine), detours, rng)
	}
	return n.Paths.Across(tokens, o)
}
