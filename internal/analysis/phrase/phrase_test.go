package phrase

import (
	"testing"

	"gzl/analysis/diag"
)

func TestDiffering(t *testing.T) {
	node := func(name string, children ...*diag.Tree) *diag.Tree {
		return &diag.Tree{Name: name, Children: children}
	}
	x, y := &diag.Tree{Name: `"x"`, Leaf: true}, &diag.Tree{Name: `"y"`, Leaf: true}
	for _, c := range []struct {
		a, b *diag.Tree
		want [2]string
	}{
		{node("s", x, node("e", x, node("e", y))), node("s", x, node("e", node("e", x), y)), [2]string{`(e "x" (e "y"))`, `(e (e "x") "y")`}},
		{node("s", node("t", node("a", x))), node("s", node("t", node("b", x))), [2]string{`(t (a "x"))`, `(t (b "x"))`}},
		{node("s", node("a", x), node("a")), node("s", node("a"), node("a", x)), [2]string{`(s (a "x") (a))`, `(s (a) (a "x"))`}},
		{node("s", node("t", x)), node("s", node("t", x)), [2]string{`(s (t "x"))`, `(s (t "x"))`}},
	} {
		if got := Differing(c.a, c.b); got != c.want {
			t.Errorf("%s and %s: got %q", c.a, c.b, got)
		}
	}
}
