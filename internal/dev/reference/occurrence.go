package reference

import (
	"cmp"
	"slices"
)

// A point is the start of a rule, or the place just after one written occurrence: a token, a rule or a predicate.
type point struct {
	term        *expr // nil at the start
	alternative *expr
	moves       []*move
}

// A move goes to the next occurrence, or ends the node.
type move struct {
	from   *point
	to     *point // nil at the end
	label  string // at the end
	routes []route
}

// A route is one way through the choices between two occurrences.
type route []turn

// A turn is one option of one choice.
type turn struct {
	at     *expr
	option int // for a repetition, one of the constants below
}

const (
	begin = iota // take the first item of a separated list, which may be empty
	take
	leave
)

func (e *expr) isPredicate() bool { return e.op == opAhead || e.isBuiltInPredicate() }

func (e *expr) isBuiltInPredicate() bool {
	return e.op == opBreak || e.op == opEnd || e.op == opAdjacent
}

// A tracer finds every route from the points of one rule.
type tracer struct {
	rule         *rule
	parents      map[*expr]*expr
	alternatives map[*expr]*expr
	from         *point
}

func (r *rule) trace() {
	t := tracer{rule: r, parents: map[*expr]*expr{}, alternatives: map[*expr]*expr{}}
	var alternative *expr
	r.body.walk(func(e *expr) {
		for _, kid := range append(slices.Clip(e.kids), e.sep) {
			t.parents[kid] = e
		}
		if e.op == opAlternative {
			alternative = e
		}
		t.alternatives[e] = alternative
	})
	r.start = &point{}
	r.points, t.from = []*point{r.start}, r.start
	t.enter(r.body, nil)
	for i := 1; i < len(r.points); i++ {
		t.from = r.points[i]
		t.exit(t.from.term, nil)
	}
}

func (r route) with(at *expr, option int) route { return append(slices.Clip(r), turn{at, option}) }

func (t *tracer) enter(e *expr, r route) {
	switch {
	case !e.possible():
	case e.op == opAhead && !e.rule.productive:
		t.exit(e, r)
	case e.op == opToken || e.op == opRule || e.isPredicate():
		t.arrive(t.pointAfter(e), "", r)
	case e.op == opChoice || e.op == opPriority:
		for i, kid := range e.kids {
			t.enter(kid, r.with(e, i))
		}
	case e.op == opOptional || e.op == opStar:
		first := take
		if e.sep != nil {
			first = begin
		}
		t.enter(e.kids[0], r.with(e, first))
		t.exit(e, r.with(e, leave))
	case len(e.kids) == 0:
		t.exit(e, r)
	default:
		t.enter(e.kids[0], r)
	}
}

func (t *tracer) exit(e *expr, r route) {
	parent := t.parents[e]
	switch {
	case e.op == opAlternative:
		t.arrive(nil, e.label, r)
	case e == parent.sep:
		t.enter(parent.kids[0], r)
	case parent.op == opSequence && e != parent.kids[len(parent.kids)-1]:
		t.enter(parent.kids[slices.Index(parent.kids, e)+1], r)
	case parent.op == opStar || parent.op == opPlus:
		t.repeat(parent, r)
	default:
		t.exit(parent, r)
	}
}

// repeat follows both ways from the end of a loop's body. A round must hold an occurrence.
func (t *tracer) repeat(loop *expr, r route) {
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
	t.enter(cmp.Or(loop.sep, loop.kids[0]), r.with(loop, take))
}

func (t *tracer) pointAfter(term *expr) *point {
	for _, p := range t.rule.points {
		if p.term == term {
			return p
		}
	}
	p := &point{term: term, alternative: t.alternatives[term]}
	t.rule.points = append(t.rule.points, p)
	return p
}

func (t *tracer) arrive(to *point, label string, r route) {
	for _, m := range t.from.moves {
		if m.to == to && m.label == label {
			m.routes = append(m.routes, r)
			return
		}
	}
	t.from.moves = append(t.from.moves, &move{t.from, to, label, []route{r}})
}

// movesPast returns the moves from a point, and those beyond the occurrences that can be passed.
func (p *point) movesPast(passes func(*expr) bool) []*move {
	moves, passed := slices.Clone(p.moves), []*point{p}
	for i := 0; i < len(moves); i++ {
		if to := moves[i].to; to != nil && passes(to.term) && !slices.Contains(passed, to) {
			moves, passed = append(moves, to.moves...), append(passed, to)
		}
	}
	return moves
}

func (e *expr) needsNoToken() bool { return e.isPredicate() || e.op == opRule && e.rule.empty }

func (e *expr) needsNoText() bool {
	return e.isPredicate() || e.op == opRule && e.rule.textless || e.op == opToken && e.token.pattern == ""
}

func ends(moves []*move) bool {
	return slices.ContainsFunc(moves, func(m *move) bool { return m.to == nil })
}

func (g *Grammar) findLeads() {
	g.settle(func(r *rule) bool {
		was := [2]bool{r.empty, r.textless}
		r.empty = ends(r.start.movesPast((*expr).needsNoToken))
		r.textless = ends(r.start.movesPast((*expr).needsNoText))
		return [2]bool{r.empty, r.textless} != was
	})
	for _, r := range g.rules {
		r.leads = map[*rule]bool{}
		r.markLeads(r.leads)
	}
}

func (r *rule) markLeads(seen map[*rule]bool) {
	for _, m := range r.start.movesPast((*expr).needsNoToken) {
		if m.to != nil && m.to.term.op == opRule && !seen[m.to.term.rule] {
			seen[m.to.term.rule] = true
			m.to.term.rule.markLeads(seen)
		}
	}
}

// Cyclic reports whether some text has endless parses, if its predicates hold:
// a loop goes round without a token, or a rule derives itself.
func (g *Grammar) Cyclic() bool {
	return slices.ContainsFunc(g.rules, func(r *rule) bool {
		return r.derivesItself() || slices.ContainsFunc(r.points[1:], func(p *point) bool {
			return p.term.needsNoToken() && slices.ContainsFunc(p.movesPast((*expr).needsNoToken), func(m *move) bool { return m.to == p })
		})
	})
}

func (r *rule) derivesItself() bool {
	reached := []*rule{r}
	for i := 0; i < len(reached); i++ {
		for _, m := range reached[i].start.movesPast((*expr).needsNoToken) {
			switch {
			case m.to == nil || m.to.term.op != opRule || !ends(m.to.movesPast((*expr).needsNoToken)):
			case m.to.term.rule == r:
				return true
			case !slices.Contains(reached, m.to.term.rule):
				reached = append(reached, m.to.term.rule)
			}
		}
	}
	return false
}
