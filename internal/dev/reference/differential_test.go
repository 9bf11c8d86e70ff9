package reference_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"gzl/internal/dev/oracle"
	"gzl/internal/dev/reference"
)

var (
	seeds     = flag.Uint64("seeds", 400, "how many random grammars to try")
	firstSeed = flag.Uint64("first-seed", 0, "the seed of the first")
	verdicts  = flag.Bool("verdicts", true, "judge the diagnostics of mixed grammars too")
	strict    = flag.Bool("strict", false, "count it as a disagreement if a grammar is unproven, and the reference finds it ambiguous")
	perKind   = flag.Int("per-kind", 2, "how many disagreements of each kind to shrink and print")
	onlyKind  = flag.String("kind", "", "print only the disagreements whose kind holds this text")
	without   = flag.String("without", "", "draw none of these features, with commas between them")
	with      = flag.String("with", "", "try only the grammars that use this feature")
	patience  = flag.Duration("patience", time.Minute, "how long one grammar may take before the run ends with its source and a stack")
	oneFile   = flag.String("grammar", "", "the file of a grammar for TestOneGrammar")
	oneText   = flag.String("text", "", "a text for it")
)

// leastSettled is the share of plain grammars that must be shown to be ambiguous or proven not to be.
const leastSettled = 0.99

// TestMain spares the collector, which would take half the time: trials make much garbage and keep none.
func TestMain(m *testing.M) {
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(256 << 20)
	m.Run()
}

// A fault is a disagreement with the reference. Shrinking keeps its kind.
type fault struct{ kind, text, detail string }

func faultf(kind, text, format string, args ...any) *fault {
	return &fault{kind, text, fmt.Sprintf(format, args...)}
}

// A tally counts what a run of trials met.
type tally map[string]int

func (t tally) String() string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(t)) {
		lines = append(lines, fmt.Sprintf("%9d  %s", t[name], name))
	}
	return strings.Join(lines, "\n")
}

// compare holds the product to the reference on the grammars of a range of seeds.
func compare(t *testing.T, draw func(uint64) reference.Drawn, checks bool) tally {
	counts, failed := tally{}, map[string][]uint64{}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		drawn := draw(seed)
		if *with != "" && !slices.Contains(drawn.Uses, reference.Feature(*with)) {
			continue
		}
		trial := &trial{ctx: t.Context(), source: drawn.Source, seed: seed, checks: checks, counts: counts}
		start := time.Now()
		watchdog := time.AfterFunc(*patience, func() { panic(fmt.Sprintf("seed %d does not end, on %q:\n%s", seed, trial.current, drawn.Source)) })
		f := trial.run()
		watchdog.Stop()
		if took := time.Since(start); took > *patience/30 {
			t.Logf("seed %d took %v", seed, took)
		}
		counts["grammars"]++
		for _, feature := range drawn.Uses {
			counts["grammars with "+string(feature)] += count(trial.compiled())
		}
		if f == nil {
			continue
		}
		failed[f.kind] = append(failed[f.kind], seed)
		if len(failed[f.kind]) <= *perKind && strings.Contains(f.kind, *onlyKind) {
			t.Errorf("seed %d: %s", seed, trial.shrink(f))
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(failed)) {
		t.Errorf("%s: %d grammars, first the seeds %v", kind, len(failed[kind]), failed[kind][:min(len(failed[kind]), 100)])
	}
	t.Logf("\n%s", counts)
	return counts
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

func TestMixedGrammars(t *testing.T) {
	features := slices.DeleteFunc(slices.Clone(reference.Features), func(f reference.Feature) bool {
		return slices.Contains(strings.Split(*without, ","), string(f))
	})
	counts := compare(t, func(seed uint64) reference.Drawn { return reference.Draw(seed, features) }, *verdicts)
	if *with != "" || *seeds < 400 {
		return
	}
	for _, feature := range features {
		if counts["grammars with "+string(feature)] == 0 {
			t.Errorf("no grammar had %s", feature)
		}
	}
	if counts["texts accepted"] < 4*counts["grammars"] {
		t.Errorf("only %d texts were accepted", counts["texts accepted"])
	}
}

func drawPlain(seed uint64) reference.Drawn {
	g := oracle.Seeded(seed)
	if seed%4 == 3 { // or few grammars would have ambiguities and rank them all
		g.RankAll(seed)
	}
	return reference.Drawn{Source: g.String()}
}

func TestPlainGrammars(t *testing.T) {
	counts := compare(t, drawPlain, true)
	share := float64(counts["verdict ambiguous"]+counts["verdict unambiguous"]) / float64(counts["grammars"])
	t.Logf("settled: %.2f%%", 100*share)
	if *seeds >= 400 && share < leastSettled {
		t.Errorf("only %.1f%% are settled", 100*share)
	}
}

// TestOneGrammar is a tool: it tries the grammar and the text that the flags give.
func TestOneGrammar(t *testing.T) {
	if *oneFile == "" {
		t.Skip("needs -grammar")
	}
	source, err := os.ReadFile(*oneFile)
	if err != nil {
		t.Fatal(err)
	}
	trial := &trial{ctx: t.Context(), source: string(source), given: []string{*oneText}, checks: *verdicts, counts: tally{}}
	if f := trial.run(); f != nil {
		t.Error(trial.shrink(f))
	}
}
