package workbench

import (
	"slices"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/syntax"
	"gzl/internal/analysis/tables"
)

// steps returns the steps of all of a grammar's selectors, and its embedded regions.
func steps(g *grammar.Grammar) []grammar.Step {
	all := regions(g)
	for _, h := range g.Highlights {
		all = append(all, h.Path...)
	}
	for _, rule := range g.NameRules {
		all = append(all, rule.Path...)
		if rule.After != "" {
			all = append(all, grammar.Step{Token: grammar.NoToken, Name: rule.After})
		}
	}
	return all
}

// regions returns the steps that say where a guest's text and its language's name are.
func regions(g *grammar.Grammar) []grammar.Step {
	var all []grammar.Step
	for _, e := range g.Embeds {
		all = append(all, e.Region, grammar.Step{Token: e.Region.Token, Name: e.Region.Name, Slot: e.NameSlot})
	}
	return all
}

// alternatives returns the alternatives that make a node with a rule's name or a label.
func alternatives(g *grammar.Grammar, name string) []*grammar.Expr {
	var found []*grammar.Expr
	for _, rule := range g.Rules {
		rule.Body.Walk(func(e *grammar.Expr) {
			if e.Op == grammar.Alternative && !rule.Predicate && (rule.Name == name || e.Label == name) {
				found = append(found, e)
			}
		})
	}
	return found
}

// children returns the terms in some alternatives, and in those of the hidden rules below them.
func children(g *grammar.Grammar, alts []*grammar.Expr) []*grammar.Expr {
	var terms []*grammar.Expr
	entered := map[grammar.RuleID]bool{}
	for queue := slices.Clone(alts); len(queue) > 0; queue = queue[1:] {
		queue[0].Walk(func(e *grammar.Expr) {
			if e.Op == grammar.TokenRef || e.Op == grammar.RuleRef {
				terms = append(terms, e)
			}
			if e.Op == grammar.RuleRef && g.Rules[e.Rule].Hidden && !entered[e.Rule] {
				entered[e.Rule] = true
				queue = append(queue, g.Rules[e.Rule].Body)
			}
		})
	}
	return terms
}

// selectorsSee reports whether a selector or a default colour may tell a call of a rule from the rule's body written in its place.
func selectorsSee(g *grammar.Grammar, name string) bool {
	own := alternatives(g, name)
	names := []string{name}
	for _, alt := range own {
		if alt.Label != "" {
			names = append(names, alt.Label)
		}
	}
	isCall := func(e *grammar.Expr) bool { return e.Op == grammar.RuleRef && g.Rules[e.Rule].Name == name }
	seen := slices.ContainsFunc(names, func(name string) bool { return tables.DefaultType(name) != "" })
	for _, rule := range g.Rules {
		rule.Body.Walk(func(e *grammar.Expr) { seen = seen || isCall(e) && tables.DefaultType(e.Slot) != "" })
	}
	inner := children(g, own)
	return seen || slices.ContainsFunc(steps(g), func(step grammar.Step) bool {
		if slices.Contains(names, step.Name) {
			return true
		}
		if step.Slot == "" {
			return false
		}
		reachesIn := slices.ContainsFunc(inner, func(e *grammar.Expr) bool { return e.Slot == step.Slot })
		return slices.ContainsFunc(children(g, alternatives(g, step.Name)), func(e *grammar.Expr) bool {
			if !isCall(e) {
				return false
			}
			// The children of a hidden rule stand in their own slots, unless a label or a slot for the call is in the way.
			spliced := g.Rules[e.Rule].Hidden && len(names) == 1 && !e.Named && !slices.Contains(regions(g), step)
			return e.Slot == step.Slot || reachesIn && !spliced
		})
	})
}

// slotMatches lists, for each step of a selector, the terms in its slot. A term is known by its place among all of them.
func slotMatches(g *grammar.Grammar) [][]int {
	places := map[*grammar.Expr]int{}
	for _, rule := range g.Rules {
		rule.Body.Walk(func(e *grammar.Expr) { places[e] = len(places) })
	}
	var matches [][]int
	for _, step := range steps(g) {
		if step.Slot == "" {
			continue
		}
		var terms []int
		for _, e := range children(g, alternatives(g, step.Name)) {
			if e.Slot == step.Slot {
				terms = append(terms, places[e])
			}
		}
		slices.Sort(terms)
		matches = append(matches, slices.Compact(terms))
	}
	return matches
}

// alwaysColoured reports whether a selector colours a symbol wherever it stands, so that no default shows.
func alwaysColoured(g *grammar.Grammar, symbol *grammar.Symbol) bool {
	want := grammar.Step{Token: grammar.NoToken, Name: symbol.Name}
	switch symbol.Kind {
	case grammar.TokenSymbol:
		want = grammar.Step{Token: symbol.Token}
	case grammar.SlotSymbol:
		want.Name, want.Slot = symbol.Statement.(*syntax.Rule).Name.Text, symbol.Name
	}
	return slices.ContainsFunc(g.Highlights, func(h grammar.Highlight) bool {
		return len(h.Path) == 1 && h.Path[0] == want && h.Next == grammar.NoToken && h.Text == nil
	})
}
