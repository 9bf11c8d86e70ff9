package oracle_test

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"gzl/analysis"
	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/dev/oracle"
)

func study(t *testing.T, text string) {
	t.Helper()
	if _, found := grammar.FromText(text); diag.HasErrors(found) {
		t.Fatalf("%s\n%s", text, found[0].Message)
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
