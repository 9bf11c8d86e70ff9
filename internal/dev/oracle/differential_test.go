package oracle_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"gzl/analysis/diag"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/analysis/sample"
	"gzl/internal/dev/oracle"
	"gzl/parser"
)

var (
	seeds     = flag.Uint64("seeds", 400, "how many random grammars to try")
	firstSeed = flag.Uint64("first-seed", 0, "the seed of the first")
)

const (
	shortText     = 5  // every text up to this length is tried
	ambiguousText = 3  // or up to this one, for a grammar shown to be ambiguous
	longTexts     = 12 // random sentences, and as many with one token gone
	maxRanked     = 60 // parses of one text; comparing them is quadratic
	maxReported   = 8
)

// A fault is a disagreement with the oracle. Shrinking keeps its kind.
type fault struct{ kind, detail string }

func faultf(kind, format string, args ...any) *fault {
	return &fault{kind, fmt.Sprintf(format, args...)}
}

// reportFault shrinks a grammar that fails and reports it.
func reportFault(t *testing.T, seed uint64, g *oracle.Grammar, f *fault, judge func(*oracle.Grammar) *fault) {
	t.Helper()
	g = g.Shrink(func(smaller *oracle.Grammar) bool {
		same := judge(smaller)
		return same != nil && same.kind == f.kind
	})
	t.Errorf("seed %d, %s:\n%s%s", seed, f.kind, g, judge(g).detail)
}

// A trial is one grammar, compiled and checked, beside its oracle.
type trial struct {
	source string
	*pipeline.Result
	report    *pipeline.Report
	took      time.Duration
	oracle    *oracle.Oracle
	texts     []string
	unchecked bool // an example was too long for the oracle
	gaveUp    bool // the runtime met a cycle that reads nothing, which is an error in the grammar
}

func newTrial(ctx context.Context, source string) (*trial, error) {
	start := time.Now()
	result, err := pipeline.CompileText(ctx, source)
	if err != nil {
		return nil, err
	}
	report, err := result.Check(ctx)
	return &trial{source: source, Result: result, report: report, took: time.Since(start), oracle: oracle.New(result.Grammar)}, err
}

func (t *trial) says(codes ...diag.Code) bool {
	return slices.ContainsFunc(t.report.Diagnostics, func(d diag.Diagnostic) bool { return slices.Contains(codes, d.Code) })
}

// verdict names the outcome. A grammar is settled if it is shown to be ambiguous or proven not to be.
func (t *trial) verdict() string {
	for _, code := range []diag.Code{diag.Unsupported, diag.Limit, diag.Ambiguous, diag.Unproven} {
		if t.says(code) {
			return string(code)
		}
	}
	return "unambiguous"
}

func TestDifferential(t *testing.T) {
	try := func(g *oracle.Grammar) *trial {
		trial, err := newTrial(t.Context(), g.String())
		if err != nil {
			t.Fatal(err)
		}
		return trial
	}
	verdicts, faults, gaveUp := map[string]int{}, 0, 0
	var times []time.Duration
	var slowest time.Duration
	var slowestSeed uint64
	for seed := *firstSeed; seed < *firstSeed+*seeds && faults < maxReported; seed++ {
		g := oracle.Seeded(seed)
		if seed%4 == 3 { // or few grammars would have ambiguities and rank them all
			g.RankAll(seed)
		}
		trial := try(g)
		verdicts[trial.verdict()]++
		times = append(times, trial.took)
		if trial.took > slowest {
			slowest, slowestSeed = trial.took, seed
		}
		if f := trial.judge(t.Context()); f != nil {
			faults++
			reportFault(t, seed, g, f, func(g *oracle.Grammar) *fault { return try(g).judge(t.Context()) })
		}
		if trial.gaveUp {
			gaveUp++
		}
		if trial.unchecked {
			t.Logf("seed %d: an example is too long to check", seed)
		}
	}
	slices.Sort(times)
	settled := float64(verdicts["ambiguous"] + verdicts["unambiguous"])
	share := settled / float64(len(times)-verdicts["unsupported"])
	t.Logf("%d grammars: %v; the runtime gave up on a cycle in %d", len(times), verdicts, gaveUp)
	t.Logf("settled: %.2f%% of those supported, %.2f%% of all", 100*share, 100*settled/float64(len(times)))
	t.Logf("compile and check: median %v, slowest %v (seed %d)", times[len(times)/2], slowest, slowestSeed)
	if share < 0.95 {
		t.Errorf("only %.1f%% are settled", 100*share)
	}
}

func (t *trial) judge(ctx context.Context) *fault {
	if t.Parser == nil {
		if t.says(diag.Unsupported) && t.oracle.HidesLeftRecursion() {
			return nil
		}
		return faultf("refused", "%v", t.report.Diagnostics)
	}
	if t.oracle.Cyclic() && t.verdict() == "unambiguous" {
		return faultf("missed cycle", "some text has endless parses")
	}
	t.drawTexts()
	for _, text := range t.texts {
		if f := t.judgeText(text); f != nil {
			return f
		}
		if t.gaveUp {
			break
		}
	}
	for _, d := range t.report.Diagnostics {
		var f *fault
		switch d.Code {
		case diag.Ambiguous:
			f = t.judgeExample(d)
		case diag.IneffectiveOperator:
			f = t.judgeIneffective(ctx, d)
		}
		if f != nil {
			return f
		}
	}
	return nil
}

