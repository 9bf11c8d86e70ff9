package lexical_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gzl/analysis/diag"
	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/lexical"
	"gzl/internal/dev/oracle"
	"gzl/internal/dev/reference"
	"gzl/internal/dev/testenv"
)

func build(t testing.TB, text string) *graph.Network {
	t.Helper()
	g, found := grammar.FromText(text)
	if diag.HasErrors(found) {
		t.Fatalf("%s\n%s", text, found[0].Message)
	}
	net, _ := graph.Build(t.Context(), g)
	return net
}

func check(t *testing.T, text string) []diag.Diagnostic {
	t.Helper()
	return lexical.Check(t.Context(), facts.NewPaths(build(t, text)))
}

const numbers = ` dec: /[0-9]+/; hex: /[0-9A-F]+/;`

func TestCheck(t *testing.T) {
	testenv.Cap(t, 256)
	noTrivia := func(code string) string {
		return code + ": this $indent can never be read: no trivia is allowed before it, and indentation is trivia"
	}
	const tie = `token-conflict: dec and hex both match "1" | both can come `
	for _, c := range []struct{ grammar, want string }{
		{`s -> dec "d" | hex "h";` + numbers, tie + "first"},
		{`s -> "a" "b" dec | "a" "b" hex;` + numbers, tie + `after "a" "b"`},
		{`s -> o hex; o -> "x" dec?;` + numbers, tie + `after "x"`},
		{`s -> p "y" dec | q "y" hex; p -> "x"; q -> "z" | "x";` + numbers, tie + `after "x" "y"`},
		{`s -> e dec | "(" "(" "x" ")" ")" hex; e -> "(" e ")" | "x";` + numbers, tie + `after "(" "(" "x" ")" ")"`},
		{`s -> s dec | s "+" hex | "x" | s "+";` + numbers, tie + `after "x" "+"`},
		{`s -> "a" !(dec | hex) "b";` + numbers, tie + "first"},
		{`s -> "1" o dec | "2" o hex; o -> "x"?;` + numbers, ""},
		{`s -> e dec | "(" e hex; e -> "(" e ")" | "x";` + numbers, ""},
		{`s -> dec hex;` + numbers, ""},
		{`s -> dec | hex; @prefer hex > dec;` + numbers, ""},
		{`s -> hex; @allow dec in s;` + numbers, ""},
		{`s -> "x"; @allow dec, hex in s;` + numbers, `token-conflict: dec and hex both match "1" | both can begin trivia in the same place`},
		{`s -> a | b; a: /\p{Greek}+/; b: /\p{Lu}/;`, `token-conflict: a and b both match "Ͱ" | both can come first`},
		{`s -> a | b; a: /k/i; b: /\x{212A}/;`, "token-conflict: a and b both match \"\u212a\" | both can come first"},
		{`s -> a | b; a: /[a-z]+/; b: /if|else/; @reserve a "if";`, `token-conflict: a and b both match "else" | both can come first`},
		{`s -> a | b; a: /[a-z]+/; b: /if|else/; @reserve a "if" "else";`, ""},
		{`s -> a | b; a: /< .*? >/; b: /<>>/;`, ""},
		{`s -> a | b; a: /\[ (?<n> =*) \[ .*? \] \k<n> \]/; b: /\[+/;`, ""},
		{`s -> "if" | a; a: /[a-z]+/;`, ""},
		{`s -> a "1" | b "2"; a: "-"; b: "-";`, `token-conflict: a and b both match "-" | both can come first`},
		{`s -> dec | hex; @tie dec > hex;` + numbers, ""},
		{`s -> dec hex; @compete dec, hex;` + numbers, `token-conflict: dec and hex both match "1" | @compete makes each a candidate wherever the other is`},
		{`s -> "x" ("y" | dec) hex; @compete "y", hex;` + numbers, tie + `after "x"`},
		{`s -> dec; @allow z in s; @compete $any; dec: /\d+/; z: /0/;`, ""},
		{`s -> a | b; a: !/\s/ "*"; b: !/\S/ "*";`, ""},
		{`s -> a | b; a: !/\s/ "*"; b: !/\d/ "*";`, `token-conflict: a and b both match "*" | both can come first`},
		{`s -> o (c | w); o: /< (?<t> \w+) >/; c: /\k<t>/; w: /\w+/;`, ""},
		{`s -> a b; a: "-"; b: "-";`, ""},
		{`s -> a | b; a: "if"; b: "if"i;`, ""},
		{`s -> (dec | l)*; l -> "x" (hex | $eof);` + numbers, ""},
		{`s -> (dec | l)*; l -> "x" (hex | e); e -> $eof;` + numbers, ""},
		{`s -> (dec | l)*; l -> "x" (hex | !$eof);` + numbers, tie + `after "x"`},

		{`s -> "|" $eol $indent "x" $eol $dedent;`, noTrivia("unproductive")},
		{`s -> "|" $eol b?; b -> $indent "x" $eol $dedent; @allow " " in b;`, noTrivia("never-taken")},
		{`s -> "|" $eol b; b -> $indent "x" $eol $dedent; @allow " " in s ... b;`, ""},
		{`s -> "v" | m; m -> $align "k" $dedent;`, "never-taken: this is never read: an $align can come here too, and always stands first"},
		{`s -> "v" | m; m -> &"k" $align "k" $dedent;`, ""},
		{`s -> $indent "x" $eol $dedent; @allow " " in s;`, ""},
		{`s -> "|" $indent "x" $eol $dedent; @allow " " in s;`, "unproductive: this $indent can never be read: no $eol comes before it"},

		{`s -> t*; t: /a*/;`, "empty-token: t can match nothing, again and again"},
		{`s -> t s | "x"; t: /a*/;`, "empty-token: t can match nothing, again and again"},
		{`s -> s t | "x"; t: /a*/;`, "empty-token: t can match nothing, again and again"},
		{`s -> p+; p -> "x"? t; t: /a*/;`, "empty-token: t can match nothing, again and again"},
		{`s -> "x"; @allow t in s; t: /a*/;`, "empty-token: t is trivia, but can match nothing"},
		{`s -> "x"; @allow p in s; p -> t; t: /a*/;`, "empty-token: t can match nothing, again and again"},
		{`s -> t +(","); t: /a*/;`, ""},
		{`s -> p p; p -> t; t: /a*/;`, ""},

		{`s -> "x" "\n"; @allow w in s; w: /\s+/;`, `greedy-token: the trivia w can swallow an expected "\n" | the longest match wins, so all of this is trivia: " \n"`},
		{`s -> "x" $eol; @allow w in s; w: /\s+/;`, `greedy-token: the trivia w can swallow an expected $eol | the longest match wins, so all of this is trivia: " \n"`},
		{`s -> "x" "#"; @allow c in s; c: /#[^\n]*/;`, `greedy-token: the trivia c can swallow an expected "#" | the longest match wins, so all of this is trivia: "#a"`},
		{`s -> "x" "#"; @allow c in s; c: /#[^\n]*/; @prefer "#" > c;`, ""},
		{`s -> "x" "/" ";" $eol; @allow c, w in s; c: /\/\/[^\n]*/; w: /[ \t]+/;`, ""},
		{`s -> p $eol; p -> "(" ")"; @allow w in p; w: /\s+/;`, ""},
		{`s -> "x" p; p -> "\n" "y"; @allow w in p; w: /\s+/;`, ""},
		{`s -> "x"; @allow c in s; c: /#.*/;`, `greedy-token: c can run to the end of the file | nothing stops it after "#", so this is one token: "#a\nb"`},
		{`s -> c*; c: /< .* >/;`, `greedy-token: c can run to the end of the file | nothing stops it after "<", so this is one token: "<a\nb>"`},
		{`s -> c*; c: /< .*? >/;`, ""},
		{`s -> "x" rest; rest: /#.*/;`, ""},

		{`s -> t; t: /[ab]* a [ab]{20}/;`, "limit: t needs an automaton of more than 20000 states"},
	} {
		var got []string
		for _, d := range check(t, c.grammar) {
			got = append(got, string(d.Code)+": "+d.Message)
			got = append(got, d.Notes...)
		}
		if got := strings.Join(got, " | "); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.grammar, got, c.want)
		}
	}
}

