package parser_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"gzl/grammars"
	"gzl/internal/dev/specimen"
	"gzl/internal/dev/testenv"
	"gzl/parser"
)

func bundled(t testing.TB, name string) *parser.Grammar {
	t.Helper()
	g, err := grammars.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// grammarOf takes the name of a bundled language, or the text of a grammar.
func grammarOf(t testing.TB, source string) *parser.Grammar {
	t.Helper()
	if !strings.Contains(source, "->") {
		return bundled(t, source)
	}
	return specimen.Compile(t, source).Grammar
}

const (
	words  = `@allow ws in s; ws: /\s+/; id: /[a-z]+/; `
	blocks = `@allow ws in s; ws: /[ \t]+/; s -> line*; line -> "a" $eol ($indent line+ $dedent)?;`
)

func TestTrees(t *testing.T) {
	for _, c := range []struct{ name, grammar, text, want string }{
		{"a shorter match after a failed longer one", `s -> ("a" | "abc" | "b")*;`, "abab", `(s "a" "b" "a" "b")`},
		{"a token that may be empty", `s -> "<" .t=/[a-z]*/ ">";`, "<>", `(s "<" "" ">")`},
		{"what must not follow", `s -> (q | "?" | n)*; q: "?." !/\d/; n: /\.?\d/;`, "?.?.5", `(s "?." "?" ".5")`},
		{"priority beats length", `@prefer a > b; s -> (a | b)*; a: /x/; b: /x+y|y/;`, "xxy", `(s "x" "x" "y")`},
		{"a reserved word has no front", words + `@reserve id "if"; s -> id+;`, "if", `1:1: unexpected "if"; expected a name`},
		{"a word goes on in any script", `@allow ws in s; ws: /[ ]/; s -> "let" .x=/\p{L}/;`, "leté", `1:1: unexpected "leté"; expected "let"`},
		{"case is ignored", `s -> "straße"i;`, "STRAẞE", `(s "STRAẞE")`},
		{"a delimiter", `s -> long*; long: /\[(?<n>=*)\[ .*? \]\k<n>\]/;`, "[=[]]]=][[]]", `(s "[=[]]]=]" "[[]]")`},
		{"an unclosed delimiter", `s -> long*; long: /\[(?<n>=*)\[ .*? \]\k<n>\]/;`, "[=[]]", `1:1: this long is not closed`},
		{"a refused token gives way", `s -> !"ab" x | "a" "b"; x: /ab?c?/;`, "ab", `(s "a" "b")`},
		{"a predicate sees the real token", `@allow note in s; s -> !"+" m; m: /[+b]b*/; note: /\+b/;`, "+b", `1:3: unexpected end of input; expected m`},
		{"a predicate sees a shorter token", `s -> !"=" x | "==" "!"; x: /=+\?/;`, "==?", `1:3: unexpected "?"; expected "!"`},
		{"a line break", words + `s -> (id (!$break "!")? | "!" id)*;`, "a\n!b", `(s "a" "!" "b")`},
		{"trivia stops inside a rule", `@allow ws in s ... n; ws: /[ ]/; s -> n+; n -> "1"++;`, "11 1", `(s (n "1" "1") (n "1"))`},
		{"a lower rank that allows other trivia", `s -> p*; p -> "+"?- "+"; @allow w in p; w: "_";`, "+_+", `(s (p "+" "+"))`},
		{"brackets that all the options share", `s -> t "=" | e; t -> p "[" e "]"; e -> p | e "+" p; p -> "x" | p "[" e "]" | p "(" e ")";`, "x(x[x]+x)[x]=",
			`(s (t (p (p "x") "(" (e (e (p (p "x") "[" (e (p "x")) "]")) "+" (p "x")) ")") "[" (e (p "x")) "]") "=")`},
		{"a predicate's word against a bare one", `@allow ws in s ... t; s -> "(" !"ab" t; t -> "ab" "c"; ws: " ";`, "(abc", `(s "(" (t "ab" "c"))`},
		{"a NUL further in is no sign of UTF-16", words + `s -> id;`, "ab\x00", `1:3: unexpected "\x00"; expected the end of input`},
		{"nested trivia", `@allow c in s; s -> "a"*; c -> "(" (c | "x")* ")";`, "a(x(x))a", `(s "a" "a")`},
		{"blocks with CRLF, blank lines and no last break", blocks, "\r\na\r\n  a\r\n\r\n    a\r\na", `(s (line "a" (line "a" (line "a"))) (line "a"))`},
		{"a byte order mark is no indentation", blocks, "\ufeffa\n", `(s (line "a"))`},
		{"blocks with lone CRs", blocks, "a\r  \r  a\r\r    a\ra", `(s (line "a" (line "a" (line "a"))) (line "a"))`},
		{"a lone CR among aligned blocks", `s -> $align "a" "\n" $dedent;`, "a\r", "1:2: this line ends with a lone CR; save the input with LF or CRLF line ends"},
		{"a dedent to nowhere", blocks, "a\n    a\n  a\n", "3:3: this indentation matches no enclosing block"},
		{"tabs against spaces", blocks, "a\n\ta\n        a\n", "3:9: tabs and spaces are mixed differently here than in the lines above"},
		{"hidden rules and labels", `s -> _e; _e -> _e "+" _n #sum | _n; _n -> "1";`, "1+1+1", `(s (sum (sum "1" "+" "1") "+" "1"))`},
		{"a loop that reads nothing", `s -> n*; n -> "x"?;`, "x", `(s (n "x") (n))`},
		{"the same, with the way out in a callee", `s -> () | s t; t -> () / "a";`, "a", `(s (s (s (s (s) (t)) (t)) (t "a")) (t))`},
		{"an error inside a long lookahead", `s -> p | q; p -> "(" p ")" | "x"; q -> "(" q ")" | "y";`, "(((z", `1:4: unexpected "z"; expected "(", "x" or "y"`},
		{"columns count characters", "json", "[\r\"é😀\" 1]", `2:6: unexpected "1"; expected "," or "]"`},
		{"UTF-16", "json", "\xff\xfe[\x00]\x00", "1:1: the input looks like UTF-16; save it as UTF-8"},
		{"Latin-1 in a string", "json", "\"caf\xe9\"", "(value (string \"\\\"caf\ufffd\\\"\"))"},
		{"Latin-1 elsewhere", words + `s -> id;`, "caf\xe9", "1:4: byte 0xe9 is not UTF-8; if the input is Latin-1 or another encoding, save it as UTF-8"},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := grammarOf(t, c.grammar)
			for _, tables := range []string{"empty", "filled"} {
				tree, err := g.Parse([]byte(c.text), parser.Options{})
				got := fmt.Sprint(err)
				if err == nil {
					got = tree.String()
				}
				if got != c.want {
					t.Errorf("with %s tables:\n got %s\nwant %s", tables, got, c.want)
				}
			}
		})
	}
}

