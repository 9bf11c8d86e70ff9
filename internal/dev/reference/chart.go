package reference

import "slices"

// The chart follows every parse at once, as in Earley, "An efficient context-free parsing algorithm" (1970).

// A call is a node that has begun, shared by all the parses that begin it alike.
type call struct {
	rule    *rule
	scope   scope
	origin  int   // the number of tokens before it
	holder  scope // of the innermost node around it that holds an earlier token
	callers []link
}

// An item is a call that has got as far as a point.
type item struct {
	*call
	at    *point
	links []link // the ways that it got there; none at the start
}

// kernel returns the start of a rule that nothing calls.
func (r *rule) kernel(in scope) []*item {
	return []*item{{call: &call{rule: r, scope: in, origin: -1}, at: r.start}}
}

// A link is a move from an item, with the child that it passed.
type link struct {
	from   *item
	move   *move
	child  *link   // for a rule, the move that ended its node
	lexeme *lexeme // for a token
}

// A column is all that the parses can do between two tokens.
type column struct {
	index   int
	items   []*item
	shifts  []link // the moves over a token
	accepts []link // the moves that end the outermost node
	empties []*link
	tested  bool // a predicate was met
}

// gap returns the scope of what lies between the last token and one that an item shifts.
func (c *column) gap(it *item) scope {
	if it.origin < c.index {
		return it.scope
	}
	return it.holder
}

// reach adds a way to get to a point.
func (c *column) reach(l link) {
	for _, it := range c.items {
		if it.at == l.move.to && it.call == l.from.call {
			it.links = append(it.links, l)
			return
		}
	}
	c.items = append(c.items, &item{l.from.call, l.move.to, []link{l}})
}

// fill returns the column that follows from the items just after a token.
func (g *Grammar) fill(index int, kernel []*item, holds func(predicate *expr, in scope) bool) *column {
	c := &column{index: index, items: slices.Clip(kernel)}
	for i := 0; i < len(c.items); i++ {
		it := c.items[i]
		for _, m := range it.at.moves {
			l := link{from: it, move: m}
			switch {
			case m.to == nil:
				c.complete(new(l))
			case m.to.term.op == opToken:
				c.shifts = append(c.shifts, l)
			case m.to.term.op == opRule:
				c.predict(l, g.enter(it.scope, m.to.term.rule))
			default:
				c.tested = true
				if holds(m.to.term, it.scope) {
					c.reach(l)
				}
			}
		}
	}
	return c
}

func (c *column) predict(l link, in scope) {
	r, holder := l.move.to.term.rule, c.gap(l.from)
	i := slices.IndexFunc(c.items, func(it *item) bool { return it.at == r.start && it.scope == in && it.holder == holder })
	if i < 0 {
		i = len(c.items)
		c.items = append(c.items, &item{call: &call{rule: r, scope: in, origin: c.index, holder: holder}, at: r.start})
	}
	callee := c.items[i].call
	callee.callers = append(callee.callers, l)
	for _, end := range c.empties {
		if end.from.call == callee {
			c.reach(link{from: l.from, move: l.move, child: end})
		}
	}
}

func (c *column) complete(end *link) {
	node := end.from.call
	if node.callers == nil {
		c.accepts = append(c.accepts, *end)
	}
	if node.origin == c.index {
		c.empties = append(c.empties, end)
	}
	for _, l := range node.callers {
		c.reach(link{from: l.from, move: l.move, child: end})
	}
}
