package table

import (
	"fmt"
	"strings"
)

// Dump returns a line for each state, with its options in order, as in `5: "a">6 close>7`.
func (g *Grammar) Dump() string {
	var out strings.Builder
	for id, s := range g.States {
		fmt.Fprintf(&out, "%d:", id)
		for _, o := range s.Options {
			out.WriteString(" " + g.optionText(o))
		}
		out.WriteByte('\n')
	}
	return out.String()
}

func (g *Grammar) optionText(o Option) string {
	text := map[Kind]string{AtBreak: "$break", AtEnd: "$eof", Adjacent: "$adjacent", Open: "open", Close: "close", Wrap: "wrap"}[o.Kind]
	switch o.Kind {
	case Return:
		return "return"
	case Shift:
		text = g.Tokens[o.Symbol].Display
	case Call:
		text = fmt.Sprintf("call(%d)", g.Machines[o.Symbol].Start)
	case Ahead:
		text = fmt.Sprintf("ahead(%d)", g.Machines[o.Symbol].Start)
	default:
	}
	if o.Negate {
		text = "!" + text
	}
	return fmt.Sprintf("%s>%d", text, o.To)
}
