package grammartest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"gzl/analysis/diag"
	"gzl/internal/analysis/pipeline"
)

const lists = `@allow space in list;
list -> "[" (word | number | list)* "]";
word: /\p{L}+/; number: /\d+/; space: /\s+/;
@highlight variable.readonly word;`

func compile(t *testing.T, text string) *pipeline.Result {
	t.Helper()
	result, err := pipeline.CompileText(t.Context(), text)
	if err != nil || result.Parser == nil {
		t.Fatal(err, result)
	}
	return result
}

func runText(t *testing.T, g *pipeline.Result, text string, coverage *Coverage) (*Suite, []diag.Diagnostic) {
	t.Helper()
	suite, faults := Parse(&diag.File{Text: text})
	failures, err := suite.Run(t.Context(), g.Parser, coverage)
	if err != nil {
		t.Fatal(err)
	}
	return suite, append(faults, failures...)
}

func TestInputs(t *testing.T) {
	for text, want := range map[string][]string{
		"=== a\nx\n y\n\n\n":                       {"x\n y"},
		"\uFEFF=== a\r\nx\r\n\r\n--- reject":       {"x\n"},
		"===\n--- tree\n=== b\n--- doc\n  ^ mask":  {"", "--- doc\n  ^ mask"},
		"=== a [each line]\nx\n\ny\n# <- keyword":  {"x", "y"},
		"=== a [quoted]\n\"x\\r\\n\"\n  \"\\xff\"": {"x\r\n\xff"},
		"=== a [each line, quoted]\n\"\"\n\"\\n\"": {"", "\n"},
	} {
		suite, faults := Parse(&diag.File{Text: text})
		var got []string
		for _, c := range suite.Cases {
			for _, in := range c.inputs {
				got = append(got, string(in.Text))
			}
		}
		if !slices.Equal(got, want) || len(faults) > 0 {
			t.Errorf("%q has the inputs %q, want %q; %v", text, got, want, faults)
		}
	}
}

func TestFailures(t *testing.T) {
	g := compile(t, lists)
	for text, want := range map[string]string{
		"=== a\n[x]\n--- tree\n( list \"[\"\n\"\\u0078\" \"]\" )":          "",
		"===\u00a0a\n[]\n---\u00a0tree\n(list\u00a0\"[\" \"]\")":           "",
		"=== a\n[x\n--- errors\n1:1":                                       "",
		"=== a\n[é 12]\n#^ variable\n#^ variable.readonly\n#  ^^ !keyword": "",

		"=== a\n[x]\n--- tree\n(list)":              "3:1: error[test]: a: the tree is different",
		"=== a\n[x]\n--- tree\n(list)) \"":          "4:1: error[syntax]: a remark goes on",
		"=== a\n[x]\n--- tree\n(list \"[\"":         "3:1: error[test]: a: the tree is different",
		"=== a\n[x]\n--- tree\n(list\n\nwhy not":    "6:1: error[syntax]: this lies within the tree",
		"=== a\n[x]\n--- tree\n(list\n\n1. why":     "6:1: error[syntax]: the tree lacks",
		"=== a\n[x]\n--- tree\n(list)\n(see above)": "5:1: error[syntax]: this is below a remark",
		"=== a\n[x\n--- errors\n1:3\nwhy\n1:4":      "6:1: error[syntax]: this is below a remark",
		"=== a\n[x\n--- errors\n1:1\n\nwhy":         "",
		" === a\n[\n=== b\n[]":                      "1:1: error[syntax]: to start a case",
		"== a\n[\n--- tree\n=== b\n[]":              "3:1: error[syntax]: this ends no case",
		"=== a\n[]\n===b\n[":                        "3:1: error[syntax]: write a space",
		"=== a\n[x\n--- errors\n1:2":                "3:1: error[test]: a: the list of errors is different",
		"=== a\n[x\n--- errors\n1:1: other words":   "3:1: error[test]: a: the list of errors is different",
		"=== a [each line]\n[\n[]\n--- reject":      "3:1: error[test]: a: this parses",
		"=== a\n[x\n#^ variable\n é ?]":             "4:4: error[test]: a: ",
		"=== a\n[é 12]\n#^^ variable":               `2:3: error[test]: a: " " is coloured none; the test says variable`,
		"=== a\n[x]\n#^ variable.static":            `2:2: error[test]: a: "x" is coloured variable.readonly`,
		"=== a\n[1]\n /* <- !number */":             `2:2: error[test]: a: "1" is coloured number`,

		"[x]":                               "1:1: error[syntax]: there is no case",
		"=== a [each lines]\n[]":            `1:1: error[syntax]: "each lines" is not an option`,
		"=== a [each line]":                 "1:1: error[syntax]: this case has no input",
		"=== a [quoted]\n[]":                "2:1: error[syntax]: each line of a quoted case",
		"=== a\n[]\n--- error":              "3:1: error[syntax]: write ",
		"=== a\n[]\n--- tree\n--- reject":   "4:1: error[syntax]: a case has one ending",
		"=== a\n[\n--- reject\n1:2":         "4:1: error[syntax]: nothing follows",
		"=== a\n# <- none\n[]":              "2:1: error[syntax]: an assertion goes below",
		"=== a\n[]\n# ^ none":               "3:1: error[syntax]: this points past",
		"=== a\n[caf\xe9]":                  "2:5: error[syntax]: this file is not UTF-8",
		"\xff\xfe=\x00=\x00=\x00 \x00a\x00": "1:1: error[syntax]: this file is not UTF-8",
	} {
		for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") + "\r\n"} {
			_, found := runText(t, g, saved, nil)
			if want == "" && len(found) > 0 || want != "" && (len(found) != 1 || !strings.HasPrefix(found[0].String(), ":"+want)) {
				t.Errorf("%q gives %v, want %q", saved, found, want)
			}
		}
	}
}

