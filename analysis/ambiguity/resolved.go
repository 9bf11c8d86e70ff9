// Package ambiguity finds the texts that have two parses, and judges the operators that rank them.
package ambiguity

import (
	"gzl/analysis/diag"
	"gzl/analysis/grammar"
)

// A Resolution is an ambiguity that an operator ranks.
type Resolution struct {
	Span    diag.Span // the "/", greediness mark or %level
	Rule    grammar.RuleID
	Example string // a whole input with two parses
	Winner  string // the tree that is chosen, as an S-expression
	Loser   string
}
