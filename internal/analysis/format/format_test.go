package format_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gzl/analysis/diag"
	"gzl/internal/analysis/format"
	"gzl/internal/analysis/syntax"
	"gzl/internal/dev/mutate"
)

func TestSource(t *testing.T) {
	for _, c := range []struct{ name, in, want string }{
		{"empty", " \n\n", ""},
		{"spacing", `s->. a = "x" ( b|c / d ) * ! e & $eof f < g , h > #l%p ;`, `s -> .a="x" (b | c / d)* !e &$eof f<g, h> #l %p;` + "\n"},
		{"repetitions", `s -> a*( , ) b+(c)+ d* + e* (f) g ?- h? ?;`, "s -> a *(,) b +(c)+ d* + e* (f) g?- h??;\n"},
		{"empty alternatives", "s->;t->a|;", "s -> ;\nt -> a | ;\n"},
		{"directives", `@highlight a . b c . d & "(",e;@require ll ( * );@allow a,b in c...d;@precedence a>b left;@language c++ "x";`,
			"@highlight a.b c.d &\"(\", e;\n@require ll(*);\n@allow a, b in c ... d;\n@precedence a > b left;\n@language c++ \"x\";\n"},
		{"context", `t:! /a/ /b/ ! "c" ends  d;u:$bol/x/;@embed a . b c++ quietly;@alias a-b,"c";@tie a>b;@branches a,b . c,d;@highlight tag a ( "b",/c/ )&d;`,
			"t: !/a/ /b/ !\"c\" ends d;\nu: $bol /x/;\n@embed a.b c++ quietly;\n@alias a-b, \"c\";\n@tie a > b;\n@branches a, b.c, d;\n@highlight tag a(\"b\", /c/) &d;\n"},
		{"dialects", "a|->b\n|c;\nlong->$any < d,e > ;\n@replace f->g\n|h;@replace t : 'x';",
			"a   |-> b\n      | c;\nlong -> $any<d, e>;\n@replace f -> g\n            | h;\n@replace t: 'x';\n"},
		{"alignment", "a -> b\n| c\nd;\nlist<x,y> -> x;\nt:/x/ ! 'y';\nlong : 'x';\n\n\n\nu:'u';",
			"a          -> b\n            | c\n              d;\nlist<x, y> -> x;\nt:    /x/ !'y';\nlong: 'x';\n\nu: 'u';\n"},
		{"a long directive", "@reserve a\n'b'\n      'c';", "@reserve a\n    'b'\n    'c';\n"},
		{"wide characters", "式 -> a;\nabc -> a;", "式  -> a;\nabc -> a;\n"},
		{"a body on its own lines", "a ->\nb (\nc\n| d\n)\n| (e\n| f)\n;", "a ->\n    b (\n        c\n      | d\n    )\n  | (e\n   | f);\n"},
		{"comments", "  // doc  \na -> b // one\n// two\n| /* three */ cc; // four\n/* five\n   six */",
			"// doc\na -> b // one\n   // two\n   | /* three */ cc; // four\n/* five\n   six */\n"},
		{"comments in a column", "a -> b; // one\nc -> def; // two", "a -> b;   // one\nc -> def; // two\n"},
		{"a comment before the end", "a -> b // c\n;", "a -> b // c\n     ;\n"},
		{"a regex moves whole", "a: /x\n    y/;\nlong: 'x';", "a:    /x\n       y/;\nlong: 'x';\n"},
		{"a class across lines stays", "a:  /[\n  ]/;", "a: /[\n  ]/;\n"},
		{"mark and line ends", "\uFEFFa->b;\r\n\tc->d;", "\uFEFFa -> b;\r\nc -> d;\r\n"},
	} {
		if got, found := format.Source(&diag.File{Text: c.in}); got != c.want || len(found) > 0 {
			t.Errorf("%s: got\n%s\nwant\n%s\n%v", c.name, got, c.want, found)
		}
	}
}

func TestBrokenFileIsLeftAlone(t *testing.T) {
	const text = "a  ->  (b;"
	if got, found := format.Source(&diag.File{Text: text}); got != text || len(found) != 1 {
		t.Errorf("got %q, %v", got, found)
	}
}

// meaning lists a file's tokens and comments, and the shape of each rule.
func meaning(text string) string {
	file, found := syntax.Parse(&diag.File{Text: text})
	var b strings.Builder
	fmt.Fprint(&b, len(found), len(file.Statements))
	for _, t := range file.Tokens {
		switch t.Kind {
		case syntax.Regex:
			for _, piece := range t.Pieces() {
				b.WriteString(piece.Text)
			}
		case syntax.Comment:
			b.WriteString(strings.TrimSpace(t.Text))
		default:
			b.WriteString(t.Text)
		}
		fmt.Fprintln(&b, "", t.Kind, t.Fold)
	}
	for _, statement := range file.Statements {
		if rule, ok := statement.(*syntax.Rule); ok {
			rule.Body.Walk(func(e *syntax.Expr) { fmt.Fprintln(&b, e.Op, len(e.Kids), e.Sep != nil, e.Greed.Text) })
		}
	}
	return b.String()
}

// check asserts that formatting keeps meaning and is idempotent. It reports whether text was valid.
func check(t *testing.T, text string) bool {
	t.Helper()
	once, found := format.Source(&diag.File{Text: text})
	if len(found) > 0 {
		return false
	}
	if meaning(once) != meaning(text) {
		t.Fatalf("the meaning changed:\n%q\n%q", text, once)
	}
	if twice, _ := format.Source(&diag.File{Text: once}); twice != once {
		t.Fatalf("not idempotent:\n%q\n%q\n%q", text, once, twice)
	}
	edited := text
	for _, e := range slices.Backward(format.Edits(&diag.File{Text: text})) {
		edited = edited[:e.Span.Start] + e.Text + edited[e.Span.End:]
	}
	if edited != once {
		t.Fatalf("the edits to %q give %q, not %q", text, edited, once)
	}
	return true
}

// respace changes the white space between tokens at random, and adds comments.
func respace(rng *rand.Rand, text string) string {
	gaps := []string{"", " ", "\t", "\n", "\n\n\n", " /* c */ ", " // c\n", "\n// c\n", " /* c\n d */"}
	file, _ := syntax.Parse(&diag.File{Text: text})
	var b strings.Builder
	at := 0
	for _, t := range file.Tokens {
		if rng.IntN(5) == 0 {
			b.WriteString(gaps[rng.IntN(len(gaps))])
			at = t.Span.Start
		}
		b.WriteString(text[at:t.Span.End])
		at = t.Span.End
	}
	return b.String()
}

func TestKeepsMeaningAndIsIdempotent(t *testing.T) {
	files := mutate.Grammars(t, "../../..")
	for _, file := range files {
		check(t, file.Text)
	}
	const tries = 10_000
	statements, rng, valid := mutate.Statements(files), rand.New(rand.NewPCG(1, 2)), 0
	for range tries {
		if check(t, respace(rng, mutate.Excerpt(rng, statements, 2))) {
			valid++
		}
	}
	if valid < tries/10 {
		t.Errorf("only %d of %d texts were valid", valid, tries)
	}
}

func FuzzSource(f *testing.F) {
	for _, statement := range mutate.Statements(mutate.Grammars(f, "../../../grammars/gzl")) {
		f.Add(statement)
	}
	f.Fuzz(func(t *testing.T, text string) { check(t, text) })
}
