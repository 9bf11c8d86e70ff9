package parser_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gzl/grammars"
	"gzl/internal/dev/mistake"
	"gzl/internal/dev/specimen"
	"gzl/internal/dev/testenv"
	"gzl/parser"
)

const (
	query = `@allow space, comment in s; @word name; s -> ("select"i name +(",") "from"i name ("where"i test +("and"i))? ";")*;
		test -> name ("=" | ">") (string | number); name: /[a-z]+/i; number: /\d+/; string: /' ([^'] | '')* '/;
		space: /\s+/; comment: /\/\* .*? \*\//; @reserve name "select"i "from"i "where"i "and"i;`
	tags = `@allow space in s; s -> element*; element -> "<" open (empty | ">" (element | word)* "</" close ">");
		open: /(?<tag> \w+)/; close: /\k<tag>/ !/\w/ ends tag; empty: "/>" ends tag; word: /\w+/; space: /\s+/;`
	columns = `@allow space in s; s -> mapping; mapping -> $align entry ($margin entry)* $dedent;
		entry -> key (&key mapping | word | "[" word *(",") "]"); key: /\w+:/; word: /\w+/; space: /\s+/;`
	script = `@allow space in s ... body; @insert document for opener; @word word; @reserve word "if" "then" "fi";
		s -> line*; line -> (command | "if" command ";" "then" line+ "fi")? "\n" body*; command -> word (word | opener)*;
		body -> document (text | "\n")* terminator; opener: /<< (?<tag> \w+)/; terminator: $bol /\k<tag>/ !/[^\n]/ ends tag;
		text: /[^\n]+/; word: /\w+/; space: /[ ]+/;`
)

// fixed applies the repairs of some errors.
func fixed(text string, errs []*parser.Error) string {
	for _, err := range slices.Backward(errs) {
		for _, e := range slices.Backward(err.Repair) {
			text = text[:e.Start] + e.Text + text[e.End:]
		}
	}
	return text
}

