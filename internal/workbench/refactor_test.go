package workbench_test

import (
	"math/rand/v2"
	"testing"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/dev/oracle"
	"gzl/internal/workbench"
)

// Extracting and inlining keep the language, as a brute-force parser sees it.
func TestRefactoringsKeepTheLanguage(t *testing.T) {
	rng, texts := rand.New(rand.NewPCG(11, 12)), oracle.Texts("abc", 4)
	offered := map[bool]int{}
	for range 150 {
		g, _ := grammar.FromText(oracle.Random(rng, oracle.Features{Repeats: true, Ranks: true, Slots: rng.IntN(2) == 0}).String())
		view, tokens, before := workbench.NewView(&pipeline.Result{Grammar: g}, 0), g.Syntax[0].Tokens, oracle.New(g)
		for range 40 {
			first, inline := rng.IntN(len(tokens)), rng.IntN(2) == 0
			fix, ok := view.Extract(tokens[first].Span.Start, tokens[min(first+rng.IntN(8), len(tokens)-1)].Span.End)
			if inline {
				fix, ok = view.Inline(tokens[first].Span.Start)
			}
			if !ok {
				continue
			}
			offered[inline]++
			text, _ := workbench.Apply(g.Files[0], fix.Edits)
			changed, found := grammar.FromText(text)
			if diag.HasErrors(found) {
				t.Fatalf("%s\n%s", text, found[0].Message)
			}
			after := oracle.New(changed)
			for _, input := range texts {
				if accepts(before, input) != accepts(after, input) {
					t.Fatalf("%s changes the verdict on %q:\n%s\n%s", fix.Title, input, g.Files[0].Text, text)
				}
			}
		}
	}
	if offered[true] < 50 || offered[false] < 50 {
		t.Errorf("only %d inlinings and %d extractions were offered", offered[true], offered[false])
	}
}

func accepts(o *oracle.Oracle, text string) bool { return o.Parse(o.Tokens(text)).Count() > 0 }
