package diag

import (
	"slices"
	"strings"
)

// A Tree is one parse of an example, without its trivia.
type Tree struct {
	Name     string // a rule's name or label; for a leaf, its text as a JSON string
	Leaf     bool
	Children []*Tree
}

// String returns the tree as an S-expression, as `gzl parse` prints it.
func (t *Tree) String() string {
	var out strings.Builder
	t.write(&out)
	return out.String()
}

func (t *Tree) write(out *strings.Builder) {
	if t.Leaf {
		out.WriteString(t.Name)
		return
	}
	out.WriteString("(" + t.Name)
	for _, child := range t.Children {
		out.WriteByte(' ')
		child.write(out)
	}
	out.WriteByte(')')
}

// Equal reports whether two trees have the same nodes.
func (t *Tree) Equal(other *Tree) bool {
	return t.Name == other.Name && t.Leaf == other.Leaf && slices.EqualFunc(t.Children, other.Children, (*Tree).Equal)
}
