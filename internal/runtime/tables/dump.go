package tables

import (
	"fmt"
	"strings"

	"gzl/internal/runtime/output"
)

// String dumps what has been filled in for the parse: a line for each place,
// with the states of its frames, and below it one for each action.
func (t *Tables) String() string {
	f := t.lock()
	defer f.unlock()
	var out strings.Builder
	view := t.Parse.View()
	for _, p := range t.Parse.places.View()[2:t.Parse.places.Len()] {
		fmt.Fprintf(&out, "%s: frames", placeName(p.Row))
		for _, frame := range p.Segment.Frames {
			fmt.Fprintf(&out, " %d", frame.State)
		}
		out.WriteByte('\n')
		for token := range t.Net.Stop {
			if act := view.Actions.Find(ActionKey(p.Row, ColumnOf(token))); act != nil {
				fmt.Fprintf(&out, "  %s: %s\n", t.Net.Tokens[token].Display, actionText(act))
			}
		}
	}
	return out.String()
}

func placeName(row Row) string { return fmt.Sprint("place ", row-1) }

func actionText(a *Action) string {
	names := map[Op]string{Shift: "shift", Repeat: "shift", Pop: "pop", Close: "pop", Carry: "pop", Ask: "ask", Accept: "accept", Refuse: "refuse"}
	parts := []string{names[a.Op]}
	if a.Record != 0 && a.Record < firstMeaning {
		parts = append(parts, "colour "+output.Styles()[a.Record].Type)
	}
	for _, row := range a.Push[:max(a.Depth, 0)] {
		parts = append(parts, "push "+placeName(row))
	}
	if a.Depth < 0 {
		parts = append(parts, "pop")
	} else if a.Op <= Repeat {
		parts = append(parts, "go to "+placeName(a.Next))
	}
	return strings.Join(parts, ", ")
}
