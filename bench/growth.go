package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"gzl/grammars"
	"gzl/parser"
)

// mostGrowth is what ten times the work may cost: ten times as much, and room for caches.
const mostGrowth = 15

// growth races a trial of one size against one of ten times it.
func growth(size int, at func(size int) trial) cells {
	d := race(at(size), at(10*size))
	return growthCells(d[0], d[1])
}

func growthCells(usual, large time.Duration) cells {
	return cells{ms(usual), ms(large), atMost(ratio(large, usual), mostGrowth)}
}

// A shape is a kind of text that is hard on parsers.
type shape struct {
	name, language string
	size           int
	text           func(size int) []byte
}

// around makes texts of a head, a repeated middle and a tail.
func around(head, middle, tail string) func(int) []byte {
	return func(size int) []byte { return slices.Concat([]byte(head), fill(middle, size), []byte(tail)) }
}

// nest makes texts of one bracket within another.
func nest(head, opening, closing string) func(int) []byte {
	return func(size int) []byte {
		depth := size / len(opening+closing)
		return slices.Concat([]byte(head), fill(opening, depth*len(opening)), []byte("1"), fill(closing, depth*len(closing)))
	}
}

// staircase makes a text whose every line is indented further.
func staircase(size int) (text []byte) {
	for depth := 0; len(text) < size; depth++ {
		text = fmt.Appendf(text, "%*sif a:\n", depth, "")
	}
	return append(text[:len(text)-1], " pass\n"...)
}

func randomBytes(size int) []byte {
	text := make([]byte, size)
	must(rand.NewChaCha8([32]byte{}).Read(text))
	return text
}

// The nests and the huge tokens stay within the default caps. A token of 1 MB would
// fit in the processor's cache, and so seem to grow faster than it does.
var shapes = []shape{
	{"Deep nesting", "json", 4 * kilobyte, nest("", "[", "]")},
	{"Deep nesting", "javascript", 2 * kilobyte, nest("x = ", "(", ")")},
	{"Deep nesting", "python", 2 * kilobyte, nest("", "f(", ")")},
	{"One huge token", "json", 5 * megabyte, around(`"`, "a", `"`)},
	{"One huge token", "lua", 5 * megabyte, around("x = [==[", "a]=]\n", "]==]")},
	{"Deep indentation", "python", 100 * kilobyte, staircase},
	{"One huge sum", "python", 100 * kilobyte, around("x = ", "a.b * c + ", "1\n")},
	{"Nothing but comments", "go", 100 * kilobyte, around("package p\n", "// a b c\n", "func f() {}\n")},
	{"Names that are not ASCII", "python", 100 * kilobyte, around("", "значение = 计算(größe, 1)\r\n", "")},
	{"One huge line", "json", megabyte, around("[", `{"a":1},`, "0]")},
	{"One huge line", "javascript", 100 * kilobyte, around("", "a=f(b,1)+c;", "")},
	{"A token that fails at its end, again and again", "go", 10 * kilobyte, around("package p\nvar x = a ", "/* a ", "")},
	{"A token that fails at its end, again and again", "javascript", 10 * kilobyte, around("x = ", "/[a ", "")},
	{"A token that fails at its end, again and again", "lua", 10 * kilobyte, around("", "x = [=[ a\n", "")},
	{"An error on every line", "go", 10 * kilobyte, around("package p\nfunc f() {\n", "x := g(a b)\n", "}\n")},
	{"An error on every line", "python", 10 * kilobyte, around("", "x = = f(a))\n", "")},
	{"An error on every line", "json", 10 * kilobyte, around("[\n", "{\"a\" 1},\n", "0]")},
	{"An unclosed bracket in every function", "go", 10 * kilobyte, around("package p\n", "func f() {\n\tif a {\n\t\tg()\n}\n", "")},
	{"An unclosed string on every line", "python", 10 * kilobyte, around("", "x = f(\"a, b)\n", "")},
	{"Many small guests", "markdown", 100 * kilobyte, around("", "A *b* `c`.\n\n```js\nf(/a/)\n```\n", "")},
	{"Many small guests", "html", 100 * kilobyte, around("", `<p style="top:0" onclick="f()">a</p>`, "")},
	{"One huge guest", "markdown", 100 * kilobyte, around("> ```go\n> package p\n", "> var a = f(b)\n", "")},
	{"One huge guest", "html", 100 * kilobyte, around("<script>", "a = f(b);\n", "</script>")},
	{"One huge paragraph", "markdown", 100 * kilobyte, around("", "a *b [c _d\n", "")},
	{"Deep nesting", "xml", 4 * kilobyte, nest("", "<a>", "</a>")},
	{"Deep nesting", "yaml", 2 * kilobyte, around("", "- ", "a\n")},
	{"Many here-documents", "shell", 100 * kilobyte, around("", "cat <<A <<B\n$a\nA\nb\nB\n", "")},
	{"Many conditional branches", "c", 100 * kilobyte, around("void f() {\n", "#if A\ng(a);\n#else\ng(b);\n#endif\n", "}\n")},
	{"Random bytes", "json", 10 * kilobyte, randomBytes},
	{"Random bytes", "python", 10 * kilobyte, randomBytes},
	{"Random bytes", "javascript", 10 * kilobyte, randomBytes},
}

func (l *lab) shapes() *table {
	t := newTable("Shapes that hurt", "Shape", "KB", "Streamed, ms", "Ten times it, ms", "Growth", "As a document, ms", "Ten times it, ms", "Growth")
	for _, s := range shapes {
		t.add(s.name+", "+s.language, func() cells {
			with := func(work func(*parser.Grammar, []byte)) cells {
				return growth(s.size, func(size int) trial {
					g, text := must(grammars.Load(s.language)), s.text(size)
					return onCPU(1, func() { work(g, text) })
				})
			}
			return slices.Concat(cells{fmt.Sprint(s.size / kilobyte)}, with(stream), with(allTokens))
		})
	}
	return t
}

// stream colours a text that arrives as from a pipe.
func stream(g *parser.Grammar, text []byte) {
	p := g.NewParser(parser.Spans, parser.Options{Recover: true}, discard)
	for chunk := range slices.Chunk(text, 64<<10) {
		must(p.Write(chunk))
	}
	check(p.Close())
}

func allTokens(g *parser.Grammar, text []byte) {
	must(parsedDocument(g, text).Tokens(context.Background(), 0, len(text)))
}