func TestFixesRankTheTokens(t *testing.T) {
	for _, c := range []struct{ a, b, want string }{
		{`/[ab]/`, `/[bc]/`, "Let a win over b; Let b win over a"},
		{`/\d+ (e\d+)?/`, `/${a} [a-z][a-z0-9]*/`, "Let a win over b; Let b win over a"},
		{`/[ab]+/`, `/b+/`, "Let b win over a; Let a win over b"},
	} {
		text := "s -> a | b; a: " + c.a + "; b: " + c.b + "; // no last newline"
		d := check(t, text)[0]
		var titles []string
		for _, fix := range d.Fixes {
			titles = append(titles, fix.Title)
			edit := fix.Edits[0]
			if left := check(t, text[:edit.Span.Start]+edit.Text+text[edit.Span.End:]); len(left) > 0 {
				t.Errorf("%s leaves: %s", fix.Title, left[0].Message)
			}
		}
		if got := cmp.Or(strings.Join(titles, "; "), d.Help); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", text, got, c.want)
		}
	}
}

// Two letters of a random grammar become regexes that tie. A conflict must name a
// prefix that both can follow, and must be found if a short one exists.
func TestConflictsAgreeWithBruteForce(t *testing.T) {
	conflicts := 0
	for seed := range uint64(300) {
		plain := oracle.Random(rand.New(rand.NewPCG(seed, 0)), oracle.Features{Repeats: true, Tokens: 4}).String()
		net := build(t, strings.NewReplacer(`"c"`, "c", `"d"`, "d").Replace(plain)+"c: /[cx]/; d: /[dx]/;")
		if net == nil {
			continue
		}
		o := reference.Must(plain)
		follow := func(prefix string) bool {
			return o.Viable(prefix+"c") && o.Viable(prefix+"d")
		}
		if found := lexical.Check(t.Context(), facts.NewPaths(net)); len(found) > 0 {
			conflicts++
			prefix := strings.NewReplacer("both can come", "", "first", "", "after", "", `"`, "", " ", "").Replace(found[0].Notes[0])
			if !follow(prefix) {
				t.Errorf("%sthey cannot both follow %q", plain, prefix)
			}
		} else if texts := oracle.Texts("abcd", 4); slices.ContainsFunc(texts, follow) {
			t.Errorf("%sboth can follow %q", plain, texts[slices.IndexFunc(texts, follow)])
		}
	}
	if conflicts < 30 {
		t.Errorf("only %d grammars had a conflict", conflicts)
	}
}

