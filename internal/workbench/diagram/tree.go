package diagram

import (
	"image"

	"gzl/analysis/diag"
	"gzl/internal/analysis/phrase"
	"gzl/internal/lists"
)

// Measures of a tree, in pixels.
const (
	rowHeight = boxHeight + 4
	indent    = 22
)

// A Node is a node of a parse tree, or a token if it is a Leaf. The JSON names are those of docs/protocol.md.
type Node struct {
	Name     string  `json:"name"` // a rule's name or label; for a leaf, its text as a JSON string
	Leaf     bool    `json:"leaf,omitzero"`
	Differs  bool    `json:"differs,omitzero"` // the rival tree has no node of this name over the same tokens
	Children []*Node `json:"children,omitempty"`
}

func newNode(tree *diag.Tree, unshared map[*diag.Tree]bool) *Node {
	node := &Node{Name: tree.Name, Leaf: tree.Leaf, Differs: unshared[tree]}
	for _, child := range tree.Children {
		node.Children = append(node.Children, newNode(child, unshared))
	}
	return node
}

// Rivals copies the parses of one ambiguous text and marks the nodes that they do not share.
func Rivals(parses ...*diag.Tree) []*Node {
	unshared := phrase.Unshared(parses...)
	return lists.Map(parses, func(parse *diag.Tree) *Node { return newNode(parse, unshared) })
}

// SVG draws the tree as an outline, which is narrow enough for two to stand side by side.
// A node that holds just one token shares a row with it.
func (n *Node) SVG() string {
	o := outline{y: margin + boxHeight/2}
	all := o.draw(n, margin)

	var c canvas
	for _, band := range o.bands {
		band = band.Inset(-2)
		c.printf(`<rect class="band" x="%d" y="%d" width="%d" height="%d" rx="5"/>`, band.Min.X, band.Min.Y, band.Dx(), band.Dy())
	}
	c.WriteString(o.String())
	return c.svg("tree", "Parse tree of "+n.Name, all.Max.X+margin, all.Max.Y+margin)
}

// An outline is a tree that is being drawn, row by row.
type outline struct {
	canvas
	y     int               // the middle of the last row
	bands []image.Rectangle // the areas of the subtrees that differ, to be shaded
}

// draw draws a subtree and returns its area.
func (o *outline) draw(n *Node, x int) image.Rectangle {
	b := box{class: "rule", text: n.Name}
	if n.Leaf {
		b.class, b.round = "literal", true
	}
	if n.Differs {
		b.class += " differs"
	}
	b.draw(&o.canvas, x, o.y)
	area := image.Rect(x, o.y-boxHeight/2, x+b.width(), o.y+boxHeight/2)
	top := area.Max.Y
	for _, child := range n.Children {
		childX := x + indent
		if child.Leaf && len(n.Children) == 1 {
			childX = area.Max.X + radius
			o.track(area.Max.X, o.y, "H%d", childX)
		} else {
			o.y += rowHeight
			o.track(x+boxPadding, top, "V%d%sH%d", o.y-radius, southToEast, childX)
			top = o.y - radius
		}
		area = area.Union(o.draw(child, childX))
	}
	if n.Differs {
		o.bands = append(o.bands, area)
	}
	return area
}
