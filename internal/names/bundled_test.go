package names_test

import (
	"strings"
	"testing"

	"gzl/grammars"
	"gzl/internal/names"
)

// renameMarked gives a new text to the name after ‸, and returns the file as it then is.
func renameMarked(t *testing.T, language, marked, name string) (string, error) {
	t.Helper()
	g, _ := grammars.Load(language)
	file, _ := names.Of(g).Read(t.Context(), []byte(strings.NewReplacer("‸", "", "·", "").Replace(marked)))
	before, _, _ := strings.Cut(strings.ReplaceAll(marked, "·", ""), "‸")
	at, ok := file.At(len(before))
	if !ok {
		t.Fatalf("%q: no name is marked", marked)
	}
	list, err := names.Project{{File: file}}.Rename(t.Context(), at, name)
	return string(file.Replace(list, name)), err
}

// In each text the name after ‸ is renamed, and with it just those after ·. Each is one character.
func TestBundledBindings(t *testing.T) {
	for language, texts := range map[string][]string{
		"javascript": {
			"function o() { let ‸x; function f(a = ·x) { var x; return x } }",
			"function o() { let x; function f(a = x) { let ‸x; return ·x } }",
			"{ let ‸x; g((a = ·x) => { var x }, { m(a = ·x) { let x } }) }",
			"{ let ‸x; try {} catch ({ a = ·x }) { let x } }",
			"function f(‸x, a = ·x) { var ·x; function ·x() {} }",
			"function f(‸x) { return { [·x](x) { return x } } }",
			"function f(‸x) { class A { [·x](x) {} get [·x]() { var x } [·x] = ·x } }",
			"function f(x) { return { [x](‸x) {} } }",
			"{ class ‸A extends B { m() { ·A } } g(·A, class A extends A {}) }",
			"{ let ‸x; class A extends ·x {} g(function x() { x }) }",
			"function o() { for (var ‸f = function () {}; ; ); ·f() }",
			"function o() { ‸a: for (a; ; ) break ·a }",
			"function o() { { function f(‸x) { ·x } } }",
			"function o(‸x) { { g(function f() { function h() {} }) } if (·x) function k() {} }",
			"class A { m(‸x) { { function f() {} } } }",
			"export function o(‸x) { switch (·x) { case 1: function f() {} } }",
			"{ const ‸_ = 1; g(<·_/>) }",
			"{ const ‸$ = 1; g(<·$></·$>, <$-a/>, <$:a/>) }",
			"{ const ‸组 = 1; g(<·组/>) }",
			"{ const ‸é = 1; g(<·é></·é>) }",
			"{ const ‸a = 1; g(<a/>) }",
		},
		"typescript": {
			"type A<T> = T extends Array<infer ‸U> ? ·U : U",
			"type A<‸U> = ·U extends Array<infer U> ? U : ·U",
			"type A<T> = T extends (a: infer ‸U) => infer ·U ? (b: ·U) => ·U : U",
			"type A<T> = T extends { m(): infer ‸U extends string } ? ·U : U",
			"type A<T> = T extends [infer ‸U] ? (·U extends [infer U] ? U : ·U) : U",
			"function f(‸x) { class A { m(@g(·x) x) {} } }",
			"function f(‸x) { class A extends B<typeof ·x> implements C<typeof ·x> { [x: string]: 1 } }",
			"function f() { { function ‸g() {} ·g() } g() }",
		},
		"python": {
			"def f():\n  ‸x = 1\n  return f'{y=} {·x} {·x.a} {·x[0]} {g(a=·x)} {y=:{·x}}'\n",
			"def f():\n  ‸x = 1\n  def g():\n    a = b[f'{·x}'] = ·x.c = d[·x] = 1\n",
			"def f():\n  g[(‸x := 1)], {·x := ·x}.a, [x for x in ·x].a\n",
			"def f():\n  ‸x = dir = 1\n  g(dir, vars=·x)\n",
			"def f():\n  class ‸A:\n    __p = 1\n  return ·A\n",
		},
		"lua": {
			"local ‸x; for x = ·x, ·x do g(x) end for a, x in ·x, ·x.a do g(x) end",
			"local function ‸f(a) return ·f end",
			"do ::‸a:: goto ·a end do ::Z:: end",
		},
	} {
		for _, text := range texts {
			var want strings.Builder
			for i, part := range strings.Split(strings.Replace(text, "‸", "·", 1), "·") {
				if i > 0 {
					part = "Z" + string([]rune(part)[1:])
				}
				want.WriteString(part)
			}
			if got, err := renameMarked(t, language, text, "Z"); err != nil || got != want.String() {
				t.Errorf("%s: got %q, %v; want %q", language, got, err, want.String())
			}
		}
	}
}

