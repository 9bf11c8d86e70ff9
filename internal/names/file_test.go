package names_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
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

// wrappers make a whole program one node.
var wrappers = map[string]string{
	"go":         "var all = []any{func() {\n%s}}\n",
	"python":     "def all(p):\n  class C:\n%s",
	"lua":        "for i = 1, 2 do local m = f(function()\n%send) end\n",
	"javascript": "(function (p) {\n%s})(1).q = (2)\n",
}

func program(language string, n int, wrapped bool) []byte {
	var text string
	for i := range n {
		text += fmt.Sprintf(units[language], i, i*7%n)
	}
	if wrapped && language == "go" {
		text = regexp.MustCompile(`func (f\d+)`).ReplaceAllString(text, "$1 := func")
	} else if wrapped && language == "python" {
		text = "    " + strings.ReplaceAll(text, "\n", "\n    ")
	}
	if wrapped {
		text = fmt.Sprintf(wrappers[language], text)
	}
	if language == "go" {
		text = "package p\n" + text
	}
	return []byte(text)
}

func eachProgram(t *testing.T, units int, test func(*testing.T, *names.Language, []byte)) {
	for language := range wrappers {
		g, _ := grammars.Load(language)
		for _, wrapped := range []bool{false, true} {
			t.Run(fmt.Sprint(language, " ", wrapped), func(t *testing.T) { test(t, names.Of(g), program(language, units, wrapped)) })
		}
	}
}

var rounds = flag.Int("rounds", 30, "edits to each program")

func TestUpdatesEqualAFreshRead(t *testing.T) {
	eachProgram(t, 80, func(t *testing.T, lang *names.Language, program []byte) {
		random := rand.New(rand.NewPCG(3, 4))
		file, _ := lang.Read(t.Context(), program)
		for round := range *rounds {
			text := program
			if round%6 > 0 {
				start, end, insert := specimen.Edit(random, file.Bytes())
				text = slices.Concat(file.Bytes()[:start], insert, file.Bytes()[end:])
			}
			file = checkUpdate(t, lang, file, text)
		}
	})
}

func checkUpdate(t *testing.T, lang *names.Language, old *names.File, text []byte) *names.File {
	file, _ := lang.Update(t.Context(), old, pieces.Bytes(text), pieces.Unlimited)
	if fresh, _ := lang.Read(t.Context(), text); dump(file)+extents(file) != dump(fresh)+extents(fresh) {
		t.Errorf("an update differs from a fresh read of\n%s", text)
	}
	changed, shift := file.Colouring().Since(old.Colouring(), len(text)), len(text)-old.Text().Len()
	if !slices.Equal(colours(old, 0, changed.Start, 0), colours(file, 0, changed.Start, 0)) ||
		!slices.Equal(colours(old, changed.End-shift, old.Text().Len(), shift), colours(file, changed.End, len(text), 0)) {
		t.Errorf("colours changed outside %v in\n%s", changed, text)
	}
	return file
}

func extents(f *names.File) (list string) {
	for d := range f.Outline() {
		list += fmt.Sprint(d.Whole(), d.Comments())
	}
	return list
}

// colours returns those that start within a range, moved by shift.
func colours(f *names.File, start, end, shift int) (list []names.Colour) {
	for c := range f.Colouring().Within(start, end) {
		if start <= c.Start && c.Start < end {
			c.Start, c.End = c.Start+shift, c.End+shift
			list = append(list, c)
		}
	}
	return list
}

func TestAnEditParsesLittle(t *testing.T) {
	eachProgram(t, 300, func(t *testing.T, lang *names.Language, program []byte) {
		file, _ := lang.Read(t.Context(), program)
		for _, name := range []string{"f0(", "f150(", "f299("} {
			file, _ = lang.Update(t.Context(), file, pieces.Bytes(bytes.Replace(file.Bytes(), []byte(name), []byte("x"+name), 1)), pieces.Unlimited)
			if file.Parsed() > 5<<10 {
				t.Errorf("an edit at %s parsed %d bytes", name, file.Parsed())
			}
		}
	})
}

func TestTheEndOfANodeChangesItsStart(t *testing.T) {
	g, _ := grammars.Load("javascript")
	list := "(a, " + strings.Repeat("b, ", 3000) + "c)"
	chain := "f(function (a) {" + strings.Repeat("a;", 3000) + "})" + strings.Repeat(".b(a)", 3000)
	lang := names.Of(g)
	var file *names.File
	for _, c := range []struct {
		text     string
		declares bool
	}{{list, false}, {list + " => a", true}, {list + " + a", false}, {list + " => " + chain, true}, {list + " => x" + chain, true}} {
		file, _ = lang.Update(t.Context(), file, pieces.Bytes(c.text), pieces.Unlimited)
		first, _ := file.At(1)
		last, _ := file.At(strings.LastIndexByte(c.text, 'a'))
		if d, _ := last.Declaration(); first.Declares() != c.declares || (d == first) != c.declares {
			t.Errorf("after %.20q: the first name declares: %t", c.text[len(list):], first.Declares())
		}
	}
}

