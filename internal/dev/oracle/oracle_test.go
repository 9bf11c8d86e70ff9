package oracle_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/dev/oracle"
)

func study(t *testing.T, text string) *oracle.Oracle {
	t.Helper()
	g, found := grammar.FromText(text)
	if diag.HasErrors(found) {
		t.Fatalf("%s\n%s", text, found[0].Message)
	}
	return oracle.New(g)
}

func TestCount(t *testing.T) {
	for _, c := range []struct {
		grammar, text string
		want          int
	}{
		{`s -> "x" | "x";`, "x", 2},
		{`s -> ("x"*)*;`, "xxx", 1},
		{`s -> "x"? | "y"?;`, "", 1},
		{`s -> "x"* "x"*;`, "xxx", 4},
		{`s -> "x"? +(","?);`, ",,x", 1},
		{`s -> s s | "x";`, "xxxxxx", 42}, // a Catalan number
		{`s -> s s | "x";`, strings.Repeat("x", 40), oracle.Many},
		{`s -> n*; n -> "x"?;`, "x", oracle.Infinite},
		{`s -> t | "x"; t -> s;`, "x", oracle.Infinite},
		{`s -> t "y" | "x"; t -> t | "x";`, "x", 1},
		{`s -> "(" s ")" | "x";`, "((x)", 0},
	} {
		o := study(t, c.grammar)
		if got := o.Parse(o.Tokens(c.text)).Count(); got != c.want {
			t.Errorf("%s on %q: got %d parses, want %d", c.grammar, c.text, got, c.want)
		}
	}
}

func TestRank(t *testing.T) {
	const operators = `@precedence power right > negate > sum left; e -> e "+" e %sum | e "^" e %power | "-" e %negate | "n";`
	for _, c := range []struct{ grammar, text, want string }{
		{`s -> "i" s ("e" s)?+ | "x";`, "iixex", `(s "i" (s "i" (s "x") "e" (s "x")))`},
		{`s -> "i" s ("e" s)?- | "x";`, "iixex", `(s "i" (s "i" (s "x")) "e" (s "x"))`},
		{`s -> "i" s / "i" s "e" s | "x";`, "iixex", `(s "i" (s "i" (s "x") "e" (s "x")))`},
		{`s -> p*- q*; p -> "x" | "y"; q -> "x";`, "xyx", `(s (p "x") (p "y") (q "x"))`},
		{operators, "n+n+n", `(e (e (e "n") "+" (e "n")) "+" (e "n"))`},
		{operators, "n^n^n", `(e (e "n") "^" (e (e "n") "^" (e "n")))`},
		{operators, "n^-n+n", `(e (e (e "n") "^" (e "-" (e "n"))) "+" (e "n"))`},
		{`s -> "i" s ("e" s)? | "x";`, "iixex", "unranked"},
		{`e -> e "+" e / "n";`, "n+n+n", "unranked"},
	} {
		o := study(t, c.grammar)
		ranking, got := o.Rank(o.Parse(o.Tokens(c.text)).Trees()), "unranked"
		if !ranking.Unranked && len(ranking.Winners) == 1 {
			got = o.Format(ranking.Winners[0], false)
		}
		if got != c.want {
			t.Errorf("%s on %q:\n got %s\nwant %s", c.grammar, c.text, got, c.want)
		}
	}
}

func TestScan(t *testing.T) {
	for _, c := range []struct{ grammar, text, want string }{
		{`s -> "1" o "a" "b" | "2" o "ab"; o -> "x"?;`, "1ab", "1 a b"},
		{`s -> "a" "b" "c" | "ab" "d";`, "abc", "refused"},
		{`@allow w in s ... p; s -> p p; p -> "+" "-"; w: " ";`, " +- +- ", "+ - + -"},
		{`@allow w in s ... p; s -> p p; p -> "+" "-"; w: " ";`, "+ -+-", "refused"},
		{`@allow w in s; s -> "let" n; n: /[a-z]+/; w: " ";`, "letx", "refused"},
		{`s -> (!("a" "b") c)*; c -> "a" | "b";`, "baa", "b a a"},
		{`s -> (!("a" "b") c)*; c -> "a" | "b";`, "aab", "refused"},
	} {
		words, ok := study(t, c.grammar).Scanner().Scan(c.text)
		if !ok {
			words = []string{"refused"}
		}
		if got := strings.Join(words, " "); got != c.want {
			t.Errorf("%s on %q: got %s, want %s", c.grammar, c.text, got, c.want)
		}
	}
}

func TestDrawnGrammarsAreWellFormed(t *testing.T) {
	for seed := range uint64(500) {
		study(t, oracle.Seeded(seed).String())
		study(t, oracle.Random(rand.New(rand.NewPCG(seed, 0)), oracle.Features{Lexical: true, Repeats: true, Slots: seed%2 == 0}).String())
	}
}

func TestShrinkKeepsTheFailure(t *testing.T) {
	ambiguous := func(g *oracle.Grammar) bool {
		o := study(t, g.String())
		return slices.ContainsFunc(oracle.Texts("abc", 3), func(text string) bool { return o.Parse(o.Tokens(text)).Count() > 1 })
	}
	before, after := 0, 0
	for seed := range uint64(40) {
		if g := oracle.Seeded(seed); ambiguous(g) {
			small := g.Shrink(ambiguous)
			if !ambiguous(small) {
				t.Errorf("%sshrank to\n%s", g, small)
			}
			before, after = before+len(g.String()), after+len(small.String())
		}
	}
	if after*2 > before {
		t.Errorf("%d bytes shrank only to %d", before, after)
	}
}
