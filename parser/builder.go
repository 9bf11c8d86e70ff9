package parser

import "gzl/parser/table"

// A Builder makes a tree from events, whichever algorithm made them. A hidden
// rule's node gives way to its children, unless its alternative has a label.
type Builder struct {
	tree   *Tree
	open   []openNode
	closed openNode // it is added once the next event shows that no Wrap follows
	waits  bool
	end    uint32
	root   nodeKind

	kindIndex map[nodeKind]uint32
	recent    [256]uint32 // a cache in front of kindIndex
}

type openNode struct {
	nodeKind
	first uint32
}

// NewBuilder returns a Builder for the events of a text.
func (g *Grammar) NewBuilder(text []byte) *Builder {
	b := &Builder{tree: &Tree{grammar: g, text: text, kinds: []nodeKind{{}}}, kindIndex: map[nodeKind]uint32{{}: 0}}
	// If a repair skips the whole input, no event names the root.
	if options := g.states[g.tables.Start].Options; len(options) > 0 && options[0].Kind == table.Call {
		b.root.symbol = max(int32(g.tables.Machines[options[0].Symbol].Rule), 0)
	}
	return b
}

// Add takes the next events, whose positions count from offset.
func (b *Builder) Add(offset int64, events []Event) {
	for i := range events {
		ev := &events[i]
		if ev.Kind == Wrap && b.waits {
			outer := b.closed
			outer.symbol, outer.label = int32(ev.Rule), 0
			b.closed.slot, b.closed.named, b.closed.trivia = ev.Slot, ev.Named, false
			b.open = append(b.open, outer)
		}
		if b.waits {
			b.addClosed()
		}
		switch ev.Kind {
		case Wrap:
		case Open:
			b.open = append(b.open, openNode{nodeKind{Open, ev.Trivia, ev.Named, int32(ev.Rule), ev.Slot, 0}, b.tree.count})
		case Close:
			if last := len(b.open) - 1; last >= 0 {
				b.closed, b.open, b.waits = b.open[last], b.open[:last], true
				b.closed.label = ev.Label
			}
		default:
			b.end = uint32(offset) + ev.End
			b.add(nodeKind{ev.Kind, ev.Kind == Trivia, ev.Named, int32(ev.Token), ev.Slot, 0}, b.tree.count)
		}
	}
}

func (b *Builder) addClosed() {
	n, t := &b.closed, b.tree
	switch b.waits = false; {
	case len(b.open) == 0 && !n.trivia:
		b.root = n.nodeKind // it takes in the trivia around it, so it comes last
	case n.label != 0 || n.trivia || !t.grammar.RuleHidden(RuleID(n.symbol)):
		b.add(n.nodeKind, n.first)
	case n.named:
		// The slot passes to the children that stand in the node's place.
		for i := t.count; i > n.first; i = t.at(i - 1).first {
			child := t.at(i - 1)
			if k := t.kinds[child.kind]; !k.named && !k.trivia {
				k.slot, k.named = n.slot, true
				child.kind = b.kindID(k)
			}
		}
	}
}

func (b *Builder) add(k nodeKind, first uint32) {
	t := b.tree
	if t.count%pageSize == 0 {
		t.pages = append(t.pages, new([pageSize]node))
	}
	*t.at(t.count) = node{b.end, first, b.kindID(k)}
	t.count++
}

func (b *Builder) kindID(k nodeKind) uint32 {
	recent := &b.recent[uint8(k.symbol*31+int32(k.slot)*7+int32(k.label)*3+int32(k.kind)*101)]
	if b.tree.kinds[*recent] != k {
		id, ok := b.kindIndex[k]
		if !ok {
			id = uint32(len(b.tree.kinds))
			b.tree.kinds = append(b.tree.kinds, k)
			b.kindIndex[k] = id
		}
		*recent = id
	}
	return *recent
}

// Tree ends the building, closing any nodes that are still open.
func (b *Builder) Tree() *Tree {
	for range b.open {
		b.Add(0, []Event{{Kind: Close}})
	}
	if b.waits {
		b.addClosed()
	}
	b.add(b.root, 0)
	return b.tree
}
