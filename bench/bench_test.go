package main

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"gzl/grammars"
	"gzl/internal/dev/mistake"
)

func TestTheGeneratedGrammarsAreAsDescribed(t *testing.T) {
	source := wideGrammar(2000)
	if rules := strings.Count(source, "->"); rules != 2000 {
		t.Errorf("%d rules", rules)
	}
	_, rules, _ := strings.Cut(source, "script ->")
	used := map[string]bool{}
	for _, word := range regexp.MustCompile(`"\w+word"`).FindAllString(rules, -1) {
		used[word] = true
	}
	if len(used) != 700 {
		t.Errorf("%d keywords are in use", len(used))
	}
	err := catch(func() {
		compileAndCheck(alone(wideGrammar(100)))
		compileAndCheck(alone(lateChoice()))
	})
	if err != nil {
		t.Error(err)
	}
}

func TestBothTwinsAcceptTheirInputs(t *testing.T) {
	for _, name := range []string{"natural", "factored"} {
		for _, text := range [][]byte{statements(10 * kilobyte), nestedCalls(20, kilobyte)} {
			if err := catch(func() { colour(loadTwin(name), text) }); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestNearLines(t *testing.T) {
	const text = "a\nb\nc\nd\ne\nf\ng"
	for at, want := range map[string]string{"a": "a\nb\nc\n", "d": "b\nc\nd\ne\nf\n", "g": "e\nf\ng"} {
		i := strings.Index(text, at)
		if near := nearLines([]byte(text), edit{i, i + 1, ""}); text[near.start:near.end] != want {
			t.Errorf("near %s: got %q, want %q", at, text[near.start:near.end], want)
		}
	}
}

func TestARepairIsCompleteOnlyIfTheTextThenParses(t *testing.T) {
	g, text := must(grammars.Load("json")), []byte("[1 2,\n3, 4, 5, 6, 7, 8, 9,\n{\"a\" 1}]")
	_, faults := mistake.Types(g, text)
	if len(faults) != 2 || !repaired(g, text, faults) || repaired(g, text, faults[:1]) {
		t.Errorf("misjudged the repairs of %v", faults)
	}
}

func TestATableMarksMissesAndOutlivesAFailedRow(t *testing.T) {
	table := newTable("Title", "Row", "Ratio")
	table.add("fails", func() cells { return must(cells{}, errors.New("as intended")) })
	table.add("meets", func() cells { return cells{atLeast(12.345, 10)} })
	table.add("misses", func() cells { return cells{atMost(0.5678, 0.5)} })
	table.add("not picked", nil)
	var out strings.Builder
	failures := table.print(&out, regexp.MustCompile("Title: [fm]"))
	want := "\n### Title\n\n| Row | Ratio |\n|---|--:|\n| meets | 12.3 (≥ 10) |\n| misses | **0.568 (misses 0.5)** |\n"
	if failures != 1 || out.String() != want {
		t.Errorf("%d failures, and\n%s", failures, &out)
	}
}
