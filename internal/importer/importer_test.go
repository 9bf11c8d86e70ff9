package importer

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gzl/analysis/diag"
	"gzl/internal/analysis/format"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/lr/automaton"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/dev/mutate"
	"gzl/internal/dev/oracle"
	"gzl/internal/dev/reference"
	"gzl/internal/dev/testenv"
	"gzl/parser"
)

var update = flag.Bool("update", false, "rewrite the expected output under testdata")

var fixtures = []string{"calc.y", "Calc.g4", "calc.gram"}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func importText(t testing.TB, name string, texts ...string) *Result {
	t.Helper()
	notation, _ := NotationOf(name)
	var files []*diag.File
	for _, text := range texts {
		files = append(files, &diag.File{Path: name, Text: text})
	}
	result, err := Import(t.Context(), notation, Options{}, files...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (r *Result) report() string {
	var out strings.Builder
	for _, fault := range r.Errors {
		fmt.Fprintf(&out, "%s: %s: %s\n", fault.Span, fault.Code, fault.Message)
	}
	for _, loss := range r.Losses {
		fmt.Fprintf(&out, "%s: %s\n", loss.Span, loss.Message)
	}
	return out.String()
}

// clean compiles a grammar that must have no errors, and no warnings but for what is unused.
func clean(t *testing.T, text string) *parser.Grammar {
	t.Helper()
	result, err := pipeline.CompileText(t.Context(), text)
	if err != nil {
		t.Fatal(err)
	}
	report, err := result.Check(t.Context())
	if err != nil || diag.HasErrors(report.Diagnostics) {
		t.Fatalf("%v %v\n%s", err, report.Diagnostics, text)
	}
	return result.Parser
}

func sexp(g *parser.Grammar, text string) string {
	tree, err := g.Parse([]byte(text), parser.Options{})
	if err != nil {
		return "refused"
	}
	return tree.String()
}

func TestFixtures(t *testing.T) {
	for _, name := range fixtures {
		text, golden := readFile(t, "testdata/"+name), "testdata/"+name+".want"
		result := importText(t, name, text)
		got := result.Text + "\n" + result.report()
		if *update {
			if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got != readFile(t, golden) {
			t.Errorf("%s gives\n%s", name, got)
		}
		clean(t, result.Text)
		saved := importText(t, name, diag.ByteOrderMark+strings.ReplaceAll(strings.TrimSpace(text), "\n", "\r\n"))
		if saved.Text+"\n"+saved.report() != got {
			t.Errorf("%s with a byte order mark and CRLF gives\n%s\n%s", name, saved.Text, saved.report())
		}
	}
}

func TestImportedGrammarsParse(t *testing.T) {
	for _, c := range []struct{ name, grammar, text, want string }{
		{"a.y", `%left '-' %right '^' %% e: e '-' e | e '^' e | 'n';`, "n-n-n^n^n", `(e (e (e "n") "-" (e "n")) "-" (e (e "n") "^" (e (e "n") "^" (e "n"))))`},
		{"a.y", `%% s: 'i' s | 'i' s 'e' s | 'x';`, "i i x e x", `(s "i" (s "i" (s "x") "e" (s "x")))`},
		{"a.y", `%left '+' %% e: e '+' 'n' | 'n';`, "n+n", `(e (e "n") "+" "n")`},
		{"a.y", `%token IF "'if'" %% s: IF 'x';`, "if x", `(s "if" "x")`},
		{"a.y", `%precedence LOW %precedence ')' %% e: '(' e ')' | q %prec LOW; q: '(' q ')' | '(' 's' ')';`, "((s))", `(e (q "(" (q "(" "s" ")") ")"))`},
		{"a.y", `%precedence ')' %precedence HIGH %% e: '(' e ')' | q %prec HIGH; q: '(' q ')' | '(' 's' ')';`, "((s))", `(e "(" (e (q "(" "s" ")")) ")")`},
		{"a.y", `%precedence LOW %left '+' %% e: e '+' e | 'f' e done | 'n'; done: %prec LOW;`, "f n+n", `(e "f" (e (e "n") "+" (e "n")) (done))`},
		{"a.y", `%left '+' %precedence HIGH %% e: e '+' e | 'f' e done | 'n'; done: %prec HIGH;`, "f n+n", `(e (e "f" (e "n") (done)) "+" (e "n"))`},
		{"a.y", `%left '+' %left '*' %% e: e '+' e | e '*' e | e op '!' | 'n'; op: '+' | '*';`, "n+n*!+!", `(e (e (e "n") "+" (e (e "n") (op "*") "!")) (op "+") "!")`},
		{"a.y", `%% e: e '-' e | 'n';`, "n-n-n", `(e (e "n") "-" (e (e "n") "-" (e "n")))`},
		{"a.y", `%left '!' %% e: e e | '!' e ';' | '1';`, "1 !1; !1;", `(e (e "1") (e (e "!" (e "1") ";") (e "!" (e "1") ";")))`},
		{"a.y", `%{ char *s = "%}"; /* %} */ %} %% s: 'x';`, "x", `(s "x")`},
		{"a.y", `%% s: 'x' | useless; useless: useless 'y';`, "x", `(s "x")`},
		{"a.y", `%% s: b | a; a: 'x'; b: 'x';`, "x", `(s (a "x"))`},
		{"a.y", `%% pair: e '=' e | e; e: 'y' e | 'y' e '=' e | 'n';`, "y n = n", `(pair (e "y" (e "n") "=" (e "n")))`},
		{"a.g4", `grammar a; e: e '*' e | e '+' e | 'n';`, "n+n*n+n", `(e (e (e "n") "+" (e (e "n") "*" (e "n"))) "+" (e "n"))`},
		{"a.g4", `grammar a; s: a | b; a: 'x'; b: 'x' | 'y';`, "x", `(s (a "x"))`},
		{"a.g4", `grammar a; s: 'if' ID | ID ID; ID: [a-z]+; WS: ' ' -> skip;`, "a if", "refused"},
		{"a.g4", `grammar a; options {caseInsensitive=true;} s: 'go' ID; ID: [a-z]+; WS: ' ' -> skip;`, "GO Far", `(s "GO" "Far")`},
		{"a.g4", `grammar a; s: T; T: [\]\-^$/]+ '\'' ' ' '\u{1F600}' 'ab'?;`, "]-^$/' 😀ab", `(s "]-^$/' 😀ab")`},
		{"a.g4", `lexer grammar a; A: 'a'; B: 'b'+;`, "abb", `(tokens "a" "bb")`},
		{"a.gram", `start: 'if' NAME | "as" NAME`, "if as", `(start "if" "as")`},
		{"a.gram", `start: 'if' NAME | "as" NAME`, "as if", "refused"},
		{"a.gram", "start: a* b* $\na: '1'\nb: '1' | '2'", "1 2", `(start (a "1") (b "2"))`},
	} {
		result := importText(t, c.name, c.grammar)
		if got := sexp(clean(t, result.Text), c.text); got != c.want {
			t.Errorf("%s\n%s%q gives %s, want %s", c.grammar, result.Text, c.text, got, c.want)
		}
	}
}

func TestALexerAndAParserFile(t *testing.T) {
	const rules, tokens = `parser grammar P; options {tokenVocab=L;} s: A '+' EOF;`, `lexer grammar L; A: 'a'+; PLUS: '+';`
	result := importText(t, "P.g4", rules, tokens)
	if got := sexp(clean(t, result.Text), "aa+"); got != `(s "aa" "+")` || len(result.Losses) > 0 {
		t.Errorf("%s\n%s", got, result.report())
	}
	if got := importText(t, "P.g4", rules).report(); !strings.Contains(got, "P.g4:1:39: L.g4 is not beside this file") {
		t.Error(got)
	}
}

func TestControlCharactersInACommentAreMadeVisible(t *testing.T) {
	if text := importText(t, "a.y", "%%\n/* red\x1b[31m */\ns: 'a';").Text; !strings.Contains(text, "// red") || strings.Contains(text, "\x1b") {
		t.Errorf("%q", text)
	}
}

func TestFaults(t *testing.T) {
	testenv.Cap(t, 256)
	for _, c := range []struct{ name, grammar, want string }{
		{"a.y", "%%\ns: t;", "a.y:2:4: undefined: t is not a token and has no rules"},
		{"a.y", "%token s\n%%\nt: s; s: ;", "a.y:3:7: duplicate: s is a token, and cannot have a rule"},
		{"a.y", "%left 'a'\n%right 'a'\n%%\ns: 'a';", "a.y:2:8: duplicate: 'a' has a precedence already"},
		{"a.y", "%%\n", "a.y:1:1: syntax: the grammar has no rules"},
		{"a.y", "%%\ns: { open;", "a.y:2:11: syntax: "},
		{"a.y", "%% s: " + strings.Repeat("{", MaxDepth+1), "limit: "},
		{"a.y", "%%\ns: \"caf\xe9\";", "a.y:2:8: the file is not UTF-8"},
		{"a.g4", "grammar a;", "a.g4:1:1: syntax: the grammar has no rules"},
		{"a.g4", "grammar a;\ns: t;", "a.g4:2:1: the imported grammar has error[undefined]"},
		{"a.gram", "start: a $\na: '1' | '1' '2'", `a.gram:2:1: the imported grammar accepts "1 2", which a PEG refuses`},
		{"a.gram", "start 'x'", "a.gram:1:7: syntax: "},
		{"a.gram", strings.Repeat(" ", MaxFileSize+1), "a.gram:1:1: limit: the file is larger than 8 MiB"},
	} {
		if got := importText(t, c.name, c.grammar).report(); !strings.Contains(got, c.want) {
			t.Errorf("%.40q gives %s, want %s", c.grammar, got, c.want)
		}
	}
}

// TestYaccSaysWhereItAcceptsMore has grammars in which a conflict is settled against the only way to read some text, and others.
func TestYaccSaysWhereItAcceptsMore(t *testing.T) {
	const mysterious = `%% s: '(' a ')' | '(' b ']' | '[' a ']' | '[' b ')'; a: '1'; b: '1';`
	for grammar, want := range map[string]string{
		`%nonassoc '<' %% e: e '<' e | '1';`:            "1:1: yacc refuses a chain",
		`%% s: a ','; a: '1' | '1' ',';`:                "1:17: yacc settles this alternative against ','",
		`%right '+' %% s: e '+' '!'; e: e '+' e | '1';`: "1:32: yacc settles this alternative against '+'",
		`%% s: a ',' '!' | b ',' '?'; a: '1'; b: '1';`:  "1:41: yacc settles this alternative against ','",
		mysterious:                                                "1:65: yacc settles",
		`%define lr.type ielr ` + mysterious:                      "",
		`%left '+' %% s: e '+' '!'; e: e '+' e | '1';`:            "",
		`%right '+' %left '*' %% e: e '+' e | e '*' e | '1';`:     "",
		`%% s: '?' s | '?' s ':' s | '{' l '}'; l: %empty | l s;`: "",
	} {
		var got string
		for _, loss := range importText(t, "a.y", grammar).Losses {
			if strings.HasPrefix(loss.Message, "yacc") {
				got += fmt.Sprintf("%s: %s", loss.Span, loss.Message)
			}
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s gives %q, want %q", grammar, got, want)
		}
	}
}

func TestTheNotationsAreClean(t *testing.T) {
	for _, notation := range []Notation{Yacc, ANTLR, Pegen} {
		result, err := pipeline.Compile(t.Context(), os.DirFS("notations"), string(notation)+".gzl")
		if err != nil {
			t.Fatal(err)
		}
		if report, err := result.Check(t.Context()); err != nil || len(report.Diagnostics) > 0 {
			t.Errorf("%s: %v %v", notation, err, report.Diagnostics)
		}
	}
}

// TestYaccKeepsTheLanguage writes random grammars as yacc, and imports them again.
func TestYaccKeepsTheLanguage(t *testing.T) {
	for seed := range uint64(40) {
		drawn := oracle.Seeded(seed)
		imported := importText(t, "a.y", drawn.Yacc())
		if _, faults := grammar.FromText(imported.Text); diag.HasErrors(faults) {
			t.Fatalf("%v\n%s", faults, imported.Text)
		}
		before, after := reference.Must(drawn.String()), reference.Must(imported.Text)
		for _, text := range oracle.Texts("abc", 4) {
			if before.Derives(text) != after.Derives(text) {
				t.Fatalf("%q:\n%s\n%s", text, drawn.Yacc(), imported.Text)
			}
		}
	}
}

func TestYaccLettersTouch(t *testing.T) {
	g := clean(t, importText(t, "a.y", "%%\ns: 'a' s 'b' | '0' '1';").Text)
	if _, err := g.Parse([]byte("aa01b b"), parser.Options{}); err != nil {
		t.Error(err)
	}
}

var standIn = regexp.MustCompile(`(?m)^(\w+): +.*// to be supplied$`)

// TestBisonsExamples needs the examples that bison installs with its documentation.
func TestBisonsExamples(t *testing.T) {
	testenv.Need(t, "bison")
	prefix := filepath.Dir(strings.TrimSpace(testenv.Run(t, ".", "bison", "--print-datadir")))
	const number, name, sum = `/\d+ (\. \d+)?/`, `/[a-z]+/`, "1 + 2 * (3 - 4)"
	patterns := map[string]string{
		"NUM": number, "NUMBER": number, "VAR": `/[a-z]/`, "FUN": `/sin | cos/`, "IDENTIFIER": name, "ID": name,
		"TYPENAME": `/[A-Z]\w*/`, "EOL": `"\n"`, "STR": `/\( [^()]* \)/`, "TEXT": name, "EXIT": `"exit"`,
	}
	for path, input := range map[string]string{
		"c/rpcalc/rpcalc.y":      "4 9 +\n3 7 + 3 4 5 * + - n\n",
		"c/calc/calc.y":          sum + "\n\n",
		"c/pushcalc/calc.y":      sum + "\n",
		"c/lexcalc/parse.y":      sum + "\n",
		"c/mfcalc/mfcalc.y":      "x = sin(3.14) ^ -2\n",
		"c/reccalc/parse.y":      "1 + (2 * 3) * -4\n",
		"c/bistromathic/parse.y": "x = cos(0) * 2 ^ 3",
		"c/glr/c++-types.y":      "T x = y + z; x = T(y);",
		"c++/calc++/parser.yy":   "one := 1 two := one + 1 two * (two - 1)",
		"c++/simple.yy":          "a 1 b",
		"c++/variant.yy":         "a 1 b",
		"c++/variant-11.yy":      "a 1 b",
		"java/simple/Calc.y":     sum + " = -1\n",
		"java/calc/Calc.y":       sum + " = -1\n",
		"d/simple/calc.y":        sum + "\n",
		"d/calc/calc.y":          sum + "\n",
	} {
		text, err := os.ReadFile(filepath.Join(prefix, "doc/bison/examples", path))
		if err != nil && os.Getenv("CI") != "true" {
			t.Skip(err)
		}
		result := importText(t, path, string(text))
		supplied := standIn.ReplaceAllStringFunc(result.Text, func(line string) string {
			token := standIn.FindStringSubmatch(line)[1]
			return token + ": " + patterns[token] + ";"
		})
		compiled, err := pipeline.CompileText(t.Context(), supplied)
		if err != nil || compiled.Parser == nil || sexp(compiled.Parser, input) == "refused" || sexp(compiled.Parser, "* "+input) != "refused" {
			t.Errorf("%s: %v %v\n%s%s", path, err, compiled.Diagnostics, supplied, result.report())
		} else if !strings.Contains(path, "glr") { // that one is ambiguous on purpose
			clean(t, supplied)
		}
	}
}

// survive asserts what holds for any input: errors or a formatted grammar, and places that lie in the file.
func survive(t *testing.T, name, text string) {
	result := importText(t, name, text)
	if (result.Text == "") == (len(result.Errors) == 0) {
		t.Fatalf("%q gives %q and %v", text, result.Text, result.Errors)
	}
	if again, faults := format.Source(&diag.File{Text: result.Text}); result.Text != "" && (again != result.Text || len(faults) > 0) {
		t.Fatalf("%q gives\n%s\nwhich formats as\n%s\n%v", text, result.Text, again, faults)
	}
	for _, fault := range result.Errors {
		if fault.Code == diag.Syntax && strings.HasPrefix(fault.Message, "as .gzl") {
			t.Fatalf("%q is translated wrongly: %s", text, fault.Message)
		}
	}
	for _, loss := range result.Losses {
		if loss.Span.File == nil || loss.Span.End > len(text) {
			t.Fatalf("%q: %q is out of place", text, loss.Message)
		}
	}
	if notation, _ := NotationOf(name); notation == Yacc {
		if source, _, _ := ReadYacc(&diag.File{Text: text}); source != nil {
			report, err := source.Report(t.Context(), automaton.LALR)
			if err == nil && report.Text(strings.Clone) == "" {
				t.Fatalf("%q has no report", text)
			}
		}
	}
}

func TestSlips(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, name := range fixtures {
		for range 30 {
			survive(t, name, mutate.Slip(rng, readFile(t, "testdata/"+name)))
		}
	}
}

func fuzz(f *testing.F, name string, small string) {
	f.Add(readFile(f, "testdata/"+name))
	f.Add(small)
	f.Fuzz(func(t *testing.T, text string) { survive(t, name, text) })
}

func FuzzYacc(f *testing.F) {
	fuzz(f, "calc.y", `%token A 0 "a" %left 'b' %start s %% s: s 'b' s {} | "a" %prec 'b' | error;`)
}

func FuzzANTLR(f *testing.F) {
	for _, c := range antlrCases {
		f.Add(c.combined())
	}
	fuzz(f, "Calc.g4", `grammar a; s: s x=. s #L | ~A*? EOF; A: ~[a-b] 'a'..'c' B -> skip; fragment B: (A|);`)
}

func FuzzPegen(f *testing.F) {
	fuzz(f, "calc.gram", "s: &a ','.s+ ~ [NAME] $ | &&'a' {}\na: (s | INDENT)*")
}
