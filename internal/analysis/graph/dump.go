package graph

import (
	"fmt"
	"strings"

	"gzl/internal/analysis/grammar"
)

// String dumps the network: a line for each machine, then one for each of its
// states, as in `5: "a">6 close>7 [0/1]`, where the brackets hold the ranks.
func (n *Network) String() string {
	var out strings.Builder
	for id, state := range n.States {
		if m := n.Machines[state.Machine]; m.Start == StateID(id) {
			fmt.Fprintf(&out, "%s %v\n", n.ruleName(m.Rule), n.Scopes[state.Scope])
		}
		fmt.Fprintf(&out, "  %d:", id)
		for _, o := range state.Options {
			out.WriteString(" " + n.optionText(o))
		}
		for _, rank := range state.Ranks {
			fmt.Fprintf(&out, " [%d/%d]", rank.Winner, rank.Loser)
		}
		out.WriteByte('\n')
	}
	return out.String()
}

func (n *Network) ruleName(rule grammar.RuleID) string {
	if rule == grammar.NoRule {
		return "$input"
	}
	return n.Grammar.Rules[rule].Display
}

func (n *Network) optionText(o Option) string {
	var text string
	switch o.Kind {
	case Shift:
		text = n.Grammar.Tokens[o.Token].Display
	case Call:
		text = n.ruleName(o.Rule)
		if n.Grammar.Rules[o.Rule].Before {
			text = "before:" + text
		}
	case Test:
		text = "test"
	case Open:
		text = "open:" + n.ruleName(o.Rule)
	case Close:
		text = "close"
	case Wrap:
		text = "wrap:" + n.ruleName(o.Rule)
	case Return:
		return "return"
	}
	if o.Level != grammar.NoLevel {
		text += "%" + n.Grammar.Levels[o.Level].Name
	}
	return fmt.Sprintf("%s>%d", text, o.To)
}
