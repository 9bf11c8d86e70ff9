package lr_test

import (
	"fmt"
	"strings"
	"testing"

	"gzl/internal/analysis/lr"
	"gzl/internal/analysis/lr/automaton"
	"gzl/internal/analysis/sample"
)

const crossed = `s -> "a" p "c" | "a" q "d" | "b" q "c" | "b" p "d"; p -> "x"; q -> "x";`

func TestKindsAndExamples(t *testing.T) {
	for grammar, want := range map[string]string{
		crossed:                                            "merge axc bxc; merge bxd axd",
		`s -> "i" s ("e" s)? | "x";`:                       "ambiguity iixex",
		`s -> "i" s ("e" s)?+ | "x";`:                      "",
		`s -> "i" s ("e" s)?- | "x";`:                      "ambiguity iixex",
		`e -> e "+" e | "n";`:                              "ambiguity n+n+n",
		`s -> "a" s "a" | "a";`:                            "undecided aaa aaa",
		`s -> "i" s ("e" s | !"e") | "x";`:                 "",
		`s -> (e !"(")*; e -> ("n" | "(" ")") ("(" ")")*;`: "",
		`s -> "x" | "x";`:                                  "ambiguity x",
		`s -> &"x" p | !"x" p; p -> "x";`:                  "undecided x",

		`@precedence sum left; e -> e "+" e %sum | "n";`:     "",
		`s -> p "x"* "y" | q "x"* "z"; p -> "a"; q -> "a";`:  "lookahead axy axz",
		`s -> "i" s ("e" s)?+ | "d" s "e" s | "x";`:          "ambiguity iixex", // shifting always would refuse dixex
		`s -> "x"* "y" | "x"+ "z" | "x"? "x" "v"*(",") "w";`: "",
	} {
		g := compile(t, grammar)
		source, err := lr.FromNetwork(t.Context(), g.Network, sample.New(g.Network, g.Parser))
		if err != nil {
			t.Fatal(err)
		}
		report, err := source.Report(t.Context(), automaton.LALR)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, f := range report.Conflicts {
			words := []string{string(f.Kind)}
			for _, example := range f.Examples {
				words = append(words, example.Text)
			}
			got = append(got, strings.Join(words, " "))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: %q, want %q", grammar, got, want)
		}
	}
}

func TestRequire(t *testing.T) {
	const twoTokens = `s -> p "x" "y" | q "x" "z"; p -> "a"; q -> "a";`
	for grammar, want := range map[string]string{
		`@require lalr1; ` + crossed: `class "x": the grammar is not LALR(1): at "c" the parser can finish p or finish q: ` +
			`this is only because LALR(1) merged states, and IELR(1) has no such conflict (axc)`,
		`@require pgm1; ` + crossed:  "",
		`@require ielr1; ` + crossed: "",
		`@require ll(1); ` + crossed: "",
		`@require lr1; ` + twoTokens: `class "a": the grammar is not LR(1): at "x" the parser can finish p or finish q: ` +
			`it needs more than one token of lookahead (axy)`,
	} {
		g, got := compile(t, grammar), ""
		for _, d := range lr.Require(t.Context(), g.Network, sample.New(g.Network, g.Parser)) {
			got += fmt.Sprintf("%s %s: %s (%s)", d.Code, d.Span.Text(), d.Message, *d.Example)
		}
		if got != want {
			t.Errorf("%s:\n%s\nwant\n%s", grammar, got, want)
		}
	}
}
