package oracle_test

import (
	"context"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"gzl/internal/dev/oracle"
	"gzl/internal/dev/testenv"
)

// bisonPatience stops a search for counterexamples, which can take seconds for each
// conflict. A run that is stopped counts as this long, which favours bison.
const bisonPatience = 2 * time.Second

// BenchmarkBesideBison times the verdicts on some grammars, and bison's on the same
// ones. It runs bison as a program; its time on the least of grammars is the floor.
func BenchmarkBesideBison(b *testing.B) {
	testenv.Need(b, "bison")
	var ours, theirs, floor []time.Duration
	for b.Loop() {
		for seed := range uint64(36) {
			g := oracle.Random(rand.New(rand.NewPCG(seed, 0)), oracle.Features{Repeats: seed%3 > 0, Levels: seed%4 == 0})
			start := time.Now()
			check(b, g.String())
			ours, theirs = append(ours, time.Since(start)), append(theirs, timeBison(b, g.Yacc()))
			floor = append(floor, timeBison(b, "%%\ns: 'a';\n"))
		}
	}
	for name, times := range map[string][]time.Duration{"gzl": ours, "bison": theirs, "bison-floor": floor} {
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1000, name+"-median-ms")
		b.ReportMetric(times[len(times)-1].Seconds()*1000, name+"-slowest-ms")
	}
	b.ReportMetric(float64(theirs[len(ours)/2])/float64(ours[len(ours)/2]), "median-ratio")
}

func timeBison(b *testing.B, yacc string) time.Duration {
	file := filepath.Join(b.TempDir(), "drawn.y")
	if err := os.WriteFile(file, []byte(yacc), 0o600); err != nil {
		b.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(b.Context(), bisonPatience)
	defer cancel()
	start := time.Now()
	out, err := exec.CommandContext(ctx, "bison", "-Wcounterexamples", "-fsyntax-only", file).CombinedOutput()
	if err != nil && ctx.Err() == nil {
		b.Fatalf("%s%v\n%s", yacc, err, out)
	}
	return time.Since(start)
}