func TestUpdateMendsOnlyWhatDiffers(t *testing.T) {
	g, long := compile(t, lists), strings.Repeat("w", 90)
	kept := "notes\n=== right\n[]\n--- tree\n(list\n\t\"[\" \"]\")\n\n=== does not parse\n[\n--- tree\n(old)\n\n"
	text := kept + "=== place\n[\n--- errors\n9:9\n\n=== wide\n[[" + long + "] []]\n--- tree"
	want := kept + "=== place\n[\n--- errors\n1:1\n\n=== wide\n[[" + long + "] []]\n--- tree" + `
(list
  "["
  (list
    "["
    "` + long + `"
    "]")
  (list "[" "]")
  "]")`
	for _, newline := range []string{"\n", "\r\n", "\r"} {
		suite, failures := runText(t, g, strings.ReplaceAll(text, "\n", newline), nil)
		got := suite.Update(failures)
		if got != strings.ReplaceAll(want, "\n", newline) {
			t.Errorf("got:\n%s", got)
		}
		if _, left := runText(t, g, got, nil); len(left) != 1 {
			t.Errorf("after the update: %v", left)
		}
	}
}

func TestCoverage(t *testing.T) {
	g := compile(t, `@allow note in s;
s -> s "+" _item | _item | &peek "!" pair<"a"> pair<"b">;
_item -> "1" | "2" | "3";
pair<x> -> x | "(" x ")" | "[" x "]";
peek -> "!" | "?";
note -> "#" | "%";`)
	coverage := NewCoverage(g.Grammar)
	runText(t, g, "=== good [each line]\n1#+2\n!a(b)\n=== bad\n3+\n--- reject", coverage)
	var got []string
	for _, a := range coverage.Untaken() {
		got = append(got, a.Rule+" "+a.Span.Text())
	}
	if want := `[_item "3" pair "[" x "]" note "%"] of 11`; fmt.Sprint(got, " of ", coverage.Total()) != want {
		t.Errorf("got %v of %d, want %s", got, coverage.Total(), want)
	}
}

func TestRunCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	suite, _ := Parse(&diag.File{Text: "=== a\n[]"})
	if _, err := suite.Run(ctx, compile(t, lists).Parser, nil); err != context.Canceled {
		t.Errorf("got %v", err)
	}
}

func TestGrammarPath(t *testing.T) {
	fsys := fstest.MapFS{"two/a.gzl": {}, "two/a.v2.gzl": {}, "one/b.gzl": {}}
	for _, c := range [][3]string{
		{"two/a.gzltest", "", "two/a.gzl"},
		{"two/a.x.y.gzltest", "", "two/a.gzl"},
		{"two/a.v2.x.gzltest", "", "two/a.v2.gzl"},
		{"two/c.gzltest", "", ""},
		{"one/c.gzltest", "", "one/b.gzl"},
		{"one/b.gzltest", "grammar: ../two/a.gzl \r\n", "two/a.gzl"},
		{"one/b.gzltest", "grammar: gone.gzl", ""},
	} {
		suite, _ := Parse(&diag.File{Path: c[0], Text: c[1]})
		if got, err := suite.GrammarPath(fsys); got != c[2] || (err == nil) == (got == "") {
			t.Errorf("%s with %q tests %q (%v), want %q", c[0], c[1], got, err, c[2])
		}
	}
}
