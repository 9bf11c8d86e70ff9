package automaton

import (
	"fmt"
	"slices"
	"strings"

	"gzl/internal/bitset"
)

// A StateID indexes an Automaton's States. Parsing starts in state 0.
type StateID int32

// NoState is where an edge leads if precedence removed it.
const NoState StateID = -1

// An Automaton is a set of LR tables. As in bison, it has a state after End, which accepts.
type Automaton struct {
	Grammar   *Grammar
	Algorithm Algorithm
	States    []*State
}

// A State holds the actions that precedence left.
type State struct {
	Core      *Core
	Next      []StateID // by edge of the core
	Lookahead []Set     // by reduction of the core
	Refused   []Symbol  // tokens that precedence made errors
	Conflicts []Symbol  // tokens that still have several actions
}

// An Action is Shift, or else the production to reduce by.
type Action int

// Shift is the action of reading the next token.
const Shift Action = -1

// After returns the state that symbol leads to, or NoState.
func (s *State) After(symbol Symbol) StateID {
	if at := s.Core.Edge(symbol); at >= 0 {
		return s.Next[at]
	}
	return NoState
}

// Actions lists the actions on a token: Shift first, then reductions in the order written.
// It ignores Refused, which overrules them.
func (s *State) Actions(token Symbol) []Action {
	var actions []Action
	if s.After(token) != NoState {
		actions = append(actions, Shift)
	}
	for i, set := range s.Lookahead {
		if set.Has(int(token)) {
			actions = append(actions, Action(s.Core.Reductions[i].Production))
		}
	}
	return actions
}

// Conflicted reports whether any state has a conflict.
func (a *Automaton) Conflicted() bool {
	return slices.ContainsFunc(a.States, func(s *State) bool { return len(s.Conflicts) > 0 })
}

// prune removes the states that cannot be reached, and numbers the rest nearest first.
func (a *Automaton) prune() {
	number := slices.Repeat([]StateID{NoState}, len(a.States))
	number[0] = 0
	kept := []*State{a.States[0]}
	for i := 0; i < len(kept); i++ {
		for edge, to := range kept[i].Next {
			if to == NoState {
				continue
			}
			if number[to] == NoState {
				number[to] = StateID(len(kept))
				kept = append(kept, a.States[to])
			}
			kept[i].Next[edge] = number[to]
		}
	}
	a.States = kept
}

// remerge joins the states that act alike on every input, by partition refinement (Moore 1956).
func (a *Automaton) remerge(budget *Budget) {
	class, count := a.classify(func(key []byte, _ StateID, s *State) []byte {
		key = bitset.AppendKey(bitset.AppendKey(key, s.Core.id), s.Refused...)
		for _, set := range s.Lookahead {
			key = set.AppendKey(key)
		}
		return key
	})
	for before := 0; count != before; {
		if count == len(a.States) || !budget.Spend(0) {
			return
		}
		before = count
		var targets []StateID
		class, count = a.classify(func(key []byte, id StateID, s *State) []byte {
			budget.Spend(len(s.Next))
			targets = append(targets[:0], class[id])
			for _, to := range s.Next {
				if to != NoState {
					to = class[to]
				}
				targets = append(targets, to)
			}
			return bitset.AppendKey(key, targets...)
		})
	}
	a.redirect(class)
}

// classify maps each state to the first one with the same key, and counts the keys.
func (a *Automaton) classify(appendKey func([]byte, StateID, *State) []byte) ([]StateID, int) {
	class, first := make([]StateID, len(a.States)), map[string]StateID{}
	var key []byte
	for id, s := range a.States {
		key = appendKey(key[:0], StateID(id), s)
		leader, known := first[string(key)]
		if !known {
			leader = StateID(id)
			first[string(key)] = leader
		}
		class[id] = leader
	}
	return class, len(first)
}

// redirect leads every edge to the leader of its target's class.
func (a *Automaton) redirect(leader []StateID) {
	for _, s := range a.States {
		for i, to := range s.Next {
			if to != NoState {
				s.Next[i] = leader[to]
			}
		}
	}
	a.prune()
}

// String lists each state's kernel items and actions.
func (a *Automaton) String() string {
	var out strings.Builder
	g := a.Grammar
	for id, s := range a.States {
		fmt.Fprintf(&out, "state %d\n", id)
		for _, item := range s.Core.Kernel {
			fmt.Fprintf(&out, "  %s\n", g.ItemText(item))
		}
		for i, to := range s.Next {
			if to != NoState {
				fmt.Fprintf(&out, "    on %s go to %d\n", g.Names[s.Core.Edges[i].Symbol], to)
			}
		}
		for i, r := range s.Core.Reductions {
			var tokens []string
			for token := range s.Lookahead[i].All() {
				tokens = append(tokens, g.Names[token])
			}
			if len(tokens) > 0 {
				fmt.Fprintf(&out, "    on %s finish %s\n", strings.Join(tokens, " "), g.ItemText(g.LastItem(r.Production)))
			}
		}
		if len(s.Refused) > 0 {
			fmt.Fprintf(&out, "    on %s fail\n", strings.Join(g.Spell(s.Refused), " "))
		}
	}
	return out.String()
}
