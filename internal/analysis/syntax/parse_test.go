package syntax_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
	"gzl/internal/dev/mutate"
	"gzl/internal/dev/testenv"
)

func parse(text string) (*syntax.File, []diag.Diagnostic) {
	return syntax.Parse(&diag.File{Text: text})
}

func TestErrors(t *testing.T) {
	for _, c := range []struct{ text, want, fixed string }{
		{`s: a | b;`, `«:» ":" defines a token, which is one literal or one regex`, `s -> a | b;`},
		{`s: "a" "b";`, `«:» ":" defines a token, which is one literal or one regex`, `s -> "a" "b";`},
		{`s ::= a;`, `«::=» a rule is defined with "->", not "::="`, `s -> a;`},
		{"t: /a/\ns = t;", `«» missing ";"; «=» a rule is defined with "->", not "="`, ""},
		{`s <- a;`, `«<-» a rule is defined with "->", not "<-"`, `s -> a;`},
		{`s a b;`, `«a» expected "->" or ":", found "a"`, `s -> a b;`},
		{"s -> a\nt -> b;", `«» missing ";"`, "s -> a;\nt -> b;"},
		{"s -> a\nl<x, y> -> b;", `«» missing ";"`, "s -> a;\nl<x, y> -> b;"},
		{"t: /a/\n@start s;", `«» missing ";"`, "t: /a/;\n@start s;"},
		{`s -> "a" /[0-9]+/;`, `«/[0-9]+/» a "/" after a term is a prioritized choice, so a regex cannot start here`, `s -> "a" (/[0-9]+/);`},
		{`s -> (a | b;`, `«(» this "(" is not closed`, `s -> (a | b);`},
		{`s -> a);`, `«)» this ")" closes nothing`, ""},
		{`s -> l<a;`, `«;» expected ">", found ";"`, `s -> l<a>;`},
		{`s -> l<>;`, `«>» expected an argument, found ">"`, ""},
		{"s -> \"a;\nt -> b;", `«"a» this literal is not closed`, ""},
		{"t: /a;\nu: /b/;", `«/a» this regex is not closed`, ""},
		{"t: /a[b/;\nu: /[c]/;", `«[» this class is not closed`, ""},
		{`s -> a; /* b`, `«/*» this comment is not closed`, ""},
		{`s -> "\d";`, `«\d» \d is not an escape`, ""},
		{`s -> "\uD800";`, `«\u» \u is not an escape`, ""},
		{"# note\ns -> a;", `«#» unexpected character "#"`, ""},
		{`s -> [a-z]+;`, `«[» unexpected character "["`, ""},
		{`s -> “a”;`, `«“» unexpected character "“"`, ""},
		{`s -> a %p b;`, `«%p» a level must end its alternative`, ""},
		{`s -> a #x #y;`, `«#y» this alternative already has a label`, ""},
		{`s -> (a #x | b);`, `«#x» #x can only end one of a rule's own alternatives`, ""},
		{`@strat s;`, `«@strat» @strat is not a directive`, `@start s;`},
		{`@precedence a lfet;`, `«lfet» expected left or right, found "lfet"`, `@precedence a left;`},
		{`@require ll(0);`, `«0» ll(0) is not a class`, ""},
		{`@prefer a;`, `«;» expected ">" and the token that loses, found ";"`, ""},
		{"\xFF\xFEs\x00", `«» this file is encoded as UTF-16`, ""},
		{"\x00s\x00 ", `«» this file is encoded as UTF-16`, ""},
		{"s -> \"\xE9\" \xE9;", "«\xE9» byte 0xE9 is not UTF-8; the file may be encoded as Latin-1", ""},
		{"a -> ,; b -> c\nd: ; @x;", `«,» unexpected ","; «» missing ";"; «;» expected a literal or a regex, found ";"; «@x» @x is not a directive`, ""},
	} {
		_, found := parse(c.text)
		var got []string
		for _, d := range found {
			got = append(got, fmt.Sprintf("«%s» %s", d.Span.Text(), d.Message))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		} else if c.fixed != "" {
			edit := found[0].Fixes[0].Edits[0]
			if fixed := c.text[:edit.Span.Start] + edit.Text + c.text[edit.Span.End:]; fixed != c.fixed {
				t.Errorf("%q: the fix gives %q, want %q", c.text, fixed, c.fixed)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	testenv.Cap(t, 128)
	nested := func(n int) string { return "s -> " + strings.Repeat("(", n-1) + "a" + strings.Repeat(")", n-1) + ";" }
	for _, text := range []string{nested(syntax.MaxNesting), strings.Repeat(" ", syntax.MaxFileSize)} {
		if _, found := parse(text); len(found) > 0 {
			t.Errorf("at the limit: %s", found[0].Message)
		}
	}
	for name, c := range map[string]struct {
		text  string
		count int
	}{
		"groups":      {nested(syntax.MaxNesting + 1), 1},
		"open groups": {"s -> " + strings.Repeat("(", 100_000), 1},
		"repetitions": {"s -> a" + strings.Repeat("?", 100_000) + ";", 1},
		"predicates":  {"s -> " + strings.Repeat("!", 100_000) + "a;", 1},
		"arguments":   {"s -> " + strings.Repeat("a<", 100_000) + ";", 1},
		"separators":  {"s -> " + strings.Repeat("a*(", 100_000) + ";", 1},
		"size":        {strings.Repeat(" ", syntax.MaxFileSize+1), 1},
		"errors":      {strings.Repeat("~ ", 100_000), syntax.MaxErrors + 1},
	} {
		if _, found := parse(c.text); len(found) != c.count || found[c.count-1].Code != diag.Limit {
			t.Errorf("%s: got %d diagnostics, want %d ending in a limit", name, len(found), c.count)
		}
	}
}

func TestLiterals(t *testing.T) {
	for written, want := range map[string]string{
		`"a\n\t\0\\\"\'\/"`: "a\n\t\x00\\\"'/", `'"'`: `"`, `"\x41\u00e9\u{1F600}\U0001F600"`: "Aé😀😀", `"'\"\\\""`: `'"\"`, `'\\"'`: `\"`,
	} {
		for _, text := range []string{written, syntax.Quote(want)} {
			if file, found := parse("t: " + text + ";"); len(found) > 0 || file.Tokens[2].Text != want {
				t.Errorf("%s: got %q, %v", text, file.Tokens[2].Text, found)
			}
		}
	}
}

func TestDocs(t *testing.T) {
	file, _ := parse("// title\r\n\r\n// One\r\n// two.\r\na -> b; // after\r\nb -> c;\r\n/* Three\r\n * four. */ c: 'c';")
	if file.Doc != "title" {
		t.Errorf("the file has %q", file.Doc)
	}
	for i, want := range []string{"One\ntwo.", "", "Three\nfour."} {
		if got := file.Statements[i].Head().Doc; got != want {
			t.Errorf("statement %d: got %q, want %q", i, got, want)
		}
	}
}

// However broken a text is, its tokens hold all of it but white space.
func TestTokensAreLossless(t *testing.T) {
	statements, rng := mutate.Statements(mutate.Grammars(t, "../../..")), rand.New(rand.NewPCG(3, 4))
	for range 10_000 {
		text := mutate.Excerpt(rng, statements, 4)
		file, _ := parse(text)
		gaps, at := "", 0
		for _, token := range file.Tokens {
			gaps, at = gaps+text[at:token.Span.Start], token.Span.End
		}
		if strings.TrimSpace(gaps+text[at:]) != "" {
			t.Fatalf("%q: lost %q", text, gaps+text[at:])
		}
	}
}