// In these texts, what the fix inserts is written ⟨so⟩ and what it deletes «so».
func TestMistakes(t *testing.T) {
	const goTail, luaTail = "func last() { println(1, 2, 3) }\n", "\nlocal last = f(1, 2, 3)\nreturn last\n"
	longLines := strings.Repeat("    call(\"a\\n\", 1)\n", 40)
	for _, c := range []struct{ grammar, text, want string }{
		{"json", `{"a": 1⟨,⟩ "b": 2}`, `1:9: missing "," before '"b"'`},
		{"json", `{"a": [1, 2⟨]⟩}`, `1:7: this "[" is not closed`},
		{"json", `[[[[[[1⟨]]]]]]⟩`, `1:6: this "[" is not closed`},
		{"json", `{"a": 1,«,» "b": 2}`, `1:9: unexpected ","; expected a string`},
		{"json", `[{"a"«;»⟨:⟩ 1}, 2]`, `1:6: unexpected ";"; expected ":"`},
		{"json", `{"a": , "b": 2}`, `1:7: expected a value before ","`},
		{"json", "{\n\"a\"\n\"b\": 2\n}", `2:4: missing ":" at the end of the line`},
		{"json", "{\n\"a\": \"b⟨\"⟩,\n\"c\": 2\n}", `2:6: this string is not closed`},
		{"go", "package p\nfunc a() {\n\tf(\"x⟨\"⟩)\n}\n" + goTail, `3:4: this string is not closed`},
		{"go", "package p\nfunc a() {\n\tf(\"x⟨\"⟩, \"y\")\n}\n" + goTail, `3:4: this string is not closed`},
		{"go", "package p\nfunc a() {\n\tf(1, \"half⟨\")⟩\n}\n" + goTail, `3:7: this string is not closed`},
		{"go", "package p\nvar a = `x⟨`⟩\n" + goTail, `2:9: this string is not closed`},
		{"go", "package p\n/* a\n   b c⟨*/⟩\n" + goTail, `2:1: this comment is not closed`},
		{"go", "package p\nfunc a() {\n\tif b {⟨}⟩\n}\n" + goTail, `3:7: this "{" is not closed`},
		{"go", "package p\nfunc a() {\n\tif b {\n\t\tc()⟨\n\t}⟩\n\td()\n}\n" + goTail, `3:7: this "{" is not closed`},
		{"go", "package p\nfunc a() {\n\tx :=\n\ty := 2\n}\n" + goTail, `3:6: expected an expression at the end of the line`},
		{"python", "if a⟨:⟩\n    b()\nelse:\n    c()\n", `1:5: missing ":" at the end of the line`},
		{"python", "x = f(1⟨)⟩\n\nclass K:\n    pass\n", `1:6: this "(" is not closed`},
		{"python", "def f(a, b⟨):⟩\n    self.a = 1\n    return 2\n", `1:6: this "(" is not closed`},
		{"python", "f(a «some words pasted just here»)\nif b:\n    pass\n", `1:5: unexpected "some"`},
		{"python", "def f():\n    \"\"\"Say it.⟨\"\"\"⟩\n" + longLines + "def g():\n    \"\"\"Say more.\"\"\"\n", `2:5: this string is not closed`},
		{"python", "if a:\n    b()\n«esle»⟨else⟩:\n    c()\n", `3:1: "esle" should be "else"`},
		{"python", "x = (1 + ) * 2\n", `1:10: expected an expression before ")"`},
		{"javascript", "let a = `b${c}⟨`⟩\nf(`d e`, 1, 2, 3)\n", `1:15: this string is not closed`},
		{"rust", "/* a /* b */ c⟨*/⟩\nfn f() {}\n", `1:1: this comment is not closed`},
		{"lua", "if a then b()⟨ end⟩", `1:1: this "if" has no "end"`},
		{"lua", "x = [==[a b⟨]==]⟩" + luaTail, `1:5: this long string is not closed`},
		{"lua", "--[[ a\nb c d⟨]]⟩" + luaTail, `1:1: this comment is not closed`},
		{"lua", "x = ⟨'⟩?'" + luaTail, `1:5: missing "'" before "?"`},
		{query, "SELECT a «FORM»⟨FROM⟩ t;", `1:10: "FORM" should be "FROM"`},
		{query, "select a from t⟨;⟩\n\nselect b from u;", `1:16: missing ";" at the end of the line`},
		{query, "select a from t where b = 'John Smith⟨'⟩ and age > 30;", `1:27: this string is not closed`},
		{query, "select a from t where b = 'x⟨'⟩;\n" + strings.Repeat("select a from t;\n", 40) + "select a from t where b = 'y';", `1:27: this string is not closed`},
		{tags, "<a><b>one</«c»⟨b⟩> two</a>", `1:12: unexpected "c"; expected "b"`},
		{tags, "<a><b>one two⟨</b>⟩</a><c>three four five six</c>", `1:5: this "b" has no "</b>"`},
		{"xml", "<a>\n <b>one</«c»⟨b⟩>\n <d x=\"1\">two</d>\n</a>\n", `2:10: unexpected "c"; expected "b"`},
		{"yaml", "a: \"b⟨\"⟩\nc: d\ne: \"f\"\n", `1:4: this string is not closed`},
		{script, "if a; then\n  b <<E\nfi\nE\n  c\n⟨fi\n⟩", `1:1: this "if" has no "fi"`},
		{"shell", "echo a\nif true\necho b\n", `2:1: this "if" is not finished`},
		{"lua", "local M = {}⟨ do⟩\nreturn M\nend\n" + strings.Repeat("local function f() end\n", 40), `1:13: missing "do" at the end of the line`},
		{"xml", "<a>\n <b «[»c='d'>e</b>\n</a>\n", `2:5: unexpected "["; expected "/>", an attribute name or ">"`},
		{"xml", "<a>\n <b>c\n d</b⟨>⟩)>\n" + strings.Repeat(" <e>f</e>\n", 300) + "</a>\n", `3:6: missing ">" before ")"`},
		{"xml", "<a>\n <b>c</b>\n <«\"»b>c\n </b>\n" + strings.Repeat(" <e>f</e>\n", 300) + "</a>\n", `3:3: unexpected '"'; expected a start name`},
		{"shell", "if a 2>&«(»1; then\n  b\nfi\nc $(d)\n", `1:9: unexpected "("; expected a word`},
		{"c", "F(a, \"b⟨\"⟩)\n" + strings.Repeat("int c(void) { return 1; }\n", 2000), `1:6: this string is not closed`},
		// These fail far from the mistake.
		{"go", "package p\nfunc a() {\n\tif b {\n\t\tc()⟨\n\t}⟩\n" + longLines + "}\n" + goTail, `3:7: this "{" is not closed`},
		{"c", "void a() {\r\n  if (b) {\r\n    c();⟨\r\n  }⟩\r\n" + strings.Repeat("  d(1, 2);\r\n", 3000) + "}\r\n", `2:10: this "{" is not closed`},
		{"go", "package p\nfunc a() {\n\tif b {\n\t\tc()⟨\n\t}⟩\n\td()\n}\n" + strings.Repeat("// Say it.\n", 40) + goTail, `3:7: this "{" is not closed`},
		{"css", "a {\n  b: calc(1px⟨)⟩;\n" + strings.Repeat("  c: d;\n", 40) + "}\n", `2:10: this "(" is not closed`},
		{"lua", "function f()\n  if a then\n    b()\n  else\n    c()⟨\n  end⟩\n" + strings.Repeat("  d(1, 2)\n", 40) + "end\n", `2:3: this "if" has no "end"`},
		{"java", "class A {\n  int a⟨;⟩\n  /**\n" + strings.Repeat("   * Say it.\n", 40) + "   */\n  int b;\n}\n", `2:8: missing ";" at the end of the line`},
		{"c", "void a() {\n  /* b⟨*/⟩\n  if (c) {\n    /* d */\n  }\n" + strings.Repeat("  e(1, 2);\n", 500) + "}\n", `2:3: this comment is not closed`},
		{"shell", "echo \"a⟨\"⟩\n" + strings.Repeat("echo \"b c\"\n", 2000), `1:6: this string is not closed`},
		{"shell", "a=\"${b:-$(c 'd'⟨)⟩}\"\n" + strings.Repeat("echo \"b c\"\n", 40), `1:9: this "$(" is not closed`},
		{"shell", "if a; «tehn»⟨then⟩\n" + strings.Repeat("  echo b c\n", 40) + "fi\n", `1:7: "tehn" should be "then"`},
		{"xml", "<a>\n <b>\n" + strings.Repeat("  <c d='e'/>\n", 40) + " <f/>⟨</b>⟩\n</a>\n", `2:3: this "b" has no "</b>"`},

		// A fix is set off from its neighbours, and none is offered that is only the cheapest way on.
		{"shell", "cat <<EOF\nhi⟨\nEOF⟩", `2:1: this text has no closing "EOF"`},
		{"yaml", "- a\n⟨- ⟩b: c\n", `2:1: missing "-" before "b:"`},
		{"sql", "INSERT⟨ INTO⟩ t VALUES (1);", `1:8: missing "INTO" before "t"`},
		{"gzl", `a -> "b⟨"⟩;`, `1:6: this string is not closed`},
		{"sql", "SELECT a FROM t WHERE;", `1:22: expected an expression before ";"`},
		{"css", "a { color⟨:⟩ red; }", `1:11: missing ":" before "red"`},
		{"javascript", "if a { b(); }\n", `1:4: unexpected "a"; expected "("`},
		{"xml", "<a x=1>\n</a>\n", `1:6: unexpected "1"; expected '"' or "'"`},
		{"yaml", "a: b«:» c\n", `1:5: unexpected ":"`},
		{`@allow gap in s; s -> "1" +(","); gap -> .x=/[ ]+/;`, "1 ⟨,⟩1", `1:3: missing "," before "1"`},
		{"lua", "if a != b then c() end\n", `1:6: unexpected "!"; expected an operator or "then"`},
		{"json", "{'a': 1}\n", `1:2: unexpected "'"; expected a string or "}"`},

		// A fix that the indentation moves is tried on the parser.
		{"go", "package p\nfunc a() {\n\tgo func() {\n\t\tb()\n\t⟨}⟩()\n" + longLines + "}\n" + goTail, `3:12: this "{" is not closed`},

		// Messages are in the terms of the language.
		{"xml", "<a/>\n«text»\n", `2:1: unexpected "text"; expected a comment, "<?" or the end of input`},
		{"xml", `<a b="1"⟨ ⟩c="2"/>`, `1:8: missing a space after '"'`},
		{"html", "<script>\nf();\n⟨</script>⟩", `3:1: missing "</script>" at the end of the input`},
		{"html", "<title>a\n<p>b</p>\n⟨</title>⟩", `3:1: missing "</title>" at the end of the input`},
		{"yaml", "x: 1\na:⟨ ⟩b\ny: 2\n", `2:2: missing a space after ":"`},
		{"yaml", "a:⟨ ⟩b\ny: 2\n", `1:2: missing a space after ":"`},
		{"shell", "case $a in\n  a) echo a⟨;;⟩\n  b) echo b ;;\nesac\n", `2:12: missing ";;" at the end of the line`},
		{"shell", "case $a in\n  a)\n    echo a⟨;;⟩\n\n  b|*)\n    echo b\n    ;;\nesac\n", `3:11: missing ";;" at the end of the line`},
		{"javascript", "x = { a: 1, «;» };\n", `1:13: unexpected ";"; expected a property or "}"`},
		{"python", "if a «=»⟨==⟩ 1:\n    pass\n", `1:6: unexpected "="; expected an operator, a comparison, ":", "if" or ":="`},
		{"toml", "a = 1 ⟨\n⟩b = 2\n", `1:7: expected a line break before "b"`},
		{"toml", "a = 1\rb = 2\n", `1:6: this line ends with a lone CR; save the input with LF or CRLF line ends`},
	} {
		text, want := marked(c.text, "⟨", "⟩", "«", "»"), marked(c.text, "«", "»", "⟨", "⟩")
		g := grammarOf(t, c.grammar)
		tree, _ := g.Parse([]byte(text), parser.Options{Recover: true})
		if got := fixed(text, tree.Errors); len(tree.Errors) != 1 || tree.Errors[0].Error() != c.want || got != want {
			t.Errorf("%.90q\n gives %v, want %s\n fixed %.90q", c.text, tree.Errors, c.want, got)
		}
		checkChunks(t, rand.New(rand.NewPCG(1, 1)), g, []byte(text))
	}
}

