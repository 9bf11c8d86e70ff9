package diagram

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestRivalsMarkWhatDiffers(t *testing.T) {
	for _, c := range []struct{ first, second, want string }{
		{`(e (sum (e "1") "+" (e "2")) "*" (e "3"))`, `(e (e "1") "+" (product (e "2") "*" (e "3")))`, `[[sum] [product]]`},
		{`(s (a "x") (a))`, `(s (a) (a "x"))`, `[[a] [a]]`},
		{`(s "x")`, `(s "x")`, `[[] []]`},
	} {
		trees, err := Rivals([]string{c.first, c.second})
		if err != nil {
			t.Fatal(err)
		}
		marked := make([][]string, len(trees))
		for i, tree := range trees {
			for _, b := range readPicture(t, tree.SVG()).boxes {
				if strings.Contains(b.class, "differs") {
					marked[i] = append(marked[i], b.text)
				}
			}
		}
		expect(t, c.first, marked, c.want)
	}
}

func TestTreeKeepsTextAsText(t *testing.T) {
	tree, err := ReadTree(`(s "<script>" "\") (" "&lt;")`)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "boxes", readPicture(t, tree.SVG()).texts(), `[s "<script>" "\") (" "&lt;"]`)
}

func TestReadTreeRefusesPartsOfTrees(t *testing.T) {
	for _, sexp := range []string{``, `(s`, `)`, `(s))`, `(a) (b)`} {
		if _, err := ReadTree(sexp); err == nil {
			t.Errorf("%q was read", sexp)
		}
	}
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
