package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/dev/testenv"
	"gzl/internal/table"
)

// numbered joins n copies of a text, in which # counts from 0 and ## from 1.
func numbered(n int, text, between string) string {
	list := make([]string, n)
	for i := range list {
		list[i] = strings.ReplaceAll(strings.ReplaceAll(text, "##", fmt.Sprint(i+1)), "#", fmt.Sprint(i))
	}
	return strings.Join(list, between)
}

func TestAGrammarPastALimitIsRefused(t *testing.T) {
	var styles strings.Builder
	modifiers := []string{"async", "static", "abstract", "readonly", "deprecated", "definition", "declaration"}
	for i := range table.MaxStyles {
		styles.WriteString("@highlight " + grammar.HighlightTypes[i%20])
		for rest := i / 20; rest > 0; rest /= len(modifiers) {
			styles.WriteString("." + modifiers[rest%len(modifiers)])
		}
		styles.WriteString(" s;")
	}
	scopes := "s -> " + numbered(40, "r#", " ") + ";" + numbered(40, `r# -> long; @allow "<#>" in r#;`, "")
	// The LR automaton needs a state for each subset of these rules (Ukkonen 1983).
	subsets := "@require lalr1; s -> " + numbered(18, "r#", "|") + ";"
	for i := range 18 {
		others := strings.Replace(numbered(18, `| "a#"`+fmt.Sprintf(" r%d ", i), ""), fmt.Sprintf(`| "a%d" r%[1]d `, i), "", 1)
		subsets += fmt.Sprintf(`r%d -> "b%[1]d" %s;`, i, others)
	}
	for _, c := range []struct {
		name, source, want string
		mebibytes          int64
	}{
		{"regex bytes", "s -> /" + strings.Repeat("a", grammar.MaxRegexSize+1) + "/;", "this regex is too large", 64},
		{"regex nesting", "s -> /" + strings.Repeat("(", 1001) + "a" + strings.Repeat(")", 1001) + "/;", "nests too deeply", 64},
		{"regex count", "s -> /a{1001}/;", "invalid repeat count", 64},
		{"expansions", `s -> r0<"a">; r501<x> -> x;` + numbered(grammar.MaxExpansionDepth+1, "r#<x> -> r##<x>;", ""), "expand without end", 64},
		{"states", scopes + "long -> " + strings.Repeat(`"x"`, graph.MaxStates/40) + ";", "limit of 400000 states", 1024},
		{"alternatives", "s -> " + numbered(1<<16+1, `"<#>"`, "|") + ";", "limit of 65536 alternatives", 512},
		{"trivia", "s -> " + numbered(table.MaxTrivia+1, "r#", " ") + ";" + numbered(table.MaxTrivia+1, `r# -> "x"; @allow "<#>" in r#;`, ""), "limit of 64 kinds of trivia", 64},
		{"styles", `s -> "1";` + styles.String(), "limit of 65534 styles", 512},
		{"LR steps", subsets, "limit of 200000000 steps", 2048},
	} {
		t.Run(c.name, func(t *testing.T) {
			testenv.Cap(t, c.mebibytes)
			_, report := check(t, c.source)
			if found := report.Diagnostics; len(found) != 1 || found[0].Code.Severity() != diag.Error || !strings.Contains(found[0].Message, c.want) {
				t.Errorf("got %.300s", fmt.Sprint(found))
			}
		})
	}
}

func TestFaultsPastALimitWait(t *testing.T) {
	rules := func(n int, rule string) string {
		return "s -> " + numbered(n, `"<#>" r#`, "|") + ";" + numbered(n, rule, "")
	}
	for _, c := range []struct {
		source string
		code   diag.Code
		want   int
	}{
		{rules(51, `r# -> "x#" | "x#";`), diag.Ambiguous, 50},
		{rules(51, `r# -> n n | n n;`) + `n: /\d+/;`, diag.Unproven, 50},
		{"@require lalr1;" + rules(21, `r# -> a# "x" "y" | b# "x" "z"; a# -> "w"; b# -> "w";`), diag.Class, 20},
	} {
		t.Run(string(c.code), func(t *testing.T) {
			testenv.Cap(t, 128)
			if _, report := check(t, c.source); strings.Count(codes(report), string(c.code)) != c.want {
				t.Errorf("got %s", codes(report))
			}
		})
	}
}

func TestSuggestionsEnd(t *testing.T) {
	testenv.Cap(t, 64)
	_, report := check(t, "s -> "+numbered(51, "nmae#", " ")+";"+numbered(51, `name# -> "x";`, ""))
	undefined, suggested := 0, 0
	for _, d := range report.Diagnostics {
		if d.Code == diag.Undefined {
			undefined, suggested = undefined+1, suggested+min(len(d.Fixes), 1)
		}
	}
	if undefined != 51 || suggested != 50 {
		t.Errorf("%d names are undefined, and %d have a suggestion", undefined, suggested)
	}
}

func TestSelectorsPastTheirBudgetAreTakenToMatch(t *testing.T) {
	testenv.Cap(t, 512)
	const n = 2000
	source := numbered(n, `r# -> "x" r##; @highlight type r# r0;`, "") + fmt.Sprintf(`r%d -> "y";`, n)
	if _, found := grammar.FromText(source); len(found) == 0 || len(found) >= n {
		t.Errorf("%d of %d selectors are unused", len(found), n)
	}
}

func TestALongAutomatonIsDrawnInPart(t *testing.T) {
	testenv.Cap(t, 64)
	for states, want := range map[int]bool{40: false, 41: true} {
		shared := strings.Repeat(`"x" `, states-1)
		_, report := check(t, `s -> `+shared+`"a" | `+shared+`"b";`)
		if got := report.Automaton(report.Decisions[0]).Truncated; got != want {
			t.Errorf("%d states: truncated is %v", states, got)
		}
	}
}
