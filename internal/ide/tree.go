package ide

import (
	"math"
	"slices"
	"sort"

	"gzl/parser"
)

// MaxTreeDepth caps a view of a tree. Neovim's JSON decoder stops at a depth of 1,000, of which a level takes two.
const MaxTreeDepth = 200

// A Branch is a node with as many of its children as a view has room for. They are one unbroken run.
type Branch struct {
	Node          parser.Node
	Children      []*Branch
	Before, After int // how many children are left out
}

// A Window says which part of a tree to show.
type Window struct {
	Path     []int // the index of each child on the way to the node that the view starts from
	From, To int   // that node's children to show; To is not included, and 0 stands for their end
	Within   Range // only the nodes that touch it
	Focus    int   // the nodes that hold this offset are shown, then the nearest on both sides; negative for document order
	MaxNodes int
	Trivia   bool // whether it is shown and counted
}

// View returns the part of a tree that a window shows, or nil if the path leads to no node.
func View(tree *parser.Tree, w Window) *Branch {
	node := tree.Root()
	for _, index := range w.Path {
		children := childrenOf(node, w.Trivia)
		if index < 0 || index >= len(children) {
			return nil
		}
		node = children[index]
	}
	if w.To == 0 {
		w.To = math.MaxInt
	}
	root, children := w.branch(node, w.From, w.To)
	w.MaxNodes--
	if w.Focus < 0 {
		root.add(w.grow(children, 2, false), false)
	} else {
		w.growAround(root, children)
	}
	return root
}

// branch returns a node with no children yet, and those among some of its children that the window may show.
// The caller adds a run of them, from the first.
func (w *Window) branch(n parser.Node, from, to int) (*Branch, []parser.Node) {
	children := childrenOf(n, w.Trivia)
	first := sort.Search(len(children), func(i int) bool {
		_, end := children[i].Range()
		return i >= from && end >= w.Within.Start
	})
	last := sort.Search(len(children), func(i int) bool {
		start, _ := children[i].Range()
		return i >= to || start > w.Within.End
	})
	return &Branch{Node: n, Before: first, After: len(children) - first}, children[first:max(first, last)]
}

// skip moves the start of a branch's run, while it is empty, past some children.
func (b *Branch) skip(n int) { b.Before, b.After = b.Before+n, b.After-n }

// add extends a branch's run at its end, or else at its start.
func (b *Branch) add(run []*Branch, backward bool) {
	if backward {
		b.Children, b.Before = append(run, b.Children...), b.Before-len(run)
	} else {
		b.Children, b.After = append(b.Children, run...), b.After-len(run)
	}
}

// grow returns the first of some siblings, or the last, with their descendants, and takes their number from MaxNodes.
func (w *Window) grow(siblings []parser.Node, depth int, backward bool) []*Branch {
	order := slices.All(siblings)
	if backward {
		order = slices.Backward(siblings)
	}
	var run []*Branch
	for _, n := range order {
		if w.MaxNodes <= 0 || depth > MaxTreeDepth {
			break
		}
		w.MaxNodes--
		b, children := w.branch(n, 0, math.MaxInt)
		if backward {
			b.skip(len(children))
		}
		b.add(w.grow(children, depth+1, backward), backward)
		run = append(run, b)
	}
	if backward {
		slices.Reverse(run)
	}
	return run
}

// growAround adds the nodes that hold the focus, and then shares the room between the two sides of it.
func (w *Window) growAround(b *Branch, children []parser.Node) {
	type level struct {
		branch        *Branch
		before, after []parser.Node
	}
	var levels []level
	for len(children) > 0 && len(levels) < MaxTreeDepth-1 {
		index := sort.Search(len(children)-1, func(i int) bool {
			_, end := children[i].Range()
			return end > w.Focus
		})
		levels = append(levels, level{b, children[:index], children[index+1:]})
		inner, next := w.branch(children[index], 0, math.MaxInt)
		b.skip(index)
		b.add([]*Branch{inner}, false)
		b, children = inner, next
	}
	room := w.MaxNodes - len(levels)

	// A trial finds how much of its half the side after the focus needs.
	w.MaxNodes = room / 2
	for depth, l := range slices.Backward(levels) {
		w.grow(l.after, depth+2, false)
	}
	reserved := room/2 - w.MaxNodes
	w.MaxNodes = room - reserved
	for depth, l := range slices.Backward(levels) {
		l.branch.add(w.grow(l.before, depth+2, true), true)
	}
	w.MaxNodes += reserved
	for depth, l := range slices.Backward(levels) {
		l.branch.add(w.grow(l.after, depth+2, false), false)
	}
}

func childrenOf(n parser.Node, trivia bool) []parser.Node {
	var children []parser.Node
	covered := 0 // the end of the last guest, whose tree stands in the place of the leaves that it covers
	for child := range n.Children() {
		_, end := child.Range()
		if guest := child.Guest(); guest != nil && !child.IsTrivia() {
			children = append(children, guest.Root())
			_, covered = guest.Root().Range()
		} else if (trivia || !child.IsTrivia()) && (end > covered || covered == 0 || child.Kind() == parser.Open) {
			children = append(children, child)
		}
	}
	return children
}
