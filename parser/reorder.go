package parser

import (
	"slices"

	"gzl/internal/table"
)

// RuleBefore reports whether a rule's node belongs before its parent's left operand, although
// its events follow the Wrap. Hidden left recursion makes such nodes, and they hold no text.
func (g *Grammar) RuleBefore(id RuleID) bool { return id != table.None && g.table().Rules[id].Before }

// A relocation takes the nodes from start up to end, and puts them before the node at an earlier index.
type relocation struct{ to, start, end uint32 }

// moveToFront notes that the nodes from start on belong before the open node's other children.
func (b *Builder) moveToFront(start uint32) {
	m := relocation{b.open[len(b.open)-1].first, start, b.tree.count}
	last := len(b.moves) - 1
	switch {
	case m.to == m.start || m.start == m.end:
	case last >= 0 && b.moves[last].to == m.to && b.moves[last].end == m.start:
		b.moves[last].end = m.end
	default:
		b.moves = append(b.moves, m)
	}
}

// reorder makes all the moves in one pass. Making each at once would shift a long left operand again and again.
func (b *Builder) reorder() {
	t := b.tree
	arrivals := map[uint32][]int{} // by the index that they go before, innermost first
	for i, m := range b.moves {
		arrivals[m.to] = append(arrivals[m.to], i)
	}
	nodes := make([]node, 0, t.count)
	firsts := make([]uint32, t.count) // by old index: where a node that started there now starts
	arrived := make([]uint32, len(b.moves))
	next, offset := 0, uint32(t.start)
	for i := uint32(0); i < t.count; i++ {
		if next < len(b.moves) && b.moves[next].start == i {
			firsts[b.moves[next].to] = arrived[next]
			i = b.moves[next].end - 1
			next++
			continue
		}
		for _, at := range slices.Backward(arrivals[i]) {
			m := b.moves[at]
			arrived[at] = uint32(len(nodes))
			for j := m.start; j < m.end; j++ {
				nodes = append(nodes, node{offset, arrived[at] + t.at(j).first - m.start, t.at(j).kind})
			}
		}
		firsts[i] = uint32(len(nodes))
		n := *t.at(i)
		nodes = append(nodes, node{n.end, firsts[n.first], n.kind})
		offset = n.end
	}
	for i, n := range nodes {
		*t.at(uint32(i)) = n
	}
}
