package tables

import (
	"slices"
	"strings"

	"gzl/internal/analysis/grammar"
	"gzl/internal/table"
)

func (b *builder) style(kind string, modifiers []string) table.StyleID {
	if kind == "none" {
		return 0
	}
	key := kind + "." + strings.Join(modifiers, ".")
	id, ok := b.styles[key]
	if !ok {
		id = table.StyleID(len(b.out.Styles))
		b.styles[key] = id
		b.out.Styles = append(b.out.Styles, table.Style{Type: kind, Modifiers: modifiers})
	}
	return id
}

func (b *builder) addSelectors() {
	for _, h := range b.g.Highlights {
		for _, step := range h.Path {
			b.named[step.Name] = step.Name != ""
		}
		b.out.Selectors = append(b.out.Selectors, b.selector(h))
	}
}

func (b *builder) selector(h grammar.Highlight) table.Selector {
	s := table.Selector{Text: b.patterns.Pattern(h.Text), Next: table.TokenID(h.Next), Style: b.style(h.Type, h.Modifiers)}
	for _, step := range h.Path {
		s.Path = append(s.Path, table.Step{Token: table.TokenID(step.Token), Name: b.name(step.Name), Slot: b.name(step.Slot)})
	}
	return s
}

// singleTokenRules reports for each rule whether it always matches exactly one token.
func singleTokenRules(g *grammar.Grammar) []bool {
	const unknown, several = -1, 2
	counts := slices.Repeat([]int{unknown}, len(g.Rules))
	var count func(e *grammar.Expr) int
	ofRule := func(id grammar.RuleID) int {
		if counts[id] == unknown {
			counts[id] = several // if it is met again on the way
			counts[id] = count(g.Rules[id].Body)
		}
		return counts[id]
	}
	count = func(e *grammar.Expr) (n int) {
		switch e.Op {
		case grammar.TokenRef:
			return 1
		case grammar.RuleRef:
			return ofRule(e.Rule)
		case grammar.Optional, grammar.Star, grammar.Plus:
			return several
		case grammar.Choice, grammar.Priority:
			for i, kid := range e.Kids {
				k := count(kid)
				if i > 0 && k != n {
					return several
				}
				n = k
			}
		default:
			for _, kid := range e.Kids {
				n = min(n+count(kid), several)
			}
		}
		return n
	}
	single := make([]bool, len(g.Rules))
	for id := range single {
		single[id] = ofRule(grammar.RuleID(id)) == 1
	}
	return single
}
