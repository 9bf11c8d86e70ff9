package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	"gzl/analysis/diag"
	"gzl/parser"
)

func TestHiddenLeftRecursion(t *testing.T) {
	const refused = ""
	for _, c := range []struct {
		source string
		trees  map[string]string
	}{
		{`e -> start e "!" | "x"; start -> ();`, map[string]string{"x!!": `(e (start) (e (start) (e "x") "!") "!")`, "!x": refused}},
		{`e -> _two e "!" | "x"; _two -> a b; a -> ; b -> a;`, map[string]string{"x!": `(e (a) (b (a)) (e "x") "!")`}},
		{`e -> !"a" e "!" | "a" | "b";`, map[string]string{"b!": `(e (e "b") "!")`, "a": `(e "a")`, "a!": refused}},
		{`e -> f "!" | "a" | "b"; f -> only e; only -> &"a";`, map[string]string{"a!": `(e (f (only) (e "a")) "!")`, "b!": refused}},
		{
			`@precedence bang > sum left; e -> e "+" e %sum | &"a" e "!" %bang | "a" | "b";`,
			map[string]string{"a+a!": `(e (e "a") "+" (e (e "a") "!"))`, "a+b!": `(e (e (e "a") "+" (e "b")) "!")`, "b+b!": refused},
		},
	} {
		result, report := check(t, c.source)
		for _, d := range report.Diagnostics {
			if d.Code != diag.Unproven {
				t.Errorf("%s: %v", c.source, d)
			}
		}
		for text, want := range c.trees {
			got := refused
			if tree, err := result.Parser.Parse([]byte(text), parser.Options{}); err == nil {
				got = tree.String()
			}
			if got != want {
				t.Errorf("%s on %q\n got %s\nwant %s", c.source, text, got, want)
			}
		}
	}
}

func TestAnEmptyNodeStandsAtTheStartOfItsOperand(t *testing.T) {
	result, _ := check(t, `@allow " " in s; s -> "=" e; e -> .m=mark e "!" | "x"; mark -> ();`)
	tree, err := result.Parser.Parse([]byte("= x ! !"), parser.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var got string
	var visit func(parser.Node)
	visit = func(node parser.Node) {
		if start, end := node.Range(); node.Kind() == parser.Open {
			got += fmt.Sprintf("%s %d-%d, ", node.Name(), start, end)
		}
		for child := range node.Children() {
			visit(child)
		}
	}
	visit(tree.Root())
	if want := "s 0-7, e 2-7, mark 2-2, e 2-5, mark 2-2, e 2-3, "; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestHiddenLeftRecursionIsJudged(t *testing.T) {
	for source, want := range map[string]diag.Code{
		`e -> mark* e "." "f" | "x"; mark -> "@";`:         diag.Ambiguous,
		`e -> mark e "!" | "x"; mark -> "@"?;`:             diag.Ambiguous,
		`e -> mark e / "x"; mark -> ();`:                   diag.Ambiguous,
		`e -> a e "!" | b e "!" | "x"; a -> (); b -> ();`:  diag.Ambiguous,
		`@require lr1; e -> mark e "!" | "x"; mark -> ();`: diag.Class,
	} {
		if _, report := check(t, source); len(report.Diagnostics) == 0 || report.Diagnostics[0].Code != want {
			t.Errorf("%s: got %v, want %s", source, report.Diagnostics, want)
		}
	}
}

// In "@x!!" the mark can belong to either node. Both parses read it alike, so a level ranks them, and no mark does.
func TestALevelGivesAMarkToTheOuterNode(t *testing.T) {
	_, report := check(t, `e -> mark e "!" | "x"; mark -> "@"?;`)
	if d := report.Diagnostics[0]; !strings.Contains(d.Help, "$rest") {
		t.Errorf("the help is %q", d.Help)
	}
	result, report := check(t, `@precedence bang > $rest; e -> mark e "!" %bang | "x"; mark -> "@"?;`)
	tree, err := result.Parser.Parse([]byte("@x!!"), parser.Options{})
	if want := `(e (mark "@") (e (mark) (e "x") "!") "!")`; err != nil || len(report.Diagnostics) > 0 || tree.String() != want {
		t.Errorf("got %v, %v and %v, want %s", tree, err, report.Diagnostics, want)
	}
}

func TestLeftRecursionThroughTwoScopes(t *testing.T) {
	result, _ := check(t, `r -> left "(" | (); left -> r; @allow " " in left;`)
	for text, valid := range map[string]bool{"( ((": true, "(((": true, "(( (": false, "( (": false} {
		if _, err := result.Parser.Parse([]byte(text), parser.Options{}); valid != (err == nil) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
