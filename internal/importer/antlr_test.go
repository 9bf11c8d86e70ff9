package importer

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"

	"gzl/analysis/diag"
	"gzl/internal/dev/mutate"
	"gzl/internal/dev/testenv"
)

// An antlrCase is a grammar, and texts with their trees. Unless it has a loss, each tree is that of ANTLR 4.13's interpreter.
type antlrCase struct {
	name         string
	rules, lexer string // with no lexer, the rules are a combined grammar
	loss         string // part of the report; "" if there must be none
	texts        []string
}

const skipSpace = ` WS: ' ' -> skip;`

var antlrCases = []antlrCase{
	{name: "the earlier token wins a tie, and only a tie",
		rules: `s: (flag | name)+ EOF; flag: BOOL; name: ID; BOOL: 'yes' | 'no'; ID: [a-z]+;` + skipSpace,
		texts: []string{"yes nobody", `(s (flag "yes") (name "nobody"))`}},
	{name: "a keyword after the name is never found",
		rules: `s: (key | name)+ EOF; key: IF; name: ID; ID: [a-z]+; IF: 'if';`,
		texts: []string{"if", `(s (name "if"))`}},
	{name: "hidden text wins a tie",
		rules: `s: ID+ EOF; REM: 'rem' -> skip; ID: [a-z]+;` + skipSpace,
		texts: []string{"a rem rems", `(s "a" "rems")`}},
	{name: "a token that no rule takes is still found",
		rules: `s: (NUMBER | '+')+ EOF; INCREMENT: '++'; DIGIT: [0-9]; NUMBER: DIGIT+;`,
		texts: []string{"12+34", `(s "12" "+" "34")`, "12++34", "refused", "1", "refused"}},
	{name: "a hidden catch-all hides no token",
		rules: `s: 'go' N EOF; STOP: 'stop'; N: [0-9]+;` + skipSpace + `BAD: . -> channel(HIDDEN);`,
		texts: []string{"go ? 1", `(s "go" "1")`, "stop go 1", "refused", "go 1 2", "refused"}},
	{name: "the last of skip and type counts, and the last channel",
		rules: `s: (ID | X | DOT)* EOF; ID: [a-z]; LT: '<' -> skip, type(X); X: '>' -> type(LT), skip; DOT: '.' -> channel(HIDDEN), channel(0);`,
		texts: []string{"a<>.b", `(s "a" "<" "." "b")`}},
	{name: "a type by its number", loss: "tokens have no numbers here",
		rules: `s: A EOF; A: 'a'; B: 'b' -> type(1);`},
	{name: "a mode by its number",
		rules: `s: (A | OPEN B CLOSE)* EOF;`,
		lexer: `A: [a-z]; OPEN: '<' -> pushMode(1); mode M; B: [a-z]; CLOSE: '>' -> mode(0);`,
		texts: []string{"a<b>c", `(s "a" "<" "b" ">" "c")`}},
	{name: "a fragment keeps its own case",
		rules: `options {caseInsensitive=true;} s: A EOF; A: 'zz'+ 'e' F; fragment F options {caseInsensitive=false;}: 'w'+;`,
		texts: []string{"zZEw", `(s "zZEw")`, "zzeW", "refused"}},
	{name: "a range folds by its ends, and a property not at all",
		rules: `options {caseInsensitive=true;} s: (wide | upper | name)+ EOF; wide: WIDE; upper: UPPER; name: NAME;
			WIDE: [\u0100-\uFFFF]; UPPER: [\p{Lu}]; NAME: [A-Z];`,
		texts: []string{"sKſÉ", `(s (name "s") (upper "K") (wide "ſ") (upper "É"))`, "é", "refused"}},
	{name: "a word with a third case", loss: `in ASK, for one, "s" also matches U+017F`,
		rules: `s: (IF | ASK) EOF; IF: [iI] [fF]; ASK: [aA] [sS] [kK];`},
	{name: "a block is not the script of that name", loss: `no property \p{Block=Greek}`,
		rules: `s: A EOF; A: [\p{Block=Greek}\p{Script=Latin}\p{gc=Nd}]+;`,
		texts: []string{"a1", `(s "a1")`, "ἀ", "refused"}},
	{name: "a pair of surrogates",
		rules: `s: (face | OTHER) EOF; face: FACE; FACE: '\uD83D\uDE00'; OTHER: .;`,
		texts: []string{"😀", `(s (face "😀"))`}},
	{name: "a bracket in an argument's string",
		rules: `s: r["]", ']'] EOF; r[&'a str a, &'a str b]: 'a';`,
		texts: []string{"a", `(s (r "a"))`}},
	{name: "a token for a byte order mark", loss: "no rule finds this token there",
		rules: `s: BOM? 'a' EOF; BOM: '\uFEFF';`},
	{name: "words touch",
		rules: `s: 'G' 'X' ID EOF; ID: [a-z]+;` + skipSpace,
		texts: []string{"GXp", `(s "G" "X" "p")`}},
	{name: "a comment that nests", loss: "must be closed",
		rules: `s: ID+ EOF; ID: [a-z]+; C: '/*' (C | .)*? '*/' -> skip;` + skipSpace,
		texts: []string{"a " + strings.Repeat("/* b * ", 20) + strings.Repeat("*/", 20) + " e", `(s "a" "e")`, "a /* b /* c */ d", "refused"}},
	{name: "a token that nests", loss: "INNER is written out to a depth of 8",
		rules: `s: LONG+ EOF; LONG: '[' INNER ']'; fragment INNER: '=' INNER '=' | '[' .*? ']';`,
		texts: []string{"[==[a]]b]==][[c]]", `(s "[==[a]]b]==]" "[[c]]")`}},
	{name: "a token that nests in many ways", loss: "to a depth of 4",
		rules: `s: T EOF; T: '(' (T 'a' | T 'b' | T 'c' | T 'd' | T 'e')* ')';`,
		texts: []string{"((()b)a)", `(s "((()b)a)")`}},
	{name: "a token that ends with itself",
		rules: `s: N EOF; N: [0-9] ('_' N)?;`,
		texts: []string{"1" + strings.Repeat("_1", 20), `(s "1` + strings.Repeat("_1", 20) + `")`, "1_", "refused"}},
	{name: "the end of input in a token",
		rules: `s: (ID | NOTE)+ EOF; ID: [a-z]+; NOTE: '#' [a-z]* END; fragment END: ';' | EOF; C: '<' .*? ('>' | EOF) -> skip;`,
		texts: []string{"a#b;#c", `(s "a" "#b;" "#c")`, "#b#c", "refused", "a<b>c<d", `(s "a" "c")`}},
	{name: "the end of input wins a tie",
		rules: `s: (ID | TAG)+ EOF; ID: [a-z]; TAG: '<' [a-z] '>'?; C: '<' .*? ('>' | EOF) -> skip;`,
		texts: []string{"a<b", `(s "a")`, "a<b>", `(s "a" "<b>")`, "a<bc>d", `(s "a" "d")`}},
	{name: "a token goes on from one that can end the input",
		rules: `s: (LOUD | C)+ EOF; LOUD: '+' C '!'; C: '<' .*? ('>' | EOF);`,
		texts: []string{"+<a>!<b", `(s "+<a>!" "<b")`, "+<a!", "refused"}},
	{name: "a lazy token whose start has two lengths, at the end of input", loss: "has a lazy loop and EOF",
		rules: `s: (T | U)+ EOF; U: 'bb'; T: 'b'+ .*? ('b' | EOF);`},
	{name: "a token that ends the input early", loss: "the input ends at this token",
		rules: `s: 'a' EOF; Z: 'z' -> type(EOF);`},
	{name: "a short alternative does not cut a lazy one short",
		rules: `s: STRING+ EOF; STRING: 'r'? (SHORT | LONG); fragment SHORT: '<' '<'; fragment LONG: '<<<' .*? '>';`,
		texts: []string{"r<<<a><<r<<", `(s "r<<<a>" "<<" "r<<")`}},
	{name: "a lazy token that no order mends", loss: `on a text that starts with "ab"`,
		rules: `s: T+ EOF; T: 'a' | 'ab' | '<' .*? '>';`},
	{name: "a token that can be empty",
		rules: `s: ID+ EOF; ID: 'a'? 'b'?; WS: ' '* -> skip;`,
		texts: []string{"ab  b", `(s "ab" "b")`}},
	{name: "one token read as another",
		rules: `s: 'char' 'set' EOF; CHAR: 'char'; LONG: 'character' -> type(CHAR);` + skipSpace,
		texts: []string{"character set", `(s "character" "set")`}},
	{name: "a rule never sees a hidden token",
		rules: `s: 'a' WS? (WS 'b' | 'c') EOF;` + skipSpace,
		texts: []string{"a c", `(s "a" "c")`, "a b", "refused"}},
	{name: "a wildcard takes unused tokens too",
		rules: `s: ~';'* ';' EOF; ID: [a-z]+; QUOTE: '"';` + skipSpace,
		texts: []string{`a ";`, `(s "a" "\"" ";")`}},
	{name: "a label with a token's name",
		rules: `s: NOW '(' ')' # NOW | ID # Name; NOW: 'now'; ID: [a-z]+;`,
		texts: []string{"now()", `(NOW_node "now" "(" ")")`}},
	{name: "an operator at the end of a lower rule",
		rules: `s: sum EOF; sum: atom | sum '+' atom; atom: '1' | 'fn' sum;`,
		texts: []string{"fn1+1", `(s (sum (atom "fn" (sum (sum (atom "1")) "+" (atom "1")))))`}},
	{name: "juxtaposition beside an operator",
		rules: `s: e+ EOF; e: '-' e | e '-' e | '1';`,
		texts: []string{"1-1", `(s (e (e "1") "-" (e "1")))`}},
	{name: "the end of a suffix is no operand",
		rules: `s: e EOF; e: e '=' value | e '+' e | '1'; value: e;`,
		texts: []string{"1=1+1", `(s (e (e "1") "=" (value (e (e "1") "+" (e "1")))))`}},
	{name: "a binary operator is tried before a suffix",
		rules: `s: e+ EOF; e: e '!' | e '!' e | '1';`,
		texts: []string{"1!1", `(s (e (e "1") "!" (e "1")))`}},
	{name: "each mode has its trivia and its tokens",
		rules: `s: (TEXT | OPEN NAME+ CLOSE)* EOF;`,
		lexer: `OPEN: '<' -> pushMode(Tag); TEXT: ~'<'+; mode Tag; CLOSE: '>' -> popMode; KEY: 'key'; NAME: [a-z]+;` + skipSpace,
		texts: []string{" < a b > ", `(s " " "<" "a" "b" ">" " ")`, "<key>", "refused"}},
	{name: "hidden text in a mode of its own stays there",
		rules: `s: ID+ EOF;`,
		lexer: `ID: [a-z]+; HASH: '#' -> skip, pushMode(Line); mode Line; END: ';' -> skip, popMode; REST: ~';'+ -> skip;`,
		texts: []string{"a#1 2;b#3", `(s "a" "b")`, "a1", "refused"}},
	{name: "more", loss: "are now one regex",
		rules: `s: (ID | STRING)+ EOF;`,
		lexer: `ID: [a-z]+; OPEN: '<' -> more, mode(In); mode In; STRING: '>' -> mode(DEFAULT_MODE); ESCAPE: '\\' . -> more; ANY: . -> more;`,
		texts: []string{`a<b\>c>d<>`, `(s "a" "<b\\>c>" "d" "<>")`}},
	{name: "a token with more competes by its first part", loss: "are now one regex",
		rules: `s: (DECLARATION ID '?>' | NOTE)* EOF;`,
		lexer: `DECLARATION: '<?x '; OPEN: '<?' [a-z] -> more, pushMode(In); ID: [a-z]; CLOSE: '?>'; mode In; NOTE: '?' '>' -> popMode; ANY: . -> more;`,
		texts: []string{"<?x a?><?y a?>", `(s "<?x " "a" "?>" "<?y a?>")`}},
	{name: "a rule that never finishes", loss: "loop can never finish",
		rules: `s: 'a' loop? EOF; loop: '(' loop ')';`,
		texts: []string{"a", `(s "a")`}},
	{name: "a line break ends a mode", loss: "the rules do not tell",
		rules: `s: (KEY IS VALUE?)* EOF;`,
		lexer: `KEY: [a-z]+; IS: '=' -> mode(Value); mode Value; VALUE: ~'\n'+; END: '\n' -> skip, mode(DEFAULT_MODE);`,
		texts: []string{"a=\nb=c=d\ne=f", `(s "a" "=" "b" "=" "c=d" "e" "=" "f")`}},
	{name: "one rule in two modes", loss: "the rules do not tell",
		rules: `s: (e NL)* EOF; e: N (NL* PLUS N)* NL?? | OPEN e CLOSE;`,
		lexer: `N: '1'; PLUS: '+'; NL: '\n'; OPEN: '(' -> pushMode(In);
			mode In; CLOSE: ')' -> popMode; IN_N: N -> type(N); IN_PLUS: PLUS -> type(PLUS); IN_NL: NL -> skip;`,
		texts: []string{"(1\n+\n1\n)\n", `(s (e "(" (e "1" "+" "1") ")") "\n")`, "1+\n1\n", "refused"}},
	{name: "code enters a mode", loss: "the commands do not tell when the lexer is in Raw",
		rules: `s: OPEN RAW EOF;`,
		lexer: `OPEN: '<' {enter();}; mode Raw; RAW: .+;`,
		texts: []string{"<a b", `(s "<" "a b")`}},
	{name: "a token with a predicate is read where it can be taken", loss: "this predicate is code",
		rules: `s: (N | REGEX) ('/' N)* EOF; N: [0-9]; REGEX: '/' {possible()}? [0-9]+ '/';`,
		texts: []string{"1/2/3", `(s "1" "/" "2" "/" "3")`, "/1//2", `(s "/1/" "/" "2")`}},
	{name: "a predicate on the column", loss: "starts a line",
		rules: `s: ID+ EOF; C: {getCharPositionInLine() == 0}? 'c' ~'\n'* -> skip; ID: [a-z]+; WS: [ \n] -> skip;`,
		texts: []string{"c a\nb c d", `(s "b" "c" "d")`}},
	{name: "indentation that code makes", loss: "taken to be as in Python",
		rules: `s: line+ EOF; line: ID ('(' ID* ')')? NL (INDENT line+ DEDENT)?; `,
		lexer: `options {superClass=Base;} tokens {INDENT, DEDENT} ID: [a-z]+; OPEN: '('; CLOSE: ')'; NL: '\n' ' '* {measure();};` + skipSpace + ` OTHER: .;`,
		texts: []string{"a(b\nc)\n  d\n\ne\n", `(s (line "a" "(" "b" "c" ")" (line "d")) (line "e"))`}},
	{name: "a derived property",
		rules: `s: ID EOF; ID: [\p{ID_Start}] [\p{ID_Continue}]*;`,
		texts: []string{"℘é·1", `(s "℘é·1")`}},
	{name: "a helper that ends in EOF is not the start",
		rules: `s: row+; row: W end; end: '\n' | EOF; W: [a-z]+;`,
		texts: []string{"a\nb", `(s (row "a" (end "\n")) (row "b" (end)))`}},
}

