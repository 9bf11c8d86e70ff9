// Package lr applies LR(1) analysis to a grammar's network: proofs that a
// decision is unambiguous, the LR classes of @require, reports of conflicts, and
// a parser that drives the tables.
package lr

import (
	"slices"
	"strconv"

	"gzl/internal/analysis/flat"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/lr/automaton"
	"gzl/internal/bitset"
)

// A point lies between two children of a rule's node. The states of the
// network that have the same ways on are one point, whatever their machine.
type point struct {
	rule    grammar.RuleID
	options []graph.Option
	ranks   []graph.Rank
	entries int              // the paths that end here or pass through
	part    automaton.Symbol // derives the rest of the node, if several paths end here
}

// A step is an option that a production takes.
type step struct {
	from *point        // nil for the first child of a left-recursive alternative
	term *grammar.Expr // an occurrence, or the Alternative that ends
	dot  int           // the symbols before it; a predicate or an end is no symbol
}

// A path is the steps of one production.
type path struct {
	rule  grammar.RuleID
	steps []step
}

// end returns the step that ends the node, unless the production goes on in a part.
func (p path) end() (step, bool) {
	if len(p.steps) == 0 {
		return step{}, false
	}
	last := p.steps[len(p.steps)-1]
	return last, last.term.Op == grammar.Alternative
}

// lowered is a grammar as plain BNF.
//
// Each production is a path through a rule, and where paths join, the rest of
// the rule becomes a right-recursive part. So nothing is reduced before its node
// ends, and repetitions and options add no conflict (Heilbrunner 1979). A rule
// that is plain BNF already comes out as it was written.
type lowered struct {
	net   *graph.Network
	flat  *flat.Net // says what predicates allow
	bnf   *automaton.Grammar
	paths []path // by production

	points  []*point                       // by state; nil at a machine's start and at corners
	after   map[*grammar.Expr]*point       // by occurrence
	options map[*grammar.Expr]graph.Option // by occurrence: one that matches it, a Wrap if there is any
	firsts  []*point                       // by rule: before a first child that is not left-recursive
	wraps   [][]*grammar.Expr              // by rule: its left-recursive first children
	rules   []grammar.RuleID               // those that the start rule uses
	uses    [][]step                       // by rule: where it is a child
	joins   []*point                       // those with a part

	masks     map[*grammar.Expr]mask // by predicate
	leftovers map[exit]automaton.Set
}

// lower returns the prepared grammar, or the budget's error.
func lower(flattened *flat.Net, budget *automaton.Budget) (*lowered, error) {
	net := flattened.Graph
	g := net.Grammar
	l := &lowered{
		net:       net,
		flat:      flattened,
		masks:     map[*grammar.Expr]mask{},
		bnf:       &automaton.Grammar{Tokens: len(g.Tokens)},
		points:    make([]*point, len(net.States)),
		after:     map[*grammar.Expr]*point{},
		options:   map[*grammar.Expr]graph.Option{},
		firsts:    make([]*point, len(g.Rules)),
		wraps:     make([][]*grammar.Expr, len(g.Rules)),
		uses:      make([][]step, len(g.Rules)),
		leftovers: map[exit]automaton.Set{},
	}
	for _, token := range g.Tokens {
		l.addSymbol(token.Display, false)
	}
	for _, rule := range g.Rules {
		l.addSymbol(rule.Display, false)
	}
	l.findPoints()
	l.findOccurrences()
	l.findJoins()
	l.add(l.addSymbol("$input", false), []automaton.Symbol{l.symbol(g.Start), automaton.End}, path{rule: grammar.NoRule})
	for _, rule := range l.rules {
		for _, s := range l.openings(rule) {
			l.extend(l.symbol(rule), nil, path{rule: rule}, s, budget)
		}
	}
	for _, p := range l.joins {
		for _, o := range p.options {
			l.extend(p.part, nil, path{rule: p.rule}, step{from: p, term: o.Term}, budget)
		}
	}
	if !budget.Spend(0) {
		return nil, budget.Err()
	}
	l.bnf.Prepare()
	if slices.Contains(l.bnf.Guarded, true) {
		l.bnf.Follows = l.follows(budget)
	}
	return l, budget.Err()
}

func (l *lowered) symbol(rule grammar.RuleID) automaton.Symbol {
	return automaton.Symbol(l.bnf.Tokens + int(rule))
}

func (l *lowered) addSymbol(name string, part bool) automaton.Symbol {
	l.bnf.Names, l.bnf.Part = append(l.bnf.Names, name), append(l.bnf.Part, part)
	return automaton.Symbol(len(l.bnf.Names) - 1)
}

func (l *lowered) add(left automaton.Symbol, right []automaton.Symbol, p path) {
	l.bnf.Productions = append(l.bnf.Productions, automaton.Production{Left: left, Right: slices.Clone(right)})
	l.bnf.Guarded = append(l.bnf.Guarded, slices.ContainsFunc(p.steps, func(s step) bool { return s.term.IsPredicate() }))
	l.paths = append(l.paths, path{p.rule, slices.Clone(p.steps)})
}

