package grammar_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"gzl/internal/analysis/grammar"
)

func TestAny(t *testing.T) {
	for _, c := range [][2]string{
		{`s -> "a" t $any; t -> "b" id $eol e; id: /\w+/; e: /x*/;`, `id "a" "b"`},
		{`s -> "(" id ")" $any<"(", id>; id: /\w+/;`, `")"`},
		{`s -> _open "x" $any<_open>; _open -> "(" | "[";`, `"x"`},
		{`s -> "a" "b" "c" but<"a" | "b">; but<x> -> $any<x>;`, `"c"`},
		{`@allow " " in s ... q; s -> "a" q !"z" $any; q -> "'" text; text: /[^']+/;`, `"a"`},
		{`@allow " " in s ... q; @allow " " in i; s -> q $any; q -> "'" i; i -> "{";`, `"{"`},
		{`@insert body for h; @prefix ">"; s -> "a" o c e h body ">" $dedent $any; o: /(?<t>o)/; c: /\k<t>/; e: "e" ends t; h: "h";`, `"a"`},
	} {
		g := clean(t, c[0])
		var got []string
		for _, rule := range g.Rules {
			rule.Body.Walk(func(e *grammar.Expr) {
				for _, kid := range e.Kids {
					if e.Any {
						got = append(got, kid.Slot)
					}
				}
			})
		}
		if strings.Join(got, " ") != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestCaptures(t *testing.T) {
	g := clean(t, `s -> o p c i e "/>" n w; o: /<(?<tag> a+)/; p: /(?P<tag>b) (?<other>c)/; c: /- \k<tag>/ ends tag; i: /\k<tag>/i;
		e: "/>" ends tag; n: /(?<free>x)/; w: /${o}+/;`)
	for name, want := range map[string]string{
		"o": `<(?P<>a+) tag  `, "p": `(?P<>b)c tag  `, "c": `-(?P<>a+|b)  tag tag`, "i": `(?i:(?P<>A+|B))  tag `,
		"e": `/>   tag`, `"/>"`: `/>   `, "n": `x   `, "w": `(?:<a+)+   `,
	} {
		k := token(g, name)
		regex := strings.ReplaceAll(k.Regex.String(), "gzl_marked_group", "")
		if got := strings.Join([]string{regex, k.Capture, k.Recall, k.Ends}, " "); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestNotAfter(t *testing.T) {
	g := clean(t, `s -> a b c; a: !/[a-c]/ /a/; b: !"k"i "b" !"c"; c: $bol /c/;`)
	got := fmt.Sprint(token(g, "a").NotAfter, token(g, "b").NotAfter, token(g, "c").NotAfter)
	if want := "[97 99] [75 75 107 107 8490 8490] [0 9 11 1114111]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCompetitorsLeaveOutFragments(t *testing.T) {
	g := clean(t, `@compete $any; @compete "a", digit; @tie spare > n; s -> "a" n; n: /${digit}${part}/; digit: /\d/; part: /x/; spare: /y/;`)
	var got []string
	for _, group := range g.Competitors {
		for _, id := range group {
			got = append(got, g.Tokens[id].Display)
		}
		got = append(got, ";")
	}
	if want := `$eof n digit spare "a" ; digit "a" ;`; strings.Join(got, " ") != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMisuseOfContext(t *testing.T) {
	for _, c := range [][2]string{
		{`s -> t; t: !"ab" "c";`, `syntax «"ab"» what must not precede a token is one character`},
		{`s -> t; t: !/a?/ "c";`, `syntax «/a?/» what must not precede a token is one character`},
		{`s -> $bol "a";`, `syntax «$bol» $bol can only stand before the pattern of a named token`},
		{`s -> t; t: "a" ends tag;`, `undefined «tag» no token captures tag`},
		{`s -> t u; t: /(?<a>x)|y/; u: /\k<a>/;`, `syntax «a» the group a must stand outside every choice and repetition`},
		{`s -> t u; t: /(?<a>x)/; u: /\k<a>+/;`, `syntax «\k<a>» \k must stand outside every choice and repetition`},
		{`s -> t u; t: /(?<a>x)/; u: /\k<a>\k<a>/;`, `syntax «\k<a>» a token can have only one \k`},
		{`s -> t u; t: /(?<a>x)(?<b>y)/; u: /\k<a>/ ends b;`, `syntax «b» a token can capture only one text, and this one already captures a`},
		{`s -> t u; t: /(?<a>x)/; u: /(?<b>y)\k<a>/ ends b;`, `syntax «b» a token with \k cannot capture a text too`},
		{`s -> t u; t: /(?<a>x)/; u: "y" !/\k<a>/;`, `syntax «/\k<a>/» only a token's own pattern can use \k`},
		{`s -> "a" $any<"a">;`, `unproductive «$any<"a">» this $any matches no token`},
		{`s -> "a" "c" $any<"a" "b">;`, `syntax «"a" "b"» $any can only leave out tokens, and this is not a token or a choice of tokens`},
		{`s -> $align "a" $indent $dedent;`, `syntax «$indent» a grammar that has blocks made with $align, $margin or @prefix cannot use $indent`},
		{`@prefix p; s -> p $dedent; p: />?/;`, `empty-token «p» p can match the empty text, so it cannot be the prefix of a block`},
		{`@insert a for "x"; @insert b for "x"; s -> "x" a b;`, `duplicate «"x"» a is already inserted for "x"`},
		{`@insert a for $eol; s -> a;`, `syntax «$eol» $eol cannot stand in this list`},
		{`@compete "a", $break; s -> "a";`, `syntax «$break» $break cannot stand in this list`},
		{`@tie "a" > "b" > "a"; s -> "a" "b";`, `duplicate «"a"» "a" already ranks above "b", so this makes a cycle`},
		{`@alias py; s -> ;`, `undefined «@alias py;» @alias needs an @language in the same file`},
		{`@language a; @first_line /x*/; s -> ;`, `empty-token «/x*/» this pattern matches the empty text, so it would claim every file`},
		{`@editor brackets "(" ")" "["; s -> ;`, `syntax «"["» this bracket has no partner`},
		{`@embed s js; s -> "a";`, `undefined «s» s is not a token, so it needs a slot here`},
		{`@embed s.bdy js; s -> .body="a";`, `undefined «bdy» s has no slot bdy`},
		{`@embed s.b js; s -> _h; _h -> .b="a";`, `undefined «b» b is written in the hidden rule _h, and a region needs a slot that s itself writes`},
		{`@embed s.b js; s -> .b="a" _h; _h -> _i; _i -> .b="a";`, `undefined «b» b is written in the hidden rule _h, and a region needs a slot that s itself writes`},
		{`@embed s.b by s.i; s -> _h .b="a"; _h -> .i="a";`, `undefined «i» i is written in the hidden rule _h, and a region needs a slot that s itself writes`},
		{`@embed s.b js; s -> .b=_h; _h -> .b="a";`, ``},
		{`@embed s.t js; s -> .head=_h t; _h -> t; t: "t";`, ``},
		{`@embed s.b by t.i; s -> .b=t; t -> .i="a";`, `undefined «t» the language must be named by a child of the node that holds the guest's text`},
		{`@embed "a" js; @embed "a" css; s -> "a";`, `duplicate «@embed "a" css;» this region already has a guest`},
		{`@replace s -> "a";`, `undefined «s» no imported file defines s, so there is nothing to replace`},
		{`s -> ; t |-> "a";`, `undefined «t» t is not defined`},
		{`s -> t; t: "t"; t |-> "a";`, `undefined «t» t is a token, but a rule is needed here`},
		{`s -> l<"a">; l<x> -> x; l |-> "b";`, `undefined «l» l is defined with 1 parameter, so what adds to it must name as many`},
	} {
		if _, found := grammar.FromText(c[0]); faults(found) != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], faults(found), c[1])
		}
	}
}

func TestDialects(t *testing.T) {
	const base = `@insert semi after id; @highlight type old; s -> l<e> semi; e -> id #old; l<x> -> x; id: /\w+/;`
	for _, c := range [][2]string{
		{`e |-> tag; tag -> "<";`, `tag -> "<"; s -> l<e> semi; e -> id #old | tag; l<e> -> e;`},
		{`l<y> /-> y y;`, `s -> l<e> semi; e -> id #old; l<e> -> e / e e;`},
		{`@replace e -> "n"; e |-> "m";`, `e -> "n" | "m"; s -> l<e> semi; l<e> -> e;`},
		{`@replace s -> e;`, `s -> e; e -> id #old;`},
		{`@replace e: "e"; @insert semi after e;`, `s -> l<e> semi; l<e> -> e;`},
	} {
		g, found := load(t, "root.gzl", `@import "base.gzl";`+c[0], "base.gzl", base)
		if found != "" || rules(g) != c[1] || g.Rules[g.Start].Name != "s" {
			t.Errorf("%s\n got %s %s\nwant %s", c[0], rules(g), found, c[1])
		}
	}
}

func TestTwoDialectsOfOneGrammar(t *testing.T) {
	files := func(root, a, b string) []string {
		return []string{"root.gzl", `@import "a.gzl"; @import "b.gzl";` + root,
			"a.gzl", `@import "base.gzl";` + a, "b.gzl", `@import "base.gzl";` + b, "base.gzl", `s -> "s";`}
	}
	if g, found := load(t, files("", `s |-> "a";`, `@replace s -> "b";`)...); found != "" || rules(g) != `s -> "b" | "a";` {
		t.Errorf("got %s %s", rules(g), found)
	}
	if _, found := load(t, files("", `@replace s -> "a";`, `@replace s -> "b";`)...); found != "duplicate «s» s is already defined as a rule" {
		t.Errorf("got %s", found)
	}
	if g, found := load(t, files(`@replace s -> "r";`, `@replace s -> "a";`, `@replace s -> "b";`)...); found != "" || rules(g) != `s -> "r";` {
		t.Errorf("got %s %s", rules(g), found)
	}
}

func TestBundledImports(t *testing.T) {
	bundled := fstest.MapFS{"a/a.gzl": {Data: []byte(`@import "../b/b.gzl"; s |-> "a";`)}, "b/b.gzl": {Data: []byte(`s -> "b";`)}}
	own := fstest.MapFS{"x/y.gzl": {Data: []byte(`@import "gzl:a"; @import "gzl:b"; @import "gzl:c";`)}}
	g, found, err := grammar.Load(own, bundled, "x/y.gzl")
	if want := `undefined «"gzl:c"» cannot import "gzl:c": file does not exist`; err != nil || faults(found) != want || rules(g) != `s -> "b" | "a";` {
		t.Errorf("got %s, %s, %v", rules(g), faults(found), err)
	}
}

func TestPrivateGuests(t *testing.T) {
	const host = `@embed s.a "in.gzl"; @embed t "in.gzl" quietly; s -> .a="a" t; t: "t";`
	g, found := load(t, "host.gzl", host, "in.gzl", `s -> "x"; spare -> ;`)
	if got := fmt.Sprint(len(g.Guests), g.Embeds[1].Guest, g.Embeds[1].Quiet, g.Paths()); found != "" || got != "1 0 true [host.gzl in.gzl]" {
		t.Errorf("got %s; %s", got, found)
	}
	if _, found = load(t, "host.gzl", host, "in.gzl", `s -> u;`); found != "undefined «u» u is not defined" {
		t.Errorf("got %s", found)
	}
	_, found = load(t, "host.gzl", host, "in.gzl", `@embed "x" "host.gzl"; s -> "x";`)
	if found != `unproductive «"host.gzl"» "host.gzl" would be compiled into itself` {
		t.Errorf("got %s", found)
	}
}
