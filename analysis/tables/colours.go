package tables

import (
	"regexp"
	"slices"
	"strings"

	"gzl/analysis/grammar"
	"gzl/analysis/graph"
	"gzl/parser/table"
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

var wordPattern = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+`)

// defaultFor returns the style that a name suggests. Its last word counts, so
// line_comment and stringLiteral have one, and string_list has none.
func (b *builder) defaultFor(name string) table.StyleID {
	for _, word := range slices.Backward(wordPattern.FindAllString(name, -1)) {
		switch word = strings.ToLower(word); word {
		case "comment", "string", "number", "escape":
			return b.style(word, nil)
		case "integer", "float":
			return b.style("number", nil)
		case "literal", "lit", "sequence", "token":
		default:
			return 0
		}
	}
	return 0
}

func (b *builder) addSelectors() {
	for _, h := range b.g.Highlights {
		s := table.Selector{Next: table.TokenID(h.Next), Style: b.style(h.Type, h.Modifiers)}
		for _, step := range h.Path {
			b.named[step.Name] = step.Name != ""
			s.Path = append(s.Path, table.Step{Token: table.TokenID(step.Token), Name: b.name(step.Name), Slot: b.name(step.Slot)})
		}
		b.out.Selectors = append(b.out.Selectors, s)
	}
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

// markLate finds the left-recursive machines whose tokens cannot be coloured as they are read.
func (b *builder) markLate() {
	type pair struct{ name, slot string }
	steps := map[pair]int{} // the most times that one selector has the step
	ends := map[pair]bool{} // the last steps; a slot is listed under no name
	for _, h := range b.g.Highlights {
		for _, step := range h.Path {
			same := len(h.Path) - len(slices.DeleteFunc(slices.Clone(h.Path), func(s grammar.Step) bool { return s == step }))
			steps[pair{step.Name, step.Slot}] = max(steps[pair{step.Name, step.Slot}], same)
		}
		if last := h.Path[len(h.Path)-1]; last.Slot != "" {
			ends[pair{"", last.Slot}] = true
		} else if last.Name != "" {
			ends[pair{last.Name, ""}] = true
		}
	}
	marked := func(name string) bool { return name != "" && (steps[pair{name, ""}] > 0 || b.defaultFor(name) != 0) }
	type facts struct{ wraps, mixed, slotted, namedBase bool }
	machines := make([]facts, len(b.net.Machines))
	for _, s := range b.net.States {
		m := &machines[s.Machine]
		m.mixed = m.mixed || s.Rule != b.net.Machines[s.Machine].Rule
		m.namedBase = m.namedBase || s.Alt != nil && (ends[pair{s.Alt.Label, ""}] || m.mixed && ends[pair{b.g.Rules[s.Rule].Name, ""}])
	}
	for _, s := range b.net.States {
		for _, o := range s.Options {
			if o.Kind == graph.Call && o.Term != nil && ends[pair{"", o.Term.Slot}] {
				machines[o.Machine].slotted = true
			}
			if o.Kind != graph.Wrap {
				continue
			}
			m, rule, label := &machines[s.Machine], b.g.Rules[o.Rule].Name, b.net.States[o.To].Alt.Label
			m.wraps = true
			// Within one rule, the operand is already a node of the rule's name.
			if marked(rule) && (m.mixed || steps[pair{rule, ""}] > 1) || marked(label) ||
				steps[pair{rule, o.Term.Slot}]+steps[pair{label, o.Term.Slot}] > 0 ||
				o.Term.Named && b.defaultFor(o.Term.Slot) != 0 {
				b.out.Machines[s.Machine].Late = true
			}
		}
	}
	// A caller's slot beats the name of its own node, but not that of a node further in.
	for id, m := range machines {
		if m.wraps && m.slotted && m.namedBase {
			b.out.Machines[id].Late = true
		}
	}
}
