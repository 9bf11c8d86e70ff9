package diagram

import (
	"fmt"
	"strconv"
	"strings"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/ll"
	"gzl/internal/lists"
)

// maxEdges bounds the drawing of one automaton. A picture with more is of no use to a reader.
const maxEdges = 200

// Lookahead draws a decision's automaton, unfolded from left to right so that no lines cross.
// Each numbered state stands where it is first reached, and as a dashed copy anywhere else.
func Lookahead(g *grammar.Grammar, decision ll.Decision, automaton *ll.Automaton) string {
	body := row()
	if len(automaton.States) > 0 {
		body = unfold(g, automaton).lay(0)
	}
	const lead = 20
	y := margin + body.up
	var c canvas
	c.track(margin, y, "h%d", lead)
	c.arrow(margin+lead, y, 0)
	body.draw(&c, margin+lead, y)
	title := fmt.Sprintf("Lookahead of a decision in %s: %s", g.Rules[decision.Rule].Display, decision.Class)
	return c.svg("automaton", title, body.width+lead+2*margin, body.up+body.down+2*margin)
}

// An unfolding is a spanning tree of an automaton, by shortest paths.
type unfolding struct {
	*ll.Automaton
	grammar *grammar.Grammar
	number  map[int]int      // of each state that reads on, in the order reached
	via     map[int]*ll.Edge // the edge by which it was first reached
	drawn   map[*ll.Edge]bool
}

func unfold(g *grammar.Grammar, a *ll.Automaton) unfolding {
	u := unfolding{a, g, map[int]int{0: 0}, map[int]*ll.Edge{}, map[*ll.Edge]bool{}}
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		edges := a.States[queue[0]].Edges
		for i := range min(len(edges), maxEdges-len(u.drawn)) {
			edge := &edges[i]
			u.drawn[edge] = true
			if _, reached := u.number[edge.To]; !reached && !u.final(edge.To) {
				u.number[edge.To], u.via[edge.To] = len(u.number), edge
				queue = append(queue, edge.To)
			}
		}
	}
	return u
}

func (u unfolding) final(state int) bool { return len(u.States[state].Edges) == 0 }

func (u unfolding) lay(state int) piece {
	if u.final(state) {
		return u.outcome(u.States[state].Options)
	}
	here := u.circle(state, "state")
	var ways []piece
	omitted := 0
	for i := range u.States[state].Edges {
		edge := &u.States[state].Edges[i]
		switch {
		case !u.drawn[edge]:
			omitted++
		case edge.To == state:
			here = loop(here, u.tokens(edge))
		case u.via[edge.To] == edge || u.final(edge.To):
			ways = append(ways, row(u.tokens(edge), pointer(), u.lay(edge.To)))
		default:
			ways = append(ways, row(u.tokens(edge), pointer(), u.circle(edge.To, "state special")))
		}
	}
	if omitted > 0 {
		ways = append(ways, station(box{class: "special", text: fmt.Sprintf("%d more not drawn", omitted)}))
	}
	if ways == nil {
		return here
	}
	return row(here, fork(ways))
}

func (u unfolding) circle(state int, class string) piece {
	return station(box{class: class, text: strconv.Itoa(u.number[state]), round: true})
}

func (u unfolding) tokens(edge *ll.Edge) piece {
	names := lists.Map(edge.Tokens, func(token grammar.TokenID) string { return u.grammar.Tokens[token].Display })
	return station(box{class: "literal", text: strings.Join(names, " "), round: true})
}

// outcome shows the option that is taken, or those that the automaton leaves open.
func (u unfolding) outcome(options []int) piece {
	pieces := lists.Map(options, func(option int) piece { return station(box{class: "rule", text: unquoted(u.Options[option])}) })
	switch {
	case len(pieces) == 0:
		return station(box{class: "special", text: "no option"})
	case len(pieces) == 1:
		return pieces[0]
	case u.Truncated:
		return row(remark("reading on decides"), fork(pieces))
	default:
		return row(remark("the stack decides"), fork(pieces))
	}
}

// unquoted drops the backquotes around a phrase that is nothing but source; its box sets it apart.
func unquoted(phrase string) string {
	if len(phrase) > 2 && phrase[0] == '`' && phrase[len(phrase)-1] == '`' {
		return phrase[1 : len(phrase)-1]
	}
	return phrase
}

// pointer is an arrowhead that reaches across the gap to the next piece of its row.
func pointer() piece {
	return piece{draw: func(c *canvas, x, y int) { c.arrow(x+gap, y, 0) }}
}
