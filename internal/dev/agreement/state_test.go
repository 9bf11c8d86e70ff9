package agreement

import (
	"fmt"
	"strings"
	"testing"

	"gzl/analysis"
	"gzl/parser"
)

const (
	goStatements         = "a, b := f(x[i].y, T{k: 1})\nif v := <-c; v > 0 { m[k] = func() int { return 1 } }\n"
	javascriptStatements = "const {a, b} = f((x, y) => x + y, [1, 2]);\nif (a) b.c[0] = `${a}`\n"
	typescriptStatements = "const a: A<B> = f<C>((x: X) => x as Y);\nif (a < b) c!.d = 1\n"
	luaStatements        = "local a, b = f(x[i].y, {k = 1})\nif a then t.k, b = function() return 1 end, 2 end\n"
	pythonStatements     = "  a, b = f(x[i].y, k=1)\n  if a:\n    t.k[0] += [y for y in b]\n"
)

// Each wrapper puts %s at a place where some grammar would look to its end before choosing.
var wrappers = []struct {
	language, body string
	forms          []string
}{
	{"go", goStatements, []string{
		"package p\nfunc f() {\n%s}",
		"package p\nvar v = func() {\n%s}",
		"package p\nfunc f() { g(func() {\n%s}).x = 1 }",
		"package p\nfunc f() { t[func() int {\n%s}()]++ }",
		"package p\nfunc f() { defer func() {\n%s}() }",
		"package p\nfunc f() { for x := g(func() {\n%s}); ; {} }",
		"package p\nvar v = []T{{k: a + func() {\n%s}()}}",
	}},
	{"go", "{1, \"a\"},\n", []string{"package p\nvar v = []T{\n%s}", "package p\nfunc f() { a.b = p.T{\n%s} }"}},
	{"javascript", javascriptStatements, []string{
		"function f() {\n%s}",
		"(function () {\n%s})()",
		"!function () {\n%s}()",
		"(() => {\n%s})()",
		"(async (a, b) => {\n%s})()",
		"(a = function () {\n%s})",
		"(a, {b = () => {\n%s}}) => 1",
		"f(function () {\n%s}).x = 1",
		"x = {a: f(function () {\n%s})}",
		"x = {m() {\n%s}}",
		"[function () {\n%s}]",
		"a || b + function () {\n%s}",
		"a + b + c * function () {\n%s}",
		"new X(class { m() {\n%s} })",
		"for (f(() => {\n%s});;);",
		"if (a) if (b) {} else {\n%s}",
		"async (a = function () {\n%s}) => 1",
		"@d({m() {\n%s}}) export class A {}",
		"x = <a b={() => {\n%s}}/>",
	}},
	{"javascript", "[1, 'a'],\n", []string{"x = [\n%s]", "f({k: [\n%s]})", "([\n%s])"}},
	{"typescript", typescriptStatements, []string{
		"export function f<T>(a: A): B {\n%s}",
		"f<A>(function () {\n%s})",
		"a < function () {\n%s}",
		"x = async <T>(a: A, b = () => {\n%s}): B => 1",
		"x = ({a = () => {\n%s}}: A): B => 1",
		"x = a ? (b: B): C => {\n%s} : d",
		"x = <A>(function () {\n%s})",
		"x = a as A | B + function () {\n%s}",
		"@d({m() {\n%s}}) export abstract class A {}",
		"class A { private static m(): B {\n%s} }",
		"declare namespace a {\n%s}",
	}},
	{"typescript", "a: B<C>;\n", []string{"type A = {\n%s}", "x = (a: {\n%s}) => 1", "let f: (a: {\n%s}) => B", "interface A {\n%s}"}},
	{"tsx", typescriptStatements, []string{"x = <A<B> c={() => {\n%s}}/>", "x = a ? (<b/>) : (<c>{() => {\n%s}}</c>)"}},
	{"lua", luaStatements, []string{
		"local function f()\n%s end",
		"f(function()\n%s end)",
		"f(function()\n%s end).x = 1",
		"(function()\n%s end)()",
		"x = f(function()\n%s end)",
		"return {k = a or function()\n%s end}",
	}},
	{"python", pythonStatements, []string{"def f():\n%s", "class C:\n def m(self):\n%s", "match x:\n case 1:\n%s"}},
	{"python", "(1, 'a'),\n", []string{"x = [\n%s]", "x = y = {\n%s}", "f(\n%s).x = 1", "x = f(k=[\n%s])", "x = a + b + c * [\n%s]", "a or b or [\n%s]"}},
	{"yaml", "- a: [1, b]\n  c: |\n    d\n", []string{"%s", "k:\n%sl: 1", "? k\n:\n%s", "k: &a\n%s...\n"}},
	{"yaml", "{a: [1, b]}, ", []string{"[%s]", "k: {l: [[%s]]}"}},
	{"markdown", "> a *b*\n> - c\n>\n", []string{"%s", "> - k\n%s", "---\nk\n%s", "```\n%s```", "<!--\n%s-->"}},
	{"markdown", strings.Repeat("1 | b\n", 10), []string{"%s", "> k\n%s", "k | l\n-|-\n%s"}},
	{"toml", "[1, 'a'],\n", []string{"x = [\n%s]"}},
	{"css", "a:hover { b: c(1px); }\nd: e;\n", []string{"a {\n%s}", "@media print { a:is(b) {\n%s} }"}},
	{"java", "List<A> a = f(x[i].y, z -> z + 1);\nif (a < b) c.d[0] = (int) e;\n", []string{
		"class A { @B(c = 1) public static void f() {\n%s} }",
		"class A { B b = new B() { void f() {\n%s} }; }",
		"void f() { g(() -> {\n%s}).x = 1; }",
		"void f() { x = (A) g((a, b) -> {\n%s}) ? 1 : 2; }",
		"void f() { if (a) if (b) {} else {\n%s} }",
		"void f() { switch (a) { case 1 -> {\n%s} } }",
	}},
	{"rust", "let (a, b) = f(x[i].y, T { k: 1 });\nif a < b { c.d[0] = m!(e); }\n", []string{
		"pub fn f() {\n%s}",
		"fn f() { g(|a| {\n%s}).x = 1 }",
		"fn f() { match a { _ => {\n%s} }.b() }",
		"fn f() { let a = b + async {\n%s}; }",
		"fn f() { m! {\n%s} }",
	}},
	{"c", "T *a = f(x[i].y, (U)z, MM(1));\n#if A\nif (a < b) c->d = (e) - 1;\n#endif\n", []string{
		"API T f(int a) NOTHROW {\n%s}",
		"API BOOL MAIN(int a) {\n%s}",
		"TEST(a, b) {\n%s}",
		"int f(a) int a; {\n%s}",
		"extern \"C\" { void f() {\n%s} }",
		"void f() { EACH(a, b) {\n%s} }",
		"void f() { if (a) if (b) {} else {\n%s} }",
		"void f() { switch (a) { case 1: {\n%s} } }",
		"void f() { a: for (T *b = c; ; ) {\n%s} }",
		"void f() { a = ({\n%s}); }",
	}},
	{"c", "{1, \"a\", MM(b)},\n", []string{"T a[] = {\n%s};", "void f() { T *a[] = {\n%s}; }", "void f() { a = (T[]){\n%s}; }"}},
	{"c", "void f(T) NOTHROW;\nMM(a)\nT b;\n", []string{"%s", "struct a {\n%s};", "typedef struct {\n%s} a;", "void f() { struct {\n%s} a; }"}},
	{"c", "MM(a)\n", []string{"%s", "void f() {\n%s}", "T a = {\n%s};", "enum {\n%s};"}},
	{"shell", "a[i]=$(b \"$c\" $((d + 1))) e | f <<A\n$g\nA\nif [[ a ]]; then h; fi\n", []string{
		"f() {\n%s}",
		"{\n%s} | a && b",
		"a=\"b$(\n%s)\" c",
		"a \"$(\n%s)\"b <(c)",
		"( (\n%s) )",
		"case a in b)\n%s;; esac",
		"if a; then b; else\n%sfi >c",
	}},
	{"shell", "a $b\n", []string{"cat <<A\n%sA\n", "{ a; cat <<'A'\n%sA\n}", "a=(\n%s)", "case a in b) cat <<A ;;\n%sA\nesac"}},
	{"sql", "(1, 'a', f(b)),\n", []string{
		"insert into t (a) values\n%s(1);",
		"with a as (values\n%s(1)) select 1;",
		"select a from t where a in (\n%s1) and b;",
		"select * from ((values\n%s(1)) union select 1) t;",
	}},
}

