package reference

import (
	"fmt"
	"maps"
	"slices"
)

// Productive reports whether the start rule can finish.
func (g *Grammar) Productive() bool { return g.start.productive }

// AllProductive reports whether every rule can finish, used or not, and every $any can match.
func (g *Grammar) AllProductive() bool {
	g.expandAll()
	g.fillAny()
	g.findProductive()
	return !g.idleAny && !slices.ContainsFunc(g.rules, func(r *rule) bool { return !r.productive }) &&
		!slices.ContainsFunc(slices.Clone(g.rules), func(r *rule) bool { return !g.canBegin(r, map[string]bool{}) })
}

// canBegin reports whether a rule can end or read a token, if its predicates agree with each other and with some answers.
func (g *Grammar) canBegin(r *rule, answers map[string]bool) bool {
	g.reach(r)
	open := ""
	c := g.fill(0, r.kernel(0), func(predicate *expr, _ scope) bool {
		asks := fmt.Sprint(predicate.op)
		if predicate.op == opAhead {
			asks = argument{expr: predicate.rule.body}.key()
		}
		holds, known := answers[asks]
		if !known {
			open = asks
		}
		return known && holds != predicate.negate
	})
	if can := c.shifts != nil || c.accepts != nil; can || open == "" {
		return can
	}
	return slices.ContainsFunc([]bool{true, false}, func(holds bool) bool {
		more := maps.Clone(answers)
		more[open] = holds
		return g.canBegin(r, more)
	})
}

// IndentsWithoutTrivia reports whether a rule needs an $indent, though nothing can stand before the first token of a line.
func (g *Grammar) IndentsWithoutTrivia() bool { return g.indents && g.trivia == nil }

func (r *rule) isCalledBackBy(m *move) bool {
	return m.to != nil && m.to.term.op == opRule && m.to.term.rule.leads[r]
}

// maxRuns bounds the search of NeverTogether.
const maxRuns = 300

// NeverTogether reports whether it is sure that no run of so many tokens, or fewer, can be followed by each of
// two tokens, which are given by offsets of their definitions. It takes every predicate to hold, but for $eof.
func (g *Grammar) NeverTogether(first, second, tokens int) bool {
	a, b := g.tokenAt(first), g.tokenAt(second)
	if a == nil || b == nil || g.groups != nil || g.canBeTrivia(a) || g.canBeTrivia(b) {
		return false
	}
	type run struct {
		kernel []*item
		length int
	}
	var runs []run
	for _, r := range g.rules {
		if r.name == "" {
			runs = append(runs, run{kernel: r.kernel(0)})
		}
	}
	for i := 0; i < len(runs); i++ {
		next := func(holds func(*expr, scope) bool) map[*token]*column {
			columns := map[*token]*column{}
			for _, l := range g.fill(runs[i].length, runs[i].kernel, holds).shifts {
				t := l.move.to.term.token
				if columns[t] == nil {
					columns[t] = &column{}
				}
				columns[t].reach(l)
			}
			return columns
		}
		if texts := next(beforeText); texts[a] != nil && texts[b] != nil || len(runs) > maxRuns {
			return false
		}
		for _, c := range next(always) {
			if runs[i].length < tokens {
				runs = append(runs, run{c.items, runs[i].length + 1})
			}
		}
	}
	return true
}

func (g *Grammar) tokenAt(offset int) *token {
	for _, t := range g.tokens {
		if t.definition != nil && t.definition.start <= offset && offset < t.definition.end {
			return t
		}
	}
	return nil
}

func (g *Grammar) canBeTrivia(t *token) bool {
	return slices.ContainsFunc(g.trivia, func(u *trivium) bool { return slices.Contains(g.firstTokens(u), t) })
}
