package oracle

import (
	"cmp"
	"slices"

	"gzl/internal/analysis/grammar"
)

// An Oracle knows one grammar.
type Oracle struct {
	grammar *grammar.Grammar
	points  []*point
	starts  []*point // by rule
	leads   [][]bool // leads[a][b]: a node of b can be the first child, or the first's first..., of a
}

// A point is the start of a rule, or the place just after one written occurrence.
type point struct {
	id    int
	rule  grammar.RuleID
	term  *grammar.Expr // nil at the start
	alt   *grammar.Expr
	moves []*move
}

// A move goes to the next occurrence, or ends the node.
type move struct {
	to     *point // nil at the end
	label  string // at the end
	routes []route
}

// A route is one way through the choices between two occurrences.
type route []turn

// A turn is one option of one choice, or a predicate passed.
type turn struct {
	at     *grammar.Expr
	option int // for a repetition, take or leave
}

const (
	begin = iota // take the first item of a separated list, which may be empty
	take
	leave
)

// New studies a grammar that has no errors in its front end.
func New(g *grammar.Grammar) *Oracle {
	o := &Oracle{grammar: g}
	for _, rule := range g.Rules {
		o.starts = append(o.starts, o.addRule(rule))
	}
	o.leads = make([][]bool, len(g.Rules))
	for rule := range o.leads {
		o.leads[rule] = make([]bool, len(g.Rules))
		o.markLeads(o.leads[rule], o.starts[rule])
	}
	return o
}

func (o *Oracle) markLeads(seen []bool, start *point) {
	for _, m := range start.moves {
		if m.to != nil && m.to.term.Op == grammar.RuleRef && !seen[m.to.term.Rule] {
			seen[m.to.term.Rule] = true
			o.markLeads(seen, o.starts[m.to.term.Rule])
		}
	}
}

// A tracer finds every route from one point of a rule.
type tracer struct {
	parents map[*grammar.Expr]*grammar.Expr
	points  map[*grammar.Expr]*point
	from    *point
}

func (o *Oracle) addRule(rule *grammar.Rule) *point {
	t := tracer{parents: map[*grammar.Expr]*grammar.Expr{}, points: map[*grammar.Expr]*point{}}
	first := len(o.points)
	o.points = append(o.points, &point{id: first, rule: rule.ID})
	var alt *grammar.Expr
	rule.Body.Walk(func(e *grammar.Expr) {
		for _, kid := range append(slices.Clone(e.Kids), e.Sep) {
			t.parents[kid] = e
		}
		switch e.Op {
		case grammar.Alternative:
			alt = e
		case grammar.TokenRef, grammar.RuleRef:
			t.points[e] = &point{id: len(o.points), rule: rule.ID, term: e, alt: alt}
			o.points = append(o.points, t.points[e])
		}
	})
	t.from = o.points[first]
	t.enter(rule.Body, nil)
	for _, t.from = range o.points[first+1:] {
		t.exit(t.from.term, nil)
	}
	return o.points[first]
}

func (r route) with(at *grammar.Expr, option int) route {
	return append(slices.Clip(r), turn{at, option})
}

func (t *tracer) enter(e *grammar.Expr, r route) {
	switch e.Op {
	case grammar.TokenRef, grammar.RuleRef:
		t.arrive(t.points[e], "", r)
	case grammar.Choice, grammar.Priority:
		for i, kid := range e.Kids {
			t.enter(kid, r.with(e, i))
		}
	case grammar.Optional, grammar.Star:
		first := take
		if e.Sep != nil {
			first = begin
		}
		t.enter(e.Kids[0], r.with(e, first))
		t.exit(e, r.with(e, leave))
	case grammar.Ahead, grammar.AtBreak, grammar.AtEnd, grammar.Adjacent:
		t.exit(e, r.with(e, take))
	default:
		if len(e.Kids) == 0 {
			t.exit(e, r)
		} else {
			t.enter(e.Kids[0], r)
		}
	}
}

func (t *tracer) exit(e *grammar.Expr, r route) {
	switch parent := t.parents[e]; {
	case e.Op == grammar.Alternative:
		t.arrive(nil, e.Label, r)
	case e == parent.Sep:
		t.enter(parent.Kids[0], r)
	case parent.Op == grammar.Sequence && e != parent.Kids[len(parent.Kids)-1]:
		t.enter(parent.Kids[slices.Index(parent.Kids, e)+1], r)
	case parent.Op == grammar.Star || parent.Op == grammar.Plus:
		t.repeat(parent, r)
	default:
		t.exit(parent, r)
	}
}

// repeat follows both ways from the end of a loop's body. A round must hold an occurrence.
func (t *tracer) repeat(loop *grammar.Expr, r route) {
	for _, earlier := range slices.Backward(r) {
		if earlier.at != loop {
			continue
		}
		if earlier.option == take {
			return
		}
		break
	}
	t.exit(loop, r.with(loop, leave))
	t.enter(cmp.Or(loop.Sep, loop.Kids[0]), r.with(loop, take))
}

func (t *tracer) arrive(to *point, label string, r route) {
	for _, m := range t.from.moves {
		if m.to == to && m.label == label {
			m.routes = append(m.routes, r)
			return
		}
	}
	t.from.moves = append(t.from.moves, &move{to, label, []route{r}})
}
