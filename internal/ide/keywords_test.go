package ide

import (
	"slices"
	"strings"
	"testing"

	"gzl/grammars"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/dev/oracle"
	"gzl/internal/dev/reference"
	"gzl/internal/dev/specimen"
	"gzl/internal/pieces"
	"gzl/parser"
)

func keywordsAt(t *testing.T, g *parser.Grammar, text string, offset int) (list []string) {
	s, err := ReadStructure(t.Context(), g, nil, pieces.Bytes(text))
	if err != nil {
		t.Fatal(err)
	}
	for _, keyword := range Keywords(t.Context(), g, s.Text, s, offset) {
		list = append(list, keyword.Text)
	}
	return list
}

func TestKeywordsAreExactlyThoseThatCanComeNext(t *testing.T) {
	const letters = "abc"
	for seed := range uint64(60) {
		source := oracle.Seeded(seed).String()
		plain, err := pipeline.CompileText(t.Context(), source)
		if err != nil || plain.Parser == nil {
			continue
		}
		judge := reference.Must(source)
		viable := func(text string) bool { return judge.Viable(strings.ReplaceAll(text, " ", "")) }
		start := plain.Grammar.Rules[plain.Grammar.Start].Name
		g := specimen.Compile(t, source+"\n@allow blank in "+start+"; blank: / [ ]+ /;").Grammar
		for _, word := range slices.DeleteFunc(oracle.Texts(letters, 4), func(text string) bool { return !viable(text) }) {
			text := strings.ReplaceAll(word, "", " ")
			found := keywordsAt(t, g, text+"b a", len(text))
			for _, phrase := range found {
				if !viable(text + phrase) {
					t.Fatalf("%s\n%q cannot follow %q", source, phrase, text)
				}
			}
			for letter := range strings.SplitSeq(letters, "") {
				if viable(text+letter) && !slices.ContainsFunc(found, func(phrase string) bool { return phrase[:1] == letter }) {
					t.Fatalf("%s\n%q can follow %q, but is not in %q", source, letter, text, found)
				}
			}
		}
	}
}

func TestAKeywordThatALongerTokenCouldSwallow(t *testing.T) {
	g := specimen.Compile(t, `s -> ("<" ("end" | text) ">")*; text: /[^<>]+/;`).Grammar
	for text, want := range map[string]string{"<": "end", "<a ": ""} {
		if got := strings.Join(keywordsAt(t, g, text, len(text)), " "); got != want {
			t.Errorf("after %q: got %q", text, got)
		}
	}
}

func TestKeywordsInRealLanguages(t *testing.T) {
	for _, c := range []struct{ language, text, has, lacks string }{
		{"go", "package p\nfunc f() {\n\tx := 1\n\tre‸\n}", "return", "package"},
		{"go", "package p\n" + strings.Repeat("var a = ) 1\n", 500) + "func f() { if x {} ‸", "else", "return"},
		{"python", "if a:\n  b\n‸", "elif", "except"},
		{"python", "if a:\n  b\n  ‸", "pass", "elif"},
		{"python", "‸\ufeffa", "", "else"},
		{"python", "\ufefffor a ‸", "in", "if"},
		{"javascript", "a = 1\r\n‸", "while", "else"},
		{"javascript", "a.‸", "", "while"},
		{"javascript", "a = `b ‸`", "", "while"},
		{"go", "package p\nfunc f() {\n\tx := ) ) ] 1 2 3; y := ‸\n}", "func", "return"},
		{"python", "def f():\n  x = y ? 1 : 2 if ‸\n  pass\n", "not", "in"},
		{"javascript", "function f() {\n  let a: Map<B, C> = ‸\n  return\n}", "new", "while"},
		{"javascript", "function f() {\n  if a then b else ‸\n  return\n}", "while", "case"},
		{"c", "int a = b /* ‸ */;", "", "sizeof"},
		{"lua", "--[[ a\n‸ ]]", "", "local"},
		{"sql", "select a from b ORD‸", "ORDER BY", "order by"},
	} {
		g, _ := grammars.Load(c.language)
		found := keywordsAt(t, g, strings.Replace(c.text, "‸", "", 1), strings.Index(c.text, "‸"))
		if slices.Contains(found, c.lacks) || c.has != "" && !slices.Contains(found, c.has) {
			t.Errorf("%.60q: got %q", c.text, found)
		}
	}
}
