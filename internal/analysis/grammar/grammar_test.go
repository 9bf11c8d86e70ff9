package grammar_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/dev/testenv"
)

// rules writes a grammar's rules, without those of predicates.
func rules(g *grammar.Grammar) string {
	var parts []string
	for _, rule := range g.Rules {
		if !rule.Predicate {
			parts = append(parts, rule.Display+" -> "+g.Notation(rule.Body)+";")
		}
	}
	return strings.Join(parts, " ")
}

func faults(found []diag.Diagnostic) string {
	var parts []string
	for _, d := range found {
		parts = append(parts, fmt.Sprintf("%s «%s» %s", d.Code, d.Span.Text(), d.Message))
	}
	return strings.Join(parts, "; ")
}

func clean(t *testing.T, text string) *grammar.Grammar {
	t.Helper()
	g, found := grammar.FromText(text)
	if len(found) > 0 {
		t.Fatalf("%s: %s", text, faults(found))
	}
	return g
}

func token(g *grammar.Grammar, display string) *grammar.Token {
	return g.Tokens[slices.IndexFunc(g.Tokens, func(t *grammar.Token) bool { return t.Display == display })]
}

func TestLowering(t *testing.T) {
	for _, c := range [][2]string{
		{`s -> "a" / "b" "c" | /d/ | ;`, `s -> "a" / "b" "c" | (/d/) | ();`},
		{`s -> 'a'*(,)+ "b"* ("c") "d"+ + "e"?-;`, `s -> "a" *(",")+ "b"* "c" ("d"+)+ "e"?-;`},
		{`s -> .x=("a" .y="b")*;`, `s -> (.x="a" .y="b")*;`},
		{`@precedence p; s -> "a" %p #l | "b" #m;`, `s -> "a" #l %p | "b" #m;`},
		{`s -> "+" "-"i; plus: "+"; minus: "-"i;`, `s -> plus minus;`},
		{`s -> a b "+"; a: "+"; b: "+";`, `s -> a b "+";`},
		{`a -> "a";`, `a -> "a";`},
		{`s -> $break !$eof !!"a" $eol;`, `s -> &$break !$eof &"a" $eol;`},
		{`s -> l<"a"> l<('a')> l<"a"*->; l<x> -> .i=x;`, `s -> l<"a"> l<"a"> l<"a"*->; l<"a"> -> .i="a"; l<"a"*-> -> .i="a"*-;`},
		{`s -> l<s>?; l<s> -> s l<s>?;`, `s -> l<s>?; l<s> -> s l<s>?;`},
		{`s -> f<()> f<$never>; f<on> -> &on "y" | !on "n";`, `s -> f<()> f<$never>; f<()> -> () "y"; f<$never> -> () "n";`},
		{`s -> "a" $never | $never* "b" +($never) "c" *($never) / $never+;`, `s -> () "b" "c"?;`},
		{`s -> e<$never> | "x" !e<$never>; e<f> -> e<f> "+" | f;`, `s -> "x" (); e<$never> -> $never;`},
		{`s -> a | "x"; a -> !(!b) "a"; b -> $never;`, `s -> "x"; a -> $never; b -> $never;`},
	} {
		if got := rules(clean(t, c[0])); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestDroppedAlternativesKeepPlacesAndMarks(t *testing.T) {
	const text = `s -> $never / "a" / $never / "b";`
	body := clean(t, text).Rules[0].Body
	if body.Kids[0].Index != 1 || body.Kids[1].Index != 3 || len(body.Marks) != 1 || body.Marks[0].Start != strings.LastIndex(text, "/") {
		t.Errorf("got alternatives %d and %d, marks %v", body.Kids[0].Index, body.Kids[1].Index, body.Marks)
	}
}

func TestDiagnostics(t *testing.T) {
	for _, c := range [][2]string{
		{``, `undefined «» this grammar has no rule to start at`},
		{`s -> a; s: "x"; t -> ,;`, `undefined «a» a is not defined; duplicate «s» s is already defined as a rule; syntax «,» unexpected ","`},
		{`s -> $eo1 %p;`, `undefined «$eo1» $eo1 is not defined; undefined «p» the level p is not defined`},
		{`s -> l l<s, s>; l<x> -> x<s>;`, `undefined «l» the rule l takes 1 argument, but is given 0; undefined «l» the rule l takes 1 argument, but is given 2; ` +
			`undefined «x» the parameter x takes 0 arguments, but is given 1`},
		{`s -> l<"a"> l<"b">; l<x> -> y;`, `undefined «y» y is not defined`},
		{`s -> l<s, s>?; l<x, x> -> x;`, `duplicate «x» l already has a parameter x`},
		{`@start t; s -> t; t: "t";`, `undefined «t» t is a token, but a rule is needed here`},
		{`@start s; @start s; s -> ;`, `duplicate «@start s;» this file already has an @start`},
		{`s -> t #t; t: "t";`, `duplicate «t» the label t has the name of a token, so a selector could mean either`},
		{`@precedence a left > b; @precedence b > c > a right; s -> ;`,
			`duplicate «a» a already ranks above c, so this makes a cycle; duplicate «right» the level a already associates to the left`},
		{`@prefer "a" > "a"; s -> "a";`, `duplicate «"a"» "a" cannot rank above itself`},
		{`@language x "[a"; s -> ;`, `syntax «"[a"» "[a" is not a valid glob`},
		{`@insert i after $break; s -> i;`, `syntax «$break» $break cannot stand in this list`},
		{`@insert i after "a"; @word i; s -> i;`, `undefined «i» i is an inserted token, but one that matches text is needed here`},
		{`@reserve a b; s -> a b; a: /a/; b: /b/;`, `undefined «b» b is not a literal, so it cannot be reserved`},
		{`s -> a "x"; a -> "y" a;`, `unproductive «a» a can never finish: it always needs itself`},
		{`s -> "x" t; t -> s | &s;`, `unproductive «s» s can never finish: every way through it needs a rule that cannot, such as t`},
		{`s -> $never;`, `unproductive «s» the start rule s matches nothing: every way through it needs $never`},
		{`s -> ; a -> b a?; b: "b"; c -> d?; d -> c;`, `unused «a» the rule a is never used; unused «c» the rule c is never used`},
		{`@allow a in s; @word w; s -> /${b}/ "c"; a: " "; b: "b"; c: "c"; w: /w/;`, ``},
		{`s -> t; t: /a ${t}/;`, `unproductive «t» the token t is defined in terms of itself`},
		{`s -> /${s} ${u}/;`, `undefined «s» s is a rule, but a token is needed here; undefined «u» u is not defined`},
		{`s -> / a \q b /;`, `syntax «\q» in this regex: invalid escape sequence`},
		{`s -> /é [z-a] /;`, `syntax «[z-a]» in this regex: invalid character class range`},
		{`s -> /${t} a* */; t: /b/;`, `syntax «* *» in this regex: invalid nested repetition operator`},
		{`s -> /a${t}/; t: /(b/;`, `syntax «(b» in this regex: missing closing )`},
		{`s -> /^a\b/;`, `syntax «^» a regex has no anchors such as ^; syntax «\b» a regex has no anchors such as \b`},
		{`s -> /a(?!b)/;`, `syntax «(?!» a regex cannot look ahead or behind`},
		{`s -> /(?<a>x) \k<a>/;`, `syntax «\k<a>» \k must stand once, after .*?, and outside every group and choice`},
		{`s -> /(?<a>x) .*? \k<b>/;`, `undefined «b» no token captures b`},
		{`@highlight strng.statik s; s -> ;`, `undefined «strng» strng is not a highlight type; undefined «statik» statik is not a highlight modifier`},
		{`@highlight string "z", s.y, a s, a.x "b", t.x, t &"z", u; s -> a "b"; a -> .x=t; t: /t/;`,
			`unused «"z"» this selector matches nothing: "z" never stands in a tree; unused «s.y» this selector matches nothing: s has no slot y; ` +
				`unused «a s» this selector matches nothing: s never stands inside a; unused «a.x "b"» this selector matches nothing: "b" never stands inside a.x; ` +
				`unused «t.x» this selector matches nothing: t is a token, which has no slots; ` +
				`unused «t &"z"» this selector matches nothing: "z" never stands in a tree; undefined «u» u is not defined`},
		{`@use s("a"), r("a"); s -> r r; r -> "a" | "b";`, `unused «s("a")» this selector matches nothing: only a token's text is tested, and s is not always one token`},
		{`@highlight macro r r."a", l r."a", s.r r."a"; s -> r; r -> "a" #l;`, ``},
		{`@allow c in s; @highlight string s.x, l."b", s l t &$eof, l c, s._h; s -> _h "b" #l; _h -> .x=t; t: /t/; c: "c";`, ``},
	} {
		if _, found := grammar.FromText(c[0]); faults(found) != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], faults(found), c[1])
		}
	}
}