func (c antlrCase) combined() string { return "grammar P; " + c.rules + " " + c.lexer }

func (c antlrCase) files() []string {
	if c.lexer == "" {
		return []string{c.combined()}
	}
	return []string{"parser grammar P; options {tokenVocab=L;} " + c.rules, "lexer grammar L; " + c.lexer}
}

func TestANTLRKeepsItsMeaning(t *testing.T) {
	for _, c := range antlrCases {
		t.Run(c.name, func(t *testing.T) {
			result := importText(t, "P.g4", c.files()...)
			if got := result.report(); !strings.Contains(got, c.loss) || c.loss == "" && got != "" {
				t.Errorf("the report is %q, want %q", got, c.loss)
			}
			g := clean(t, result.Text)
			for i := 0; i < len(c.texts); i += 2 {
				if got := sexp(g, c.texts[i]); got != c.texts[i+1] {
					t.Errorf("%s%q gives %s, want %s", result.Text, c.texts[i], got, c.texts[i+1])
				}
			}
		})
	}
}

func TestSlipsInLexers(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, c := range antlrCases {
		for range 4 {
			survive(t, "P.g4", mutate.Slip(rng, c.combined()))
		}
	}
}

// TestRulesThatDoubleOneAnother would take for ever if a rule were written out for each use.
func TestRulesThatDoubleOneAnother(t *testing.T) {
	testenv.Cap(t, 512)
	for _, last := range []string{`'a'`, `'a'?`, `'a' EOF`, `'(' T0 ')' | 'a' .*? 'b'`} {
		source := "grammar P; s: T0;"
		for i := range 40 {
			source += fmt.Sprintf(" T%d: T%d T%[2]d?;", i, i+1)
		}
		if got := importText(t, "P.g4", source+" T40: "+last+";").report(); !strings.Contains(got, "limit") {
			t.Errorf("%s gives %s", last, got)
		}
	}
}

