package tables

import (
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
