package parser

import (
	"iter"
	"slices"
	"sync"

	"gzl/internal/tally"
)

// indexes are what a tree works out only when it is first asked.
type indexes struct {
	parentsOnce, positionsOnce sync.Once
	parents                    []uint32
	positions                  tally.Positions
}

// Path returns the nodes from the root to the leaf at an offset. At the end of the text that is the last leaf.
func (t *Tree) Path(offset int) []Node {
	offset = min(offset, len(t.text)-1)
	path := []Node{t.Root()}
	for {
		found := false
		for child := range path[len(path)-1].backward() {
			if start, end := child.Range(); start <= offset && offset < end {
				path, found = append(path, child), true
				break
			}
		}
		if !found {
			return path
		}
	}
}

func (n Node) backward() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i := n.index; i > n.tree.at(n.index).first; i = n.tree.at(i - 1).first {
			if !yield(Node{n.tree, i - 1}) {
				return
			}
		}
	}
}

// Children returns the node's children in order, trivia included.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		children := slices.AppendSeq(make([]Node, 0, 16), n.backward())
		for _, child := range slices.Backward(children) {
			if !yield(child) {
				return
			}
		}
	}
}

// Child returns the first child in a slot, and whether there is one. A literal's slot is its text in quotes.
func (n Node) Child(slot string) (child Node, ok bool) {
	id := n.tree.grammar.NameID(slot)
	for each := range n.backward() {
		if k := each.kind(); id != 0 && k.slot == id && !k.trivia() {
			child, ok = each, true
		}
	}
	return child, ok
}

// Preorder returns the node and all beneath it, each before its children, trivia included.
func (n Node) Preorder() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		// Left recursion makes a tree as deep as its input is long, hence an explicit stack.
		for work := []Node{n}; len(work) > 0; {
			next := work[len(work)-1]
			if !yield(next) {
				return
			}
			work = slices.AppendSeq(work[:len(work)-1], next.backward())
		}
	}
}

// Parent returns the node's parent. It reports false for the root. The first call takes a pass over the tree.
func (n Node) Parent() (Node, bool) {
	t := n.tree
	if n == t.Root() {
		return Node{}, false
	}
	t.indexes.parentsOnce.Do(func() {
		t.indexes.parents = make([]uint32, t.count)
		for i := range t.count {
			for child := range (Node{t, i}).backward() {
				t.indexes.parents[child.index] = i
			}
		}
	})
	return Node{t, t.indexes.parents[n.index]}, true
}

// Position returns the line and column where the node starts, as Tree.Position does.
func (n Node) Position() (line, column int) {
	start, _ := n.Range()
	return n.tree.Position(start)
}

// Position returns the line and column of an offset. As in an Error, both count from 1, and columns count characters.
func (t *Tree) Position(offset int) (line, column int) {
	t.indexes.positionsOnce.Do(func() { t.indexes.positions = tally.NewPositions(t.text) })
	return t.indexes.positions.At(offset)
}
