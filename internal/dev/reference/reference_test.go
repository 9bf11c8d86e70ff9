package reference_test

import (
	"fmt"
	"strings"
	"testing"

	"gzl/internal/dev/reference"
)

func study(t *testing.T, source, text string) sample {
	t.Helper()
	g, err := reference.New(source)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	s, _ := read(g, text)
	return s
}

// The reference is itself held to the manual's examples, and to cases worked out by hand.
func TestTrees(t *testing.T) {
	const (
		operators = `@precedence power right > negate > sum left; e -> e "+" e %sum | e "^" e %power | "-" e %negate | "n";`
		lines     = `@allow " " in f; f -> s*; s -> "x" $eol | ":" $eol $indent s+ $dedent;`
		aligned   = `@allow w in m; m -> $align e ($margin e)* $dedent; e -> "x" | ":" m; w: /\s+/;`
		tags      = `e -> o e* c; o: /< (?<tag> [a-z])/; c: /> \k<tag>/ ends tag;`
	)
	for _, c := range []struct{ grammar, text, want string }{
		{`s -> "x" | "x";`, "x", "unranked"},
		{`s -> ("x"*)*;`, "xx", `(s "x" "x")`},
		{`s -> "a"? #x | "b"? #y;`, "", "unranked"},
		{`s -> n*; n -> "x"?;`, "x", "endless"},
		{`s -> "a" / "a" "b"?;`, "ab", `(s "a" "b")`},
		{`s -> "i" s ("e" s)?+ | "x";`, "iixex", `(s "i" (s "i" (s "x") "e" (s "x")))`},
		{`s -> "i" s ("e" s)?- | "x";`, "iixex", `(s "i" (s "i" (s "x")) "e" (s "x"))`},
		{operators, "n+n+n", `(e (e (e "n") "+" (e "n")) "+" (e "n"))`},
		{operators, "n^n^n", `(e (e "n") "^" (e (e "n") "^" (e "n")))`},
		{operators, "n^-n+n", `(e (e (e "n") "^" (e "-" (e "n"))) "+" (e "n"))`},
		{`e -> e "+" e / "n";`, "n+n+n", "unranked"},
		{`e -> n e "!" | "x"; n -> ();`, "x!", `(e (n) (e "x") "!")`},
		{`v -> "(" _i ")" #list | /[a-z]/ #atom; _i -> v *(",");`, "(a,b)", `(list "(" (atom "a") "," (atom "b") ")")`},
		{`s -> e<$never> "in" e<"in">; e<in> -> "x" (in "x")*;`, "xinxinx", `(s (e "x") "in" (e "x" "in" "x"))`},
		{`s -> "a" "b" "c" | "ab" "d";`, "abc", "refused"},
		{`@allow " " in s ... p; s -> p p; p -> "+" "-";`, " +- +- ", `(s (p "+" "-") (p "+" "-"))`},
		{`@allow " " in s ... p; s -> p p; p -> "+" "-";`, "+ -+-", "refused"},
		{`@allow " " in s; s -> "let" n; n: /[a-z]+/;`, "letx", "refused"},
		{`@allow n in s; s -> "w" +(n); n: /\n/;`, "w\nw", `(s "w" "\n" "w")`},
		{`@reserve n "if"; s -> n; n: /[a-z]+/;`, "if", "refused"},
		{`s -> (!("a" "b") c)*; c -> "a" | "b";`, "aab", "refused"},
		{`@allow w in s; s -> "n" "*" "n" | "n" $break "*"; w: /\s+/;`, "n *", "refused"},
		{`s -> h; h: /< (?<tag> [A-Z]+) .*? \n \k<tag>/ !/[^\n]/;`, "<E\nEX\nE", `(s "<E\nEX\nE")`},
		{lines, ":\n x\n\n x\nx", `(f (s ":" (s "x") (s "x")) (s "x"))`},
		{lines, ":\n  x\n x", "refused"},
		{`@allow w in s; @insert end after "x"; s -> ("x" "+"? end)*; w: /\s+/;`, "x\n+", "refused"},
		{`@allow w in s; @insert end before $break, $eof; s -> ("x" "+"? end)*; w: /\s+/;`, "x\n+\nx", `(s "x" "+" "x")`},
		{aligned, ": x\n  x\nx", `(m (e ":" (m (e "x") (e "x"))) (e "x"))`},
		{tags, "<a<b>b>a", `(e "<a" (e "<b" ">b") ">a")`},
		{tags, "<a<b>a>b", "refused"},
		{`@compete "+", "++"; s -> "+"*;`, "++", "refused"},
	} {
		s, got := study(t, c.grammar, c.text), "unranked"
		switch {
		case !s.Accepted:
			got = "refused"
		case s.Endless:
			got = "endless"
		case !s.Unranked:
			got = s.Winners[0].String()
		}
		if got != c.want {
			t.Errorf("%s on %q:\n got %s\nwant %s", c.grammar, c.text, got, c.want)
		}
	}
}

func TestNumberOfParses(t *testing.T) {
	for _, c := range []struct {
		grammar, text string
		want          int
	}{
		{`s -> "x"? | "y"?;`, "", 1},
		{`s -> "x"* "x"*;`, "xxx", 4},
		{`s -> "x"? +(","?);`, ",,x", 1},
		{`s -> s s | "x";`, "xxxxx", 14}, // a Catalan number
		{`s -> t "y" | "x"; t -> t | "x";`, "x", 1},
		{`s -> "(" s ")" | "x";`, "((x)", 0},
	} {
		if got := len(study(t, c.grammar, c.text).Parses); got != c.want {
			t.Errorf("%s on %q: got %d parses, want %d", c.grammar, c.text, got, c.want)
		}
	}
}

func TestColours(t *testing.T) {
	const rules = `s -> ("do" | call | .key=name ":" | number)*; call -> name "("; name: /[A-Z]/; number: /\d/;`
	for selectors, want := range map[string]string{
		``: `[{0 2 keyword} {6 7 number}]`,
		`@highlight type name; @highlight property s.key; @highlight none number;`: `[{0 2 keyword} {2 3 type} {4 5 property}]`,
		`@highlight macro call; @highlight function name &"(";`:                    `[{0 2 keyword} {2 3 function} {3 4 macro} {6 7 number}]`,
	} {
		if got := fmt.Sprint(study(t, rules+selectors, "doF(K:1").Winners[0].Colours()); got != want {
			t.Errorf("%s\n got %s\nwant %s", selectors, got, want)
		}
	}
}

func TestShrink(t *testing.T) {
	const source = "s -> (\"a\" | t \"c\")* #x;\nt -> \"b\"? .p=\"b\"?;\n@allow \" \" in s;\n"
	small, text := reference.Shrink(source, "a b c a", func(source, text string) bool { return study(t, source, text).Unranked })
	if len(text) > 3 || strings.ContainsAny(small, "#.*|") || !study(t, small, text).Unranked {
		t.Errorf("it shrank to %q and\n%s", text, small)
	}
}