// marked returns a text without what lies between one pair of marks, and without the marks of another pair.
func marked(text, dropFrom, dropTo, keepFrom, keepTo string) string {
	for strings.Contains(text, dropFrom) {
		before, rest, _ := strings.Cut(text, dropFrom)
		_, after, _ := strings.Cut(rest, dropTo)
		text = before + after
	}
	return strings.NewReplacer(keepFrom, "", keepTo, "").Replace(text)
}

// coloured lists the texts of some highlight types.
func coloured(g *parser.Grammar, text string, types ...string) (texts []string, errs []string) {
	tr, _ := parseWhole(g, []byte(text), parser.Spans, parser.Options{Recover: true})
	for _, s := range tr.spans {
		if slices.Contains(types, g.Styles()[s.Style].Type) {
			texts = append(texts, fmt.Sprint(s.Start, text[s.Start:s.End]))
		}
	}
	return texts, tr.errors
}

func TestUnknownSyntaxIsNeverPutInQuotes(t *testing.T) {
	for _, name := range []string{"lua", "python", "javascript", "go", "rust", "sql"} {
		for _, text := range []string{"shared <const> *\nshared n = 1\nreturn a\n", "x = a b ? c ! d @\ny = 2\n", "f(a, ~~ ?? b c)\n"} {
			if texts, errs := coloured(bundled(t, name), text, "string", "comment"); texts != nil {
				t.Errorf("%s: %q has %q, with %v", name, text, texts, errs)
			}
		}
	}
}

