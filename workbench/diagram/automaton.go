package diagram

import (
	"fmt"
	"strconv"
	"strings"
)

// maxEdges bounds the drawing of one automaton. A picture with more is of no use to a reader.
const maxEdges = 200

// An Automaton chooses an option by reading tokens ahead. It starts at States[0].
type Automaton struct {
	Title  string
	States []State
}

// A State of an Automaton has a Verdict, or reads on along its Edges.
type State struct {
	Verdict string
	Edges   []Edge
}

// An Edge is taken on any one of its Tokens.
type Edge struct {
	Tokens []string
	To     int
}

// SVG draws the automaton unfolded from left to right, so that no lines cross. Each
// numbered state stands where it is first reached, and as a dashed copy anywhere else.
func (a Automaton) SVG() string {
	body := row()
	if len(a.States) > 0 {
		u := unfolding{Automaton: a}
		u.search()
		body = u.lay(0)
	}
	const lead = 20
	y := margin + body.up
	var c canvas
	c.track(margin, y, "h%d", lead)
	c.arrow(margin+lead, y, 0)
	body.draw(&c, margin+lead, y)
	return c.svg("automaton", a.Title, body.width+lead+2*margin, body.up+body.down+2*margin)
}

// An unfolding is a spanning tree of an automaton, by shortest paths.
type unfolding struct {
	Automaton
	number map[int]int   // of each state that reads on, in the order reached
	via    map[int]*Edge // the edge by which it was first reached
	drawn  map[*Edge]bool
}

func (u *unfolding) search() {
	u.number, u.via, u.drawn = map[int]int{0: 0}, map[int]*Edge{}, map[*Edge]bool{}
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		edges := u.States[queue[0]].Edges
		for i := range edges[:min(len(edges), maxEdges-len(u.drawn))] {
			edge := &edges[i]
			u.drawn[edge] = true
			if _, reached := u.number[edge.To]; !reached && u.States[edge.To].Verdict == "" {
				u.number[edge.To], u.via[edge.To] = len(u.number), edge
				queue = append(queue, edge.To)
			}
		}
	}
}

func (u *unfolding) lay(state int) piece {
	if verdict := u.States[state].Verdict; verdict != "" {
		return station(box{class: "rule verdict", text: verdict})
	}
	here := u.circle(state, "state")
	var ways []piece
	omitted := 0
	for i := range u.States[state].Edges {
		edge := &u.States[state].Edges[i]
		tokens := station(box{class: "literal", text: strings.Join(edge.Tokens, " | "), round: true})
		switch {
		case !u.drawn[edge]:
			omitted++
		case edge.To == state:
			here = loop(here, tokens)
		case u.via[edge.To] == edge || u.States[edge.To].Verdict != "":
			ways = append(ways, row(tokens, pointer(), u.lay(edge.To)))
		default:
			ways = append(ways, row(tokens, pointer(), u.circle(edge.To, "state special")))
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

func (u *unfolding) circle(state int, class string) piece {
	return station(box{class: class, text: strconv.Itoa(u.number[state]), round: true})
}

// pointer is an arrowhead that reaches across the gap to the next piece of its row.
func pointer() piece {
	return piece{draw: func(c *canvas, x, y int) { c.arrow(x+gap, y, 0) }}
}
