package run

import "gzl/internal/runtime/tables"

// A slot is an entry of the stack: a place to come back to. Places that have
// nothing left to read, as right recursion leaves them, are counted.
type slot struct {
	row     tables.Row
	repeats uint32
}

// SlotBytes is the size of a frame on the stack.
const SlotBytes = 8

// A node is a slot of a stack that saved states share. A walker pushes on its
// own slice, and takes nodes one at a time as it pops below that.
type node struct {
	slot
	below *node
	depth int
}

func (n *node) height() int {
	if n == nil {
		return 0
	}
	return n.depth
}

func (n *node) with(s slot) node { return node{s, n, n.height() + 1} }

func (n *node) equal(other *node) bool {
	for ; n != other; n, other = n.below, other.below {
		if n.height() != other.height() || n.slot != other.slot {
			return false
		}
	}
	return true
}

// moved returns the nodes of n above a depth, set on another base.
func (n *node) moved(depth int, base *node) *node {
	if n.height() <= depth {
		return base
	}
	return new(n.below.moved(depth, base).with(n.slot))
}

func (w *walker) depth() int { return len(w.stack) - 1 + w.under.height() }

// emptyStack drops the walker's own slots. The hot loop will stop for room before it pushes many.
func (w *walker) emptyStack() { w.stack = append(w.slots[:0:3], slot{row: tables.Bottom}) }

func (w *walker) popSlot() tables.Row {
	top := &w.stack[len(w.stack)-1]
	if top.repeats == 0 {
		w.stack = w.stack[:len(w.stack)-1]
	} else {
		top.repeats--
	}
	return top.row
}

// noteRead notes that the parse has depended on a node.
func (m *Machine) noteRead(n *node) { m.Lowest = min(m.Lowest, n.depth-1) }

// nodeBlock is how many nodes are allocated together. It is small, since one that is in use keeps them all.
const nodeBlock = 8

// share turns the main walker's own slots into nodes.
func (m *Machine) share() {
	w := &m.main
	var block []node
	for i, s := range w.stack[1:] {
		if n := w.under; n != nil && n.row == s.row && w.automaton.Place(s.row).Segment.Finished {
			m.noteRead(n)
			s.repeats += n.repeats + 1
			w.under = n.below
		}
		if len(block) == 0 {
			block = make([]node, min(len(w.stack)-1-i, nodeBlock))
		}
		block[0] = w.under.with(s)
		w.under, block = &block[0], block[1:]
	}
	w.stack = w.stack[:1]
	m.fitStack(w)
}

// refill moves a walker that has popped its last slot to the node beneath, and reports whether there is one.
func (m *Machine) refill(w *walker) bool {
	n := w.under
	w.stack = append(w.stack[:0], slot{row: tables.Bottom})
	if n == nil {
		return false
	}
	m.noteRead(n)
	w.row, w.under = n.row, n.below
	if n.repeats > 0 {
		w.stack = append(w.stack, slot{n.row, n.repeats - 1})
	}
	return true
}

// pop moves a walker to the place beneath its own, and reports whether there is one.
func (m *Machine) pop(w *walker) bool {
	w.row = w.popSlot()
	return m.surface(w)
}

// surface refills a walker if it has popped its last slot, and reports whether it is then at a real place.
func (m *Machine) surface(w *walker) bool { return w.row != tables.Bottom || m.refill(w) }

// fitStack gives a walker room up to the greatest depth so far, so that the hot
// loop stops at each new peak and needs no check of its own.
func (m *Machine) fitStack(w *walker) {
	m.Stats.Depth = max(m.Stats.Depth, w.depth())
	room := m.Stats.Depth - w.under.height() + 3
	if room > len(w.slots) {
		w.slots = make([]slot, 2*room)
	}
	if len(w.stack) > 0 && &w.stack[0] != &w.slots[0] {
		copy(w.slots, w.stack)
	}
	w.stack = w.slots[:len(w.stack):room]
}

// A stackReader reads a stack from the top down, without changing it.
type stackReader struct {
	own   []slot
	under *node
}

func (w *walker) reader() stackReader { return stackReader{w.stack[min(1, len(w.stack)):], w.under} }

func (r *stackReader) next(m *Machine) (tables.Row, bool) {
	if n := len(r.own); n > 0 {
		top := r.own[n-1]
		r.own = r.own[:n-1]
		return top.row, true
	}
	top := r.under
	if top == nil {
		return 0, false
	}
	m.noteRead(top)
	r.under = top.below
	return top.row, true
}
