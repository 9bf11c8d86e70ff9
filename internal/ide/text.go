// Package ide holds the editor features for a file in any language: folds, an
// outline, nested selections and a view of its tree. Places are byte offsets.
// The features for writing a grammar are in package workbench.
package ide

import (
	"context"
	"slices"

	"gzl/parser"
)

// A Text is a parsed text.
type Text struct {
	grammar *parser.Grammar
	bytes   []byte
	// solid maps the end of a layout token to the end of the last visible token before it.
	solid map[int]int
	last  int

	Tree   *parser.Tree
	Errors []*parser.Error
}

// A Range is a range of bytes.
type Range struct{ Start, End int }

// Parse parses a text, repairing what is broken. It fails only if ctx is cancelled.
func Parse(ctx context.Context, g *parser.Grammar, text []byte) (*Text, error) {
	t := &Text{grammar: g, bytes: text, solid: map[int]int{}}
	builder := g.NewBuilder(text)
	err := g.Run(text, parser.Events, parser.Options{Context: ctx, Recover: true}, func(batch *parser.Batch) error {
		t.noteLayout(batch)
		return builder.Batch(batch)
	})
	if err != nil {
		return nil, err
	}
	t.Tree = builder.Tree()
	t.Errors = t.Tree.Errors
	return t, nil
}

func (t *Text) noteLayout(batch *parser.Batch) {
	for _, event := range batch.Events {
		if event.Kind != parser.Token {
			continue
		}
		end := int(batch.Offset) + int(event.End)
		if event.End > event.Start && (!isBlank(batch.Text[event.Start]) || event.End-event.Start > uint32(len("\r\n"))) {
			t.last = end
		} else if end > t.last {
			t.solid[end] = t.last
		}
	}
}

// walk visits the nodes in document order, each with its ancestors before it
// in path. It does not recurse: a long sum is a tree as deep as it is long.
func (t *Text) walk(visit func(path []parser.Node) (descend bool)) {
	type entry struct {
		node  parser.Node
		depth int
	}
	var path []parser.Node
	for stack := []entry{{t.Tree.Root(), 0}}; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		path = append(path[:top.depth], top.node)
		if visit(path) && top.node.Kind() == parser.Open {
			first := len(stack)
			for child := range top.node.Children() {
				stack = append(stack, entry{child, top.depth + 1})
			}
			slices.Reverse(stack[first:])
		}
	}
}

// extent returns a node's range without the blanks and comments that layout
// tokens bring in at its end: a block's $dedent stands at the next statement.
func (t *Text) extent(n parser.Node) Range {
	start, end := n.Range()
	if solid, ok := t.solid[end]; ok && solid > start && !n.IsTrivia() {
		end = solid
	}
	for end > start && isBlank(t.bytes[end-1]) {
		end--
	}
	return Range{start, end}
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' || b == '\r' || b == '\n' }

// MaxSelections caps the steps of a selection, which LSP nests in JSON.
const MaxSelections = 100

// Selections returns the ever larger ranges that hold an offset.
func (t *Text) Selections(offset int) []Range {
	var list []Range
	for _, node := range slices.Backward(t.Tree.Path(offset)) {
		r := t.extent(node)
		if r.Start < r.End && r.Start <= offset && offset <= r.End && (list == nil || r != list[len(list)-1]) {
			list = append(list, r)
		}
	}
	return list[:min(len(list), MaxSelections)]
}
