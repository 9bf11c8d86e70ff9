package parser

import (
	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// A Builder makes a tree from events, whichever algorithm made them. A hidden
// rule's node gives way to its children, unless its alternative has a label.
type Builder struct {
	tree   *Tree
	open   []openNode
	closed openNode // it is added once the next event shows that no Wrap follows
	waits  bool
	end    uint32
	root   nodeKind
	moves  []relocation

	kinds  *kindTable       // guests share it; nil once the tree is done
	guests map[int]*Builder // by region
}

type openNode struct {
	kind  nodeKind
	first uint32
}

// NewBuilder returns a Builder for the events of a text.
func (g *Grammar) NewBuilder(text []byte) *Builder {
	return g.newBuilder(text, kindTables.Get().(*kindTable))
}

func (g *Grammar) newBuilder(text []byte, kinds *kindTable) *Builder {
	b := &Builder{tree: &Tree{grammar: g, text: text}, kinds: kinds}
	// If a repair skips the whole input, no event names the root.
	if options := g.table().States[g.table().Start].Options; len(options) > 0 && options[0].Kind == table.Call {
		b.root.symbol = max(int32(g.table().Machines[options[0].Symbol].Rule), 0)
	}
	return b
}

// Batch takes the next events with those of guests, and the errors. It is a sink for a Parser, and never fails.
func (b *Builder) Batch(batch *Batch) error {
	b.Add(batch.Offset, batch.Events)
	b.addGuests(batch.Guests)
	b.tree.Errors = append(b.tree.Errors, batch.Errors...)
	return nil
}

// Add takes the next events, whose positions count from offset.
func (b *Builder) Add(offset int64, events []Event) {
	rules := b.tree.grammar.table().Rules
	for i := range events {
		ev := &events[i]
		named := store.Bit(ev.Named) * namedFlag
		if b.waits {
			if ev.Kind == Wrap {
				k := b.closed.kind
				b.open = append(b.open, openNode{nodeKind{k.what, int32(ev.Rule), k.slot, 0}, b.closed.first})
				b.closed.kind = nodeKind{named, k.symbol, ev.Slot, k.label}
			}
			b.addClosed()
		}
		switch ev.Kind {
		case Wrap:
		case Open:
			b.open = append(b.open, openNode{nodeKind{named | store.Bit(ev.Trivia)*triviaFlag, int32(ev.Rule), ev.Slot, 0}, b.tree.count})
		case Close:
			last := len(b.open) - 1
			if last < 0 {
				continue
			}
			// Most nodes are hidden, and leave no trace.
			n := &b.open[last]
			b.open = b.open[:last]
			if n.kind.what != 0 || ev.Label != 0 || !rules[n.kind.symbol].Hidden || rules[n.kind.symbol].Before ||
				last == 0 || i+1 == len(events) || events[i+1].Kind == Wrap {
				b.closed, b.waits = *n, true
				b.closed.kind.label = ev.Label
			}
		default:
			b.end = uint32(offset) + ev.End
			b.add(nodeKind{uint32(ev.Kind) | named | store.Bit(ev.Kind == Trivia)*triviaFlag, int32(ev.Token), ev.Slot, 0}, b.tree.count)
		}
	}
}

func (b *Builder) addClosed() {
	n, t := b.closed.kind, b.tree
	b.waits = false
	switch {
	case len(b.open) == 0 && !n.trivia():
		b.root = n // it takes in the trivia around it, so it comes last
	case n.label != 0 || n.trivia() || !t.grammar.RuleHidden(RuleID(n.symbol)):
		b.add(n, b.closed.first)
	case n.named():
		// The slot passes to the children that stand in the node's place.
		for i := t.count; i > b.closed.first; i = t.at(i - 1).first {
			child := t.at(i - 1)
			if k := b.kinds.list[child.kind]; !k.named() && !k.trivia() {
				child.kind = b.kinds.id(nodeKind{k.what | namedFlag, k.symbol, n.slot, k.label})
			}
		}
	}
	if len(b.open) > 0 && t.grammar.RuleBefore(RuleID(n.symbol)) {
		b.moveToFront(b.closed.first)
	}
}

func (b *Builder) add(k nodeKind, first uint32) {
	t := b.tree
	if t.count%pageSize == 0 {
		t.pages = append(t.pages, make([]node, 0, min(t.count+16, pageSize)))
	}
	page := &t.pages[len(t.pages)-1]
	*page = append(*page, node{b.end, first, b.kinds.id(k)})
	t.count++
}

// Tree ends the building, closing any nodes that are still open.
func (b *Builder) Tree() *Tree {
	if b.kinds != nil {
		for _, guest := range b.guests {
			guest.finish()
		}
		b.finish()
		b.kinds.release()
		b.kinds = nil
	}
	return b.tree
}

func (b *Builder) finish() {
	for range b.open {
		b.Add(0, []Event{{Kind: Close}})
	}
	if b.waits {
		b.addClosed()
	}
	b.add(b.root, 0)
	b.tree.kinds = b.kinds.kinds()
	if len(b.moves) > 0 {
		b.reorder()
	}
}
