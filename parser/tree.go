package parser

import (
	"fmt"
	"math"

	"gzl/internal/runtime/output"
	"gzl/internal/table"
)

// A Tree is a lossless syntax tree: its leaves, trivia included, give back the input.
type Tree struct {
	Errors []*Error

	grammar *Grammar
	text    []byte
	pages   [][]node // in post-order, so a Wrap moves nothing
	count   uint32
	kinds   []nodeKind
	indexes indexes

	start, depth int                // of a guest
	guests       map[guestKey]*Tree // of the whole input
}

// Pages spare a growing tree from being copied, and from holding room that it never uses. The first one grows, for small trees.
const pageSize = 1 << 10

// A node's range is not stored: it ends where its last leaf does, and starts where the node before its first ends.
type node struct {
	end   uint32
	first uint32 // its first descendant, or itself
	kind  uint32
}

func (t *Tree) at(i uint32) *node { return &t.pages[i/pageSize][i%pageSize] }

// Parse builds a tree. With Recover the error is nil, and the tree lists its Errors.
func (g *Grammar) Parse(text []byte, opts Options) (*Tree, error) {
	if int64(len(text)) > math.MaxInt32 {
		return nil, &Error{Line: 1, Column: 1, Limit: true, Message: "the input is larger than a tree's limit of 2 GiB"}
	}
	b := g.NewBuilder(text)
	if err := g.Run(text, Events, opts, b.Batch); err != nil {
		return nil, err
	}
	return b.Tree(), nil
}

// Grammar returns the grammar that made the tree. Its Language tells a guest's tree from its host's.
func (t *Tree) Grammar() *Grammar { return t.grammar }

// Root returns the node of the start rule.
func (t *Tree) Root() Node { return Node{t, t.count - 1} }

// String returns the tree as an S-expression.
func (t *Tree) String() string { return t.Root().String() }

// A Node is a rule's node or a leaf. The zero Node, which Child and Parent return when they report false, must not be used.
type Node struct {
	tree  *Tree
	index uint32
}

func (n Node) kind() *nodeKind { return &n.tree.kinds[n.tree.at(n.index).kind] }

// Tree returns the tree that the node is in.
func (n Node) Tree() *Tree { return n.tree }

// Kind returns Open for a rule's node, and else the kind of leaf.
func (n Node) Kind() EventKind { return n.kind().kind() }

// IsTrivia reports whether the node is a token or a rule that stands as trivia.
func (n Node) IsTrivia() bool { return n.kind().trivia() }

// Rule returns the rule of a node whose Kind is Open, and -1 for a leaf.
func (n Node) Rule() RuleID {
	if n.Kind() != Open {
		return table.None
	}
	return RuleID(n.kind().symbol)
}

// Token returns the token of a leaf, and -1 for a rule's node or for text that is no token.
func (n Node) Token() TokenID {
	if n.Kind() == Open || n.Kind() == Skipped {
		return table.None
	}
	return TokenID(n.kind().symbol)
}

// Language returns the name of the node's language, which is empty if its grammar has none.
func (n Node) Language() string { return n.tree.grammar.Language().Name }

// Name returns the node's label, or else the name of its rule or token.
func (n Node) Name() string {
	k := n.kind()
	switch {
	case k.label != 0:
		return n.Label()
	case k.kind() == Open:
		return n.tree.grammar.RuleName(n.Rule())
	case k.kind() == Skipped:
		return "$skipped"
	case k.kind() == Trivia && k.symbol == 0:
		return "$bom"
	case n.Token() == hostText:
		return "$host"
	}
	return n.tree.grammar.TokenName(n.Token())
}

// Label returns the label of the alternative that the node matched, if it has one.
func (n Node) Label() string { return n.tree.grammar.Name(n.kind().label) }

// Slot returns the name by which the node's parent knows it.
func (n Node) Slot() string { return n.tree.grammar.Name(n.kind().slot) }

// Named reports whether the slot was written in the grammar.
func (n Node) Named() bool { return n.kind().named() }

// Range returns the bytes that the node covers.
func (n Node) Range() (start, end int) {
	own := n.tree.at(n.index)
	start = n.tree.start
	if own.first > 0 {
		start = int(n.tree.at(own.first - 1).end)
	}
	return start, int(own.end)
}

// Text returns the part of the input that the node covers. It is not a copy.
func (n Node) Text() []byte {
	start, end := n.Range()
	return n.tree.text[start:end:end]
}

// String returns the node as an S-expression: tokens as JSON strings, without
// trivia or the tokens that layout inserts.
func (n Node) String() string {
	var out []byte
	const closing = math.MaxUint32
	for work := []uint32{n.index}; len(work) > 0; {
		at := Node{n.tree, work[len(work)-1]}
		work = work[:len(work)-1]
		if at.index == closing {
			out = append(out, ')')
			continue
		}
		k := at.kind()
		if at != n && (k.trivia() || k.kind() == Token && n.tree.grammar.isLayout(at.Token())) {
			continue
		}
		if len(out) > 0 {
			out = append(out, ' ')
		}
		switch k.kind() {
		case Open:
			out, work = append(append(out, '('), at.Name()...), append(work, closing)
			for child := range at.backward() {
				work = append(work, child.index)
			}
		case Missing:
			out = fmt.Appendf(out, "($missing %s)", at.Name())
		case Skipped:
			out = append(output.AppendJSON(append(out, "($skipped "...), at.Text()), ')')
		default:
			out = output.AppendJSON(out, at.Text())
		}
	}
	return string(out)
}

// isLayout reports whether a token stands for a line break or an indentation.
// Leaving those out gives a file the same S-expression however its lines end.
func (g *Grammar) isLayout(t TokenID) bool {
	return t <= table.Dedent || !g.engine().Network().HasText(t)
}
