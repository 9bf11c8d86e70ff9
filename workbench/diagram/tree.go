package diagram

import (
	"fmt"
	"regexp"
)

// Measures of a tree, in pixels.
const (
	levelHeight = 44
	siblingGap  = 8
)

// A Node is a node of a parse tree, or a token if it is a Leaf.
type Node struct {
	Name     string // a rule's name or label; for a leaf, its text as a JSON string
	Leaf     bool
	Differs  bool // the rival tree has no node of this name over the same tokens
	Children []*Node
}

// sexpItem matches a string, an opening bracket with its name, a closing bracket or a bare word.
var sexpItem = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\([^\s()"]*|\)|[^\s()"]+`)

// ReadTree reads a tree in the form that the parser prints: (rule "token" (rule ...)).
func ReadTree(sexp string) (*Node, error) {
	top := &Node{}
	open := []*Node{top}
	for _, item := range sexpItem.FindAllString(sexp, -1) {
		parent := open[len(open)-1]
		switch item[0] {
		case '(':
			node := &Node{Name: item[1:]}
			parent.Children = append(parent.Children, node)
			open = append(open, node)
		case ')':
			if open = open[:len(open)-1]; len(open) == 0 {
				return nil, fmt.Errorf("a bracket closes nothing in the tree %q", sexp)
			}
		default:
			parent.Children = append(parent.Children, &Node{Name: item, Leaf: true})
		}
	}
	if len(open) != 1 || len(top.Children) != 1 {
		return nil, fmt.Errorf("%q is not one whole tree", sexp)
	}
	return top.Children[0], nil
}

// Rivals reads the parses of one ambiguous text and marks the nodes that they do not share.
func Rivals(sexps []string) ([]*Node, error) {
	trees := make([]*Node, len(sexps))
	holders := map[extent]int{} // how many trees have such a node
	nodes := make([]map[extent][]*Node, len(sexps))
	for i, sexp := range sexps {
		tree, err := ReadTree(sexp)
		if err != nil {
			return nil, err
		}
		trees[i], nodes[i] = tree, map[extent][]*Node{}
		tree.index(0, nodes[i])
		for at := range nodes[i] {
			holders[at]++
		}
	}
	for _, byExtent := range nodes {
		for at, list := range byExtent {
			for _, node := range list {
				node.Differs = holders[at] < len(trees)
			}
		}
	}
	return trees, nil
}

// An extent names a node by the tokens that it covers.
type extent struct {
	name       string
	start, end int
}

// index files the inner nodes from n down by extent, and returns the number of the token after n.
func (n *Node) index(start int, nodes map[extent][]*Node) int {
	if n.Leaf {
		return start + 1
	}
	end := start
	for _, child := range n.Children {
		end = child.index(end, nodes)
	}
	at := extent{n.Name, start, end}
	nodes[at] = append(nodes[at], n)
	return end
}

// SVG draws the tree from the top down, with its tokens in one row so that they read as the text.
func (n *Node) SVG() string {
	root := placeNode(n)
	bottom := margin + boxHeight/2 + root.height*levelHeight
	var c canvas
	root.draw(&c, margin, margin+boxHeight/2, bottom)
	return c.svg("tree", "Parse tree of "+n.Name, root.width+2*margin, bottom+boxHeight/2+margin)
}

// A placedNode is a subtree with its measures. Offsets are from its left edge.
type placedNode struct {
	box      box
	leaf     bool
	width    int
	height   int // in levels, down to the row of tokens
	centre   int // the offset of the middle of its box
	indent   int // the offset of its first child
	children []placedNode
}

func placeNode(n *Node) placedNode {
	p := placedNode{box: box{class: "rule", text: n.Name}, leaf: n.Leaf, height: 1}
	if n.Leaf {
		p.box.class, p.box.round, p.height = "literal", true, 0
	}
	if n.Differs {
		p.box.class += " differs"
	}
	var span, first, last int
	for i, child := range n.Children {
		placed := placeNode(child)
		if i == 0 {
			first = placed.centre
		} else {
			span += siblingGap
		}
		last = span + placed.centre
		span += placed.width
		p.height = max(p.height, placed.height+1)
		p.children = append(p.children, placed)
	}
	half, middle := p.box.width()/2, (first+last)/2
	p.indent = max(0, half-middle)
	p.centre = p.indent + middle
	p.width = max(p.indent+span, p.centre+half)
	return p
}

func (p placedNode) draw(c *canvas, x, y, bottom int) {
	if p.leaf {
		c.track(x+p.centre, y-boxHeight/2, "V%d", bottom-boxHeight/2)
		y = bottom
	}
	childX := x + p.indent
	for _, child := range p.children {
		c.track(x+p.centre, y+boxHeight/2, "v%dH%dV%d", (levelHeight-boxHeight)/2, childX+child.centre, y+levelHeight-boxHeight/2)
		child.draw(c, childX, y+levelHeight, bottom)
		childX += child.width + siblingGap
	}
	p.box.draw(c, x+p.centre-p.box.width()/2, y)
}
