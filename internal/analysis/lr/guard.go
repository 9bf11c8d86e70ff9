package lr

import (
	"slices"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/lr/automaton"
	"gzl/internal/bitset"
)

// A mask says what may come next. It is two sets of tokens side by side: those
// that may come on the same line, and those that may come after a line break.
// Masks are shared, so nothing writes to one.
type mask automaton.Set

func (m mask) halves() [2]automaton.Set {
	return [2]automaton.Set{automaton.Set(m[:len(m)/2]), automaton.Set(m[len(m)/2:])}
}

// and returns the intersection; other may be nil, which allows anything.
func (m mask) and(other mask) mask {
	if other == nil {
		return m
	}
	return mask(automaton.Set(m).Common(automaton.Set(other)))
}

// or returns the union, and whether it is more than m, which may be nil.
func (m mask) or(other mask) (mask, bool) {
	if m == nil {
		return other, true
	}
	return mask(automaton.Set(other).Union(automaton.Set(m))), !automaton.Set(other).Within(automaton.Set(m))
}

func (m mask) meets(tokens automaton.Set) bool {
	halves := m.halves()
	return halves[0].Meets(tokens) || halves[1].Meets(tokens)
}

// maskOf returns what may come next where a predicate holds.
func (l *lowered) maskOf(term *grammar.Expr) mask {
	if l.masks[term] == nil {
		sameLine, afterBreak := l.flat.Allows(new(l.options[term]))
		l.masks[term] = mask(slices.Concat(sameLine, afterBreak))
	}
	return l.masks[term]
}

// follows returns, by production, the tokens that can follow it anywhere, less those that predicates on the way rule out.
func (l *lowered) follows(budget *automaton.Budget) []automaton.Set {
	after := bitset.NewMany[int](len(l.bnf.Names), l.bnf.Tokens)
	after[l.symbol(l.net.Grammar.Start)].Add(int(automaton.End))
	follows, next := bitset.NewMany[int](len(l.paths), l.bnf.Tokens), bitset.New[int](l.bnf.Tokens)
	for grew := true; grew; {
		grew = false
		for production, p := range l.paths {
			if !budget.Spend(len(p.steps) * len(next)) {
				return nil
			}
			written := l.bnf.Productions[production]
			copy(next, after[written.Left])
			steps := l.narrow(next, p.steps, len(written.Right))
			copy(follows[production], next)
			for dot, symbol := range slices.Backward(written.Right) {
				grew = after[symbol].AddAll(next) || grew
				if !l.bnf.Nullable(symbol) {
					clear(next)
				}
				next.AddAll(l.bnf.First(symbol))
				steps = l.narrow(next, steps, dot)
			}
		}
	}
	return follows
}

// narrow applies the predicates among the last steps that stand at dot, and returns the steps before them.
func (l *lowered) narrow(tokens automaton.Set, steps []step, dot int) []step {
	for ; len(steps) > 0 && steps[len(steps)-1].dot == dot; steps = steps[:len(steps)-1] {
		if term := steps[len(steps)-1].term; term.IsPredicate() {
			halves := l.maskOf(term).halves()
			tokens.Intersect(halves[0].Union(halves[1]))
		}
	}
	return steps
}
