package reference

import "slices"

// Trivia is coloured before the next token is read. So selectors see it in the innermost
// node that can go on after the token before it, which need not be its parent in the tree.

// above returns what selectors see as a node's parent.
func (n *node) above() *node {
	if n.trivia {
		return n.around
	}
	return n.parent
}

// inEachPlace calls visit for each way in which selectors may see the trivia that a node is part of.
func (n *node) inEachPlace(visit func()) {
	switch {
	case n == nil:
		visit()
	case n.trivia:
		for _, n.around = range n.places() {
			n.parent.inEachPlace(visit)
		}
	default:
		n.parent.inEachPlace(visit)
	}
}

// places returns the nodes in which selectors may see a piece of trivia.
func (n *node) places() (all []*node) {
	child := lastToken(n.parent.children[:slices.Index(n.parent.children, n)])
	for ; child != nil && child.term != nil; child = child.parent {
		holder, at := child.parent, child.taken[len(child.taken)-1].to
		switch {
		case len(at.moves) > 1 || !ends(at.moves):
			return append(all, holder)
		case holder.rule.leads[holder.rule]:
			all = append(all, holder, holder.withoutLabel())
		case holder.rule.beginsAlike(child.taken):
			all = append(all, holder)
		}
	}
	root := n
	for root.parent != nil {
		root = root.parent
	}
	return append(all, root.withoutLabel())
}

func (n *node) withoutLabel() *node {
	plain := *n
	plain.label = ""
	return &plain
}

// lastToken returns the last token beneath some nodes that is not trivia, or nil.
func lastToken(nodes []*node) *node {
	for _, n := range slices.Backward(nodes) {
		switch {
		case n.trivia:
		case n.token != nil:
			return n
		default:
			if leaf := lastToken(n.children); leaf != nil {
				return leaf
			}
		}
	}
	return nil
}

// beginsAlike reports whether a rule has another way to match the children of some steps.
func (r *rule) beginsAlike(steps []step) bool {
	reached := []*point{r.start}
	for _, s := range steps {
		var next []*point
		for _, p := range r.points[1:] {
			leadsHere := func(from *point) bool {
				return slices.ContainsFunc(from.moves, func(m *move) bool { return m.to == p })
			}
			alike := p.term.op == s.to.term.op && (p.term.isPredicate() || p.term.token == s.to.term.token && p.term.rule == s.to.term.rule)
			if alike && slices.ContainsFunc(reached, leadsHere) {
				next = append(next, p)
			}
		}
		reached = next
	}
	return len(reached) > 1
}
