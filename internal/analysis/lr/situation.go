package lr

import (
	"maps"
	"slices"

	"gzl/internal/analysis/expect"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/lr/automaton"
	"gzl/internal/bitset"
	"gzl/internal/runtime/engine"
)

// A situation is where in the network an LR stack can be, and what may follow each open node.
//
// Tokens depend on context, so the lexer needs exactly the candidates of the
// stack, with their trivia. Merged states have too many, and know no scopes.
// Situations are the states of a canonical automaton that is built only as far as the input goes.
type situation struct {
	kernel     map[graph.StateID]expect.Set // candidates after the state's machine returns
	next       []*situation                 // by symbol
	candidates *engine.Candidates
}

// situations makes and remembers the situations of a grammar. It is not safe for concurrent use.
type situations struct {
	*lowered
	expected *expect.Table
	known    map[string]*situation
	first    *situation
}

func newSituations(l *lowered, expected *expect.Table) *situations {
	s := &situations{lowered: l, expected: expected, known: map[string]*situation{}}
	s.first = s.intern(map[graph.StateID]expect.Set{l.net.Start: expected.None()})
	return s
}

func (s *situations) intern(kernel map[graph.StateID]expect.Set) *situation {
	var key []byte
	for _, id := range slices.Sorted(maps.Keys(kernel)) {
		key = kernel[id].AppendKey(bitset.AppendKey(key, id))
	}
	if s.known[string(key)] == nil {
		s.known[string(key)] = &situation{kernel: kernel, next: make([]*situation, len(s.bnf.Names))}
	}
	return s.known[string(key)]
}

// candidatesAt returns what the lexer may find in a situation that a token led to.
func (s *situations) candidatesAt(at *situation) *engine.Candidates {
	if at.candidates == nil {
		all := s.expected.None()
		for id, follow := range at.kernel {
			all.AddAll(s.expected.At(id, follow))
		}
		at.candidates = s.expected.Prepare(all)
	}
	return at.candidates
}

// advance returns the situation after a symbol. A part is followed only by a reduction, and so has none.
func (s *situations) advance(at *situation, symbol automaton.Symbol) *situation {
	if at.next[symbol] != nil || s.bnf.IsPart(symbol) {
		return at.next[symbol]
	}
	kernel := map[graph.StateID]expect.Set{}
	for id, follow := range s.closure(at) {
		for _, o := range s.net.States[id].Options {
			if o.Kind == graph.Shift && automaton.Symbol(o.Token) == symbol || o.Kind == graph.Call && s.symbol(o.Rule) == symbol {
				s.widen(kernel, o.To, follow)
			}
		}
		if machine := s.net.States[id].Machine; s.net.Machines[machine].Start == id && !s.bnf.IsToken(symbol) {
			for _, to := range s.wrapsOf(machine, grammar.RuleID(int(symbol)-s.bnf.Tokens)) {
				s.widen(kernel, to, follow)
			}
		}
	}
	at.next[symbol] = s.intern(kernel)
	return at.next[symbol]
}

// wrapsOf returns where a machine can go on once a node of the rule has become a first child.
func (s *situations) wrapsOf(machine graph.MachineID, rule grammar.RuleID) []graph.StateID {
	var targets []graph.StateID
	for id := int(s.net.Machines[machine].Start); id < len(s.net.States) && s.net.States[id].Machine == machine; id++ {
		for _, o := range s.net.States[id].Options {
			if o.Kind == graph.Wrap && o.Term.Rule == rule {
				targets = append(targets, o.To)
			}
		}
	}
	return targets
}

// closure adds the states that are reached without reading a token or ending a node.
func (s *situations) closure(at *situation) map[graph.StateID]expect.Set {
	all := map[graph.StateID]expect.Set{}
	var visit func(graph.StateID, expect.Set)
	visit = func(id graph.StateID, follow expect.Set) {
		if !s.widen(all, id, follow) {
			return
		}
		for _, o := range s.net.States[id].Options {
			switch o.Kind {
			case graph.Test, graph.Open:
				visit(o.To, all[id])
			case graph.Call:
				visit(s.net.Machines[o.Machine].Start, s.expected.At(o.To, all[id]))
			}
		}
	}
	for id, follow := range at.kernel {
		visit(id, follow)
	}
	return all
}

// widen adds to the set of a state, and reports whether that was news.
func (s *situations) widen(sets map[graph.StateID]expect.Set, id graph.StateID, follow expect.Set) bool {
	if sets[id] == nil {
		sets[id] = slices.Clone(follow)
		return true
	}
	return sets[id].AddAll(follow)
}
