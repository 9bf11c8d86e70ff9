package lr

import (
	"maps"
	"slices"

	"gzl/analysis/grammar"
	"gzl/analysis/graph"
	"gzl/analysis/lr/automaton"
)

// A bracket is a closing token and the tokens that open it, such that every node
// that opens one also closes it. All parses of a text then agree on where it closes.
type bracket struct {
	openers []grammar.TokenID
	closer  grammar.TokenID
	closes  map[grammar.RuleID]bool // rules that end with the closer of their caller's bracket
}

// weight returns how a term changes the depth of nesting.
func (b *bracket) weight(term *grammar.Expr) int {
	switch {
	case term.Op == grammar.TokenRef && slices.Contains(b.openers, term.Token):
		return 1
	case term.Op == grammar.TokenRef && term.Token == b.closer, term.Op == grammar.RuleRef && b.closes[term.Rule]:
		return -1
	}
	return 0
}

// exits returns the states that follow the closer, given the state that follows an opener.
func (b *bracket) exits(net *graph.Network, inside graph.StateID) []graph.StateID {
	var exits []graph.StateID
	depths, work := map[graph.StateID]int{inside: 1}, []graph.StateID{inside}
	for i := 0; i < len(work); i++ {
		if depths[work[i]] == 0 {
			exits = append(exits, work[i])
			continue
		}
		for _, o := range net.States[work[i]].Options {
			if _, seen := depths[o.To]; !seen {
				depths[o.To], work = depths[work[i]]+b.weight(o.Term), append(work, o.To)
			}
		}
	}
	return exits
}

// A bracketFinder tries each token as a closer, with the tokens of the same rules as openers.
type bracketFinder struct {
	*lowered
	budget *automaton.Budget
	rules  map[grammar.TokenID][]grammar.RuleID // those that have the token
	tokens map[grammar.RuleID][]grammar.TokenID
}

// findBrackets maps each opener to its bracket.
func findBrackets(l *lowered, budget *automaton.Budget) map[grammar.TokenID]*bracket {
	f := bracketFinder{l, budget, map[grammar.TokenID][]grammar.RuleID{}, map[grammar.RuleID][]grammar.TokenID{}}
	for _, p := range l.paths {
		for _, s := range p.steps {
			if token := s.term.Token; s.term.Op == grammar.TokenRef && !slices.Contains(f.rules[token], p.rule) {
				f.rules[token], f.tokens[p.rule] = append(f.rules[token], p.rule), append(f.tokens[p.rule], token)
			}
		}
	}
	byOpener := map[grammar.TokenID]*bracket{}
	for _, closer := range f.commonestFirst(f.rules) {
		if b := f.complete(closer); b != nil {
			for _, opener := range b.openers {
				if byOpener[opener] == nil {
					byOpener[opener] = b
				}
			}
		}
	}
	return byOpener
}

func (f bracketFinder) commonestFirst(rules map[grammar.TokenID][]grammar.RuleID) []grammar.TokenID {
	tokens := slices.Sorted(maps.Keys(rules))
	slices.SortStableFunc(tokens, func(a, b grammar.TokenID) int { return len(rules[b]) - len(rules[a]) })
	return tokens
}

// maxOpenerTrials bounds the tokens that are tried for one closer. The right ones share most rules with it, and come first.
const maxOpenerTrials = 32

// complete adds openers, as long as each is always closed, until the closer is always opened.
func (f bracketFinder) complete(closer grammar.TokenID) *bracket {
	shared := map[grammar.TokenID][]grammar.RuleID{}
	for _, rule := range f.rules[closer] {
		if !f.budget.Spend(len(f.tokens[rule])) {
			return nil
		}
		for _, token := range f.tokens[rule] {
			shared[token] = append(shared[token], rule)
		}
	}
	delete(shared, closer)
	var openers []grammar.TokenID
	for _, opener := range f.commonestFirst(shared)[:min(len(shared), maxOpenerTrials)] {
		b := &bracket{openers: append(slices.Clip(openers), opener), closer: closer}
		closed, opened := f.verify(b)
		if closed && opened {
			return b
		} else if closed {
			openers = b.openers
		}
	}
	return nil
}

// verify works out b.closes, and reports whether every opener is closed and every closer opened.
func (f bracketFinder) verify(b *bracket) (closed, opened bool) {
	rules, closes := slices.Clone(f.rules[b.closer]), map[grammar.RuleID]bool{}
	for _, rule := range f.rules[b.closer] {
		if closed, opened := f.balance(b, rule, 1); closed && opened && rule != f.net.Grammar.Start {
			closes[rule] = true
			for _, use := range f.uses[rule] {
				if next := f.after[use.term]; next != nil {
					rules = append(rules, next.rule)
				}
			}
		}
	}
	for _, opener := range b.openers {
		rules = append(rules, f.rules[opener]...)
	}
	b.closes, opened = closes, true
	slices.Sort(rules)
	for _, rule := range slices.Compact(rules) {
		depth := 0
		if closes[rule] {
			depth = 1
		}
		ruleClosed, ruleOpened := f.balance(b, rule, depth)
		if !ruleClosed {
			return false, false
		}
		opened = opened && ruleOpened
	}
	return true, opened
}

// balance follows the depth through a rule, which has to end at 0. A rule that starts at 1 has to end as soon as it gets there.
func (f bracketFinder) balance(b *bracket, rule grammar.RuleID, start int) (closed, opened bool) {
	depths := map[*place]int{}
	opened = true
	var visit func(term *grammar.Expr, depth int) bool
	visit = func(term *grammar.Expr, depth int) bool {
		if term.Op == grammar.Alternative {
			return depth == 0
		}
		if !f.budget.Spend(1) || start > 0 && depth == 0 {
			return false
		}
		if depth += b.weight(term); depth < 0 {
			depth, opened = 0, false
		}
		next := f.after[term]
		if known, seen := depths[next]; seen || next == nil {
			return known == depth
		}
		depths[next] = depth
		return !slices.ContainsFunc(next.options, func(o graph.Option) bool { return !visit(o.Term, depth) })
	}
	closed = !slices.ContainsFunc(f.openings(rule), func(s step) bool { return !visit(s.term, start) })
	return closed, opened
}
