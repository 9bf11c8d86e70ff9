package reference

import (
	"math/rand/v2"
	"slices"
)

// A Continuation is a longer text that may be in the language, or on the way to one.
type Continuation struct {
	Text string
	Left int // the fewest moves that would still be needed, if predicates and layout allowed them
}

// separators are what may have to stand between two tokens. Trivia is drawn after the first few.
var separators = []string{"", "", "", "", " ", "\n", "\n ", "\n  ", "\n   ", "\n>"}

const drawnSeparators = 3

// withinTrivia stands for the moves that are left once a trivia rule has ended.
const withinTrivia = 20

// Continuations returns a text with each token added that a parse of all of it can read next.
func (g *Grammar) Continuations(rng *rand.Rand, text string) (all []Continuation) {
	g.measureExits()
	in := g.newInput(text)
	in.wholeReader().run(nil)
	var tokens []*token
	least := map[*token]int{}
	for _, c := range in.lastColumns {
		for _, l := range c.shifts {
			t, left := l.move.to.term.token, g.exit(l.move.to)+g.exitOfCallers(l.from.call, map[*call]int{})
			left += withinTrivia * flag(c.inTrivia)
			if !slices.Contains(tokens, t) {
				tokens, least[t] = append(tokens, t), left
			}
			least[t] = min(least[t], left)
		}
	}
	for _, t := range tokens {
		for i, separator := range separators {
			w := &writer{Grammar: g, Rand: rng, layout: in.lastLayout, between: 1<<len(g.trivia) - 1}
			w.WriteString(text + separator)
			if i < drawnSeparators && len(g.trivia) > 0 {
				w.gap()
			}
			if t.pattern != "" {
				w.spell(t)
			}
			all = append(all, Continuation{w.String(), least[t]})
		}
	}
	return all
}

// exitOfCallers returns about the fewest moves that end the nodes around one.
func (g *Grammar) exitOfCallers(c *call, known map[*call]int) int {
	if _, ok := known[c]; ok || c.callers == nil {
		return known[c]
	}
	known[c] = far
	least := far
	for _, l := range c.callers {
		least = min(least, g.exit(l.move.to)+g.exitOfCallers(l.from.call, known))
	}
	known[c] = least
	return least
}

// noteColumn keeps what the parses can do once they have read the furthest.
func (r *reader) noteColumn() {
	if r.goal == anyPrefix || r.pos < r.lastPos {
		return
	}
	if r.pos > r.lastPos {
		r.lastPos, r.lastLayout, r.lastColumns = r.pos, r.layout, nil
	}
	r.lastColumns = append(r.lastColumns, lastColumn{r.open, r.goal == mostTokens})
}

// A frontier is where the reading of a text has got to.
type frontier struct {
	lastPos     int
	lastLayout  layout
	lastColumns []lastColumn
}

type lastColumn struct {
	*column
	inTrivia bool
}
