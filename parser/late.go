package parser

import (
	"slices"

	"gzl/internal/table"
	"gzl/parser/internal/paint"
)

// A selector such as call.callee colours a left operand that was read before
// the parser knew of the call. Machines where that can happen are traced, and
// each outermost one is a region, coloured from its events once it has ended.

// colourLate is settle for a grammar with such machines.
func (p *Parser) colourLate(records []Span) []Span {
	var spans []Span
	var events []Event
	var tokens []int // where the region's tokens are in spans
	var outside paint.Context
	for _, r := range records {
		if r.Style < scriptBit {
			spans = append(spans, Span{r.Start, r.End, r.Style & styleMask})
			continue
		}
		for _, ev := range p.scriptAt(r.Style).events {
			switch ev.Kind {
			case beginRegion:
				events, tokens, outside = events[:0], tokens[:0], paint.Context(ev.Slot)
			case endRegion:
				p.paintEvents(events, outside, ev.Token, func(i int, style StyleID, _ int) { spans[tokens[i]].Style = style })
			case Token:
				tokens, spans = append(tokens, len(spans)), append(spans, Span{Start: r.Start, End: r.End})
				fallthrough
			default:
				events = append(events, ev)
			}
		}
	}
	return slices.DeleteFunc(spans, func(s Span) bool { return s.Style == 0 || s.Start == s.End })
}

// inRegion reports whether the records end inside a region.
func (p *Parser) inRegion(records []Span) bool {
	for _, r := range slices.Backward(records) {
		if r.Style >= scriptBit {
			events := p.scriptAt(r.Style).events
			return events[len(events)-1].Kind != endRegion
		}
	}
	return false
}

// paintEvents colours the Token events of a finished tree, in order. The root's
// slot is already part of outside, and next follows the last token.
func (e *engine) paintEvents(events []Event, outside paint.Context, next TokenID, visit func(i int, style StyleID, selector int)) {
	type node struct {
		Event
		parent  int
		inside  paint.Context
		painted bool
	}
	nodes := []node{{inside: outside, painted: true}}
	var leaves []node
	open, closed := 0, 0
	for _, ev := range events {
		switch ev.Kind {
		case Open:
			nodes, open = append(nodes, node{Event: ev, parent: open}), len(nodes)
		case Wrap:
			child := &nodes[closed]
			outer := node{Event: Event{Rule: ev.Rule, Slot: child.Slot, Named: child.Named}, parent: child.parent}
			child.Slot, child.Named, child.parent = ev.Slot, ev.Named, len(nodes)
			nodes, open = append(nodes, outer), len(nodes)
		case Close:
			nodes[open].Label = ev.Label
			open, closed = nodes[open].parent, open
		case Token, Missing:
			leaves = append(leaves, node{Event: ev, parent: open})
		}
	}
	var path []int
	for i, leaf := range leaves {
		// The bound is for damaged tables, whose events need not make a tree.
		for n := leaf.parent; !nodes[n].painted && len(path) < len(nodes); n = nodes[n].parent {
			path = append(path, n)
		}
		for _, id := range slices.Backward(path) {
			n, at := &nodes[id], outside
			if n.parent != 0 {
				at = e.painter.Slot(nodes[n.parent].inside, n.Slot, n.Named, e.RuleHidden(n.Rule))
			}
			n.inside, n.painted = e.painter.Node(at, n.Rule, n.Label), true
		}
		path = path[:0]
		following := next
		if i+1 < len(leaves) {
			following = leaves[i+1].Token
		}
		style, selector := StyleID(0), table.None
		if len(e.tables.Tokens[leaf.Token].Pattern) > 0 {
			at := e.painter.Slot(nodes[leaf.parent].inside, leaf.Slot, leaf.Named, false)
			style, selector = e.painter.Resolve(e.painter.Token(at, leaf.Token), following)
		}
		visit(i, style, selector)
	}
}