func TestHelp(t *testing.T) {
	for text, want := range map[string]string{
		`s -> exrp; expr -> ;`:                 "did you mean expr?",
		`s -> "a" /b+/;`:                       `a "/" after a term is a prioritized choice; for a regex write (/.../) or .name=/.../`,
		`s -> l<s>?; l<item> -> itme;`:         "did you mean item?",
		`@highlight type cal; s -> "a" #call;`: "did you mean call?",
	} {
		if _, found := grammar.FromText(text); found[0].Help != want {
			t.Errorf("%s: got %q, want %q", text, found[0].Help, want)
		}
	}
}

func TestRegexes(t *testing.T) {
	for _, c := range []struct {
		pattern string
		yes, no string
		lazy    bool
	}{
		{`/a b [ ] \ ./`, "ab  \n", "a b  \n", false},
		{"/a\r\n  \\/ [/]/", "a//", "a\r\n//", false},
		{"/[^\n ]+/", "a", " ", false},
		{`/${u}+ c/; u: /a|b/`, "abc", "a", false},
		{`/${u} b/; u: "a."i`, "A.b", "Axb", false},
		{`/${u}/i; u: /é/`, "É", "e", false},
		{`/\p{^Greek} [[:alpha:]^$] \Q^\E/`, "a$^", "α$^", false},
		{`/${u}/; u: /< .*? >/`, "<a>", "<a", true},
		{`"a+"i`, "A+", "aa", false},
	} {
		got := token(clean(t, "s -> t; t: "+c.pattern+";"), "t")
		re := regexp.MustCompile("^(?:" + got.Regex.String() + ")$")
		if !re.MatchString(c.yes) || re.MatchString(c.no) || got.Lazy != c.lazy {
			t.Errorf("%s: got %s, lazy %t", c.pattern, got.Regex, got.Lazy)
		}
	}
}

