package ide

import (
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gzl/grammars"
	"gzl/internal/pieces"
	"gzl/internal/table"
	"gzl/parser"
)

// longTexts each have nodes that span many pieces.
func longTexts(t *testing.T) map[string]string {
	source, err := os.ReadFile("tree.go")
	if err != nil {
		t.Fatal(err)
	}
	return map[string]string{
		"go":         string(source),
		"javascript": "(function () {\n" + strings.Repeat("/** @param {T} a */\nif (a) {\n  b = /c+/.d(`${e}`)\n}\n", 200) + "})().f\n",
		"python":     "class A:\n" + strings.Repeat("  def f(a):\n    return [\n      a,\n    ]\n  # c\n\n", 200) + "x = 1\n",
		"html":       "<div>\n" + strings.Repeat("<p a='b'>\nc\n</p><script>"+strings.Repeat("f(1);\n", 200)+"</script>\n", 5) + "</div>",
		"c":          "void f() {\n" + strings.Repeat("#if A\nif (a) {\n#else\nif (b) {\n#endif\n  g(1);\n}\n", 200) + "}\n",
		"markdown":   strings.Repeat("> a *b*\n> c\n\n```go\nvar a = 1\n```\n", 200),
	}
}

func TestPiecesAgreeWithAWholeParse(t *testing.T) {
	for language, text := range longTexts(t) {
		g, _ := grammars.Load(language)
		s, _ := ReadStructure(t.Context(), g, nil, pieces.Bytes(text))
		tree, _ := g.Parse([]byte(text), parser.Options{Recover: true})
		random := rand.New(rand.NewPCG(1, 2))
		for range 30 {
			offset := random.IntN(len(text))
			want, wanted := g.Explain([]byte(text), offset)
			x, found := s.Explain(t.Context(), offset)
			got := parser.Explanation{
				Grammar: want.Grammar, Start: x.Start, End: x.End, Token: x.Token,
				Within: x.Within, Tried: x.Tried, Reason: x.Reason, Style: x.Style, Selector: x.Selector,
			}
			if found != wanted || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s at %d: explained as %+v, not %+v", language, offset, got, want)
			}
			path := tree.Path(offset)
			if text[offset] <= ' ' || slices.ContainsFunc(path, parser.Node.IsTrivia) {
				continue
			}
			var rules []parser.RuleID
			around, _ := s.Ancestors(t.Context(), offset)
			for _, a := range slices.Backward(around) {
				rules = append(rules, a.Rule)
			}
			if !slices.EqualFunc(rules, path, func(rule table.RuleID, n parser.Node) bool { return rule == n.Rule() }) {
				t.Fatalf("%s at %d: the rules %v are not those of the tree", language, offset, rules)
			}
		}
	}
}

func TestFoldsDoNotDependOnPieces(t *testing.T) {
	texts := longTexts(t)
	texts["go"] += strings.Repeat("// a\n// b\nvar a = T{ // c\n\t// d\n}\n\n", 50)
	for language, text := range texts {
		g, _ := grammars.Load(language)
		folds := func(step int, lineEnd string) (list [][2]int) {
			cutter := pieces.NewCutter(g, readSection).WithStep(step)
			s, _ := ReadStructure(t.Context(), g, &Structure{grammar: g, cutter: cutter}, pieces.Bytes(strings.ReplaceAll(text, "\n", lineEnd)))
			for _, fold := range s.Folds() {
				list = append(list, [2]int{fold.Line, fold.LastLine})
			}
			return list
		}
		whole := folds(1<<20, "\n")
		if want, known := map[string]int{"javascript": 201, "python": 401}[language]; known && len(whole) != want {
			t.Errorf("%s: %d folds, not %d", language, len(whole), want)
		}
		for step, lineEnd := range map[int]string{3: "\r\n", 20: "\n", 512: "\r\n"} {
			if got := folds(step, lineEnd); !slices.Equal(got, whole) {
				t.Errorf("%s in steps of %d:\n got %v\nwant %v", language, step, got[:min(len(got), 9)], whole[:min(len(whole), 9)])
			}
		}
	}
}
