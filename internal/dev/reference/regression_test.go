package reference_test

import "testing"

// On each of these the product and the reference once disagreed.
func TestPastDisagreements(t *testing.T) {
	const lines = `top -> line; mark: ">"; @prefix mark;`
	const guest = "\n// file: g.gzl\n@language g; s -> t; t: /.+/; @highlight tag t;"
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
		{"an empty token follows a refused end", `r -> t | $break; t: /a?/;`, ""},
		{"$align follows a refused end", `r -> $align $dedent | $break;`, ""},
		{"a refused empty token is passed over", `r -> u | !u t; t: /c*/; u: /\+/; @prefer t > u;`, "+"},
		{"an empty match is no trivia", `r -> u; t: /a?/; u: /b/; @prefer t > u; note -> t; @allow note in r;`, "b"},
		{"a predicate before nothing sees the last gap", `r -> e !$break |; e ->; w: /\s/; @allow w in r;`, "\n"},
		{"a predicate before nothing sees a gap within", `s -> "a" r "b"; r -> $adjacent e |; e ->; @allow " " in s;`, "a b"},
		{"a fallback stands before a delimited token", `r -> f t; t: /\+ (?<tag> [ab]) .*? \k<tag>/; @insert f before t;`, "+aa"},
		{"a fallback stands before a capture", `r -> o f t; o: /(?<n> 1+) </; t: /= \k<n>/; @insert f before t;`, "1<=1"},
		{"a fallback heeds what a token may not follow", `r -> "a" f "b"; t: !"a" /b/; @insert f before t;`, "ab"},
		{"trivia does not come back as a competitor", `s -> r n; r -> "a" "a" / "a"; n: /\n/; @compete $any; @allow "\n" in r;`, "a\n"},
		{"a cut line stays cut", `s -> r "\n" | m s $dedent; r -> "a" "a" / "a"; m: /[ ]? >/; @prefix m; @compete $any; w: /[ \n]+/; @allow w in r;`, ">a\n >"},
		{"only the token that is taken is kept", `r -> "+" "a" | r t | p | q; p -> r "ab"; q -> "+" $eof; @compete $any; t: /[ab] b*/;`, "+ab"},
		{"a competitor closes a block", `s -> ":" $align r $dedent; r -> "ab" | p; p -> "ab" r; t: /\+/; @compete t, "ab"; @allow "+" in s;`, ":ab+"},
		{"a competitor is not forgotten", `s -> $align r $dedent; r -> t r | r t "a" |; @compete "a", "ab"; t: /[ab]+/; @allow " " in s;`, "a ab"},
		{"a line is blank if its token is refused", `s -> $eol | !"\n" "\n" $indent; @allow " " in s;`, "\n"},
		{"a predicate's word may be bare", `r -> &"a" | "a" r t; t: /a+/; @word t;`, "aaa"},
		{"an owed token comes before an inserted one", `s -> o "1" $eof b? e; o: /@/; @insert b for o; @insert e after "1"; @allow "\n" in s;`, "@1\n"},
		{"nothing ranks two scopes", `r -> () / p / t; l -> r; @allow " " in l; p -> l t; t: /a/;`, "a"},
		{"a word may follow an inserted token", `r_string -> string "a" "+"; string -> f | "\n"; @insert f before $break;`, "\na+"},
		{"a word may follow an empty operand", `r_string -> r; r -> "+"? | r "a";`, "+"},
		{"marks rank operands behind an empty rule", `e -> m (e "!" "!" / e "!") | "x"; m -> ();`, "x!!"},
		{"an operand that must hold a token is another rule", `r -> "b"? s?-; t -> "a" / r "c"; s -> r t;`, "ba"},
		{"predicates may contradict each other", `r -> !$adjacent s; s -> $adjacent / r;`, ""},
		{"a predicate that is not needed is not asked", `r -> !(t r) r "a" |; t: /a?/;`, ""},
		{"a line break within a trivia rule closes no block", lines + `line -> mark line* $dedent; n -> "[" "\n" "]"; @allow n, "\n" in top;`, ">\n[\n]>"},
		{"two regions of one node take turns", `s -> (.p="a" | .q="b")*; @embed s.p "g.gzl"; @embed s.q "g.gzl";` + guest, "abab"},
		{"a region goes on within a node that has its own", `s -> "(" .p=(s | "a")* ")"; @embed s.p "g.gzl";` + guest, "(a(a(a)a)a)"},
		{"a later name does not change the guest", `s -> (.p="g" | .q="a")*; @embed s.q by s.p;` + guest, "gaga"},
		{"each region has its own name", `s -> .p="g" .q="x" .u="a" .v="a"; @embed s.u by s.p; @embed s.v by s.q;` + guest, "gxaa"},
		{"a branch follows the trivia of its opening", `s -> !$adjacent "a"; o: "<"; c: ">"; n -> o; b -> "[" .p="a"; @allow n, b in s; @branches o, b.p, c;`, "<[aa"},
		{"a trivia rule of two lines begins no line", `s -> $eol "\n" | m s*; m: ">"; @prefix m; t: /<\n</; c -> t; @allow c in s;`, ">\n\n<\n<"},
		{"$break does not look back past $align", `s -> $align r; r -> $break p #x | "+"* p; p -> "+"+; w: /\s+/; @allow w in s;`, "\n+ +"},
		{"only one operator ends with a predicate", `@precedence add; e -> | e "+" %add | "-" e $break; w: /\s+/; @allow w in e;`, "--\n+"},
		{"a guest's error stays in its region", `s -> "b" "1" "b"; o: "<"; c: ">"; n -> "[" .p="b" "]"; @allow o, n in s; @branches o, n.p, c;`, "b<1[b]b"},
		{"trivia with no colour takes the margin away", `s -> $align "+" $margin "a"; w: /\s+/; @allow w, "1" in s;`, " +\n 1a"},
		{"a token is refused only where it stood", `s -> &"b" (t | "b") "a"; t: /[ ab]+/; w: /[ ]+/; @allow w in s;`, " b a"},
		{"trivia that ends at the margin of a later line gives no $margin", `s -> ":" $align "a" $margin "a"; w: /\s/; c: /<[^>]*>/; @allow w, c in s;`, ": a\n  <\n >a"},
		{"a branch after trivia has no $margin", `s -> $align "a" ($margin "a")*; o: "<"; c: ">"; n -> "[" .p="a" "]"; @allow "\n", o, n in s; @branches o, n.p, c;`, "a\n<[a]"},
		{"a branch begins a line if its opening ends one", `s -> $align "a" ($margin "a")*; o: "<\n"; c: ">"; n -> "[" .p="a" "]"; @allow "\n", o, n in s; @branches o, n.p, c;`, "a\n<\n[a]"},
		{"trivia that is not closed comes before $align", `s -> r | ":" $align r; r -> (":" | "+") "b"; t: /\+ (?<tag> b) .*? \k<tag>/; @allow t in r;`, ":+b"},
		{"a token behind contradictory predicates is a candidate", `r -> "a" "b" | !$break q; q -> $break "+" | r "!"; @compete "+", "ab";`, "ab"},
		{"so is one that follows an empty node behind them", `s -> r "+"; r -> "a" "b" | !$break q; q -> $break | r "!"; @compete "+", "ab";`, "ab+"},
		{"a line is measured at a token that predicates refuse", `s -> r | $indent; r -> | !$break q; q -> $break "b" | r "a"; t: /b+/; n -> t "]"; @allow n in s;`, "b]a"},
		{"one operator extends an operand in two scopes", `op -> r r %l; r -> op | "1"; @precedence l left; @allow " " in r;`, "111"},
	} {
		trial := &trial{ctx: t.Context(), source: c.grammar, given: []string{c.text}, checks: true, counts: tally{}}
		if f := trial.run(); f != nil {
			t.Errorf("%s: %s on %q\n%s", c.name, f.kind, f.text, f.detail)
		}
	}
}
