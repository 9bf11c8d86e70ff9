package diagram

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gzl/internal/analysis/grammar"
	"gzl/internal/lists"
)

// A railroad folds its sequences to fit pageWidth, but gives a deeply nested one at least minRoom.
const (
	pageWidth = 760
	minRoom   = 240
)

// drawRailroad puts end marks on a body.
func drawRailroad(name string, body piece) string {
	const lead = 14 // the track between each end mark and the body
	up, down := max(body.up, radius), max(body.down, radius)
	y := margin + up

	var c canvas
	c.track(margin, y-radius, "v%dm0 %dh%d", 2*radius, -radius, lead)
	body.drawIn(&c, margin+lead, y, body.width+lead)
	c.track(margin+body.width+2*lead, y-radius, "v%d", 2*radius)
	return c.svg("railroad", "Railroad diagram of "+name, body.width+2*(lead+margin), up+down+2*margin)
}

// A railroad lays expressions out as pieces.
type railroad struct {
	grammar  *grammar.Grammar
	backward bool // the track runs from right to left, as in a separator
}

func (r railroad) lay(e *grammar.Expr, room int) piece {
	if e == nil {
		return row()
	}
	room = max(room, minRoom)
	if e.Unbound {
		return station(box{class: "undefined", text: e.Span.Text()})
	}
	if e.Any {
		return station(box{class: "special", prefix: slotPrefix(e), text: e.Span.Text(), round: true})
	}
	switch e.Op {
	case grammar.Sequence:
		return r.sequence(e.Kids, room)
	case grammar.Choice, grammar.Priority:
		return r.choice(e, room)
	case grammar.Optional:
		return bypass(withGreed(e, r.lay(e.Kids[0], room-4*radius)))
	case grammar.Star:
		return bypass(r.repeat(e, room-4*radius))
	case grammar.Plus:
		return r.repeat(e, room)
	case grammar.Alternative:
		return r.alternative(e, room)
	case grammar.TokenRef, grammar.RuleRef:
		return station(r.term(e))
	default:
		return r.predicate(e, room)
	}
}

func (r railroad) sequence(terms []*grammar.Expr, room int) piece {
	pieces := lists.Map(terms, func(term *grammar.Expr) piece { return r.lay(term, room-4*radius) })
	if r.backward {
		slices.Reverse(pieces)
		room = math.MaxInt // folded rows would read in the wrong order
	}
	return fold(pieces, room)
}

func (r railroad) choice(e *grammar.Expr, room int) piece {
	if len(e.Kids) == 0 {
		return station(box{class: "special", text: "$never", round: true})
	}
	pieces := make([]piece, len(e.Kids))
	for i, kid := range e.Kids {
		pieces[i] = r.lay(kid, room-4*radius)
		if e.Op == grammar.Priority {
			pieces[i] = row(remark(fmt.Sprintf("%d.", i+1)), pieces[i])
		}
	}
	if len(pieces) == 1 {
		return pieces[0]
	}
	return branches(pieces)
}

func (r railroad) repeat(e *grammar.Expr, room int) piece {
	room -= 2 * radius
	separator := railroad{r.grammar, !r.backward}.lay(e.Sep, room)
	return loop(r.lay(e.Kids[0], room), withGreed(e, separator))
}

// withGreed notes an expression's greediness mark on the track that takes it.
func withGreed(e *grammar.Expr, p piece) piece {
	switch e.Greed {
	case grammar.Greedy:
		return row(remark("greedy"), p)
	case grammar.NonGreedy:
		return row(remark("non-greedy"), p)
	default:
		return p
	}
}

func (r railroad) alternative(e *grammar.Expr, room int) piece {
	var marks []string
	if e.Label != "" {
		marks = append(marks, "#"+e.Label)
	}
	if e.Level != grammar.NoLevel {
		marks = append(marks, "%"+r.grammar.Levels[e.Level].Name)
	}
	if marks == nil {
		return r.lay(e.Kids[0], room)
	}
	tail := remark(strings.Join(marks, " "))
	return row(r.lay(e.Kids[0], room-tail.width-gap), tail)
}

func (r railroad) term(e *grammar.Expr) box {
	var b box
	if e.Op == grammar.RuleRef {
		rule := r.grammar.Rules[e.Rule]
		b = box{class: "rule", text: rule.Display, anchor: ruleAnchor(rule)}
	} else {
		b = tokenBox(r.grammar.Tokens[e.Token])
	}
	b.prefix = slotPrefix(e)
	return b
}

func slotPrefix(e *grammar.Expr) string {
	if e.Named {
		return e.Slot + "="
	}
	return ""
}

func tokenBox(token *grammar.Token) box {
	b := box{class: "token", text: token.Display, anchor: tokenAnchor(token), round: true}
	switch {
	case token.Kind == grammar.Builtin || token.Kind == grammar.Inserted:
		b.class = "special"
	case token.Kind == grammar.Literal && token.Name == "":
		b.class = "literal"
	}
	return b
}

var builtinPredicates = map[grammar.Op]string{grammar.Adjacent: "$adjacent", grammar.AtBreak: "$break", grammar.AtEnd: "$eof"}

func (r railroad) predicate(e *grammar.Expr, room int) piece {
	term := station(box{class: "special", text: builtinPredicates[e.Op], round: true})
	if e.Op == grammar.Ahead {
		term = r.lay(r.grammar.Rules[e.Rule].Body, room-2*rowGap)
	}
	if e.Negate {
		return fence(term, "unless next")
	}
	return fence(term, "only if next")
}
