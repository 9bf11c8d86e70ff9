package ide

import (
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
	Before, After Gap
}

// A Gap is a run of children that a view leaves out.
type Gap struct {
	Count int
	Range
}

// A Window says which part of a tree to show.
type Window struct {
	Within   Range // only the nodes that touch it
	MaxNodes int
	Trivia   bool
}

// View returns the nodes of the window in document order, until it is full.
func (t *Text) View(w Window) *Branch { return w.grow(t.Tree.Root(), 1, false) }

// ViewAround returns the nodes that hold an offset, and the others that are nearest to it on both sides.
func (t *Text) ViewAround(w Window, focus int) *Branch {
	type level struct {
		branch   *Branch
		children []parser.Node
		index    int // of the child that leads to the focus
	}
	root := &Branch{Node: t.Tree.Root()}
	var levels []level
	inner := root
	for len(levels) < MaxTreeDepth-1 {
		children := childrenOf(inner.Node, w.Trivia)
		if len(children) == 0 {
			break
		}
		index := sort.Search(len(children)-1, func(i int) bool {
			_, end := children[i].Range()
			return end > focus
		})
		levels = append(levels, level{inner, children, index})
		inner.Children = []*Branch{{Node: children[index]}}
		inner = inner.Children[0]
	}
	inner.After = gapOf(childrenOf(inner.Node, w.Trivia))

	// side returns each level's children on one side of the focus, and how many nodes they have.
	side := func(backward bool, room int) ([][]*Branch, int) {
		part, runs := w, make([][]*Branch, len(levels))
		part.MaxNodes = room
		for depth, l := range slices.Backward(levels) {
			siblings := l.children[l.index+1:]
			if backward {
				siblings = l.children[:l.index]
			}
			runs[depth] = part.growAll(siblings, depth+2, backward)
		}
		return runs, room - part.MaxNodes
	}
	room := w.MaxNodes - len(levels) - 1
	_, used := side(false, room/2)
	before, used := side(true, room-used)
	after, _ := side(false, room-used)
	for depth, l := range levels {
		l.branch.Children = slices.Concat(before[depth], l.branch.Children, after[depth])
		l.branch.setGaps(l.children, l.index-len(before[depth]))
	}
	return root
}

// grow returns a node with its descendants, the first ones or the last, and takes their number from MaxNodes.
func (w *Window) grow(n parser.Node, depth int, backward bool) *Branch {
	w.MaxNodes--
	b, children := &Branch{Node: n}, childrenOf(n, w.Trivia)
	first := sort.Search(len(children), func(i int) bool {
		_, end := children[i].Range()
		return end >= w.Within.Start
	})
	last := sort.Search(len(children), func(i int) bool {
		start, _ := children[i].Range()
		return start > w.Within.End
	})
	last = max(first, last)
	if depth < MaxTreeDepth {
		b.Children = w.growAll(children[first:last], depth+1, backward)
	}
	if backward {
		first = last - len(b.Children)
	}
	b.setGaps(children, first)
	return b
}

func (w *Window) growAll(nodes []parser.Node, depth int, backward bool) []*Branch {
	order := slices.All(nodes)
	if backward {
		order = slices.Backward(nodes)
	}
	var branches []*Branch
	for _, n := range order {
		if w.MaxNodes <= 0 {
			break
		}
		branches = append(branches, w.grow(n, depth, backward))
	}
	if backward {
		slices.Reverse(branches)
	}
	return branches
}

// setGaps notes which of all its children a branch lacks, given the index of the first that it has.
func (b *Branch) setGaps(all []parser.Node, first int) {
	b.Before, b.After = gapOf(all[:first]), gapOf(all[first+len(b.Children):])
}

func gapOf(nodes []parser.Node) Gap {
	if len(nodes) == 0 {
		return Gap{}
	}
	start, _ := nodes[0].Range()
	_, end := nodes[len(nodes)-1].Range()
	return Gap{len(nodes), Range{start, end}}
}

func childrenOf(n parser.Node, trivia bool) []parser.Node {
	if n.Kind() != parser.Open {
		return nil
	}
	var children []parser.Node
	for child := range n.Children() {
		if trivia || !child.IsTrivia() {
			children = append(children, child)
		}
	}
	return children
}
