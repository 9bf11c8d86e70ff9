package lr

import (
	"maps"
	"slices"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/lr/automaton"
	"gzl/parser"
)

// A situation is where in the network an LR stack can be, and what may follow each open node.
//
// Tokens depend on context, so the lexer needs exactly the candidates of the
// stack, with their trivia. Merged states have too many, and know no scopes.
// Situations are the states of a canonical automaton that is built only as far as the input goes.
type situation struct {
	kernel     map[graph.StateID]automaton.Set // candidates after the state's machine returns
	next       []*situation                    // by symbol
	candidates *parser.Candidates
}

// situations makes and remembers the situations of a grammar. It is not safe for concurrent use.
type situations struct {
	*lowered
	runtime *parser.Grammar
	known   map[string]*situation
	views   map[graph.StateID]*view
	first   *situation
}

// A view is what can be read next from a state without returning.
type view struct {
	candidates automaton.Set
	returns    bool
}

func newSituations(l *lowered, runtime *parser.Grammar) *situations {
	s := &situations{lowered: l, runtime: runtime, known: map[string]*situation{}, views: map[graph.StateID]*view{}}
	s.first = s.intern(map[graph.StateID]automaton.Set{l.net.Start: s.newSet()})
	return s
}

// A candidate's number counts tokens fastest, then bareness, then scopes.
func (s *situations) newSet() automaton.Set {
	return automaton.NewSet(2 * s.bnf.Tokens * len(s.net.Scopes))
}

func (s *situations) intern(kernel map[graph.StateID]automaton.Set) *situation {
	var key []byte
	for _, id := range slices.Sorted(maps.Keys(kernel)) {
		key = kernel[id].AppendKey(automaton.AppendKey(key, id))
	}
	if s.known[string(key)] == nil {
		s.known[string(key)] = &situation{kernel: kernel, next: make([]*situation, len(s.bnf.Names))}
	}
	return s.known[string(key)]
}

// candidatesAt returns what the lexer may find in a situation that a token led to.
func (s *situations) candidatesAt(at *situation) *parser.Candidates {
	if at.candidates != nil {
		return at.candidates
	}
	all := s.newSet()
	for id, follow := range at.kernel {
		all.Union(s.ahead(id, follow))
	}
	var list []parser.Candidate
	for n := range all.All {
		kind := n / s.bnf.Tokens
		list = append(list, parser.Candidate{Token: parser.TokenID(n % s.bnf.Tokens), Bare: kind%2 == 1, Scope: kind / 2})
	}
	at.candidates = s.runtime.Candidates(list)
	return at.candidates
}

func (s *situations) ahead(id graph.StateID, follow automaton.Set) automaton.Set {
	v := s.views[id]
	if v == nil {
		v = &view{candidates: s.newSet()}
		s.look(v, map[glance]bool{}, glance{id, s.net.States[id].Scope, true})
		s.views[id] = v
	}
	set := slices.Clone(v.candidates)
	if v.returns {
		set.Union(follow)
	}
	return set
}

// A glance is a state on the way to the next token, with the scope of the gap.
type glance struct {
	state graph.StateID
	scope graph.ScopeID
	outer bool // no call has been entered
}

func (s *situations) look(v *view, seen map[glance]bool, at glance) {
	if seen[at] {
		return
	}
	seen[at] = true
	state := &s.net.States[at.state]
	for _, o := range state.Options {
		next := glance{o.To, at.scope, at.outer}
		switch o.Kind {
		case graph.Shift:
			bare := 1 - min(len(s.net.Scopes[state.Scope]), 1)
			v.candidates.Add((2*int(at.scope)+bare)*s.bnf.Tokens + int(o.Token))
			continue
		case graph.Return:
			v.returns = v.returns || at.outer
			continue
		case graph.Call:
			s.look(v, seen, glance{s.net.Machines[o.Machine].Start, at.scope, false})
			if !s.bnf.Nullable(s.symbol(o.Rule)) {
				continue
			}
		case graph.Wrap:
			if at.outer {
				next.scope = s.net.States[o.To].Scope
			}
		}
		s.look(v, seen, next)
	}
}

// advance returns the situation after a symbol. A part is followed only by a reduction, and so has none.
func (s *situations) advance(at *situation, symbol automaton.Symbol) *situation {
	if at.next[symbol] != nil || s.bnf.IsPart(symbol) {
		return at.next[symbol]
	}
	kernel := map[graph.StateID]automaton.Set{}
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
func (s *situations) closure(at *situation) map[graph.StateID]automaton.Set {
	all := map[graph.StateID]automaton.Set{}
	var visit func(graph.StateID, automaton.Set)
	visit = func(id graph.StateID, follow automaton.Set) {
		if !s.widen(all, id, follow) {
			return
		}
		for _, o := range s.net.States[id].Options {
			switch o.Kind {
			case graph.Test, graph.Open:
				visit(o.To, all[id])
			case graph.Call:
				visit(s.net.Machines[o.Machine].Start, s.ahead(o.To, all[id]))
			}
		}
	}
	for id, follow := range at.kernel {
		visit(id, follow)
	}
	return all
}

// widen adds to the set of a state, and reports whether that was news.
func (s *situations) widen(sets map[graph.StateID]automaton.Set, id graph.StateID, follow automaton.Set) bool {
	if sets[id] == nil {
		sets[id] = slices.Clone(follow)
		return true
	}
	return sets[id].Union(follow)
}
