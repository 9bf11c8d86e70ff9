package oracle_test

import (
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"gzl/analysis"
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

func TestDrawnGrammarsAreWellFormed(t *testing.T) {
	for seed := range uint64(500) {
		study(t, oracle.Seeded(seed).String())
		study(t, oracle.Random(rand.New(rand.NewPCG(seed, 0)), oracle.Features{Lexical: true, Repeats: true, Slots: seed%2 == 0}).String())
	}
}

// The search lays a frame under a stack for each caller that it tries. That work
// must count towards its budget, or this grammar's ever deeper stacks take seconds.
func TestDeepStacksCountAsWork(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	check(t, oracle.Seeded(15861).String())
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 400<<20 {
		t.Errorf("the check allocated %d MiB", allocated>>20)
	}
}

func check(t testing.TB, source string) {
	result, err := analysis.CompileText(t.Context(), source)
	if err == nil {
		_, err = result.Check(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
}