func TestDelimitedToken(t *testing.T) {
	got := token(clean(t, `s -> t; t: /(--)? \[ (?<level> =*) \[ .*? \] \k<level> \]\]/ !"x";`), "t")
	if text := fmt.Sprint(got.Regex, got.Delimiter.Before, got.Delimiter.After, got.NotBefore, got.Lazy); text != `(?:--)?\[(?P<level>=*)\[ \] \]\] x false` {
		t.Error(text)
	}
}

func TestDirectives(t *testing.T) {
	g := clean(t, `@language my-lang "*.a" "b/*"; @start s; @require ll(*); @require ll(2); @assume l;
		@precedence a right > b; @precedence b left > c; @precedence d;
		@prefer id > "x"; @prefer "x" > "y"; @reserve id "x", "y" "x"; @word id;
		@insert semi before $break, "y", $eof; @allow " ", note l ... note;
		note -> "#"; s -> l<id> l<semi>; l<x> -> &x x; id: /\w+/;`)
	x, y := token(g, `"x"`).ID, token(g, `"y"`).ID
	for _, c := range [][2]any{
		{g.Language.Name, "my-lang"}, {g.Language.Globs, "[*.a b/*]"}, {g.Rules[g.Start].Name, "s"}, {g.Word, token(g, "id").ID},
		{[]int{g.Requires[0].K, g.Requires[1].K}, "[0 2]"},
		{[]bool{g.Rules[1].Assumed, g.Rules[2].Assumed, g.Rules[3].Assumed, g.Rules[4].Assumed}, "[false true true true]"},
		{[]any{g.Levels[0].Tighter, g.Levels[1].Assoc, g.Levels[3].Tighter}, []any{"[1 2]", grammar.Left, "[]"}},
		{token(g, "id").Beats, []any{x, y}}, {token(g, "id").Reserved, []any{x, y}},
		{*token(g, "semi").Insert, grammar.Insert{Before: []grammar.TokenID{y, grammar.EOF}, AtBreak: true}},
		{[]any{g.Allows[0].Token, g.Allows[1].Rule, g.Allows[1].In, g.Allows[1].Stop}, []any{token(g, `" "`).ID, 0, "[2 3]", "[0]"}},
	} {
		if fmt.Sprint(c[0]) != fmt.Sprint(c[1]) {
			t.Errorf("got %v, want %v", c[0], c[1])
		}
	}
}

// chain repeats a format for each number below n and the one after it.
func chain(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i, i+1)
	}
	return b.String()
}

func TestLimits(t *testing.T) {
	testenv.Cap(t, 512)
	for name, text := range map[string]string{
		"an argument that grows":   `s -> r<"a">; r<x> -> x | r<x "a">;`,
		"an argument that nests":   `s -> r<"a">; r<x> -> x | r<r<x>>;`,
		"an argument that doubles": `s -> r<"a">; r<x> -> x | r<x x>;`,
		"expansions that fork":     `s -> r<"a">; r<x> -> x | r<a<x>> | r<b<x>>; a<x> -> x; b<x> -> x;`,
		"a regex that doubles":     "s -> t0; t40: 'x';" + chain(40, "t%[1]d: /${t%[2]d} ${t%[2]d}/;"),
		"a chain of regexes":       "s -> t0; t300: 'x';" + chain(300, "t%d: /${t%d}/;"),
		"a repeated regex":         "s -> /(" + strings.Repeat("ab", 51) + "){1000}/;",
		"many large classes":       "s -> " + chain(7_000, `(/\pL%d\pL%d/)`) + ";",
		"levels":                   "s -> ;" + chain(grammar.MaxOrdered, "@precedence p%d > p%d;"),
	} {
		if _, found := grammar.FromText(text); len(found) != 1 || found[0].Code != diag.Limit {
			t.Errorf("%s: got %.300s", name, faults(found))
		}
	}
}

func BenchmarkResolve(b *testing.B) {
	for _, n := range []int{2_000, 20_000} {
		text := chain(n, "r%[1]d -> \"k%[1]d\" .x=r%[2]d | (id \",\")+ r%[2]d;\n@highlight type r%[1]d.x;\n") + fmt.Sprintf("r%d -> id; id: /\\pL+/;", n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if _, found := grammar.FromText(text); len(found) > 0 {
					b.Fatal(found[0].Message)
				}
			}
		})
	}
}
