package names_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gzl/grammars"
	"gzl/internal/dev/specimen"
	"gzl/internal/names"
	"gzl/internal/pieces"
)

// dump lists each name as its offset and that of its declaration.
func dump(f *names.File) string {
	var list []string
	for n := range f.All() {
		to := "none"
		if d, ok := n.Declaration(); ok {
			to = fmt.Sprint(d.Range().Start)
		}
		list = append(list, fmt.Sprint(n.Range().Start, ">", to))
	}
	return strings.Join(list, " ")
}

var units = map[string]string{
	"go":         "// F.\nfunc f%[1]d(a int) T {\n\tb, a := g(a), \"é\"\n\treturn f%[2]d(b)\n}\nvar v%[1]d = v%[2]d\n",
	"python":     "def f%[1]d(a):\n    global v%[1]d\n    v%[1]d = [a for a in a]\n    # c\n\nv%[2]d = f%[2]d(1)\n",
	"lua":        "local v%[1]d = v%[2]d\nfunction f%[1]d(a)\n  g = a + v%[1]d -- c\nend\n",
	"javascript": "function f%[1]d(a) {\n  var b = (c) => a + c\n}\nlet v%[1]d = f%[2]d(`${v%[2]d}`)\n",
}

func program(language string, n int) (text []byte) {
	if language == "go" {
		text = []byte("package p\n")
	}
	for i := range n {
		text = fmt.Appendf(text, units[language], i, i*7%n)
	}
	return text
}

func TestUpdatesEqualAFreshRead(t *testing.T) {
	for language := range units {
		g, _ := grammars.Load(language)
		lang, random := names.Of(g), rand.New(rand.NewPCG(3, 4))
		var file *names.File
		for round := range 60 {
			text := program(language, 40)
			if round%6 > 0 {
				start, end, insert := specimen.Edit(random, file.Text())
				text = slices.Concat(file.Text()[:start], insert, file.Text()[end:])
			}
			file, _ = lang.Update(t.Context(), file, text, pieces.Unlimited)
			if fresh, _ := lang.Read(t.Context(), text); dump(file) != dump(fresh) {
				t.Fatalf("%s, round %d: an update differs from a fresh read of\n%s", language, round, text)
			}
		}
	}
}

func TestAnEditParsesLittle(t *testing.T) {
	for language := range units {
		g, _ := grammars.Load(language)
		lang := names.Of(g)
		file, _ := lang.Read(t.Context(), program(language, 1000))
		for _, name := range []string{"f0(", "f500(", "f999("} {
			file, _ = lang.Update(t.Context(), file, bytes.Replace(file.Text(), []byte(name), []byte("x"+name), 1), pieces.Unlimited)
			if file.Parsed() > 4<<10 {
				t.Errorf("%s: an edit at %s parsed %d bytes", language, name, file.Parsed())
			}
		}
	}
}

func TestOptions(t *testing.T) {
	const grammar = `@allow " " in s; s -> _item*; _item -> d | b | c | x; d -> "+" .n=x "=" x?+ ";"; b -> "{" _item* "}"; c -> "[" _item* "]";
		x: /[a-zA-Z]/; @use x; @scope b; `
	for _, c := range [][3]string{
		{"@declare variable d.n;", "a +a=a; {a}", "0>none 3>3 5>3 9>3"},
		{"@declare variable (after d) d.n;", "+a=; +a=a; a", "1>1 6>6 8>1 11>6"},
		{"@declare variable (hoisted) d.n;", "a +a=; {b} {+b=;}", "0>3 3>3 8>none 13>13"},
		{"@declare variable (outer) d.n;", "{{+a=;} a} a", "3>3 8>3 11>none"},
		{"@declare variable (in f) d.n; @scope (as f) c;", "[{{+a=;}} a] a", "4>4 10>4 13>none"},
		{"@declare variable (inner, hoisted) d.n;", "{+a=a; {a}}", "2>2 4>none 8>2"},
		{"@declare variable d.n; @scope (closed) c;", "[+a=; a {a}]", "2>2 6>2 9>none"},
		{"@declare variable d.n; @scope (outside) c;", "+a=; {+a=; [a]}", "1>1 7>7 12>1"},
		{"@declare variable (assigns) d.n;", "+a=; +a=; {+a=;}", "1>1 6>1 12>12"},
		{"@declare variable (implicit) d.n;", "{+a=; {+a=;}}", "2>2 8>2"},
		{"@declare variable (implicit) d.n;", "+a=; {+a=; a}", "1>1 7>1 11>1"},
		{"@declare variable d.n; @use (rebinds) c.x;", "{+a=; {[a] +a=;}}", "2>2 8>2 12>2"},
		{"@declare variable (as t) d.n; @use (as t) c;", "+a=; a [a]", "1>1 5>none 8>1"},
		{"@declare variable (member) d.n;", "+a=; a", "1>1 5>none"},
		{"@declare variable c; @use b;", "[a {a}]", "1>1 4>1"},
		{"@declare variable d.n; @names ignore_case;", "+a=; A", "1>1 5>1"},
	} {
		file, _ := names.Of(specimen.Compile(t, grammar+c[0]).Grammar).Read(t.Context(), []byte(c[1]))
		if got := dump(file); got != c[2] {
			t.Errorf("%s on %q: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}
