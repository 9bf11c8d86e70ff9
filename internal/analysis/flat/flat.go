// Package flat is the network reduced to its language, for lookahead and for the
// search for ambiguity. Only Shifts, Calls and Tests remain, a rule has one
// machine whatever its scopes, and states with the same moves are one state.
//
// A Net grows as it is asked questions, so it is not safe for concurrent use.
package flat

import (
	"cmp"
	"slices"

	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/bitset"
)

// mergeRounds bounds the merging of equal states, which only saves work later.
// Nearly everything merges in the first round.
const mergeRounds = 4

// A StateID stands for a language: what is left of one call.
type StateID int32

// Done is the state that can only return.
const Done StateID = 0

// A Move is a Shift, a Call or a Test.
type Move struct {
	Kind   graph.Kind
	Token  grammar.TokenID
	Callee StateID // of a Call, or of a Test of a term
	To     StateID
	Term   *grammar.Expr // of a Test
}

// A State lists the ways on. It must not be changed.
type State struct {
	Moves []Move
	Ends  bool // it can return at once

	First       facts.Tokens // holds every token that can come first
	Empty       bool         // it can return with no token, if predicates hold
	SurelyEmpty bool         // it can do so whatever predicates say
	Length      int          // of its shortest text

	source  graph.StateID // that has the same language, or -1
	members []StateID     // if it stands for any run of these frames
	tests   bool          // it can come to a Test before any token
	shifts  StateID       // cache for OnlyShifts
	reads   StateID       // cache for OnlyReads
	before  facts.Tokens  // cache for endsBefore
}

// A Net is a flattened network.
type Net struct {
	Graph  *graph.Network
	Paths  *facts.Paths
	States []*State

	// Decisions holds one of each set of states that differ only in scope or in
	// the occurrence before them, for the rules that the start rule leads to.
	Decisions []graph.StateID

	Contexts []*Context

	all, none facts.Tokens // of the tokens that some rule reads
	of        []StateID
	model     []graph.MachineID   // by machine: the one that stands for it
	copies    [][]graph.MachineID // by model
	single    map[Move]StateID
	contextTable
	stackTable
	guardTable
}

// New flattens a network.
func New(paths *facts.Paths) *Net {
	net := paths.Net
	n := &Net{
		Graph: net, Paths: paths, single: map[Move]StateID{},
		all: facts.NewTokens(net.Grammar), none: facts.NewTokens(net.Grammar),
	}
	n.findModels()
	n.flatten()
	n.merge()
	n.findFirsts(func(Move) facts.Tokens { return n.all })
	n.initStacks()
	n.initGuards()
	n.findContexts()
	return n
}

// statesOf returns a machine's states, which are consecutive.
func (n *Net) statesOf(m graph.MachineID) []graph.State {
	states := n.Graph.States[n.Graph.Machines[m].Start:]
	if int(m)+1 < len(n.Graph.Machines) {
		return states[:n.Graph.Machines[m+1].Start-n.Graph.Machines[m].Start]
	}
	return states
}

// findModels groups the machines that differ only in scope. Left recursion through several
// scopes can give two machines of one rule different states, and then their callers differ too.
func (n *Net) findModels() {
	n.model = make([]graph.MachineID, len(n.Graph.Machines))
	for groups, before := 0, -1; groups != before; {
		byKey, models := map[string]graph.MachineID{}, make([]graph.MachineID, len(n.model))
		var key []byte
		for i, machine := range n.Graph.Machines {
			m := graph.MachineID(i)
			key = bitset.AppendKey(key[:0], int32(machine.Rule), int32(n.model[m]))
			for _, state := range n.statesOf(m) {
				key = bitset.AppendKey(key, int32(state.Rule))
				for _, o := range state.Options {
					switch o.Kind {
					case graph.Call:
						key = bitset.AppendKey(key, n.model[o.Machine])
					case graph.Wrap:
						key = bitset.AppendKey(key, o.To-machine.Start)
					}
				}
			}
			if _, known := byKey[string(key)]; !known {
				byKey[string(key)] = m
			}
			models[m] = byKey[string(key)]
		}
		n.model, groups, before = models, len(byKey), groups
	}
	n.copies = make([][]graph.MachineID, len(n.model))
	for m, model := range n.model {
		n.copies[model] = append(n.copies[model], graph.MachineID(m))
	}
}

// Model returns the machine that stands for m.
func (n *Net) Model(m graph.MachineID) graph.MachineID { return n.model[m] }

// In returns the state of machine m that matches a state of the same rule in another scope.
func (n *Net) In(m graph.MachineID, s graph.StateID) graph.StateID {
	return s - n.Graph.Machines[n.Graph.States[s].Machine].Start + n.Graph.Machines[m].Start
}

