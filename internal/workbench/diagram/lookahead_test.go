package diagram

import (
	"slices"
	"testing"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/ll"
)

func TestLookahead(t *testing.T) {
	g := load(t, `s -> "<b>";`)
	on := func(to int) ll.Edge { return ll.Edge{Tokens: []grammar.TokenID{grammar.Dedent + 1}, To: to} }
	automaton := &ll.Automaton{Options: []string{"`<i>`", "two"}, States: []ll.AutomatonState{
		{Edges: []ll.Edge{on(1), on(2)}},
		{Edges: []ll.Edge{on(1), on(0), on(3)}},
		{Options: []int{0}},
		{Options: []int{0, 1}},
	}}
	p := readPicture(t, Lookahead(g, ll.Decision{}, automaton))
	expect(t, "boxes", p.texts(), `[0 "<b>" 1 "<b>" "<b>" 0 "<b>" <i> two "<b>" <i>]`)
	expect(t, "the copy of state 0", p.boxes[5].class, "box state special")
	expect(t, "notes", p.notes, "[the stack decides]")

	automaton.States[0].Edges = slices.Repeat([]ll.Edge{on(2)}, maxEdges+3)
	texts := readPicture(t, Lookahead(g, ll.Decision{}, automaton)).texts()
	expect(t, "past the limit", texts[len(texts)-1], "3 more not drawn")
}