func TestColours(t *testing.T) {
	const calls = words + `s -> e*; e -> .callee=e "(" ")" #call | .name=id "!" #bang | id; `
	for _, c := range []struct{ name, grammar, text, want string }{
		{"a slot beats a name", words + `s -> .x=id id; @highlight type id; @highlight macro s.x;`, "a b", "a:macro b:type"},
		{"a rule of one token beats it", words + `s -> n id; n -> id; @highlight type n; @highlight macro id;`, "a b", "a:type b:macro"},
		{"the innermost wins", words + `s -> id "1"; @highlight type s; @highlight macro id;`, "a 1", "a:macro 1:type"},
		{"none", words + `s -> id "1"; @highlight type s; @highlight none id;`, "a 1", "1:type"},
		{"the next token, past a comment", words + `@allow comment in s; comment: /#/; s -> (id "("?)*; @highlight function id &"(";`, "a # ( b", "a:function #:comment"},
		{"a label's first slot", calls + `@highlight variable id; @highlight macro bang.name;`, "a! b", "a:macro b:variable"},
		{"a left operand's slot", calls + `@highlight function call.callee;`, "a() b c!()", "a:function c:function !:function"},
		{"an ancestor that comes later", calls + `@highlight function call id;`, "a b()", "b:function"},
		{"skipped text keeps its tokens' colours", "json", `[1] "a" 2`, `1:number "a":string 2:number`},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := grammarOf(t, c.grammar)
			tr, _ := parseWhole(g, []byte(c.text), parser.Spans, parser.Options{Recover: true})
			var got []string
			for _, s := range tr.spans {
				got = append(got, c.text[s.Start:s.End]+":"+g.Styles()[s.Style].Type)
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestTriviaStaysOutsideANodeThatStartsEmpty(t *testing.T) {
	for _, rules := range []string{`t -> e "b"; e -> ();`, `t -> t "b" | ();`} {
		tree, err := grammarOf(t, `@allow w in s; s -> "a" t; w: " "; `+rules).Parse([]byte("a b"), parser.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if node := tree.Path(2)[1]; string(node.Text()) != "b" {
			t.Errorf("%s: %s holds %q", rules, node.Name(), node.Text())
		}
	}
}

func TestCaps(t *testing.T) {
	testenv.Cap(t, 1024)
	const late = `s -> a "x" | b "y"; a -> "1"*; b -> "1"*;`
	const nested = `s -> a "x" | b "y"; a -> "(" s? ")"; b -> "(" s? ")";`
	nest := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	for _, c := range []struct {
		name, grammar, text string
		opts                parser.Options
		want                string // part of the message, if a cap is passed
	}{
		{"depth", "json", nest(100_000), parser.Options{}, ""},
		{"past depth", "json", nest(100_002), parser.Options{}, "deeper than the limit of 100000 frames"},
		{"depth lifted", "json", nest(300_000), parser.Options{MaxDepth: -1}, ""},
		{"tail calls take no depth", `s -> "1" s?;`, strings.Repeat("1", 300_000), parser.Options{MaxDepth: 5}, ""},
		{"lookahead", late, strings.Repeat("1", 999_999) + "y", parser.Options{}, ""},
		{"past lookahead", late, strings.Repeat("1", 1_000_001) + "y", parser.Options{}, "more lookahead than the limit of 1000000 tokens"},
		{"nested lookahead", nested, strings.Repeat("(", 1000) + strings.Repeat(")y", 1000), parser.Options{}, ""},
		{"past rereading", nested, strings.Repeat("(", 300) + strings.Repeat(")y", 300), parser.Options{MaxLookahead: 1000}, "more than 30 times"},
		{"nested predicates", `s -> &e e; e -> "(" s ")" | "x";`, strings.Repeat("(", 500) + "x" + strings.Repeat(")", 500), parser.Options{}, ""},
		{"past nested predicates", `s -> &e e; e -> "(" s ")" | "x";`, strings.Repeat("(", 10_001), parser.Options{}, "nest deeper than the limit of 10000"},
		{"held text", "json", `"` + strings.Repeat("a", 90_000) + `"`, parser.Options{MaxHeld: 100_000}, ""},
		{"past held text", "json", `"` + strings.Repeat("a", 200_000) + `"`, parser.Options{MaxHeld: 100_000}, "more text than the limit of 100000 bytes"},
		{"an empty token in a loop", `s -> (.t=/a*/)* "b";`, "c", parser.Options{}, "keeps matching nothing"},
	} {
		for _, out := range []parser.Output{parser.Spans, parser.Events} {
			g := grammarOf(t, c.grammar)
			err := g.Run([]byte(c.text), out, c.opts, nil)
			var limit *parser.Error
			if c.want == "" && err != nil || c.want != "" && (!errors.As(err, &limit) || !limit.Limit || !strings.Contains(limit.Message, c.want)) {
				t.Errorf("%s: got %v, want %q", c.name, err, c.want)
			}
			if c.opts.Recover = true; c.want != "" {
				if tr, err := parseWhole(g, []byte(c.text), out, c.opts); err != nil || string(tr.text) != c.text || len(tr.errors) != 1 {
					t.Errorf("%s: with recovery, %v and %v", c.name, err, tr.errors)
				}
			}
			c.opts.Recover = false
		}
	}
}

// repeater is an input of a head, many units and a tail, which is never all in memory.
func repeater(head, unit, tail string, size int) io.Reader {
	block := []byte(strings.Repeat(unit, 1+(32<<10)/len(unit)))
	parts := []io.Reader{strings.NewReader(head)}
	for range size / len(block) {
		parts = append(parts, bytes.NewReader(block))
	}
	return io.MultiReader(append(parts, strings.NewReader(tail))...)
}

func TestMemoryDoesNotGrowWithTheInput(t *testing.T) {
	for _, c := range [][4]string{
		{"json", "[", `{"a":[1,"b\n"]},`, "0]"},
		{"python", "class K:\n", "    def f(a):\n        g(a, b=1)  # c\n", ""},
		{"javascript", "(function () {\n", "if (a) b(c)\nelse d = e => f\n", "})()"},
		{words + `s -> id*; @highlight macro id &id;`, "", "a ", ""},
		{`s -> "1" t?; t -> s;`, "", "1", ""},
	} {
		for _, out := range []parser.Output{parser.Spans, parser.Events} {
			g := grammarOf(t, c[0])
			parse := func(size int) (allocations uint64, held int) {
				var before, after runtime.MemStats
				input := repeater(c[1], c[2], c[3], size)
				runtime.ReadMemStats(&before)
				p := g.NewParser(out, parser.Options{Recover: true}, func(b *parser.Batch) error {
					if held = max(held, len(b.Text)); len(b.Errors) > 0 {
						return b.Errors[0]
					}
					return nil
				})
				if _, err := p.ReadFrom(input); err != nil || p.Close() != nil || p.Stats().Depth > 20 {
					t.Fatalf("%s: %v at depth %d", c[0], p.Close(), p.Stats().Depth)
				}
				runtime.ReadMemStats(&after)
				return after.Mallocs - before.Mallocs, held
			}
			parse(1 << 16)
			// A few allocations go to each batch, and none to a token.
			if allocations, held := parse(2 << 20); allocations > 10_000 || held > 128<<10 {
				t.Errorf("%s: %d allocations, and a batch of %d bytes", c[0], allocations, held)
			}
		}
	}
}

// Go's comments wait for the next token to tell whether they document it.
func TestHeldRecordsAreNotCopiedAtEachChunk(t *testing.T) {
	const size = 4 << 20
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	p := bundled(t, "go").NewParser(parser.Spans, parser.Options{}, nil)
	if _, err := p.ReadFrom(repeater("package p\n", "// a b c\n", "func f() {}\n", size)); err != nil || p.Close() != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	if perByte := (after.TotalAlloc - before.TotalAlloc) / size; perByte > 20 {
		t.Errorf("allocated %d bytes for each byte", perByte)
	}
}

// A colour may wait for the next token, or for what wraps its node. Errors in between must not each pay for all that waits.
func TestHeldRecordsAreNotCopiedAtEachError(t *testing.T) {
	late := grammarOf(t, `s -> e; e -> .callee=e "(" ")" #call | "{" (name ";")* "}" | name;
		name: /[a-z]+/; space: /[ ]/; @allow space in s; @highlight variable name; @highlight function call.callee;`)
	for _, c := range []struct {
		g          *parser.Grammar
		head, unit string
	}{{bundled(t, "go"), "package p\nvar x = a ", "/* a "}, {late, "{", strings.Repeat("a;", 20) + "?"}} {
		allocated := func(size int) uint64 {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			if err := c.g.Run([]byte(c.head+strings.Repeat(c.unit, size/len(c.unit))), parser.Spans, parser.Options{Recover: true}, nil); err != nil {
				t.Fatal(err)
			}
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		// In a shorter text, a repair closes the first comment at the end.
		if usual, large := allocated(80<<10), allocated(240<<10); large > 5*usual {
			t.Errorf("%q: three times the text allocates %d times as much", c.unit, large/usual)
		}
	}
}

func TestOutputGoesOnOnceALongWaitEnds(t *testing.T) {
	text := "package p\n" + strings.Repeat("// a b c\n", 20_000) + "func f() {}\nfunc g() {}\n"
	var tr transcript
	p := bundled(t, "go").NewParser(parser.Spans, parser.Options{}, tr.add)
	for chunk := range slices.Chunk([]byte(text), 10) {
		if _, err := p.Write(chunk); err != nil {
			t.Fatal(err)
		}
	}
	if held := len(text) - len(tr.text); held > 20 || p.Close() != nil {
		t.Errorf("%d bytes were held back", held)
	}
}

func TestExplainNamesTheRootAroundTriviaAtTheEnds(t *testing.T) {
	g := grammarOf(t, `@allow note in s ... note; s -> "a"+ #many; note -> "<" "x" ">";`)
	for _, offset := range []int{1, 5, 9} {
		if x, _ := g.Explain([]byte("<x>a<x>a<x>"), offset); len(x.Within) != 2 || x.Within[0].Name != "note" || x.Within[1].Name != "many" {
			t.Errorf("the token at %d is within %v", offset, x.Within)
		}
	}
}

func TestParsersRunSideBySide(t *testing.T) {
	g, err := parser.Load(bundled(t, "javascript").Encode())
	if err != nil {
		t.Fatal(err)
	}
	text := []byte(strings.Repeat("let f = (a, b) => a + `${b}` / 2\nf(1,, 2)\n", 20))
	trees := make([]string, 8)
	var group sync.WaitGroup
	for i := range trees {
		group.Go(func() {
			tree, _ := g.Parse(text, parser.Options{Recover: true})
			trees[i] = tree.String()
		})
	}
	group.Wait()
	for _, tree := range trees {
		if tree != trees[0] {
			t.Fatal("the trees differ")
		}
	}
}
