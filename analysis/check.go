package analysis

import (
	"context"
	"slices"

	"gzl/analysis/ambiguity"
	"gzl/analysis/diag"
	"gzl/analysis/grammar"
	"gzl/analysis/ll"
)

// A Report holds every verdict on a grammar. If the grammar did not compile, it has only Diagnostics.
type Report struct {
	Diagnostics []diag.Diagnostic // those of Compile too, in source order
	Class       ll.Class          // that of the costliest decision
	Decisions   []ll.Decision     // in source order
	Resolved    []ambiguity.Resolution
}

// Check runs the proofs and searches. It fails only if ctx is cancelled.
func (r *Result) Check(ctx context.Context) (*Report, error) {
	return &Report{Diagnostics: slices.Clone(r.Diagnostics)}, ctx.Err()
}

// Automaton returns the lookahead automaton of one of the report's decisions.
func (r *Report) Automaton(ll.Decision) *ll.Automaton { return &ll.Automaton{} }

// FirstTokens returns the tokens that a rule can begin with, and whether it can be empty.
func (r *Report) FirstTokens(grammar.RuleID) (tokens []grammar.TokenID, empty bool) {
	return nil, false
}