// In each text, to rename the name after ‸ to y could change what the program does.
func TestBundledRefusals(t *testing.T) {
	for language, texts := range map[string][]string{
		"javascript": {
			"function o() { if (a) { function ‸f() {} } f() }",
			"function o() { { function ‸f() {} } y }",
			"function o(‸f) { return () => { switch (a) { case 1: function f() {} } f() } }",
			"function o(‸x) { return () => { try { function y() {} } finally {} x } }",
			"function o() { { let ‸f; { function f() {} } } f() }",
			"function o() { for (let ‸f; ; ) if (a) function f() {} }",
			"function o(y) { let ‸x }",
			"function o(‸x) { (eval)('x') }",
		},
		"python": {
			"def f():\n  ‸x = 1\n  return (eval)('x')\n",
			"def f():\n  ‸x = 1\n  g = locals\n  return g()\n",
			"def f():\n  ‸x = 1\n  return (dir)()\n",
			"def f():\n  ‸x = 1\n  return f'{x=}'\n",
			"def f():\n  ‸x = 1\n  s = f'{g(x.a[0]) + 1 = !r}'\n",
			"def f():\n  ‸x = 1\n  return f'{[a for a in x]=}'\n",
			"def f():\n  ‸x = 1\n  return f'{(lambda: x)()=}'\n",
			"def f():\n  return f'{(‸x := 1)=}'\n",
			"def f():\n  ‸x = 1\n  def g():\n    (x): int\n    return x\n",
			"def f():\n  ‸_A__x = 1\n  class A: v = __x\n",
			"def f():\n  def ‸__x(): pass\n  class A: v = __x.a\n",
			"def f():\n  class ‸A: __p = 1\n  return A._A__p\n",
		},
		"lua": {
			"::y:: do ::‸a:: end",
			"::‸a:: do ::y:: end",
			"local ‸_ENV = {}",
			"local ‸self; function o:m() function self.f() end end",
		},
	} {
		for _, text := range texts {
			if got, err := renameMarked(t, language, text, "y"); err == nil {
				t.Errorf("%s: %q became %q", language, text, got)
			}
		}
	}
}

// No kind of declaration can be given a special word, even if nothing uses it.
func TestBundledSpecialWords(t *testing.T) {
	for _, c := range []struct {
		language, around, words string
		declarations            []string
	}{
		{"javascript", "function o() { … }", "arguments await eval let static yield", []string{
			"var ‸a", "let ‸a", "const [‸a] = b", "var ‸a = () => 1", "const ‸a = function () {}", "for (let ‸a = () => 1; ; );",
			"function ‸a() {}", "(function ‸a() {})", "class ‸a {}", "(class ‸a {})", "(‸a = () => 1) => 1", "‸a => 1",
			"try {} catch (‸a) {}", "({ set b(‸a) {} })", "‸a: ;",
		}},
		{"typescript", "function o() { … }", "number undefined keyof await static", []string{
			"type ‸A = 1", "interface ‸A {}", "enum ‸A {}", "class ‸A {}", "function f<‸A>() {}", "type B = { [‸A in C]: 1 }",
			"type B = C extends [infer ‸A] ? 1 : 2", "type B = C extends [infer ‸A extends D] ? 1 : 2",
		}},
		{"typescript", "function o() { … }", "arguments eval yield", []string{"enum ‸A {}", "function ‸a(): void", "type B = { [‸a: string]: 1 }"}},
		{"python", "def o():\n  …\n", "__debug__ __class__ _A__b", []string{
			"‸a = 1", "(‸a := 1)", "{‸a := 1}", "def ‸a(): pass", "class ‸a: pass", "type ‸a = b", "def f[‸a](): pass", "import b as ‸a",
			"try: pass\n  except E as ‸a: pass", "try: pass\n  except* E as ‸a: pass", "match b:\n    case ‸a: pass",
		}},
		{"lua", "…", "_ENV goto global self", []string{
			"local ‸a", "local b, ‸a <const> = 1, 2", "local function ‸a() end", "function f(‸a) end", "function f(...‸a) end",
			"for ‸a = 1, 2 do end", "for b, ‸a in c do end",
		}},
		{"lua", "…", "goto", []string{"::‸a::"}},
		{"go", "package p\n…\n", "_ init", []string{"var ‸a int", "const ‸a = 1", "type ‸a int", "func ‸a() {}", `import ‸a "b"`}},
		{"go", "package p\n…\n", "_", []string{"func f() { ‸a: for { break a } }", "func f() (‸a int)", "func f() { ‸a := 1 }"}},
	} {
		for _, declaration := range c.declarations {
			text := strings.Replace(c.around, "…", declaration, 1)
			if _, err := renameMarked(t, c.language, text, "plain"); err != nil {
				t.Errorf("%s: %q: %v", c.language, text, err)
			}
			for word := range strings.FieldsSeq(c.words) {
				if got, err := renameMarked(t, c.language, text, word); err == nil {
					t.Errorf("%s: %q became %q", c.language, text, got)
				}
			}
		}
	}
}
