package workbench_test

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/analysis/syntax"
	"gzl/internal/dev/mutate"
	"gzl/internal/workbench"
)

// A fixture is a view of a.gzl, with a cursor at ‸ or a selection between two.
type fixture struct {
	*workbench.View
	start, end int
	files      []*diag.File
}

// open takes the texts of a.gzl, b.gzl and so on.
func open(t testing.TB, texts ...string) fixture {
	t.Helper()
	var f fixture
	var others []*grammar.Grammar
	parts := strings.Split(texts[0], "‸")
	f.start, f.end = len(parts[0]), len(strings.Join(parts[:len(parts)-1], ""))
	fsys := fstest.MapFS{}
	for i, text := range texts {
		file := &diag.File{Path: string(rune('a'+i)) + ".gzl", Text: strings.ReplaceAll(text, "‸", "")}
		f.files, fsys[file.Path] = append(f.files, file), &fstest.MapFile{Data: []byte(file.Text)}
	}
	for _, file := range f.files {
		result, err := pipeline.Compile(t.Context(), fsys, file.Path)
		if err != nil {
			t.Fatal(err)
		}
		if f.View != nil {
			others = append(others, result.Grammar)
			continue
		}
		f.View = workbench.NewView(result, 0)
		if f.Report, err = result.Check(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	f.Link(others, path.Clean)
	return f
}

// after returns the files after some edits, joined by " ¶ ".
func (f fixture) after(edits []diag.Edit) string {
	var texts []string
	for _, file := range f.files {
		text, _ := workbench.Apply(file, edits)
		texts = append(texts, text)
	}
	return strings.Join(texts, " ¶ ")
}

func (f fixture) marked(spans []diag.Span) string {
	var edits []diag.Edit
	for _, span := range spans {
		edits = append(edits, diag.Edit{Span: span, Text: "«" + span.Text() + "»"})
	}
	return f.after(edits)
}

func files(text string) []string { return strings.Split(text, " ¶ ") }

var unmark = strings.NewReplacer("«", "", "»", "")

// checkMarked asserts that a query finds exactly the «marked» spans.
func checkMarked(t *testing.T, query func(fixture) []diag.Span, cases ...string) {
	t.Helper()
	for _, c := range cases {
		f := open(t, files(unmark.Replace(c))...)
		if got, want := f.marked(query(f)), strings.ReplaceAll(c, "‸", ""); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func spans(mentions []grammar.Mention) (list []diag.Span) {
	for _, m := range mentions {
		list = append(list, m.Span)
	}
	return list
}

func TestDefinition(t *testing.T) {
	checkMarked(t, func(f fixture) []diag.Span { return f.Definition(f.start) },
		`s -> t‸; «t»: "t";`,
		`s -> ‸"+"; «plus»: "+";`,
		`s -> l<x>; l<«x»> -> ‸x; x: "x";`,
		`s -> "a" ‸%p; @precedence «p»;`,
		`s -> /${‸t}/; «t»: /a/;`,
		`s -> .«x»="a" | .«x»="b"; r -> .x="c"; @highlight type s.‸x;`,
		`@import "b.gzl"; s -> ‸t ( ; ¶ «t» -> ;`,
		`@import "b‸.gzl"; ¶ «»t -> ;`,
		`s -> ‸t; ¶ @import "a.gzl"; «t» -> ;`,
		`s -> ‸missing;`,
	)
}

func TestReferences(t *testing.T) {
	checkMarked(t, func(f fixture) []diag.Span { return spans(f.References(f.start)) },
		`s -> «t» "t"; «‸t»: /t/; @word «t»; @highlight type s.«t» &«t»; ¶ @import "a.gzl"; r -> «t»; ¶ t -> ;`,
		`@import "b.gzl"; s -> «‸t»; ¶ «t» -> ; ¶ @import "b.gzl"; r -> «t» l<«t»>; l<t> -> t;`,
		`s -> _h .«x»="b"; _h -> .«‸x»="a"; @highlight type s.«x»;`,
		`s -> "a" #«‸l» | «l»; «l» -> "b"; @highlight type «l»;`,
	)
	checkMarked(t, func(f fixture) []diag.Span { return spans(f.Highlights(f.start)) },
		`«‸s» -> «s»?; ¶ @import "a.gzl"; r -> s;`,
		`s -> «‸"a"» "a"i «'a'»;`,
	)
}

func TestRename(t *testing.T) {
	for _, c := range [][3]string{
		{`‸t: /t/; u: /${t}/; ¶ @import "a.gzl"; s -> t u; @highlight type s.t;`, "né", `né: /t/; u: /${né}/; ¶ @import "a.gzl"; s -> né u; @highlight type s.né;`},
		{`s -> "a" ‸#l | (; @highlight type l;`, "m", `s -> "a" #m | (; @highlight type m;`},
		{`s -> ‸t u; t -> ; u -> ;`, "u", "u already has a meaning in a.gzl"},
		{`‸t -> ; ¶ @import "a.gzl"; u -> t;`, "u", "u already has a meaning in b.gzl"},
		{`s -> l<"a">; l<x> -> x ‸t; t -> ;`, "x", "x already has a meaning in a.gzl"},
		{`s -> t "a" #‸l; t: "t";`, "t", "t already has a meaning in a.gzl"},
		{`s -> .‸x="a" r; r -> "b"; @highlight type s.x;`, "r", "with the name r, a selector in a.gzl would match other children, and colours would change"},
		{`s -> .x="a" ‸_r; _r -> .x="b"; @highlight type s.x;`, "r", "with the name r, a selector in a.gzl would match other children, and colours would change"},
		{`s -> ‸string; string: /'/;`, "text", "string is coloured as a string only because of its name; first write @highlight string string;"},
		{`s -> ‸string; string: /'/; @highlight string string;`, "text", `s -> text; text: /'/; @highlight string text;`},
		{`s -> .‸n=/1/;`, "number", "a slot named number is coloured as a number by default; first write @highlight number s.n; or @highlight none s.n;"},
		{`‸s -> ;`, "1x", `"1x" is not a name: start with a letter or _, and go on with letters, digits or _`},
		{`s -> ‸"a";`, "x", "there is no name here to rename"},
	} {
		f := open(t, files(c[0])...)
		edits, err := f.Rename(f.start, c[1])
		got := f.after(edits)
		if err != nil {
			got = err.Error()
		}
		if got != c[2] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[2])
		}
	}
}

func TestOutlineSearchAndFolds(t *testing.T) {
	f := open(t, "// a\n// b\n@precedence p left;\nlist<x> -> x #one\n | (x\n x); // c\n// d\nid: /a\n b/;")
	var got []string
	for _, e := range f.Outline() {
		got = append(got, fmt.Sprint(e.Kind, " ", e.Name, " ", e.Detail, " ", len(e.Children)))
	}
	for _, fold := range f.Folds() {
		start, end := fold.Span.Range()
		got = append(got, fmt.Sprint(start.Line, end.Line, fold.Comment))
	}
	g, _ := grammar.FromText(f.File().Text)
	for _, query := range []string{"LT", "on"} {
		for _, e := range workbench.Search([]*grammar.Grammar{g, g}, query) {
			got = append(got, e.Name)
		}
	}
	const want = "level p left 0; rule list <x> 1; token id /a b/ 0; 1 2 true; 4 6 false; 5 6 false; 8 9 false; list; one"
	if strings.Join(got, "; ") != want {
		t.Error(strings.Join(got, "; "))
	}
}

func TestComplete(t *testing.T) {
	const rest = "\n@precedence p; r -> .x=t \"k\" _h #l; _h -> .y=t; t: /t/;"
	builtins, directives := strings.Replace(strings.Join(grammar.Builtins, " "), "$bol ", "", 1), strings.Join(syntax.Directives, " ")
	for text, want := range map[string]string{
		`s<a> -> «b‸c»`: "a s r _h t " + builtins, `s -> "a" «‸»`: "s r _h t " + builtins, `s -> .«‸»`: "x y",
		`s -> «$‸»`: builtins, `s -> t %«‸»`: "p", `s -> t #«‸»`: "l",
		`«‸»`: directives, `s -> t; «@hi‸»`: directives, "s -> t\n«@‸»": directives,
		`u: /${«‸»}/;`: "u t", `u: /${«‸»;`: "u t", `u: /«a‸»/;`: "", `s -> "«a‸»";`: "", `// «a‸»`: "", `s -> t // «‸»`: "", `s<«‸»> -> ;`: "",
		`@highlight «‸»`:             strings.Join(grammar.HighlightTypes, " "),
		`@highlight type.static.«‸»`: strings.Join(grammar.HighlightModifiers, " "),
		`@highlight type «‸»`:        "r l _h t", `@highlight type.static t, r.«‸»`: `"k" _h x y`, `@highlight type l.«‸»`: `"k" _h x y`,
		`@highlight type r &«‸»`: "t", `@allow «‸»`: "r _h t", `@allow t «‸»`: "in", `@allow t in r ... «‸»`: "r _h",
		`@start «‸»`: "r _h", `@word «‸»`: "t $never", `@precedence q «‸»`: "left right", `@insert i «‸»`: "after before for",
		`@require «‸»`: strings.Join(syntax.Classes, " "),
	} {
		f := open(t, unmark.Replace(text)+rest)
		list, word := f.Complete(f.start)
		var got []string
		for _, c := range list {
			got = append(got, c.Text)
		}
		if marked := f.marked([]diag.Span{word}); strings.Join(got, " ") != want || marked != strings.ReplaceAll(text, "‸", "")+rest {
			t.Errorf("%s: got %v at %s, want %s", text, got, marked, want)
		}
	}
}

func TestQuickFixes(t *testing.T) {
	for text, want := range map[string][]string{
		"s -> ‸exrp expr; // c\r\nexpr -> 'e';": {
			"Change to expr: s -> expr expr; // c\r\nexpr -> 'e';",
			"Create the rule exrp: s -> exrp expr; // c\r\nexrp -> \"exrp\";\r\nexpr -> 'e';",
			"Create the token exrp: s -> exrp expr; // c\r\nexrp: /exrp/;\r\nexpr -> 'e';",
		},
		`s -> ‸l<"a", "b">;`:                                 {"Create the rule l: s -> l<\"a\", \"b\">;\nl<item1, item2> -> item1 item2;"},
		"@allow ‸gap in s;\ns -> 'a';":                       {"Create the rule gap: @allow gap in s;\ns -> 'a';\ngap -> \"gap\";", "Create the token gap: @allow gap in s;\ngap: /gap/;\ns -> 'a';"},
		`@import "b.gzl"; @assume ‸zzz; ¶ s -> "a";`:         {"Create the rule zzz: @import \"b.gzl\"; @assume zzz;\nzzz -> \"zzz\";\n@start s; ¶ s -> \"a\";"},
		`s -> "a"; @highlight type ‸"b" /* c */, "a";`:       {`Remove this selector: s -> "a"; @highlight type /* c */ "a";`},
		"s -> \"a\";\n// Colours\n@highlight type ‸\"b\";\n": {"Remove this selector: s -> \"a\";\n// Colours\n"},
		`s -> "a"*‸-("b");`:                                  {`Remove the "-": s -> "a"* ("b");`},
		"s -> .x=a // one\n | ‸.y=b; a -> 'x'; b -> 'x' | 'y';": {
			"Prefer .x=a to .y=b: s -> .x=a // one\n / .y=b; a -> 'x'; b -> 'x' | 'y';",
			"Prefer .y=b to .x=a: s -> .y=b / .x=a // one\n; a -> 'x'; b -> 'x' | 'y';",
		},
		`s -> /${‸u}/;`:           {"Create the token u: s -> /${u}/;\nu: /u/;"},
		`s -> s "+" s %‸p | "n";`: {"Declare the level p: s -> s \"+\" s %p | \"n\";\n@precedence p left;"},
		"s -> a‸\nt -> b;":        {"Insert \";\": s -> a;\nt -> b;"},
		"s -> ;\n\n// doc\n‸a -> b; // c\n\nb -> ;\n@highlight type a, s, s a;\n@highlight type a;": {
			"Remove the rule a: s -> ;\n\nb -> ;\n@highlight type s;\n",
		},
		`s -> ; ‸a -> ; ¶ @import "a.gzl"; r -> a;`: nil,
		`s -> "a"; @highlight type ‸"b", "a";`:      {`Remove this selector: s -> "a"; @highlight type "a";`},
		`@start ‸tokn; s -> token; token: "t";`:     {"Create the rule tokn: @start tokn;\ntokn -> \"tokn\"; s -> token; token: \"t\";"},
	} {
		f := open(t, files(text)...)
		fixes, err := f.QuickFixes(t.Context(), f.start, f.start)
		var got []string
		for _, fix := range fixes {
			got = append(got, fix.Title+": "+f.after(fix.Edits))
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%q\n got %q, %v\nwant %q", text, got, err, want)
		}
	}
}

func TestFixesFromTheAnalysisLeaveACleanGrammar(t *testing.T) {
	for text, want := range map[string]int{
		`s -> "x" / "y";`: 1,
		`s -> a | b; a -> "x" | "z"; b -> "x" | "y";`:              2,
		`e -> e "+" e | e "*" e | "-" e | "n";`:                    3,
		`s -> dec "d" | hex "h"; dec: /[0-9]+/; hex: /[0-9A-F]+/;`: 2,
	} {
		f := open(t, text)
		fixes, err := f.QuickFixes(t.Context(), 0, len(text))
		if err != nil || len(fixes) != want {
			t.Errorf("%s: got %d fixes, want %d; %v", text, len(fixes), want, err)
		}
		for _, fix := range fixes {
			if left := open(t, f.after(fix.Edits)).Report.Diagnostics; diag.HasErrors(left) {
				t.Errorf("%s: %s leaves %s", text, fix.Title, left[0].Message)
			}
		}
	}
}

func checkRefactoring(t *testing.T, refactor func(fixture) (diag.Fix, bool), cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		f, got := open(t, files(text)...), ""
		if fix, ok := refactor(f); ok {
			got = f.after(fix.Edits)
		}
		if got != want {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestExtract(t *testing.T) {
	checkRefactoring(t, func(f fixture) (diag.Fix, bool) { return f.Extract(t.Context(), f.start, f.end) }, map[string]string{
		`s -> "a"‸ "b" "c"* ‸"d";`:                                                         "s -> \"a\" s_part \"d\";\ns_part -> \"b\" \"c\"*;",
		`s -> "a"‸("b" | "c")‸i2; i2 -> "i";`:                                              "s -> \"a\" s_part i2;\ns_part -> \"b\" | \"c\"; i2 -> \"i\";",
		`s -> "a" | ‸"b" #x | s_part‸; s_part -> ;`:                                        "s -> \"a\" | s_part2;\ns_part2 -> \"b\" #x | s_part; s_part -> ;",
		`s -> l<"a", "b">; l<x, y> -> x ‸y "c"‸;`:                                          "s -> l<\"a\", \"b\">; l<x, y> -> x l_part<y>;\nl_part<y> -> y \"c\";",
		`s -> "a" *(‸,‸);`:                                                                 "s -> \"a\" *(s_part);\ns_part -> \",\";",
		`@precedence p left; e -> e ‸"+"‸ e %p | "n";`:                                     "@precedence p left; e -> e e_part e %p | \"n\";\ne_part -> \"+\";",
		`@precedence p left; e -> e ‸"+" e‸ %p | "n";`:                                     "",
		`s -> "a" ‸"b" | "c"‸;`:                                                            "",
		`s -> "a" ‸‸"b";`:                                                                  "",
		`s -> "a" ‸.x="b"‸; @highlight type s.x;`:                                          "s -> \"a\" _s_part;\n_s_part -> .x=\"b\"; @highlight type s.x;",
		`s -> ‸.n=id "(" ")"‸ | .n=id; id: /i/; @highlight function s.n;`:                  "s -> _s_part | .n=id;\n_s_part -> .n=id \"(\" \")\"; id: /i/; @highlight function s.n;",
		`s -> .string=(‸"a" "b"‸);`:                                                        "",
		`@precedence neg > sum left; e -> "-" e ‸("as" "t")?+‸ %neg | e "+" e %sum | "n";`: "",
		`s -> (‸"x"*‸)*;`:                                                                  "",
		"s -> \"a\" ‸( /* l */ \"b\" // r\n )‸; // end":                                    "s -> \"a\" s_part; // end\ns_part -> /* l */ \"b\" // r\n;",
		"l<x> -> x ‸\"b\"‸;\ns -> l<\"a\">;":                                               "l<x> -> x l_part;\ns -> l<\"a\">;\nl_part -> \"b\";",
		`s -> "a" ‸.x="b"‸ | .x="c"; ¶ @import "a.gzl"; @highlight type s.x;`:              "s -> \"a\" _s_part | .x=\"c\";\n_s_part -> .x=\"b\"; ¶ @import \"a.gzl\"; @highlight type s.x;",
		`s -> ‸"a"‸ gone;`:                                                                 "",
	})
}

func TestInline(t *testing.T) {
	checkRefactoring(t, func(f fixture) (diag.Fix, bool) { return f.Inline(t.Context(), f.start) }, map[string]string{
		"s -> r r* \"c\"*r;\n‸r -> \"a\" \"b\";\n":                           "s -> \"a\" \"b\" (\"a\" \"b\")* \"c\"* \"a\" \"b\";\n",
		`s -> ‸r "c" r; r -> "a" | "b";`:                                     `s -> ("a" | "b") "c" r; r -> "a" | "b";`,
		`s -> "c" ‸r; r -> /a/;`:                                             `s -> "c" (/a/); `,
		`s -> ‸r("c"); r -> "a"*;`:                                           `s -> "a"* ("c"); `,
		`s -> ‸l<"a" "b", /c/>?; l<x, y> -> x +(y) y;`:                       `s -> (("a" "b") +(/c/) (/c/))?; `,
		`s -> ‸l<"a" | "b"> "c"; l<x> -> x;`:                                 `s -> ("a" | "b") "c"; `,
		`s -> ‸r; r -> "a"; ¶ @import "a.gzl"; t -> r s;`:                    ``,
		"s -> \"a\" ‸r;\n// doc\nr /* 1 */ -> /* 2 */ \"b\" /* 3 */; // 4\n": "s -> \"a\" // doc\n         /* 1 */ /* 2 */ /* 3 */ // 4\n         \"b\";\n",
		`s -> ‸l<"a" /* 1 */, "b" /* 2 */ "c">; l<x, y> -> x;`:               `s -> /* 1 */ /* 2 */ "a"; `,
		`s -> ‸r r; r -> "a" "b"; @highlight type r;`:                        ``,
		`s -> ‸string; string -> "'" "'";`:                                   ``,
		`s -> .x="c" ‸r; r -> .x="a"; @highlight type s.x;`:                  ``,
		`s -> ‸r; r -> "a" r?;`:                                              ``,
		`s -> ‸r; r -> "a" #l;`:                                              ``,
		`s -> ‸r; r -> "a" "b"; @allow " " in s ... r;`:                      ``,
		`s -> l<"b">; l<x> -> x ‸r; r -> x; x: "x";`:                         ``,
	})
}

// No feature panics on a broken grammar, or points outside it.
func TestBrokenGrammars(t *testing.T) {
	statements, rng := mutate.Statements(mutate.Grammars(t, "../..")), rand.New(rand.NewPCG(7, 8))
	for range 1_000 {
		text := mutate.Excerpt(rng, statements, 3)
		f := open(t, text)
		f.Outline()
		f.Folds()
		for range 4 {
			at := rng.IntN(len(text) + 1)
			end := at + rng.IntN(len(text)+1-at)
			f.Hover(at)
			f.Complete(at)
			f.Definition(at)
			f.Highlights(at)
			edits, _ := f.Rename(at, "renamed")
			changes := []diag.Fix{{Edits: edits}}
			if fix, ok := f.Extract(t.Context(), at, end); ok {
				changes = append(changes, fix)
			}
			if fix, ok := f.Inline(t.Context(), at); ok {
				changes = append(changes, fix)
			}
			fixes, _ := f.QuickFixes(t.Context(), at, at)
			for _, fix := range fixes {
				changes = append(changes, fix.Fix)
			}
			for _, change := range changes {
				if _, ok := workbench.Apply(f.File(), change.Edits); !ok {
					t.Fatalf("%q: the edits of %q overlap", text, change.Title)
				}
			}
		}
	}
}