func TestANTLRIsReadable(t *testing.T) {
	text := importText(t, "P.g4", `grammar MyParser; s: (IF | NUM | TEXT | BOOL | '+')* EOF; IF: I F; BOOL: 'yes' | 'no'; NUM: '0'..'9' | '_';
		TEXT: '"' ~'"'* '"'; fragment I: [iI]; fragment F: 'f' | 'F'; NOTE: '#' ~'\n'* -> skip;`).Text
	text = strings.Join(strings.Fields(text), " ")
	for _, want := range []string{
		`@language my "*.my";`, `IF: "if"i; BOOL:`, `NUM: /[0-9_]/;`, `"/; NOTE:`, `@compete $any;`, `@highlight comment NOTE;`,
		`@highlight string TEXT;`, `@highlight number NUM;`, `@highlight keyword BOOL;`, `@highlight operator "+";`,
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %s in %s", want, text)
		}
	}
}

func TestStart(t *testing.T) {
	for _, c := range []struct{ name, source, start, want string }{
		{"a.g4", `grammar a; one: 'a' EOF; all: b c EOF; b: 'b'; c: 'c';`, "", "@start all;"},
		{"a.g4", `grammar a; one: 'a' EOF; all: b c EOF; b: 'b'; c: 'c';`, "c", "@start c;"},
		{"a.y", `%% s: t.x; t.x: 'a';`, "t.x", "@start t_x;"},
		{"a.gram", "start: b\nb: 'b'", "b", "@start b;"},
		{"a.g4", `grammar a; s: A; A: 'a';`, "A", `no rule called "A"`},
		{"a.y", `%% s: 'a';`, "t", `no rule called "t"`},
	} {
		notation, _ := NotationOf(c.name)
		result, err := Import(t.Context(), notation, Options{Start: c.start}, &diag.File{Path: c.name, Text: c.source})
		if got := fmt.Sprint(result, err); !strings.Contains(got, c.want) {
			t.Errorf("%s from %q gives %s, want %s", c.source, c.start, got, c.want)
		}
	}
}