// TestStateDoesNotGrow checks that no decision looks across a function's body
// or a long literal, and that the parser keeps nothing for each statement.
func TestStateDoesNotGrow(t *testing.T) {
	for _, w := range wrappers {
		g := load(t, w.language)
		for _, form := range w.forms {
			short := peaks(t, g, fmt.Appendf(nil, form, strings.Repeat(w.body, 3)))
			long := peaks(t, g, fmt.Appendf(nil, form, strings.Repeat(w.body, 300)))
			if exceeds(long, short) {
				t.Errorf("%s, %q: %+v around a short body, but %+v around a long one", w.language, form, short, long)
			}
		}
	}
}

// TestStatsSeeLookahead makes sure that the test above would notice a decision or a predicate that looks far.
func TestStatsSeeLookahead(t *testing.T) {
	for _, start := range []string{`s -> a "=" | b ";";`, `s -> &(a "=") b "=" | b ";";`} {
		result, err := analysis.CompileText(t.Context(), start+` a -> "(" "x"* ")"; b -> "(" "x"* ")";`)
		if err != nil || result.Parser == nil {
			t.Fatal(err, result)
		}
		const length = 300
		if got := peaks(t, result.Parser, []byte("("+strings.Repeat("x", length)+");")); got.Lookahead < length {
			t.Errorf("%s: %+v, want a lookahead of %d or more", start, got, length)
		}
	}
}