func TestConflictBelowManyRules(t *testing.T) {
	text := `s -> e0 dec | "x" hex; e30 -> "x" | "(" e0 ")";` + numbers
	for i := range 30 {
		text += fmt.Sprintf(`e%d -> e%d ("op%[1]d" e%[2]d)*;`, i, i+1)
	}
	if found := check(t, text); len(found) != 1 || found[0].Notes[0] != `both can come after "x"` {
		t.Errorf("got %v", found)
	}
}

func TestConflictAmongManyUses(t *testing.T) {
	var text strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&text, `"d%d" dec | "h%[1]d" hex | `, i)
	}
	if found := check(t, "s -> "+text.String()+`"x" (dec | hex);`+numbers); len(found) != 1 || found[0].Notes[0] != `both can come after "x"` {
		t.Errorf("got %v", found)
	}
}

// Each of two names can come in some fifty places, and only one pair of those shares a prefix.
func TestATieAmongManyUses(t *testing.T) {
	var text strings.Builder
	text.WriteString(`s -> "1" "2" "3" "4" ((p ".")+ dec | (q ".")* hex "(")`)
	for i := range 50 {
		fmt.Fprintf(&text, ` | "d%d" "," dec | "h%[1]d" "," hex`, i)
	}
	found := check(t, text.String()+`; p -> "x" | "y"; q -> "x" | "z";`+numbers)
	if len(found) != 1 || found[0].Notes[0] != `both can come after "1" "2" "3" "4" "x" "."` {
		t.Errorf("got %v", found)
	}
}
