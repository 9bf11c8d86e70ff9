package diagram

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gzl/analysis/diag"
)

// node builds a tree; a child that is a string is a token.
func node(name string, children ...any) *diag.Tree {
	tree := &diag.Tree{Name: name}
	for _, child := range children {
		if text, ok := child.(string); ok {
			child = &diag.Tree{Name: strconv.Quote(text), Leaf: true}
		}
		tree.Children = append(tree.Children, child.(*diag.Tree))
	}
	return tree
}

func TestRivalsMarkWhatDiffers(t *testing.T) {
	one, two, three := node("e", "1"), node("e", "2"), node("e", "3")
	for _, c := range []struct {
		first, second *diag.Tree
		want          string
	}{
		{node("e", node("sum", one, "+", two), "*", three), node("e", one, "+", node("product", two, "*", three)), `[[sum] [product]]`},
		{node("s", node("a", "x"), node("a")), node("s", node("a"), node("a", "x")), `[[a] [a]]`},
		{node("s", "x"), node("s", "x"), `[[] []]`},
	} {
		trees := Rivals(c.first, c.second)
		marked := make([][]string, len(trees))
		for i, tree := range trees {
			for _, b := range readPicture(t, tree.SVG()).boxes {
				if strings.Contains(b.class, "differs") {
					marked[i] = append(marked[i], b.text)
				}
			}
		}
		expect(t, c.first.String(), marked, c.want)
	}
}

func TestTreeKeepsTextAsText(t *testing.T) {
	tree := newNode(node("s", "<script>", `") (`, "&lt;"), nil)
	expect(t, "boxes", readPicture(t, tree.SVG()).texts(), `[s "<script>" "\") (" "&lt;"]`)
}

func TestRandomTreesReadAsTheirText(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		var tokens []string
		var grow func(depth int) *Node
		grow = func(depth int) *Node {
			if depth == 0 || rng.IntN(4) == 0 {
				tokens = append(tokens, strconv.Itoa(len(tokens)))
				return &Node{Name: tokens[len(tokens)-1], Leaf: true}
			}
			n := &Node{Name: strings.Repeat("r", 1+rng.IntN(30))}
			for range rng.IntN(4) {
				n.Children = append(n.Children, grow(depth-1))
			}
			return n
		}
		p := readPicture(t, grow(4).SVG())
		p.boxes = slices.DeleteFunc(p.boxes, func(b drawnBox) bool { return !strings.Contains(b.class, "literal") })
		slices.SortFunc(p.boxes, func(a, b drawnBox) int { return cmp.Compare(a.y, b.y) })
		if !slices.Equal(p.texts(), tokens) {
			t.Fatalf("from the top the tokens are %v, not %v", p.texts(), tokens)
		}
	}
}