var shortTexts = oracle.Texts("abc", shortText)

func (t *trial) drawTexts() {
	if t.says(diag.Ambiguous) { // there is no silence to doubt, and long texts can have very many parses
		t.texts = shortTexts[:slices.IndexFunc(shortTexts, func(text string) bool { return len(text) > ambiguousText })]
		return
	}
	t.texts = slices.Clone(shortTexts)
	rng, sampler := rand.New(rand.NewPCG(0, 0)), sample.New(t.Network, t.Parser)
	for range longTexts {
		if text, _ := sampler.Sentence(rng, 12); len(text) > shortText && len(text) <= oracle.MaxTokens {
			cut := rng.IntN(len(text))
			t.texts = append(t.texts, text, text[:cut]+text[cut+1:])
		}
	}
}

func (t *trial) forest(text string) *oracle.Forest { return t.oracle.Parse(t.oracle.Tokens(text)) }

func (t *trial) format(trees []*oracle.Tree, slots bool) []string {
	var texts []string
	for _, tree := range trees {
		texts = append(texts, t.oracle.Format(tree, slots))
	}
	return texts
}

func (t *trial) judgeText(text string) *fault {
	forest := t.forest(text)
	count, silent := forest.Count(), t.verdict() == "unambiguous"
	tree, err := t.Parser.Parse([]byte(text), parser.Options{})
	switch stop, _ := errors.AsType[*parser.Error](err); {
	case stop != nil && stop.Limit && t.oracle.Cyclic():
		t.gaveUp = true
		return nil
	case count == oracle.Infinite && !t.oracle.Cyclic():
		return faultf("the oracle contradicts itself", "%q has endless parses", text)
	case (err == nil) != (count > 0):
		return faultf("wrong language", "%q has %d parses; the runtime says %v", text, count, err)
	case count == 0 || count > maxRanked:
		return nil
	}
	ranking := t.oracle.Rank(forest.Trees())
	if got, want := withSlots(tree.Root()), t.format(ranking.Allowed, true); !slices.Contains(want, got) {
		return faultf("wrong tree", "%q gives %s, want one of %s", text, got, want)
	}
	if silent && ranking.Unranked {
		return faultf("missed ambiguity", "%q has %s", text, t.format(forest.Trees(), true))
	}
	return nil
}

// withSlots writes a tree as oracle.Format does.
func withSlots(n parser.Node) string {
	text := fmt.Sprintf("%q", n.Text())
	if n.Kind() == parser.Open {
		parts := []string{n.Name()}
		for child := range n.Children() {
			parts = append(parts, withSlots(child))
		}
		text = "(" + strings.Join(parts, " ") + ")"
	}
	if n.Named() {
		return n.Slot() + "=" + text
	}
	return text
}

func (t *trial) judgeExample(d diag.Diagnostic) *fault {
	if d.Example == nil || len(d.Trees) != 2 {
		return faultf("no example", "%s", d.Message)
	}
	if len(*d.Example) > oracle.MaxTokens {
		t.unchecked = true
		return nil
	}
	forest := t.forest(*d.Example)
	if count := forest.Count(); count < 2 {
		return faultf("false ambiguity", "%q has %d parses", *d.Example, count)
	} else if count > maxRanked {
		return nil
	}
	trees := forest.Trees()
	all := t.format(trees, false)
	for i, a := range trees {
		for j, b := range trees {
			if i == j || all[i] != d.Trees[0].String() || all[j] != d.Trees[1].String() {
				continue
			}
			if order := t.oracle.Compare(t.oracle.Read(a), t.oracle.Read(b)); order == oracle.Unranked || order == oracle.Unspecified {
				return nil
			}
		}
	}
	return faultf("wrong pair of trees", "%q: %s are not an unranked pair among %s", *d.Example, d.Trees, all)
}

// judgeIneffective takes the operator out, and expects the same winners of every text.
func (t *trial) judgeIneffective(ctx context.Context, d diag.Diagnostic) *fault {
	mark, plain := d.Span.Text(), ""
	switch {
	case mark == "/":
		plain = "|"
	case mark != "+" && mark != "-" && !strings.HasPrefix(mark, "%"):
		return faultf("not an operator", "%q", mark)
	}
	result, err := pipeline.CompileText(ctx, t.source[:d.Span.Start]+plain+t.source[d.Span.End:])
	if err != nil || result.Parser == nil {
		return faultf("not an operator", "without %q: %v", mark, err)
	}
	without := &trial{oracle: oracle.New(result.Grammar)}
	for _, text := range t.texts {
		if forest := t.forest(text); forest.Count() > 1 && forest.Count() <= maxRanked {
			got := without.format(without.oracle.Rank(without.forest(text).Trees()).Winners, true)
			want := t.format(t.oracle.Rank(forest.Trees()).Winners, true)
			if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
				return faultf("effective operator", "without the %s at %d, %q has the winners %s, not %s", mark, d.Span.Start, text, got, want)
			}
		}
	}
	return nil
}

// The search lays a frame under a stack for each caller that it tries. That work
// must count towards its budget, or this grammar's ever deeper stacks take seconds.
func TestDeepStacksCountAsWork(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if _, err := newTrial(t.Context(), oracle.Seeded(15861).String()); err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 400<<20 {
		t.Errorf("the check allocated %d MiB", allocated>>20)
	}
}
