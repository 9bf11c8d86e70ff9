package names_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gzl/grammars"
	"gzl/internal/dev/specimen"
	"gzl/internal/ide"
	"gzl/internal/lists"
	"gzl/internal/names"
	"gzl/internal/pieces"
)

// complete returns the first few names that are offered at ‸.
func complete(t *testing.T, lang *names.Language, text string) string {
	before, after, _ := strings.Cut(text, "‸")
	file, _ := lang.Read(t.Context(), []byte(before+after))
	found, err := names.Project{{File: file}}.Complete(t.Context(), file, ide.WordAt(pieces.Bytes(before+after), len(before)), len(before), 5)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(slices.Sorted(slices.Values(lists.Map(found, names.Name.Text))), " ")
}

func bundled(language string) *names.Language {
	g, _ := grammars.Load(language)
	return names.Of(g)
}

func TestComplete(t *testing.T) {
	compile := func(directives string) *names.Language {
		return names.Of(specimen.Compile(t, `@allow " " in s; s -> (type | var | use)*; type -> "*" upper ";"; var -> "+" lower ";";
			use -> ":" upper ";" | "=" lower ";" | "?" (upper | lower) ";"; upper: /\p{Lu}\pL*/; lower: /\p{Ll}\pL*/;
			@use lower; @declare variable var.lower; `+directives).Grammar)
	}
	const types = "@use upper; @declare type type.upper;"
	plain, spaced := compile(types), compile("@use (as t) upper; @declare type (as t) type.upper;")
	js, python := bundled("javascript"), bundled("python")
	for _, c := range []struct {
		lang       *names.Language
		text, want string
	}{
		{plain, "*Int; +count; =‸;", "count"},
		{plain, "+count; *Int; :I‸;", "Int"},
		{plain, "+count; *Int; ?‸;", "Int count"},
		{plain, "+count; *Int; +‸;", ""},
		{plain, strings.Repeat("+count; ", 1000) + "*Int; :‸;", "Int"},
		{spaced, "+count; *Int; ?‸;", "Int count"},
		{compile(types + `@use (none) use.lower("it");`), "+it; +a; =‸;", "a"},
		{compile(types + "@names ignore_case;"), "+λόγος; =λόγος‸;", "λόγος"},
		{js, "const a = 1, Foo = 1; x = <Fo‸ />", "Foo"},
		{js, "const a = 1, Foo = 1; x = <a‸ />", ""},
		{js, "let a, B, async, get, set, of; o‸", "of"},
		{bundled("typescript"), "const string = 1; type Foo = 1; let x: Fo‸;", "Foo"},
		{python, "µs = 1\nprint(µ‸)\n", "µs"},
		{python, "น้ำใจ = 1\nprint(น้ำ‸)\n", "น้ำใจ"},
		{python, "e\u0301a = 1\nprint(e‸)\n", "e\u0301a"},
		{js, "let a, b, c, d, e, f, g, h, i, j, k, l; ‸", "a b c d e"},
	} {
		if got := complete(t, c.lang, c.text); got != c.want {
			t.Errorf("%.80q: got %q, want %q", c.text, got, c.want)
		}
	}
}

// A line is dropped only if an error is near it, wherever the cuts fall.
func TestCompletionIgnoresCuts(t *testing.T) {
	lang := bundled("lua")
	for _, c := range [][2]string{
		{"local id = 1\ng(,)\n%[1]sf {\n  a = 1,\n  i‸d = 1,\n}\n", ""},
		{"local id\n%[1]sf = g.\n‸\n--" + strings.Repeat("-", 100) + "\nif id then end\n%[1]s", "id"},
	} {
		for lines := 1; lines < 400; lines += 3 {
			if got := complete(t, lang, fmt.Sprintf(c[0], strings.Repeat("g()\n", lines))); got != c[1] {
				t.Fatalf("%q with %d lines: got %q, want %q", c[0], lines, got, c[1])
			}
		}
	}
}
