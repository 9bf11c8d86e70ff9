// Package ll finds the cheapest kind of lookahead that settles each decision.
package ll

import (
	"cmp"
	"fmt"

	"gzl/analysis/diag"
	"gzl/analysis/grammar"
	"gzl/analysis/graph"
)

// Strategy is a way to decide, from the cheapest.
type Strategy uint8

// The strategies.
const (
	Fixed    Strategy = iota // K tokens are enough
	Cyclic                   // an automaton with a loop
	Full                     // the caller picks the automaton
	Superset                 // an automaton for lookahead that nests, widened to a regular language
	Nested                   // only following the options on the real stack
)

// A Class is what a decision costs.
type Class struct {
	Strategy Strategy
	K        int // for Fixed
}

// String returns LL(1), LL(2)..., LL(*), full-LL, superset or nested.
func (c Class) String() string {
	if c.Strategy == Fixed {
		return fmt.Sprintf("LL(%d)", max(c.K, 1))
	}
	return [...]string{Cyclic: "LL(*)", Full: "full-LL", Superset: "superset", Nested: "nested"}[c.Strategy]
}

// Compare orders classes from the cheapest.
func (c Class) Compare(other Class) int {
	return cmp.Or(cmp.Compare(c.Strategy, other.Strategy), cmp.Compare(c.K, other.K))
}

// A Decision is a place in the grammar as written that has several ways on.
type Decision struct {
	State  graph.StateID // the costliest of the states that stand for it
	Rule   grammar.RuleID
	Span   diag.Span // the choice or repetition
	Class  Class
	Reason string // why it needs that class; empty for LL(1)
}

// An Automaton shows how a decision reads ahead. It starts at States[0].
type Automaton struct {
	Options   []string // what each option of the decision does, in the author's words
	States    []AutomatonState
	Truncated bool // states were left out
}

// An AutomatonState has either edges or an outcome.
type AutomatonState struct {
	Edges   []Edge
	Options []int // still possible here; with no edges and several options, the real stack decides
}

// An Edge reads any one of some tokens.
type Edge struct {
	Tokens []grammar.TokenID
	To     int
}
