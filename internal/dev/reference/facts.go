package reference

import "slices"

// Productive reports whether the start rule can finish.
func (g *Grammar) Productive() bool { return g.start.productive }

// AllProductive reports whether every rule can finish, used or not.
func (g *Grammar) AllProductive() bool {
	for _, st := range g.statements {
		if st.body != nil && st.params == nil {
			g.expand(st.name, nil)
		}
	}
	g.fillAny()
	g.findProductive()
	return !slices.ContainsFunc(g.rules, func(r *rule) bool { return !r.productive })
}

// IndentsWithoutTrivia reports whether a rule needs an $indent, though nothing can stand before the first token of a line.
func (g *Grammar) IndentsWithoutTrivia() bool { return g.indents && g.trivia == nil }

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
