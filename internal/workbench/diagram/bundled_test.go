package diagram

import (
	"os"
	"strings"
	"testing"

	"gzl/grammars"
	"gzl/internal/analysis/pipeline"
)

func checkBundled(tb testing.TB, name string) (*pipeline.Result, *pipeline.Report) {
	tb.Helper()
	result, err := pipeline.Compile(tb.Context(), os.DirFS("../../../grammars"), name+"/"+name+".gzl")
	if err != nil {
		tb.Fatal(err)
	}
	report, err := result.Check(tb.Context())
	if err != nil {
		tb.Fatal(err)
	}
	return result, report
}

func TestPicturesOfBundledGrammarsAreTidy(t *testing.T) {
	for _, name := range grammars.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result, report := checkBundled(t, name)
			for _, d := range Definitions(result.Grammar) {
				if loose := readPicture(t, d.SVG()).looseEnds(); len(loose) != 4 {
					t.Errorf("%s has loose ends at %v", d.Name, loose)
				}
			}
			var page strings.Builder
			if err := WritePage(t.Context(), &page, result, report); err != nil {
				t.Fatal(err)
			}
			readPage(t, page.String())
			for _, d := range report.Decisions {
				if p := readPicture(t, Lookahead(result.Grammar, d, report.Automaton(d))); len(p.boxes) == 0 {
					t.Errorf("the automaton at %s is empty", d.Span)
				}
			}
		})
	}
}

func BenchmarkRailroadsOfJavaScript(b *testing.B) {
	result, _ := checkBundled(b, "javascript")
	for b.Loop() {
		for _, d := range Definitions(result.Grammar) {
			d.SVG()
		}
	}
}