// An edit may move the end of the node after which a name is visible, and leave every scope and declaration as it was.
func TestAnEditMovesWhereANameBecomesVisible(t *testing.T) {
	lang := names.Of(specimen.Compile(t, `s -> b*; b -> "{" (d | g | u | ",")* "}"; d -> "+" x? "(" (d | g | u | ",")* ")"; g -> x "="; u -> x;
		x: /[a-z]/; @scope b; @use x; @declare type (after d) d.x; @declare function (implicit) g.x;`).Grammar)
	filler := strings.NewReplacer("~", strings.Repeat(",", 5000))
	for _, pair := range [][2]string{
		{"{~+a(a=,)~}", "{~+a()a=,~}"},
		{"{+a(~,,,,~a~),}", "{+a(~),+(~a~),}"},
		{"{+a(~,,,,~a=~),}", "{+a(~),+(~a=~),}"},
	} {
		old, _ := lang.Read(t.Context(), []byte(filler.Replace(pair[0])))
		checkUpdate(t, lang, old, []byte(filler.Replace(pair[1])))
	}
}

func TestAParseThatStopsLeavesNodesOpen(t *testing.T) {
	lang := names.Of(specimen.Compile(t, `s -> x | "(" s ")"; x: /a/; @use x; @scope s &")";`).Grammar).WithStep(1) // which repairs nothing
	if file, _ := lang.Read(t.Context(), []byte("((a)(")); dump(file) != "2>none" {
		t.Errorf("got the names %s", dump(file))
	}
}

// shape lists each name as the index of its declaration.
func shape(f *names.File) (list []int) {
	all := slices.Collect(f.All())
	for _, n := range all {
		d, _ := n.Declaration()
		list = append(list, slices.Index(all, d))
	}
	return list
}

func TestOptions(t *testing.T) {
	const grammar = `@allow " " in s; s -> _item*; _item -> d | b | c | x | ","; d -> "+" .n=x "=" x?+ ";"; b -> "{" _item* "}"; c -> "[" _item* "]";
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
		{"@declare variable (assigns) d.n; @scope (joins) c;", "{+a=; [+a=; +b=;] [+b=; {+a=;}]}", "2>2 8>2 13>13 20>20 26>26"},
		{"@declare variable d.n; @use (in file) c;", "+a=; {+a=; [a]}", "1>1 7>7 12>1"},
		{"@declare variable (assigns) d.n;", "+a=; +a=; {+a=;}", "1>1 6>1 12>12"},
		{"@declare variable (implicit) d.n;", "{+a=; {+a=;}}", "2>2 8>2"},
		{"@declare variable (implicit) d.n;", "+a=; {+a=; a}", "1>1 7>1 11>1"},
		{"@declare variable d.n; @use (rebinds) c.x;", "{+a=; {[a] +a=;}}", "2>2 8>2 12>2"},
		{"@declare variable (as t) d.n; @use (as t) c;", "+a=; a [a]", "1>1 5>none 8>1"},
		{"@declare variable (in f, assigns) d.n; @scope (as f, optional) c; @use (rebinds, in file) c.x;", "+a=; [a {+a=;}]", "1>1 6>1 10>1"},
		{"@declare variable (implicit) d.n; @declare variable c.x; @scope c;", "[a {+a=;}] +a=;", "1>1 5>1 12>12"},
		{"@declare variable (member) d.n;", "+a=; a", "1>1 5>none"},
		{"@declare variable c; @use b;", "[a {a}]", "1>1 4>1"},
		{"@declare variable d.n; @names ignore_case;", "+a=; A", "1>1 5>1"},
	} {
		lang := names.Of(specimen.Compile(t, grammar+c[0]).Grammar)
		file, _ := lang.Read(t.Context(), []byte(c[1]))
		if got := dump(file); got != c[2] {
			t.Errorf("%s on %q: got %s, want %s", c[0], c[1], got, c[2])
		}

		// Filler moves the cuts, and must change no meaning.
		random := rand.New(rand.NewPCG(5, 6))
		for range 15 {
			short := nested(random, 3)
			long := regexp.MustCompile(`[;{}[\]]`).ReplaceAllStringFunc(short, func(sign string) string {
				return sign + strings.Repeat(",", random.IntN(2)*random.IntN(2000))
			})
			one, _ := lang.Read(t.Context(), []byte(short))
			many, _ := lang.Read(t.Context(), []byte(long))
			if !slices.Equal(shape(one), shape(many)) {
				t.Fatalf("%s on %q: %v in one piece, but %v in several", c[0], short, shape(one), shape(many))
			}
		}
	}
}

// nested draws a text for TestOptions.
func nested(random *rand.Rand, depth int) (text string) {
	for range 1 + random.IntN(4) {
		name := string(rune('a' + random.IntN(2)))
		switch random.IntN(2 + min(depth, 2)) {
		case 0:
			text += name + " "
		case 1:
			text += "+" + name + "=a;"
		case 2:
			text += "{" + nested(random, depth-1) + "}"
		default:
			text += "[" + nested(random, depth-1) + "]"
		}
	}
	return text
}

// countingText counts the slices that are taken of a text.
type countingText struct {
	pieces.Text
	slices int
}

func (c *countingText) Slice(start, end int) []byte {
	c.slices++
	return c.Text.Slice(start, end)
}

// An outline asks for thousands of names after each edit, and an editor's text is slow to slice.
func TestOnlyAFoldedNameIsReadFromTheText(t *testing.T) {
	python, _ := grammars.Load("python")
	text := &countingText{Text: pieces.Bytes("file = 1\nprint(ﬁle)\n")}
	file, err := names.Of(python).Update(t.Context(), nil, text, pieces.Unlimited)
	if err != nil {
		t.Fatal(err)
	}
	text.slices = 0
	var got []string
	for n := range file.All() {
		got = append(got, n.Text())
	}
	if want := []string{"file", "print", "ﬁle"}; !slices.Equal(got, want) || text.slices != 1 {
		t.Errorf("got %q with %d slices, want %q with 1", got, text.slices, want)
	}
}