func TestAConstructThatTheGrammarLacksIsOneError(t *testing.T) {
	body := strings.Repeat("        if a: f('b')  # c\n", 40)
	for _, c := range []struct{ language, rule, text string }{
		{"python", "| try ", "def f():\n    try:\n" + body + "    except E as e:\n        raise\n    except F:\n        pass\n    finally:\n        g('h')\n    return 1\n"},
		{"python", "| try ", "def f():\n    try:\n        a()\n    except E:\n        pass\nclass K:\n    pass\n"},
		{"python", "| try ", "\"\"\"Say it.\"\"\"\ntry:\n    a()\nfinally:\n    b()\ndef f():\n    \"\"\"Say more of it.\"\"\"\n"},
		{"go", "| switch ", "package p\nfunc f() {\n\tswitch a.b {\n\t// c\n\tcase 1:\n\t\treturn\n\tcase 2:\n\t\tg(\"h\")\n\t}\n\treturn\n}\n"},
		{"python", "| with ", "def f():\n    with open('a') as b, c as d:\n" + body + "    return 1\n"},
		{"lua", " | if", "function f()\n  if a then\n    b('c') -- d\n  elseif e then\n    return\n  else\n    g()\n  end\n  return 1\nend\n"},
		{"lua", " | for", "function f()\n  for k, v in pairs(t) do\n    b('c') -- d\n  end\n  return 1\nend\n"},
	} {
		want, _ := coloured(bundled(t, c.language), c.text, "keyword", "string", "comment")
		lacking, err := mistake.Without(c.language, c.rule)
		if err != nil {
			t.Fatal(err)
		}
		got, errs := coloured(lacking, c.text, "keyword", "string", "comment")
		if diff := difference(got, want); len(errs) != 1 || diff != "" {
			t.Errorf("%s without %q: %v; %s", c.language, c.rule, errs, diff)
		}
	}
}