// TestWrappingRealFiles checks the same of real scripts, and logs the peaks of the long ones.
func TestWrappingRealFiles(t *testing.T) {
	const long = 100_000
	eachLanguage(t, func(t *testing.T, tr trial) {
		if tr.asBody == "" {
			t.Skip("a file of this language is not a function's body")
		}
		for src := range tr.sources(t) {
			text := fmt.Appendf(nil, tr.asBody, src.text)
			if tr.judge(text, false).Error != "" { // a module, or a file with a hashbang
				continue
			}
			bare, wrapped := peaks(t, tr.grammar, src.text), peaks(t, tr.grammar, text)
			if exceeds(wrapped, bare) {
				t.Errorf("%s: %+v, but %+v in a function", src.path, bare, wrapped)
			}
			if len(src.text) > long {
				t.Logf("%s, %d bytes: %+v, and %+v in a function", src.path, len(src.text), bare, wrapped)
			}
		}
	})
}

// exceeds allows for a wrapper's own tokens and frames, and for peaks that vary a
// little with which tables are filled. Growth with the text is far larger.
func exceeds(a, b parser.Stats) bool {
	const tokens, bytes = 32, 512
	return a.Lookahead > b.Lookahead+tokens || a.StateBytes > b.StateBytes+bytes
}

func peaks(t *testing.T, g *parser.Grammar, text []byte) parser.Stats {
	t.Helper()
	p := g.NewParser(parser.Spans, parser.Options{}, nil)
	_, err := p.Write(text)
	if err == nil {
		err = p.Close()
	}
	if err != nil {
		t.Errorf("%.60q: %v", text, err)
	}
	return p.Stats()
}
