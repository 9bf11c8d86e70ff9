package names_test

import (
	"strings"
	"testing"

	"gzl/grammars"
	"gzl/internal/names"
)

// In each case the name after ‸ becomes the new one, and the other files lie beside the first. The result is the first file, or a part of the refusal.
func TestRename(t *testing.T) {
	const clash, unseen = "would clash", "without spelling them"
	inGo := func(body string) string { return "package p\nfunc f(x any) {\n" + body + "\n}\n" }
	filler := strings.Repeat("g(0)\n", 600) // divides a node between pieces
	for _, c := range []struct {
		language, text, name, want string
		others                     []string
	}{
		{"go", inGo("switch v := x.(type) { case int: ‸w := 1; g(w); default: g(v) }"), "v", clash, nil},
		{"go", inGo("switch ‸v := x.(type) { case int: var w int; g(w); default: g(v) }"), "w", clash, nil},
		{"go", inGo("switch v := x.(type) { default: g(v)\n" + filler + "case int: ‸w := 1; g(w); case T:\n" + filler + "}"), "v", clash, nil},
		{"go", inGo("switch v := x.(type) { case int: { ‸w := 1; g(w) }; default: g(v) }"), "v", "{ v := 1; g(v) }", nil},
		{"go", inGo("switch ‸v := x.(type) { case int: a, v := g(); g(a, v) }"), "u", "a, u := g(); g(a, u)", nil},
		{"go", inGo("switch ‸v := x.(type) { case v: g(v) }"), "u", "case v: g(u)", nil},
		{"go", inGo("switch a := x; v := a.(type) { case int: ‸w := v; g(w) }"), "a", "a := v; g(a)", nil},
		{"go", inGo("switch a := x\nv := a.(type) { case int: ‸w := v; g(w) }"), "a", "a := v; g(a)", nil},
		{"go", inGo("switch v := x; v { case 1: ‸w := 1; g(w) }"), "v", "v := 1; g(v)", nil},
		{"go", inGo("{ ‸a := 1; g(a, map[any]int{x: 1}) }"), "x", clash, nil},
		{"go", inGo("{ ‸a := 1; g(a, T{x: 1}) }"), "x", clash, nil},
		{"go", inGo("‸a := 1; g(map[int]T{a: {b: a}}, [...]int{a: 1})"), "c", "{c: {b: c}}, [...]int{c: 1}", nil},
		{"go", inGo("‸a := 1; g([]T{{a: 1}})"), "c", "also means something else", nil},
		{"go", inGo("‸a := 1; g([]any{T{a: 1}})"), "c", "also means something else", nil},
		{"go", inGo("‸a := 1; g(T{size: a})"), "size", "T{size: size}", []string{"package p\ntype T struct{ size int }\n"}},
		{"go", inGo("‸a := 1; g(T{size: a})"), "size", clash, []string{"package p\ntype U struct{ size int }\nconst size = 1\n"}},
		{"go", inGo("‸a := 1; g(T{size: a})"), "size", clash, []string{"package p\ntype U struct{ size int }\n", "package p\ncnst size = 1\n"}},
		{"go", inGo("‸a := 1; g(T{Dotted: a})"), "Dotted", clash, nil},
		{"javascript", "function f() { let ‸a; return <React.Fragment/> }", "React", clash, nil},
		{"javascript", "function f() { let ‸a; @dec class A { dec() {} } }", "dec", clash, nil},
		{"go", "package p\nfunc ‸f() {}\n", "y", clash, []string{"package p\nimport y \"a\"\nvar _ = y.A\n"}},
		{"go", "package p\nimport ‸y \"a\"\nvar _ = y.A\n", "f", clash, []string{"package p\nfunc f() {}\n"}},
		{"go", "package p\nfunc ‸f() {}\n", "g", "declared in several files", []string{"package p\nfunc f() {}\n", "package p\nvar _ = f\n"}},
		{"go", "package p\nfunc ‸f() { f() }\n", "g", "func g() { g() }", []string{"package p\nfunc f() { f() }\n"}},
		{"javascript", "try {} catch (e) { let ‸a }", "e", clash, nil},
		{"javascript", "function f() { { let a; { var ‸b = 1 } } }", "a", clash, nil},
		{"javascript", "function f() { { let a;\n" + filler + "{ var ‸b = 1 } } }", "a", clash, nil},
		{"javascript", "function f() { { let a } { var ‸b = 1 } }", "a", "var a = 1", nil},
		{"javascript", "{ let ‸a; g(function () { return a }) }", "arguments", "cannot be a name here", nil},
		{"javascript", "{ const ‸a = 1; g(<a.b></a.b>) }", "c", "also means something else", nil},
		{"javascript", "async function f() { let ‸a }", "await", "cannot be a name here", nil},
		{"typescript", "{ let ‸a = 1; enum E { a = 2, b = a } }", "z", "let z = 1; enum E { a = 2, b = a }", nil},
		{"python", "def f():\n  ‸a = 1\n  class C: b = a\n", "__a", "cannot be a name here", nil},
		{"go", "package p\nfunc ‸f() { f() }\n", "F", "func F() { F() }", nil},
		{"go", "package p\nfunc f() (a int) { { ‸b := 1; g(b); return } }", "a", clash, nil},
		{"go", "package p\nfunc f() (‸a int) { { b := 1; g(b); return } }", "b", clash, nil},
		{"go", "package p\nfunc f() (a, c int) { { ‸a := 1; g(a) } }", "c", clash, nil},
		{"go", "package p\nfunc f(a int) { { ‸b := 1; g(b); return } }", "a", "a := 1; g(a)", nil},
		{"go", "package p\nvar ‸a = 1\n", "init", "cannot be a name here", nil},
		{"go", "package p\nfunc ‸f() {}\n", "init", "cannot be a name here", nil},
		{"go", inGo("var ‸a = 1; g(a)"), "init", "var init = 1; g(init)", nil},
		{"go", "package p\nvar ‸a = 1\n", "fmt", clash, []string{"package p\nimport \"fmt\"\nvar _ fmt.Stringer\n"}},
		{"javascript", "{ a: { ‸b: { break b } } }", "a", clash, nil},
		{"javascript", "{ a: ‸b: g() }", "a", clash, nil},
		{"javascript", `{ let ‸a; g(\u0062) }`, "b", unseen, nil},
		{"javascript", `{ let ‸a; { function \u0062() {} g(a) } }`, "b", unseen, nil},
		{"javascript", `{ let ‸a; g(b) }`, `\u0062`, "cannot be a name here", nil},
		{"javascript", `{ let ‸a; g(a) }`, "eval", "cannot be a name here", nil},
		{"javascript", "function f(‸a) {\n" + filler + "with (o) a\n" + filler + "}", "b", unseen, nil},
		{"javascript", "with (o) { let ‸a; g(a) }", "b", "let b; g(b)", nil},
		{"typescript", "function f(‸a) { return () => eval('a') }", "b", unseen, nil},
		{"javascript", "function f(‸a) { o.eval(a) } eval('')", "b", "o.eval(b)", nil},
		{"python", "def f():\n  ‸a = 1\n  return locals()\n", "b", unseen, nil},
		{"python", "def f():\n  ‸a = g\n  return a()\n", "locals", "cannot be a name here", nil},
		{"python", "def f():\n  ‸a = 1\n  return ﬁ\n", "fi", clash, nil},
		{"python", "def f():\n  ‸ﬁ = 1\n  return fi\n", "b", "b = 1\n  return b", nil},
		{"python", "def f():\n  ‸a = 1\n  return ｅval('a')\n", "b", unseen, nil},
		{"python", "def f():\n  ‸a = 1\n  class C: b = a\n", "_＿a", "cannot be a name here", nil},
		{"python", "def f():\n  ‸a = 1\n  return a\n", "Ｎone", "cannot be a name here", nil},
		{"python", "def f():\n  ‸a = 1\n  return a\n", "µs", "return µs", nil},
		{"lua", "local ‸a\na = 1\nfunction a() end", "b", "local b\nb = 1\nfunction b() end", nil},
		{"lua", "‸a = 1", "b", "may be used where names are not followed", nil},
		{"lua", "local ‸a\nfunction o:m() return a end", "self", "cannot be a name here", nil},
		{"python", "def f():\n  return [(‸b := 1) for a in g()]\n", "a", clash, nil},
	} {
		g, _ := grammars.Load(c.language)
		lang := names.Of(g)
		var project names.Project
		for _, text := range append([]string{strings.Replace(c.text, "‸", "", 1)}, c.others...) {
			file, _ := lang.Read(t.Context(), []byte(text))
			project = append(project, names.Member{File: file})
		}
		name, _ := project[0].At(strings.Index(c.text, "‸"))
		list, err := project.Rename(t.Context(), name, c.name)
		got := string(project[0].Replace(list, c.name))
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%.120q to %s: got %.120q, want %q", c.text, c.name, got, c.want)
		}
	}
}
