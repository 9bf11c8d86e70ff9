package grammar_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/fstest"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/dev/mutate"
	"gzl/internal/dev/testenv"
)

// load takes paths and texts in turn, and loads the first.
func load(t *testing.T, files ...string) (*grammar.Grammar, string) {
	t.Helper()
	fsys := fstest.MapFS{}
	for file := range slices.Chunk(files, 2) {
		fsys[file[0]] = &fstest.MapFile{Data: []byte(file[1])}
	}
	g, found, err := grammar.Load(fsys, nil, files[0])
	if err != nil {
		t.Fatal(err)
	}
	return g, faults(found)
}

func TestImportsWithACycleAndADiamond(t *testing.T) {
	g, found := load(t,
		"app/root.gzl", `@import "../lib/a.gzl"; @import "../lib/b.gzl"; s -> a b; @highlight type a;`,
		"lib/a.gzl", `@import "base.gzl"; @language a "*.a"; @start a; a -> id; spare -> ; @highlight string spare;`,
		"lib/b.gzl", `@import "./base.gzl"; @import "../app/root.gzl"; b -> id s?; @allow " " in b;`,
		"lib/base.gzl", `id: /\w+/; @word id;`)
	got := fmt.Sprint(len(g.Files), g.Language.Name == "", g.Rules[g.Start].Name, len(g.Allows), g.Tokens[g.Word].Name, len(g.Highlights), g.Highlights[1].Type)
	if want := fmt.Sprint(4, true, "s", 1, "id", 2, "type"); found != "" || got != want {
		t.Errorf("got %s, want %s; %s", got, want, found)
	}
}

func TestARootWithNoRuleStartsWhereItsImportDoes(t *testing.T) {
	g, found := load(t, "root.gzl", `@import "a.gzl"; @highlight type b;`, "a.gzl", `@start b; a -> ; b -> a;`)
	if found != "" || g.Rules[g.Start].Name != "b" {
		t.Errorf("starts at %d; %s", g.Start, found)
	}
}

func TestImportFaults(t *testing.T) {
	g, found := load(t, "root.gzl", `@import "gone.gzl"; @import "d"; @import "../x"; @import "d/a.gzl"; s -> missing;`, "d/a.gzl", `s -> ;`)
	const want = `undefined «"gone.gzl"» cannot import "gone.gzl": file does not exist; undefined «"d"» cannot import "d": it is not a regular file; ` +
		`undefined «"../x"» cannot import "../x": file does not exist; duplicate «s» s is already defined as a rule`
	if found != want || g.Missing[0] != "gone.gzl" {
		t.Errorf("got %s; missing %v", found, g.Missing)
	}
	if _, _, err := grammar.Load(fstest.MapFS{}, nil, "root.gzl"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing root gives %v", err)
	}
}

func TestAnUnreadableImportIsOneFault(t *testing.T) {
	if _, found := load(t, "root.gzl", `@import "a.gzl"; s -> a;`, "a.gzl", "\xFF\xFEa\x00"); found != "syntax «» this file is encoded as UTF-16" {
		t.Error(found)
	}
}

func TestTooManyFiles(t *testing.T) {
	testenv.Cap(t, 64)
	var files []string
	for i := range grammar.MaxFiles + 1 {
		files = append(files, fmt.Sprint(i), fmt.Sprintf(`@import "%d";`, i+1))
	}
	if _, found := load(t, files...); found != `limit «"256"» this grammar has more than 256 files` {
		t.Error(found)
	}
}

// checkSound asserts what later stages rely on.
func checkSound(t *testing.T, text string) {
	g, found := grammar.FromText(text)
	for _, d := range found {
		if s := d.Span; s.File == nil || s.Start < 0 || s.Start > s.End || s.End > len(text) || d.Message == "" {
			t.Fatalf("%q: malformed %+v", text, d)
		}
	}
	for _, m := range g.Mentions {
		if m.Span.Text() != m.Symbol.Name {
			t.Fatalf("%q: %q mentions %s", text, m.Span.Text(), m.Symbol.Name)
		}
	}
	if diag.HasErrors(found) {
		return
	}
	seen := map[*grammar.Expr]bool{}
	for _, rule := range g.Rules {
		rule.Body.Walk(func(e *grammar.Expr) {
			never := e.Op == grammar.Choice && len(e.Kids) == 0 && e != rule.Body
			if e.Op == grammar.RuleRef || e.Op == grammar.Ahead {
				never = len(g.Rules[e.Rule].Body.Kids) == 0
			}
			if seen[e] || never || g.Start == grammar.NoRule {
				t.Fatalf("%q: %s is shared or matches nothing, or there is no start", text, g.Notation(e))
			}
			seen[e] = true
		})
	}
}

func TestSlipsLeaveASoundResult(t *testing.T) {
	files, rng := mutate.Grammars(t, "../../.."), rand.New(rand.NewPCG(5, 6))
	statements := mutate.Statements(files)
	for range 5_000 {
		checkSound(t, mutate.Excerpt(rng, statements, 4))
	}
	for range 100 {
		checkSound(t, mutate.Slip(rng, files[rng.IntN(len(files))].Text))
	}
}

func FuzzFromText(f *testing.F) {
	for _, text := range []string{
		`@language a "*.a"; @allow w in s ... t; s -> t *(,)+ / !"a"i .x=/b${w}/ #l %p; t -> ; w: /\s+/ !"x"; @precedence p left > q;`,
		`s -> l<"a", $never>; l<x, y> -> x +(y) | &y l<y, x> | $eof; @assume l; @require ll(2); @start s;`,
		`s -> t i; t: /\[(?<a>=*)\[ .*? \]\k<a>\]/; @insert i before $break, t; @prefer t > "a"; @reserve t "a"; @word t; @highlight type.static s s.t &i;`,
	} {
		f.Add(text)
	}
	f.Fuzz(checkSound)
}