// Each text has one bad line or lacks one, and is valid after that.
func TestAnErrorLeavesNoBlockOrCaptureOpen(t *testing.T) {
	for _, c := range []struct{ grammar, text string }{
		{tags, "<a><b><c ? ? ? = = = ? ? ?\n</b><d>one</d></a>\n<e>two three four five</e>"},
		{columns, "a:\n  b:\n    c: [d ? ? [ [ ? ? : :\n  e: f\ng:\n  h: i\n  j: k\n"},
		{columns, "a:\n    b: c\n  d: e\n    f: g\nh:\n  i: j\n"},
		{columns, "a:\n  b: c\n   d: e\n  f: g\nh:\n  i: j\n"},
		{"yaml", "a:\n  b: c\n   d: e\n  f: g\nh:\n  - i\n"},
		{"yaml", "h:\n  - i\n - j\n  - k\nl: m\n"},
		{"xml", "<a>\n <b>one\n <d x=\"1\">two</d>\n</a>\n"},
		{"shell", "f() {\n  if a; then\n    b\n  c\n}\nd \"e\"\n"},
		{"shell", "if a\n  b\nfi\necho \"x y\"\n"},
		{script, "if a; then\n  b ? ? ; ; ? ?\nfi\nc <<E\nif\nE\nd\n"},
		{"python", "class K:\n    def f(a):\n        if b ? ? ) ) ? ?\n            c()\n        d()\n    def g():\n        pass\n"},
	} {
		if _, errs := coloured(grammarOf(t, c.grammar), c.text); len(errs) != 1 {
			t.Errorf("%q: %v", c.text, errs)
		}
	}
}

// After the first, an error at a byte that no text has gets no search. So this is what a resync does alone.
func TestAResyncEndsWhatItAbandons(t *testing.T) {
	for _, c := range []struct{ grammar, text string }{
		{`@allow space in s; s -> ("<" open (s | "!" word) close ";")*; open: /(?<tag> \w+)/; close: /\/ \k<tag>/ ends tag; word: /\w+/; space: /\s+/;`, "\x01<x /x; <y /y; <z /z;\n<a <b ! \x01\x01 <c /c; /a; <d /d; <e /e;"},
		{`@allow space in s; s -> block; block -> $align item ($margin item)* $dedent; item -> word ("(" pair ")")?; pair -> $align word "=" word $dedent; word: /\w+/; space: /\s+/;`, "\x01\nx\ny\na ( b \x01\nd\ne\n"},
	} {
		for _, out := range []parser.Output{parser.Spans, parser.Events} {
			if tr, _ := parseWhole(grammarOf(t, c.grammar), []byte(c.text), out, parser.Options{Recover: true}); len(tr.errors) != 2 {
				t.Errorf("%q: %v", c.text, tr.errors)
			}
		}
	}
}

