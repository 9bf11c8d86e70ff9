package pipeline_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"gzl/analysis/diag"
	"gzl/grammars"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/dev/specimen"
	"gzl/internal/dev/testenv"
)

func check(t testing.TB, source string) (*pipeline.Result, *pipeline.Report) {
	t.Helper()
	result, err := pipeline.CompileText(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	report, err := result.Check(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result, report
}

func codes(report *pipeline.Report) string {
	var list []string
	for _, d := range report.Diagnostics {
		list = append(list, string(d.Code))
	}
	return strings.Join(list, " ")
}

func TestClasses(t *testing.T) {
	for _, c := range []struct{ source, class string }{
		{`s -> "[" s "]" | "x";`, "LL(1)"},
		{`s -> "if" s ("else" s)?+ | "x";`, "LL(1)"},
		{`@precedence a right > b > c left; e -> e "+" e %c | e "^" e %a | "-" e %b | "n";`, "LL(1)"},
		{`s -> "r" (!$break "x")? t; t -> $break "x" | "y";`, "LL(1)"},
		{`s -> !"a" t | "a" "b"; t -> "a" "b" | "c";`, "LL(1)"},
		{`s -> "x" +(",") ","?;`, "LL(2)"},
		{`s -> (!("a" "b") c)* "a" "b" c*; c -> "a" | "b";`, "LL(2)"},
		{`s -> "k"* "m" "m" "z" | "k" w; w -> "m" w "m" | "q";`, "LL(4)"},
		{`s -> n "x" | n "y"; n -> ("z" n)?;`, "LL(*)"},
		{`s -> "a" o "b" | "c" o; o -> "b"?;`, "full-LL"},
		{`s -> "a" p "b" | "c" p; p -> "x" o; o -> "b"?;`, "full-LL"},
		{`s -> e "%" | e "!"; e -> "(" e ")" | "x";`, "superset"},
		{`s -> "i" s ("e" s)?+ | "d" s "e" s | "x";`, "nested"},
		{`s -> t "=" e | e; t -> "n" | e "." "n"; e -> "n" | "(" s ")" | e "." "n";`, "nested"},
	} {
		if _, report := check(t, c.source); report.Class.String() != c.class || codes(report) != "" {
			t.Errorf("%s: got %s [%s], want %s", c.source, report.Class, codes(report), c.class)
		}
	}
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct{ name, source, codes string }{
		{"nested repeats are one", `s -> ("x"*)*;`, ""},
		{"a predicate is no child", `s -> ("x" | "y") (&"a" | !"b") ("a" | "b");`, ""},
		{"a predicate and its opposite", `s -> &e e | !e e "!"?; e -> "(" e ")" | "x";`, ""},
		{"a predicate at the end of a rule", `s -> c*; c -> "f" "()"* !"()" | "()";`, ""},
		{"a predicate that lets both through", `s -> !"y" a | a; a -> "x" | "y";`, "ambiguous"},
		{"a predicate that refuses the shortest text", `s -> !"x" t; t -> w u; w -> "x" | "y" "z"; u -> "a" | "a";`, "ambiguous"},
		{"a predicate that allows no space", `@allow ws in s ... two; s -> !two ">" ">" | ">" ">"; two -> ">" ">"; ws: " ";`, "ambiguous"},
		{"a predicate that reads only a whole word", `@allow ws in s ... t; s -> !"ab" t | t; t -> "ab" "c"; ws: " ";`, "ambiguous"},
		{"a predicate that reads a later whole word", `@allow ws in s ... t; s -> !("(" "ab") t | t; t -> "(" "ab" "c"; ws: " ";`, "ambiguous"},
		{"a predicate that refuses the front of a word", `@allow ws in s ... u; s -> u; u -> !"ab" (t | "d") | t; t -> "ab" "c"; ws: " ";`, ""},
		{"a predicate that reads other tokens", `s -> &"=" "==" | "==";`, "ambiguous"},
		{"a predicate on a regex that reads a keyword", `s -> &id "if" | "if"; id: /[a-z]+/;`, "ambiguous"},
		{"a predicate on a regex that cannot", `s -> &n t | "if" | id; t -> "if" | id | n; id: /[a-z]+/; n: /\d+/;`, ""},
		{"a predicate just before a decision", `s -> !"a" (t | "a" | "b"); t -> "a" | "c";`, ""},
		{"predicates see past an inserted token", `@insert end before $break, $eof; s -> (a | b) (end | "=" | "!"); a -> "x" &"="; b -> "x" !"=";`, ""},
		{"tokens that cannot be written", `s -> (n n | n n) | "x"; n: /\d+/;`, "unproven"},
		{"assumed", `@assume s; s -> (n n | n n) | "x"; n: /\d+/;`, ""},
		{"trivia that only one parse allows", `@allow ws in s ... b; s -> a | b; a -> "1" "2"; b -> "1" "2"; ws: " ";`, "ambiguous"},
		{"trivia is never ambiguous", `@allow gap in s; s -> "x"*; gap -> " "++ | " ";`, ""},
		{"the difference is inside brackets", `s -> a | b; a -> "(" s ")"; b -> "(" s "," s ")" | "x";`, ""},
		{"the ambiguity is inside brackets", `s -> a | b; a -> "(" "[" "x" "]" ")"; b -> "(" "[" ("y" | "x") "]" ")";`, "ambiguous"},
		{"brackets that do not balance", `s -> "(" "x" ")" ")" | "(" "x" c ")"; c -> ")";`, "ambiguous"},
		{"one cause in two scopes", `@allow ws in s ... q; s -> t q; q -> "'" t; t -> "x" | "x"; ws: " ";`, "ambiguous"},
		{"one cause in two expansions", `s -> l<"a"> l<"b">; l<x> -> x* x*;`, "ambiguous"},
		{"one cause for all operators", `e -> e "+" e | e "*" e | "-" e | "n";`, "ambiguous"},
		{"two causes", `s -> ("a" | "a") "," "b"* "b"* | "c";`, "ambiguous ambiguous"},
		{"a ranked loop over nothing", `s -> n*+; n -> "x"?;`, "ambiguous"},
		{"a ranked rule that derives itself", `s -> "x" / t; t -> s;`, "ineffective-operator ambiguous"},
		{"a level with no side", `@precedence a; e -> e "+" e %a | "n";`, "ambiguous"},
		{"an idle level", `@precedence a left; e -> e "+" "n" %a | "n";`, "ineffective-operator"},
		{"one idle slash of two", `s -> "a" / "a" "b"? / "c";`, "ineffective-operator"},
		{"idle beyond nesting", `s -> e "%" / e "!"; e -> "(" e ")" | "x";`, "ineffective-operator"},
		{"of use in one expansion", `s -> p<"a"> p<"b">; p<x> -> x / "a" "c"?;`, ""},
		{"a level passed through a rule", `@precedence a left; e -> sum | "n"; sum -> e "+" o %a; o -> e;`, ""},
		{"never taken after a greedy loop", `s -> "a"*+ "a"*;`, "never-taken"},
		{"never taken, however it nests", `s -> (e | "y") / e; e -> "(" e ")" | "x";`, "never-taken"},
		{"taken when the predicate fails", `s -> (!("x" "y") "x" / "x") "y"?;`, ""},
		{"left recursion through two scopes", `e -> l "+" r | "n"; l -> e; r -> e; @allow " " in l;`, "ambiguous ambiguous"},
		{"two labels on the empty text", `s -> "a"? #x | "b"? #y;`, "ambiguous"},
		{"one label on the empty text", `s -> "a"? #x | "b"? #x;`, ""},
		{"ranked labels on the empty text", `s -> "a"? #x / "b"? #y;`, ""},
		{"labels behind predicates", `s -> t ("a" | "b"); t -> &"a" #x | !"b" #y;`, "ambiguous"},
		{"labels that predicates tell apart", `s -> t ("a" | "b"); t -> &"a" #x | !"a" #y;`, ""},
		{"an ambiguity behind a longer token", `s -> i+; i -> w | "**" w "**" | e / "*"; e -> "*" i+ "*"; w: /[a-z]+/;`, "ambiguous"},
		{"adjacent and its opposite", `@allow " " in s; s -> "x" (a | b); a -> $adjacent e; b -> !$adjacent e; e -> "(" e ")" | "y";`, ""},
		{"adjacent and a line break", `@allow "\n" in s; s -> "x" (a | b); a -> $adjacent "y"; b -> $break "y";`, ""},
		{"a predicate looks past a block", `@allow " " in s; s -> !"x" $align t $dedent | $align "x" $dedent; t -> "x" | "y";`, ""},
		{"a predicate and a longer competitor", `@compete "+", "++"; s -> !"+" t | "+"; t -> "+" | "++";`, ""},
		{"a loop that a predicate never lets round", `@precedence a > b; t -> s "a"; s -> () | "E" s %a | s ("e" | $eof) %b;`, "unproven"},
		{"a name does not outdo a keyword in a predicate", `@allow " " in s; s -> !("if" | w "!") e | "if" w; e -> "if" w | w; w: /[a-z]+/;`, ""},
		{"a regex that can", `@allow " " in s; s -> !("if" | w "!") e | "if" "-"; e -> "if" "-"; w: /[a-z-]+/;`, "ambiguous"},
		{"a predicate ends a call that is stepped over", `s -> l "," "x" "!" | l "?"; l -> e +(",") !","; e -> "x" | "(" l ")";`, ""},
		{"a predicate that lets a longer call through", `s -> l "," "x" | l; l -> e +(",") !"!"; e -> "x" | "(" l ")";`, "ambiguous"},
		{"angle brackets", `s -> e "%" | e "!"; e -> o e c | "x"; o: /</; c: />/;`, ""},
		{"angle brackets that do not pair", `s -> e | e c; e -> o e c | o e | "x"; o: /</; c: />/;`, "ambiguous ambiguous"},
		{"held to two tokens", `@require ll(2); s -> "a" "b" "c" | "a" "b" "d" | "e" "f"?;`, "class"},
		{"within ll(*)", `@require ll(*); s -> "a"* "b" | "a"* "c";`, ""},
	} {
		if _, report := check(t, c.source); codes(report) != c.codes {
			t.Errorf("%s: got [%s], want [%s]", c.name, codes(report), c.codes)
		}
	}
}

func TestAPanicIsNoPass(t *testing.T) {
	result, _ := check(t, `s -> "a" | "b";`)
	result.Network.States = nil
	if report, err := result.Check(t.Context()); err == nil || report != nil {
		t.Errorf("got %v, %v", report, err)
	}
}

func TestHelpNamesTheOperatorWithNoLevel(t *testing.T) {
	const sums = `@precedence p left > s left > f; sum -> sum "+" prod %s | prod; prod -> prod "*" atom %p | atom;`
	for source, want := range map[string]string{
		sums + `atom -> "fn" sum | "n";`:                     "`\"fn\" sum` can end in prod, so it is an operator too, but it has no level",
		sums + `atom -> "fn" sum tail %f | "n"; tail -> ();`: "%f applies only to the last term",
		`@precedence f; e -> e "!" | "-" e %f | "n";`:        "`e \"!\"` has no level",
	} {
		_, report := check(t, source)
		if !slices.ContainsFunc(report.Diagnostics, func(d diag.Diagnostic) bool { return strings.HasPrefix(d.Help, want) }) {
			t.Errorf("%s: got %#v", source, report.Diagnostics)
		}
	}
}

func TestAPrivateGuestIsJudged(t *testing.T) {
	files := fstest.MapFS{
		"host.gzl":  {Data: []byte(`s -> text; text: /x+/; @embed text "guest.gzl";`)},
		"guest.gzl": {Data: []byte(`g -> "x"* "x"*;`)},
	}
	result, err := pipeline.Compile(t.Context(), files, "host.gzl")
	if err != nil {
		t.Fatal(err)
	}
	report, err := result.Check(t.Context())
	if err != nil || codes(report) != "ambiguous" || report.Diagnostics[0].Span.Path() != "guest.gzl" {
		t.Errorf("got %v, %v", report, err)
	}
}

func TestDanglingElseMessage(t *testing.T) {
	_, report := check(t, "@allow ws in stmt;\nstmt -> \"if\" n \"then\" stmt (\"else\" stmt)? | n;\nn: /\\d+/; ws: /\\s+/;")
	want := `grammar.gzl:2:28: error[ambiguous]: "else" can belong to either "if"
  2 | stmt -> "if" n "then" stmt ("else" stmt)? | n;
    |                            ^^^^^^^^^^^^^^
  this text has two parses:  if 1 then if 1 then 1 else 1
    taking the option:       if 1 then [if 1 then 1 else 1]
    skipping it:             if 1 then [if 1 then 1] else 1
  help: write ("else" stmt)?+ to take it
`
	d := report.Diagnostics[0]
	if got := (diag.Renderer{}).Render(d); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	trees := []string{
		`(stmt "if" "1" "then" (stmt "if" "1" "then" (stmt "1") "else" (stmt "1")))`,
		`(stmt "if" "1" "then" (stmt "if" "1" "then" (stmt "1")) "else" (stmt "1"))`,
	}
	if !slices.Equal((diag.Renderer{}).Record(d).Trees, trees) {
		t.Errorf("got trees %q", d.Trees)
	}
}

func TestDiagnoseGivesTheVerdictsWithoutExamples(t *testing.T) {
	result, full := check(t, `s -> "a" / "b" | "c" (x / y); x -> "x"; y -> "x";`)
	for _, result.Thorough = range []bool{false, true} {
		report, err := result.Diagnose(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if codes(report) != "ineffective-operator never-taken" || codes(report) != codes(full) || len(report.Resolved) > 0 || len(full.Resolved) != 1 {
			t.Errorf("got %v, and from Check %v", report, full)
		}
	}
}

func TestResolved(t *testing.T) {
	_, report := check(t, `@precedence sum left; s -> "i" s ("e" s)?- | e; e -> e "+" e %sum | "n";`)
	var got []string
	for _, r := range report.Resolved {
		got = append(got, fmt.Sprint(r.Span.Text(), " ", r.Example, " ", r.Winner, " ", r.Loser))
	}
	want := []string{
		`- iinen (s "i" (s "i" (s (e "n"))) "e" (s (e "n"))) (s "i" (s "i" (s (e "n")) "e" (s (e "n"))))`,
		`%sum n+n+n (s (e (e (e "n") "+" (e "n")) "+" (e "n"))) (s (e (e "n") "+" (e (e "n") "+" (e "n"))))`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestRequireShowsTheOverlap(t *testing.T) {
	_, report := check(t, `@require ll(1); s -> "(" (a "=" | a | "z") ")"; a -> "x" | "y";`)
	want := []string{"`a` at 1:27 and `a` at 1:35 are both possible on \"x\"", "it is still open after reading:  (x", `both can begin with:  "x", "y"`}
	if got := report.Diagnostics[0].Notes; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAutomatonAndFirstTokens(t *testing.T) {
	result, report := check(t, `s -> n "x" | n "y"; n -> "z"*;`)
	var got []string
	for _, state := range report.Automaton(report.Decisions[0]).States {
		line := fmt.Sprint(state.Options)
		for _, e := range state.Edges {
			line += fmt.Sprintf(" %s>%d", result.Grammar.Tokens[e.Tokens[0]].Text, e.To)
		}
		got = append(got, line)
	}
	if want := "[0 1] z>1 x>2 y>3; [0 1] z>1 x>2 y>3; [0]; [1]"; strings.Join(got, "; ") != want {
		t.Errorf("got %q", got)
	}
	if tokens, empty := report.FirstTokens(1); len(tokens) != 1 || result.Grammar.Tokens[tokens[0]].Text != "z" || !empty {
		t.Errorf("n begins with %v, %v", tokens, empty)
	}
}

// A countdown is cancelled once it has been asked so many times.
type countdown struct {
	context.Context
	left *int
}

func (c countdown) Err() error {
	*c.left--
	if *c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancelAtEveryPoint(t *testing.T) {
	result, _ := check(t, `@require lalr1; s -> "a" s "a" | "b" s "b" | "i" s ("e" s)?+ / "x" | "a";`)
	for asked := 0; ; asked += 1 + asked/8 {
		left := asked
		report, err := result.Check(countdown{t.Context(), &left})
		if left >= 0 {
			return
		}
		if report != nil || !errors.Is(err, context.Canceled) {
			t.Fatalf("cancelled after %d: got %v, %v", asked, report, err)
		}
	}
}

// lateDifference has 26 alternatives that differ only at token 27.
func lateDifference() string {
	var alts []string
	for last := 'a'; last <= 'z'; last++ {
		alts = append(alts, strings.Repeat(`"0" `, 26)+fmt.Sprintf(`"%c"`, last))
	}
	return "s -> " + strings.Join(alts, " | ") + ";"
}

// manyRules has 2,000 rules and 700 keywords, like a large SQL dialect.
func manyRules() string {
	var out strings.Builder
	out.WriteString("@allow ws in s; ws: /\\s+/; id: /[a-z_]\\w*/; @precedence p left > q left;\ns -> (r0")
	for i := 1; i < 500; i++ {
		fmt.Fprintf(&out, " | r%d", i)
	}
	out.WriteString(`) +(";"); e -> e "*" e %p | e "+" e %q | "(" e ")" | id;` + "\n")
	for i := range 500 {
		fmt.Fprintf(&out, "r%d -> \"k%d\" \"k%d\" a%d b%d? c%d;\n", i, i/5, 100+i, i, i, i)
		fmt.Fprintf(&out, "a%d -> id +(\",\") | \"(\" r%d \")\";\n", i, (i*7+1)%500)
		fmt.Fprintf(&out, "b%d -> \"k%d\" e | \"k%d\" e \"=\" e;\n", i, 600+i%50, 600+i%50)
		fmt.Fprintf(&out, "c%d -> (\"k%d\" a%d)*;\n", i, 650+i%50, (i+3)%500)
	}
	return out.String()
}

func TestLargeShapes(t *testing.T) {
	testenv.Cap(t, 512)
	doubling := `s -> r0 ("x" | "x"); r40 -> "a";`
	for i := range 40 {
		doubling += fmt.Sprintf("r%d -> r%d r%d;", i, i+1, i+1)
	}
	var wide []string
	for i := range 500 {
		wide = append(wide, fmt.Sprintf(`e "<%d>"`, i))
	}
	for _, c := range []struct{ name, source, class, codes string }{
		{"too many pairs", `s -> ` + strings.Join(wide, " | ") + `; e -> "x" | "(" s ")";`, "nested", "unproven"},
		{"late difference", lateDifference(), "LL(27)", ""},
		{"many rules", manyRules(), "", ""},
		{"no example is short enough", doubling, "nested", "unproven"},
		{"a thousand equal alternatives", "s -> " + strings.Repeat(`"x" | `, 1000) + `"y";`, "nested", "ambiguous"},
	} {
		if _, report := check(t, c.source); codes(report) != c.codes || c.class != "" && report.Class.String() != c.class {
			t.Errorf("%s: got %s [%.80s]", c.name, report.Class, codes(report))
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	sources := [][2]string{{"late-difference", lateDifference()}, {"2000-rules", manyRules()}}
	for _, name := range grammars.Names() {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := specimen.CompileBundled(b, name).Check(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	for _, s := range sources {
		b.Run(s[0], func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				check(b, s[1])
			}
		})
	}
}

func TestAnOperatorThatIsAlsoPartOfAnother(t *testing.T) {
	_, report := check(t, `@precedence range left > and left;
		e -> e "~" e "&" e %range | e "&" e %and | "[]";`)
	got := (diag.Renderer{}).Render(report.Diagnostics[0])
	for _, want := range []string{"[]~«[]&[]»&[]", "it also belongs here", `before this "&", use a rule that cannot hold a bare "&"`} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in\n%s", want, got)
		}
	}
}

func TestExamplesUseTheTokenWrittenFirst(t *testing.T) {
	_, report := check(t, `s -> ("," name)? ("," name)?; name -> ident | quoted; ident: /[a-z]+/; quoted: /\[[a-z]+\]/;`)
	if got := *report.Diagnostics[0].Example; got != ",a" {
		t.Errorf("got %q", got)
	}
}

func TestExamplesOfScannerState(t *testing.T) {
	for source, want := range map[string]string{
		`e -> o ("x" | "x") c; o: /< (?<t> [a-z]+) >/; c: /<\/ \k<t> >/ ends t;`:                  "<a>x</a>",
		`e -> o (&c a | a); a -> c; o: /< (?<t> [a-z]+) >/; c: /<\/ \k<t> >/ ends t;`:             "<a></a>",
		`@allow w in s; s -> "k" $align "a" $margin ("b" | "b") $dedent; w: /[ \n]+/;`:            "k a\n  b",
		`@prefix q; s -> q "a" "\n" (&("b" "\n" "c") t | t) $dedent; t -> "b" "\n" "c"; q: "> ";`: "> a\n> b\n> c",
		`@allow w in s; s -> "a" $adjacent "b" m* m* "."; m: $bol "#"; w: /[ \n]/; @word $never;`: "ab\n#.",
	} {
		_, report := check(t, source)
		if codes(report) != "ambiguous" || *report.Diagnostics[0].Example != want {
			t.Errorf("%s: got %v", source, (diag.Renderer{}).Render(report.Diagnostics[0]))
		}
	}
}
