package reference_test

import "testing"

// On each of these the product and the reference once disagreed.
func TestPastDisagreements(t *testing.T) {
	const lines = `top -> line; mark: ">"; @prefix mark;`
	for _, c := range []struct{ name, grammar, text string }{
		{"a blank last line closes its block", lines + `line -> $eol "\n" | mark line* $dedent;`, ">\n\n"},
		{"a token hides trivia from $dedent", lines + `line -> r "\n" | mark line $dedent; r -> n |; n -> "\n"; @allow "\n" in top;`, ">\n\n"},
		{"a token hides trivia from $align", `s -> r | ":" $align s; r -> "++" | ":" "++" "!"; @allow "+" in s;`, ":++"},
		{"competing leaves words whole", `top -> r; r -> "a" t; t: /a+/; @compete "++"; @allow " " in r;`, "aaa"},
		{"a refused token does not come back as a competitor", `s -> p | q; p -> t $break "ab"; q -> t t; t: /[ab] b*/; @compete $any; @word $never; @allow " " in s;`, "b ab"},
		{"an empty competitor leaves room for a fallback", `s -> f | ";"; t: /c*/; @compete $any; @insert f before $break; @allow "\n" in s;`, "\n"},
		{"$align begins a line", `s -> $align ($eol "x")?;`, "\uFEFF"},
		{"the token of @word does not compete", `s -> "a"*; @compete $any; w: /a+/; @word w;`, "aa"},
		{"a short line has no $margin", `s -> $align "-" ($margin | "b"); w: /\s+/; @allow w in s;`, " -\n\rb"},
		{"a blank line is no $eol once it is measured", `s -> t? $eol | $indent; t: /\n/; @allow " " in s;`, "\n "},
		{"a token that a chunk cuts short is not kept", `s -> p | q; p -> "-" ("+" | t "a"); q -> "-" ("++" | u); t: /\+ a?/; u: /[+a] a?/; @tie u > "+";`, "-++"},
		{"a blank line needs a rule with trivia", `s -> r $eol; r -> $eol*; @allow "+" in r;`, "\n\n"},
		{"a batch does not end inside a trivia rule", `s -> "+" $eol | ":" $eol $indent s $dedent; c -> "]"; @allow c in s;`, ":\n\n]+"},
		{"the end of a trivia rule is not $eof", `s -> (); @compete $eof, "+"; t: /\+ a?/; n -> "[" t?; @allow n in s;`, "[+"},
		{"a token hides trivia from $indent", `s -> p | q; p -> ":" $eol "+"; q -> ":" $eol $indent $dedent; @allow " ", "+" in s;`, ":\n +"},
		{"a word after an empty string is no string", `r_string -> r; r -> string t; string -> "'" |; t: /[a-z]+/;`, "a"},
		{"an empty competitor does not hide $eof", `s -> "a"? f; t: /b?/; @compete $any; @insert f before $eof;`, ""},
		{"a selector's literal does not compete", `s -> "a"i; @compete $any; @highlight type "a";`, "a"},
		{"an unused literal competes", `r -> t; u -> "ab"i; @compete $any; t: /[ab] b*/;`, "ab"},
		{"$any matches nothing", `r -> | $any<"-">;`, ""},
		{"trivia at the ends is in the root", `r -> "a"; @allow " " in r; @highlight operator r " ";`, " a "},
		{"a trivia rule has distant ancestors", `r -> p; p -> "(" ")"; note -> "1" "]"; @allow note in r; @highlight type r note;`, "(1])"},
	} {
		trial := &trial{ctx: t.Context(), source: c.grammar, given: []string{c.text}, checks: true, counts: tally{}}
		if f := trial.run(); f != nil {
			t.Errorf("%s: %s on %q\n%s", c.name, f.kind, f.text, f.detail)
		}
	}
}
