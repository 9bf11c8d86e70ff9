package lr

import (
	"slices"
	"strings"
	"unicode"

	"gzl/analysis/grammar"
	"gzl/analysis/graph"
	"gzl/analysis/lr/automaton"
)

// A mask says what may come next. It is two sets of tokens side by side: those
// that may come on the same line, and those that may come after a line break.
type mask automaton.Set

func (m mask) halves() [2]automaton.Set {
	return [2]automaton.Set{automaton.Set(m[:len(m)/2]), automaton.Set(m[len(m)/2:])}
}

func (m mask) and(other mask) mask {
	if other == nil {
		return m
	}
	both := slices.Clone(m)
	automaton.Set(both).Intersect(automaton.Set(other))
	return both
}

// or returns the union, and whether it is more than m. It writes to neither, and m may be nil.
func (m mask) or(other mask) (mask, bool) {
	if m == nil {
		return other, true
	}
	if slices.Equal(m, other) {
		return m, false
	}
	either := slices.Clone(m)
	return either, automaton.Set(either).Union(automaton.Set(other))
}

func (m mask) meets(tokens automaton.Set) bool {
	halves := m.halves()
	return halves[0].Meets(tokens) || halves[1].Meets(tokens)
}

// guards says what predicates tell of the next token. It errs towards allowing.
type guards struct {
	*lowered
	anything mask
	bare     map[grammar.TokenID]bool // written both where trivia is allowed and where it is not
	known    map[*grammar.Expr]mask
}

func newGuards(l *lowered) *guards {
	g := &guards{lowered: l, bare: map[grammar.TokenID]bool{}, known: map[*grammar.Expr]mask{}}
	g.anything = g.maskOf(func(*grammar.Token, bool) bool { return true })
	spaced := map[grammar.TokenID][2]bool{}
	for _, state := range l.net.States {
		for _, o := range state.Options {
			if o.Kind == graph.Shift {
				seen := spaced[o.Token]
				seen[min(len(l.net.Scopes[state.Scope]), 1)] = true
				spaced[o.Token], g.bare[o.Token] = seen, seen[0] && seen[1]
			}
		}
	}
	return g
}

func (g *guards) maskOf(allows func(token *grammar.Token, afterBreak bool) bool) mask {
	m := mask(slices.Repeat(automaton.NewSet(g.bnf.Tokens), 2))
	for half, set := range m.halves() {
		for id, token := range g.net.Grammar.Tokens {
			if allows(token, half == 1) {
				set.Add(id)
			}
		}
	}
	return m
}

// of returns what may come next where a predicate holds.
func (g *guards) of(term *grammar.Expr) mask {
	if g.known[term] == nil {
		g.known[term] = g.maskOf(g.test(term))
	}
	return g.known[term]
}

func (g *guards) test(term *grammar.Expr) func(*grammar.Token, bool) bool {
	switch term.Op {
	case grammar.AtBreak:
		return func(_ *grammar.Token, afterBreak bool) bool { return afterBreak != term.Negate }
	case grammar.AtEnd:
		return func(t *grammar.Token, _ bool) bool {
			if term.Negate {
				return t.ID != grammar.EOF
			}
			return !isSolid(t)
		}
	}
	tokens, single := g.singleTokens(term.Rule, 0)
	return func(t *grammar.Token, _ bool) bool {
		switch {
		case !single:
			return true
		case term.Negate:
			// A bare word may match the front of a longer one, where the predicate's does not.
			return !slices.Contains(tokens, t) || t.Kind != grammar.Literal && t.Kind != grammar.Regex || g.bare[t.ID] && isWord(t)
		default:
			// The predicate has its own candidates, so it may read the same text as another token.
			return slices.ContainsFunc(tokens, func(wanted *grammar.Token) bool { return mayOverlap(wanted, t) })
		}
	}
}

// maxPredicateDepth bounds the rules that are looked through for the tokens of a predicate.
const maxPredicateDepth = 4

// singleTokens lists what a rule matches, if that is always exactly one token.
func (g *guards) singleTokens(rule grammar.RuleID, depth int) ([]*grammar.Token, bool) {
	if depth > maxPredicateDepth || g.firsts[rule] == nil || len(g.wraps[rule]) > 0 {
		return nil, false
	}
	var tokens []*grammar.Token
	for _, o := range g.firsts[rule].options {
		next := g.after[o.Term]
		if next == nil || len(next.options) != 1 || next.options[0].Kind != graph.Close || o.Kind == graph.Test {
			return nil, false
		}
		if o.Kind == graph.Shift {
			tokens = append(tokens, g.net.Grammar.Tokens[o.Token])
			continue
		}
		inner, single := g.singleTokens(o.Rule, depth+1)
		if !single {
			return nil, false
		}
		tokens = append(tokens, inner...)
	}
	return tokens, true
}

// isSolid reports whether a token certainly holds some text.
func isSolid(t *grammar.Token) bool { return t.Kind == grammar.Literal && t.Text != "" }

func isWord(t *grammar.Token) bool {
	return t.Kind == grammar.Literal && strings.IndexFunc(t.Text, unicode.IsLetter) == 0
}

// mayOverlap reports whether two tokens might match at the same place.
func mayOverlap(a, b *grammar.Token) bool {
	if a.ID == grammar.EOF || b.ID == grammar.EOF {
		return !isSolid(a) && !isSolid(b)
	}
	if !isSolid(a) || !isSolid(b) || a.Fold || b.Fold {
		return true
	}
	return strings.HasPrefix(a.Text, b.Text) || strings.HasPrefix(b.Text, a.Text)
}
