package reference

import "slices"

// Productive reports whether the start rule can finish.
func (g *Grammar) Productive() bool { return g.start.productive }

// AllProductive reports whether every rule can finish, used or not, and every $any can match.
func (g *Grammar) AllProductive() bool {
	g.expandAll()
	g.fillAny()
	g.findProductive()
	return !g.idleAny && !slices.ContainsFunc(g.rules, func(r *rule) bool { return !r.productive })
}

// IndentsWithoutTrivia reports whether a rule needs an $indent, though nothing can stand before the first token of a line.
func (g *Grammar) IndentsWithoutTrivia() bool { return g.indents && g.trivia == nil }

// MayLoseRanks reports whether the grammar has the hidden left recursion of which the manual says that
// marks and levels may fail to rank two parses, which are then reported as ambiguous.
func (g *Grammar) MayLoseRanks() bool {
	for _, r := range g.rules {
		emptyInCycle := slices.ContainsFunc(g.rules, func(other *rule) bool { return other.empty && r.leads[other] && other.leads[r] })
		for _, m := range r.start.movesPast((*expr).needsNoToken) {
			hides := m.to != nil && m.to.term.needsNoToken() && slices.ContainsFunc(m.to.movesPast((*expr).needsNoToken), r.isCalledBackBy)
			if hides && (emptyInCycle || m.to.term.op == opRule && !m.to.term.rule.firstChoiceRanksEmpty()) {
				return true
			}
		}
	}
	return false
}

func (r *rule) isCalledBackBy(m *move) bool {
	return m.to != nil && m.to.term.op == opRule && m.to.term.rule.leads[r]
}

// firstChoiceRanksEmpty reports whether a rule's first choice tells if it is empty, and ranks every way with text alike against that.
func (r *rule) firstChoiceRanksEmpty() bool {
	orders := map[[2]bool]bool{}
	for _, m := range r.start.moves {
		if m.to != nil && m.to.term.needsNoToken() {
			return false
		}
		for _, end := range r.start.moves {
			if m.to != nil && end.to == nil {
				orders[[2]bool{m.outranks(end), end.outranks(m)}] = true
			}
		}
	}
	return len(orders) <= 1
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
