// Package ll finds the cheapest kind of lookahead that settles each decision.
package ll

import (
	"cmp"
	"fmt"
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