func TestImportsOverrideDepthFirst(t *testing.T) {
	result := importText(t, "P.g4", `parser grammar P; options {tokenVocab='gen/L';} s: N;`, `lexer grammar L; import X, Y; A: 'a';`,
		`lexer grammar X; import Z; B: 'b';`, `lexer grammar Y; N: 'y';`, `lexer grammar Z; N: 'z';`)
	if got := sexp(clean(t, result.Text), "z") + result.report(); got != `(s "z")` {
		t.Error(got)
	}
}

func TestLicencesAreKept(t *testing.T) {
	const licence = "/* Mine.\n * Keep this. */\n\n// $antlr-format columnLimit 150\n"
	for want, result := range map[string]*Result{
		"// Mine.\n// Keep this.\n\n@language p":               importText(t, "P.g4", licence+`parser grammar P; s: A;`, licence+`lexer grammar L; A: 'a';`),
		"// Mine.\n// Keep this.\n\n// Theirs.\n\n@language p": importText(t, "P.g4", licence+`parser grammar P; s: A;`, `/* Theirs. */ lexer grammar L; A: 'a';`),
		"// Mine.\n// Keep this.\n\n@language a":               importText(t, "a.y", "#line 1 \"b.y\"\n"+licence+`%% s: 'a';`),
		"@language a":                                          importText(t, "a.gram", "# The rule's own.\nstart: 'a'"),
	} {
		if !strings.HasPrefix(result.Text, want) {
			t.Errorf("%s%s does not start with %q", result.report(), result.Text, want)
		}
	}
}

func TestFilesBesideAreFollowed(t *testing.T) {
	folder := map[string]string{
		"L.g4":    `lexer grammar L; import Base, Gone; options {caseInsensitive=true;} A: 'x';`,
		"Base.g4": `lexer grammar Base; import L; A: 'a'; B: 'b';`,
	}
	beside := func(_ *diag.File, name string) (*diag.File, error) {
		if folder[name] == "" {
			return nil, fs.ErrNotExist
		}
		return &diag.File{Path: name, Text: folder[name]}, nil
	}
	result, err := Import(t.Context(), ANTLR, Options{Beside: beside}, &diag.File{Path: "P.g4", Text: `parser grammar P; options {tokenVocab=L;} s: A B;`})
	if err != nil {
		t.Fatal(err)
	}
	if got := sexp(clean(t, result.Text), "xB") + " " + result.report(); got != `(s "x" "B") L.g4:1:31: Gone.g4 is not beside this file; name it too`+"\n" {
		t.Error(got)
	}
}
