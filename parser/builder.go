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

	kindIndex map[nodeKind]uint32
	recent    *[1 << 10]uint32 // a cache in front of kindIndex; guests share it, since an entry is checked before it is used
	guests    map[int]*Builder // by region
}

type openNode struct {
	kind  nodeKind
	first uint32
}

// A nodeKind is all of a node but its place. A tree has few, and each node has the number of one.
type nodeKind struct {
	what        uint32 // the EventKind, and the flags below
	symbol      int32
	slot, label NameID
}

const (
	triviaFlag = 1 << (8 + iota)
	namedFlag
)

func (k nodeKind) kind() EventKind { return EventKind(k.what) }
func (k nodeKind) trivia() bool    { return k.what&triviaFlag != 0 }
func (k nodeKind) named() bool     { return k.what&namedFlag != 0 }

// NewBuilder returns a Builder for the events of a text.
func (g *Grammar) NewBuilder(text []byte) *Builder { return g.newBuilder(text, new([1 << 10]uint32)) }

func (g *Grammar) newBuilder(text []byte, recent *[1 << 10]uint32) *Builder {
	b := &Builder{tree: &Tree{grammar: g, text: text, kinds: []nodeKind{{}}}, kindIndex: map[nodeKind]uint32{{}: 0}, recent: recent}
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
			if k := t.kinds[child.kind]; !k.named() && !k.trivia() {
				child.kind = b.kindID(nodeKind{k.what | namedFlag, k.symbol, n.slot, k.label})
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
	*page = append(*page, node{b.end, first, b.kindID(k)})
	t.count++
}

func (b *Builder) kindID(k nodeKind) uint32 {
	hash := (k.what*977 + uint32(k.symbol)*7919 + uint32(k.slot)*131 + uint32(k.label)) * 0x9e3779b1
	recent := &b.recent[hash>>22]
	if int(*recent) >= len(b.tree.kinds) || b.tree.kinds[*recent] != k {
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
	for _, guest := range b.guests {
		guest.Tree()
	}
	for range b.open {
		b.Add(0, []Event{{Kind: Close}})
	}
	if b.waits {
		b.addClosed()
	}
	b.add(b.root, 0)
	if len(b.moves) > 0 {
		b.reorder()
	}
	return b.tree
}