// Twins returns all the states that one of Decisions stands for.
func (n *Net) Twins(s graph.StateID) []graph.StateID {
	var twins []graph.StateID
	m := n.Graph.States[s].Machine
	for i, state := range n.statesOf(m) {
		if len(state.Options) > 0 && &state.Options[0] == &n.Graph.States[s].Options[0] {
			for _, other := range n.copies[m] {
				twins = append(twins, n.Graph.Machines[other].Start+graph.StateID(i))
			}
		}
	}
	return twins
}

// Of returns the flat form of a state.
func (n *Net) Of(s graph.StateID) StateID { return n.of[n.In(n.model[n.Graph.States[s].Machine], s)] }

// Entry returns the state in which a machine starts.
func (n *Net) Entry(m graph.MachineID) StateID { return n.Of(n.Graph.Machines[m].Start) }

func structural(k graph.Kind) bool { return k == graph.Open || k == graph.Close || k == graph.Wrap }

func (n *Net) flatten() {
	n.States = []*State{{Ends: true, source: -1}}
	n.of = make([]StateID, len(n.Graph.States))
	byOptions := map[*graph.Option]StateID{}
	for s, state := range n.Graph.States {
		if n.model[state.Machine] != state.Machine {
			continue
		}
		source := n.pastStructure(graph.StateID(s))
		var key *graph.Option
		if options := n.Graph.States[source].Options; len(options) > 0 {
			key = &options[0]
		}
		if byOptions[key] == Done {
			byOptions[key] = StateID(len(n.States))
			n.States = append(n.States, &State{source: source})
		}
		n.of[s] = byOptions[key]
	}
	visited := make([]int, len(n.Graph.States))
	for id, state := range n.States[1:] {
		n.gather(state, state.source, visited, id+1)
		state.Length = n.Paths.RestLength(state.source)
	}
}

// pastStructure skips the states whose one option reads nothing.
func (n *Net) pastStructure(s graph.StateID) graph.StateID {
	for {
		options := n.Graph.States[s].Options
		if len(options) != 1 || !structural(options[0].Kind) || n.Paths.RestLength(s) == facts.Endless {
			return s
		}
		s = options[0].To
	}
}

func (n *Net) gather(into *State, s graph.StateID, visited []int, stamp int) {
	visited[s] = stamp
	for i := range n.Graph.States[s].Options {
		o := &n.Graph.States[s].Options[i]
		switch {
		case o.Kind == graph.Return:
			into.Ends = true
		case !structural(o.Kind):
			into.Moves = append(into.Moves, n.move(o))
		case visited[o.To] != stamp:
			n.gather(into, o.To, visited, stamp)
		}
	}
}

func (n *Net) move(o *graph.Option) Move {
	m := Move{Kind: o.Kind, Token: o.Token, To: n.Of(o.To)}
	if o.Kind == graph.Shift {
		n.all.Add(o.Token)
	}
	if o.Kind == graph.Test {
		m.Term = o.Term
	}
	if o.Kind == graph.Call || o.Kind == graph.Test && o.Term.Op == grammar.Ahead {
		m.Callee = n.Entry(o.Machine)
	}
	return m
}

// merge joins states whose moves are the same. Those merged away stay in States, unused.
func (n *Net) merge() {
	into := make([]StateID, len(n.States))
	for id := range into {
		into[id] = StateID(id)
	}
	find := func(id StateID) StateID {
		for into[id] != id {
			id = into[id]
		}
		return id
	}
	var key []byte
	for round, changed := 0, true; round < mergeRounds && changed; round++ {
		changed = false
		byKey := map[string]StateID{string(n.States[Done].key(nil)): Done}
		for id := StateID(len(n.States) - 1); id > Done; id-- {
			if into[id] != id {
				continue
			}
			n.States[id].redirect(find)
			key = n.States[id].key(key[:0])
			if twin, known := byKey[string(key)]; known {
				into[id], changed, n.States[id].Moves = twin, true, nil
			} else {
				byKey[string(key)] = id
			}
		}
	}
	for _, state := range n.States {
		state.redirect(find)
	}
	for s, id := range n.of {
		n.of[s] = find(id)
	}
}

// redirect also sorts the moves, Shifts first and by token, and drops repeats.
func (s *State) redirect(to func(StateID) StateID) {
	for i := range s.Moves {
		s.Moves[i].To, s.Moves[i].Callee = to(s.Moves[i].To), to(s.Moves[i].Callee)
	}
	slices.SortStableFunc(s.Moves, func(a, b Move) int {
		return cmp.Or(int(a.Kind)-int(b.Kind), int(a.Token-b.Token), int(a.Callee-b.Callee), int(a.To-b.To))
	})
	s.Moves = slices.Compact(s.Moves)
}

func (s *State) key(key []byte) []byte {
	if s.Ends {
		key = append(key, 0xff)
	}
	for _, m := range s.Moves {
		key = bitset.AppendKey(key, int32(m.Kind), int32(m.Token), int32(m.Callee), int32(m.To))
		if m.Kind == graph.Test {
			key = append(key, byte(m.Term.Op), bit(m.Term.Negate))
		}
	}
	return key
}

func bit(b bool) byte {
	if b {
		return 1
	}
	return 0
}
