package peg_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/peg"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/dev/oracle"
	"gzl/internal/dev/reference"
	"gzl/parser"
)

func TestAnalyze(t *testing.T) {
	for _, c := range []struct{ grammar, want string }{
		{`s -> "a" | "a" "b";`, `"a" | "a" "b" loses ab`},
		{`s -> "a" "b" | "a";`, `undecided "a" "b" | "a"`},
		{`s -> "a"* "a";`, `"a"* loses a`},
		{`s -> "a" o "b" | "c" o; o -> "b"?;`, `"b"? loses ab; free "a" o "b" | "c" o`},
		{`s -> "x" p*- "y"; p -> "z";`, `p*- loses xzy`},
		{`s -> p / q; p -> "a"* "a"; q -> "a"+;`, `"a"* changes a; undecided p / q`},
		{`s -> e "%" | e "!"; e -> "(" e ")" | "x";`, `free e "%" | e "!"; free "(" e ")" | "x"`},
		{`s -> p | q; p -> "a" "b"; q -> "a" "c";`, `free p | q`},
		{`e -> e "+" "n" | e "-" "n" | "n";`, `free e "+" "n" | e "-" "n" | "n"`},
		{`s -> e "+" "n"; e -> e "+" "n" | "n";`, `e loses n+n; free e "+" "n" | "n"`},
		{`s -> ("a" / "a" "a") p?; p -> "a";`, `"a" / "a" "a" loses aaa`},
		{`s -> p "b"? | "c"; p -> "a" "b"?- "b"?-;`, `"b"?- loses abb; free p "b"? | "c"`},
	} {
		_, p := compile(t, c.grammar)
		report, err := p.Analyze(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, d := range report.Differences {
			got = append(got, fmt.Sprint(d.Span.Text(), map[bool]string{true: " loses ", false: " changes "}[d.PEGTree == ""], d.Text))
		}
		for _, place := range report.OrderFree {
			got = append(got, "free "+place.Span.Text())
		}
		for _, place := range report.Undecided {
			got = append(got, "undecided "+place.Span.Text())
		}
		if got := strings.Join(got, "; "); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.grammar, got, c.want)
		}
	}
}

// Each difference must be real, a short one must not go unreported, and
// reversing the choices called free must change no tree.
func TestAnalyzeBoundsItsTexts(t *testing.T) {
	source := "s ->"
	for i := range 200 {
		source += fmt.Sprintf(` "%d,"?`, i)
	}
	_, p := compile(t, source+";") // it has a way from each term to each later one
	if report, err := p.Analyze(t.Context()); err != nil || report.Texts < 5_000 || report.Texts > 11_000 {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestAnalyzeRandomGrammars(t *testing.T) {
	texts, reversed := oracle.Texts("abc", 4), 0
	for seed := range uint64(80) {
		source := oracle.Random(rand.New(rand.NewPCG(seed, 0)), oracle.Features{Rules: 2, Repeats: seed%2 == 0, Ranks: true, Levels: seed%8 == 1}).String()
		result, _ := pipeline.CompileText(t.Context(), source)
		if result.Parser == nil || result.Network.Hidden != nil || reference.Must(source).Cyclic() {
			continue
		}
		p := peg.New(result.Network, result.Parser)
		report, err := p.Analyze(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		differs := func(text string) bool {
			tree, err := result.Parser.Parse([]byte(text), parser.Options{})
			return err == nil && tree.String() != read(p, text)
		}
		if slices.ContainsFunc(report.Differences, func(d peg.Difference) bool { return !differs(d.Text) }) {
			t.Errorf("%sa false difference in %v", source, report.Differences)
		}
		if i := slices.IndexFunc(texts[:40], differs); i >= 0 && len(report.Differences) == 0 {
			t.Errorf("%smissed %q", source, texts[i])
		}
		before := acceptedTrees(p, texts)
		for _, rule := range result.Grammar.Rules {
			rule.Body.Walk(func(e *grammar.Expr) {
				isChoice := e.Op == grammar.Choice || e.Op == grammar.Priority
				if isChoice && slices.Contains(report.OrderFree, peg.Decision{Rule: rule, Span: e.Span}) {
					slices.Reverse(e.Kids)
					reversed++
				}
			})
		}
		if !slices.Equal(before, acceptedTrees(p, texts)) {
			t.Errorf("%sthe order matters in one of %v", source, report.OrderFree)
		}
	}
	if reversed < 15 {
		t.Errorf("only %d choices were proven free", reversed)
	}
}

func acceptedTrees(p *peg.Parser, texts []string) (trees []string) {
	for _, text := range texts {
		if tree, err := p.Parse([]byte(text), parser.Options{}); err == nil {
			trees = append(trees, tree.String())
		}
	}
	return trees
}
