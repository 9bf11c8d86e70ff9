package parser_test

import (
	"strings"
	"testing"

	"gzl/analysis"
	"gzl/parser"
)

func parseCharacters(t *testing.T, text string) *parser.Tree {
	t.Helper()
	g, err := analysis.LoadText(t.Context(), `s -> c*; c: /[^x]/;`)
	if err != nil {
		t.Fatal(err)
	}
	tree, err := g.Parse([]byte(text), parser.Options{Recover: true})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestEveryNodesRuleAndTokenCanBeNamed(t *testing.T) {
	tree := parseCharacters(t, "ax")
	g := tree.Grammar()
	var got []string
	for n := range tree.Root().Preorder() {
		got = append(got, g.RuleName(n.Rule())+"/"+g.TokenName(n.Token()))
		if g.RuleHidden(n.Rule()) || g.RuleBefore(n.Rule()) {
			t.Errorf("%s is hidden", n)
		}
	}
	if all := strings.Join(got, " "); all != "s/ /c /" {
		t.Errorf("got %q", all)
	}
}

func TestAppendingToANodesTextLeavesTheInputAlone(t *testing.T) {
	root := parseCharacters(t, "ab").Root()
	first, _ := root.Child("c")
	if got := string(append(first.Text(), '!')) + string(root.Text()); got != "a!ab" {
		t.Errorf("got %q", got)
	}
}

func TestPositionsOnLongLines(t *testing.T) {
	const length = 400
	line := strings.Repeat("aé\xff😀", length/4)
	tree := parseCharacters(t, "\ufeff"+line+"\r\n"+line+"\r"+line)
	for row, start := range []int{3, 3 + len(line) + 2, 3 + 2*len(line) + 3} {
		column := 0
		for offset := range line + "." {
			column++
			l, c := tree.Position(start + offset)
			if l != row+1 || c != column {
				t.Fatalf("got %d:%d, want %d:%d", l, c, row+1, column)
			}
		}
	}
}