func TestBinaryFilesEarnNoSearches(t *testing.T) {
	text := make([]byte, 30_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(text)
	for _, name := range []string{"lua", "python", "json"} {
		p := bundled(t, name).NewParser(parser.Spans, parser.Options{Recover: true}, nil)
		_, _ = p.Write(text)
		if err := p.Close(); err != nil || p.Stats().Steps > 30*len(text) {
			t.Errorf("%s: %d steps, and %v", name, p.Stats().Steps, err)
		}
	}
}

// Each of these fails only at the end of the input, and is repaired near its start.
func TestManyOpenersTakeLinearWork(t *testing.T) {
	for name, line := range map[string]string{"rust": "/* a\n", "javascript": "`${ a\n", "lua": "x = [[ a\n", "go": "/* a\n"} {
		specimen.CheckSteps(t, bundled(t, name), []byte(strings.Repeat(line, 2000)))
	}
}

func TestRepairsCountTowardsTheCapOnSteps(t *testing.T) {
	tree, _ := bundled(t, "json").Parse([]byte(strings.Repeat("[1 2]", 1000)), parser.Options{Recover: true, MaxSteps: 2000})
	if last := tree.Errors[len(tree.Errors)-1]; !last.Limit || !strings.Contains(last.Message, "2000 steps") {
		t.Errorf("the last error is %v", last)
	}
}

func TestTheLongestRepair(t *testing.T) {
	testenv.Cap(t, 64)
	const rest = "and the text goes on for long enough"
	for missing, want := range map[int]bool{10: true, 11: false} {
		g := grammarOf(t, `s -> "<" `+strings.Repeat(`"-" `, missing)+`(/[a-z ]/)*;`)
		tree, _ := g.Parse([]byte("<"+rest), parser.Options{Recover: true})
		if len(tree.Errors) != 1 || tree.Errors[0].Repaired != want {
			t.Errorf("%d tokens are missing: %v", missing, tree.Errors)
		}
	}
}

func TestOneMisindentedLineIsOneError(t *testing.T) {
	for _, lines := range []string{"     a\n    b\n", "    a\n   b\n", "    a\n     b\n"} {
		text := "if x:\n" + lines + strings.Repeat("    some = more(lines)\n", 9)
		if tr, _ := parseWhole(bundled(t, "python"), []byte(text), parser.Spans, parser.Options{Recover: true}); len(tr.errors) != 1 {
			t.Errorf("%q: %v", lines, tr.errors)
		}
	}
}

func TestAnErrorAfterALongRunOfBlanks(t *testing.T) {
	for _, name := range grammars.Names() {
		for _, end := range []string{"", "?", "1 ]"} {
			survive(t, bundled(t, name), []byte(strings.Repeat(" ", 1<<16+1)+end))
		}
	}
}

func TestEveryLineGetsItsError(t *testing.T) {
	const lines = 400
	for name, parts := range map[string][3]string{
		"go":     {"package p\nfunc f() {\n", "x := g(a b)\n", "}"},
		"json":   {"[\n", "{\"a\" 1},\n", "0]"},
		"python": {"", "x = = f(a)\n", ""},
	} {
		tr, _ := parseWhole(bundled(t, name), []byte(parts[0]+strings.Repeat(parts[1], lines)+parts[2]), parser.Spans, parser.Options{Recover: true})
		if n := len(tr.errors); n < lines || n > lines+lines/10 {
			t.Errorf("%s: %d errors, first %v", name, n, tr.errors[:min(n, 3)])
		}
	}
}

func TestASkippedInputKeepsItsRoot(t *testing.T) {
	tree, _ := grammarOf(t, `@start all; one -> "1"; all -> one*;`).Parse([]byte("????????"), parser.Options{Recover: true})
	if name := tree.Root().Name(); name != "all" {
		t.Errorf("the root is %s", name)
	}
}

// Each resync goes on at a token that the predicate then refuses, so no token is ever taken.
func TestResyncsInARowAreNotRepeated(t *testing.T) {
	g := grammarOf(t, `s -> (!("a" "?") "a" | "b")*;`)
	specimen.CheckSteps(t, g, []byte(strings.Repeat("a?", 3000)))
}

func TestATokenDoesNotSeeDeletedTextBeforeIt(t *testing.T) {
	g := grammarOf(t, `s -> ("a" "-"? b ";")*; b: !"a" /b/;`)
	text := "a?b;" + strings.Repeat("a-b;", 20)
	for _, tables := range []string{"empty", "filled"} {
		tree, err := g.Parse([]byte(text), parser.Options{Recover: true})
		if err != nil {
			t.Fatal(err)
		}
		if got := fixed(text, tree.Errors); !strings.HasPrefix(got, "a-b;a-b;") {
			t.Errorf("with %s tables the repair gives %.12q", tables, got)
		}
	}
}
