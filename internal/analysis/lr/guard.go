package lr

import (
	"slices"
	"strings"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/lr/automaton"
	"gzl/internal/analysis/pattern"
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
	known    map[question]mask
	patterns map[*grammar.Token]*pattern.Pattern
}

func newGuards(l *lowered) *guards {
	g := &guards{
		lowered: l, bare: map[grammar.TokenID]bool{},
		known: map[question]mask{}, patterns: map[*grammar.Token]*pattern.Pattern{},
	}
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
	key := question{term.Op, term.Rule, term.Negate}
	if g.known[key] == nil {
		g.known[key] = g.maskOf(g.test(term))
	}
	return g.known[key]
}

// A question is what equal predicates have in common.
type question struct {
	op     grammar.Op
	rule   grammar.RuleID
	negate bool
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
	openings := [2]*opening{g.open(term.Rule, false), g.open(term.Rule, true)}
	return func(t *grammar.Token, afterBreak bool) bool {
		o := openings[0]
		if afterBreak {
			o = openings[1]
		}
		// The predicate has its own candidates, so it may read the same text as another token.
		rival := func(other *grammar.Token) bool { return g.mayOverlap(t, other) }
		switch {
		case o.vague:
			return true
		case !term.Negate:
			return slices.ContainsFunc(o.tokens, rival)
		case !o.enough[t] || t.Regex == nil || g.bare[t.ID] && t.IsWord(): // a bare word may match where the predicate's does not
			return true
		}
		return slices.ContainsFunc(o.tokens, func(other *grammar.Token) bool { return !o.enough[other] && rival(other) })
	}
}

// narrow removes the tokens that cannot come next where a predicate holds.
func (g *guards) narrow(tokens automaton.Set, term *grammar.Expr) {
	halves := g.of(term).halves()
	either := slices.Clone(halves[0])
	either.Union(halves[1])
	tokens.Intersect(either)
}

// follows returns, by production, the tokens that can follow it anywhere, less those that predicates on the way rule out.
func (g *guards) follows(budget *automaton.Budget) []automaton.Set {
	after := automaton.NewSets(len(g.bnf.Names), g.bnf.Tokens)
	after[g.symbol(g.net.Grammar.Start)].Add(int(automaton.End))
	follows, next := automaton.NewSets(len(g.paths), g.bnf.Tokens), automaton.NewSet(g.bnf.Tokens)
	for grew := true; grew; {
		grew = false
		for production, p := range g.paths {
			if !budget.Spend(len(p.steps) * len(next)) {
				return nil
			}
			written := g.bnf.Productions[production]
			copy(next, after[written.Left])
			steps := p.steps
			for dot := len(written.Right); dot >= 0; dot-- {
				if dot < len(written.Right) {
					symbol := written.Right[dot]
					grew = after[symbol].Union(next) || grew
					if !g.bnf.Nullable(symbol) {
						clear(next)
					}
					next.Union(g.bnf.First(symbol))
				}
				steps = g.narrowAt(next, steps, dot)
				if dot == len(written.Right) {
					copy(follows[production], next)
				}
			}
		}
	}
	return follows
}

// narrowAt applies the predicates among the last steps that stand at dot, and returns the steps before them.
func (g *guards) narrowAt(tokens automaton.Set, steps []step, dot int) []step {
	for ; len(steps) > 0 && steps[len(steps)-1].dot == dot; steps = steps[:len(steps)-1] {
		if term := steps[len(steps)-1].term; isPredicate(term) {
			g.narrow(tokens, term)
		}
	}
	return steps
}

// An opening is how the term of a predicate can begin.
type opening struct {
	*lowered
	afterBreak bool
	tokens     []*grammar.Token
	enough     map[*grammar.Token]bool // once it is read, the term has matched
	vague      bool                    // it may match without a token
	seen       map[certainty]bool
	wrapped    map[*grammar.Expr]bool
}

// A certainty is a place, whether the way to it is sure to be open, and whether the term matches if its rule ends.
type certainty struct {
	at         *place
	sure, last bool
}

func (g *guards) open(rule grammar.RuleID, afterBreak bool) *opening {
	o := &opening{lowered: g.lowered, afterBreak: afterBreak, enough: map[*grammar.Token]bool{}, seen: map[certainty]bool{}, wrapped: map[*grammar.Expr]bool{}}
	o.enter(rule, true, true)
	return o
}

func (o *opening) enter(rule grammar.RuleID, sure, last bool) {
	o.visit(certainty{o.firsts[rule], sure, last})
	for _, term := range o.wraps[rule] {
		if !o.wrapped[term] {
			o.wrapped[term] = true
			o.enter(term.Rule, false, false)
		}
	}
}

func (o *opening) visit(c certainty) {
	if c.at == nil || o.seen[c] {
		return
	}
	o.seen[c] = true
	for _, option := range c.at.options {
		term, next := option.Term, o.after[option.Term]
		last := c.last && next != nil && slices.ContainsFunc(next.options, func(n graph.Option) bool { return n.Kind == graph.Close })
		switch term.Op {
		case grammar.Alternative:
			o.vague = true
		case grammar.TokenRef:
			token := o.net.Grammar.Tokens[term.Token]
			o.tokens, o.enough[token] = append(o.tokens, token), o.enough[token] || c.sure && last
		case grammar.RuleRef:
			o.enter(term.Rule, c.sure, last)
		default:
			o.visit(certainty{next, c.sure && term.Op == grammar.AtBreak && o.afterBreak != term.Negate, c.last})
		}
	}
}

// isSolid reports whether a token certainly holds some text.
func isSolid(t *grammar.Token) bool { return t.Kind == grammar.Literal && t.Text != "" }

// mayOverlap reports whether two tokens might match at the same place.
func (g *guards) mayOverlap(a, b *grammar.Token) bool {
	switch {
	case a.ID == grammar.EOF || b.ID == grammar.EOF:
		return !isSolid(a) && !isSolid(b)
	case a.Regex == nil || b.Regex == nil:
		return true
	case isSolid(a) && isSolid(b) && !a.Fold && !b.Fold:
		return strings.HasPrefix(a.Text, b.Text) || strings.HasPrefix(b.Text, a.Text)
	}
	p, q := g.pattern(a), g.pattern(b)
	return p.Matches("") || q.Matches("") || pattern.CanBeginAlike(p, q)
}

func (g *guards) pattern(t *grammar.Token) *pattern.Pattern {
	if g.patterns[t] == nil {
		g.patterns[t] = pattern.Of(t)
	}
	return g.patterns[t]
}