func (l *lowered) findPoints() {
	numbers, byTerms, byOptions := map[*grammar.Expr]int{}, map[string]*point{}, map[*graph.Option]*point{}
	for id, state := range l.net.States {
		if len(state.Options) == 0 || state.Options[0].Term == nil || state.Options[0].Kind == graph.Wrap {
			continue
		}
		l.points[id] = byOptions[&state.Options[0]]
		if l.points[id] != nil {
			continue
		}
		var key []byte
		for _, o := range state.Options {
			if numbers[o.Term] == 0 {
				numbers[o.Term] = len(numbers) + 1
			}
			key = bitset.AppendKey(key, numbers[o.Term])
		}
		for _, rank := range state.Ranks {
			key = bitset.AppendKey(key, rank.Winner, rank.Loser)
		}
		if byTerms[string(key)] == nil {
			byTerms[string(key)] = &point{rule: state.Rule, options: state.Options, ranks: state.Ranks}
		}
		l.points[id], byOptions[&state.Options[0]] = byTerms[string(key)], byTerms[string(key)]
	}
}

// findOccurrences notes how each rule begins, and where each occurrence leads.
func (l *lowered) findOccurrences() {
	for _, state := range l.net.States {
		for _, o := range state.Options {
			known, seen := l.options[o.Term]
			switch {
			case o.Kind == graph.Open:
				l.firsts[o.Rule] = l.points[o.To]
			case o.Kind == graph.Wrap && known.Kind != graph.Wrap:
				l.wraps[o.Rule] = append(l.wraps[o.Rule], o.Term)
				l.options[o.Term], l.after[o.Term] = o, l.points[o.To]
			case !seen && o.Kind != graph.Close && o.Term != nil:
				l.options[o.Term], l.after[o.Term] = o, l.points[o.To]
			}
		}
	}
}

// openings returns the first steps of a rule, in the order written.
func (l *lowered) openings(rule grammar.RuleID) []step {
	var steps []step
	for _, term := range l.wraps[rule] {
		steps = append(steps, step{term: term})
	}
	if first := l.firsts[rule]; first != nil {
		for _, o := range first.options {
			steps = append(steps, step{from: first, term: o.Term})
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int { return a.term.Span.Start - b.term.Span.Start })
	return steps
}

// findJoins lists the rules in use, and gives a part to each point with a choice that several paths reach.
func (l *lowered) findJoins() {
	l.rules = []grammar.RuleID{l.net.Grammar.Start}
	used, noted := map[grammar.RuleID]bool{l.rules[0]: true}, map[*grammar.Expr]bool{}
	for i := 0; i < len(l.rules); i++ {
		parts := 0
		for work := l.openings(l.rules[i]); len(work) > 0; {
			s := work[0]
			work = work[1:]
			if s.term.Op == grammar.RuleRef && !noted[s.term] {
				noted[s.term] = s.from != nil // a left-recursive first child may also come later, in a loop
				l.uses[s.term.Rule] = append(l.uses[s.term.Rule], s)
				if !used[s.term.Rule] {
					used[s.term.Rule], l.rules = true, append(l.rules, s.term.Rule)
				}
			}
			p := l.after[s.term]
			if p == nil {
				continue
			}
			p.entries++
			if p.entries == 1 || len(p.options) == 1 {
				for _, o := range p.options {
					work = append(work, step{from: p, term: o.Term})
				}
			} else if p.entries == 2 {
				parts++
				p.part = l.addSymbol(l.net.Grammar.Rules[p.rule].Display+partMark+strconv.Itoa(parts), true)
				l.joins = append(l.joins, p)
			}
		}
	}
}

// extend adds the productions that begin with right and go on with next.
func (l *lowered) extend(left automaton.Symbol, right []automaton.Symbol, p path, next step, budget *automaton.Budget) {
	next.dot = len(right)
	p.steps = append(p.steps, next)
	switch next.term.Op {
	case grammar.TokenRef:
		right = append(right, automaton.Symbol(next.term.Token))
	case grammar.RuleRef:
		right = append(right, l.symbol(next.term.Rule))
	}
	to := l.after[next.term]
	switch {
	case to != nil && to.part == 0:
		for _, o := range to.options {
			l.extend(left, right, p, step{from: to, term: o.Term}, budget)
		}
	case !budget.Spend(stepsPerSymbol * len(p.steps)):
	case to != nil:
		l.add(left, append(right, to.part), p)
	case next.term.Op == grammar.Alternative:
		l.add(left, right, p)
	}
}

// stepsPerSymbol stands for the memory that each symbol of a production takes.
const stepsPerSymbol = 40

// partMark stands between a rule's name and the number of its part.
const partMark = "'"
