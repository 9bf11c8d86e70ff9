package graph

import (
	"cmp"
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
)

// The ways of a repetition or option.
const (
	Take  = 0
	Leave = 1
)

// A Fork is the place in the grammar as written where two options of a state part.
type Fork struct {
	Span diag.Span

	// Expr is a choice or a repetition. It is nil for the choices that left
	// recursion makes: between two Opens, or a Wrap and anything but a Wrap of the same rule.
	Expr *grammar.Expr
	Ways [2]int // for each option, an index into a choice's Kids, or Take or Leave
}

// Fork returns where two options of a state part.
func (n *Network) Fork(id StateID, first, second int) Fork {
	state := &n.States[id]
	a, b := &state.Options[first], &state.Options[second]
	from := state.from
	if a.Kind == Wrap && b.Kind == Wrap && a.Rule == b.Rule {
		from = n.entries[a.Rule]
	}
	if from != nil {
		x, y := cmp.Or(n.written[a.Term], a.Term), cmp.Or(n.written[b.Term], b.Term)
		if keyOf(x) != keyOf(y) && (n.Hidden == nil || leadsTo(x)(from) && leadsTo(y)(from)) {
			return parting(from, x, y)
		}
	}
	for _, o := range []*Option{a, b} {
		if o.Kind == Wrap {
			return Fork{Span: n.States[o.To].Alt.Span}
		}
	}
	return Fork{Span: n.Grammar.Rules[n.Machines[state.Machine].Rule].Span}
}

// parting follows the ways that lead to both targets for as long as there is one.
func parting(at *junction, a, b *grammar.Expr) Fork {
	toA, toB := leadsTo(a), leadsTo(b)
	for {
		both := slices.IndexFunc(at.ways, func(way *junction) bool { return toA(way) && toB(way) })
		if both < 0 {
			break
		}
		at = at.ways[both]
	}
	ways := [2]int{slices.IndexFunc(at.ways, toA), slices.IndexFunc(at.ways, toB)}
	if at.expr.Greed == grammar.NonGreedy {
		ways[0], ways[1] = ways[1], ways[0]
	}
	return Fork{Span: at.expr.Span, Expr: at.expr, Ways: ways}
}

func leadsTo(target *grammar.Expr) func(*junction) bool {
	known := map[*junction]bool{}
	var leads func(*junction) bool
	leads = func(j *junction) bool {
		switch {
		case j == nil:
			return false
		case j.target != nil:
			return keyOf(j.target) == keyOf(target)
		}
		answer, ok := known[j]
		if !ok {
			answer = slices.ContainsFunc(j.ways, leads)
			known[j] = answer
		}
		return answer
	}
	return leads
}

// Tangled reports whether the rule that holds a fork can come to one child, or to its end,
// in two ways with no child between, as `("a"?)?` can. One mark may then not rank two options.
func (n *Network) Tangled(fork Fork) bool {
	roots := map[*junction]bool{}
	for _, state := range n.States {
		if state.Rule == grammar.NoRule {
			continue
		}
		if whole := n.Grammar.Rules[state.Rule].Whole; whole.File == fork.Span.File && whole.Start <= fork.Span.Start && fork.Span.End <= whole.End {
			roots[state.from], roots[n.entries[state.Rule]] = true, true
		}
	}
	for root := range roots {
		if root.rejoins(map[targetKey]bool{}) {
			return true
		}
	}
	return false
}

// rejoins reports whether j leads to a target twice, or to one that is already seen.
func (j *junction) rejoins(seen map[targetKey]bool) bool {
	if j == nil {
		return false
	}
	if j.target == nil {
		return slices.ContainsFunc(j.ways, func(way *junction) bool { return way.rejoins(seen) })
	}
	key := keyOf(j.target)
	again := seen[key]
	seen[key] = true
	return again
}
