package incremental_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"gzl/grammars"
	"gzl/highlight"
	"gzl/internal/dev/specimen"
	"gzl/internal/incremental"
	"gzl/parser"
)

var editRounds = flag.Int("rounds", 1, "documents for each grammar in the property test")

// positions works out the position of every offset, one character at a time.
func positions(text []byte, enc highlight.Encoding) []highlight.Position {
	list := make([]highlight.Position, len(text)+1)
	var at highlight.Position
	for i, r := range string(text) {
		list[i] = at
		switch {
		case r == '\r', r == '\n' && (i == 0 || text[i-1] != '\r'):
			at = highlight.Position{Line: at.Line + 1}
		case r == '\n':
		case enc == highlight.UTF16:
			at.Character += utf16.RuneLen(r)
		default:
			at.Character += len(string(r))
		}
	}
	list[len(text)] = at
	return list
}

// fresh parses a text as a stream, with none of the document's code.
func fresh(t *testing.T, g *parser.Grammar, text []byte, enc highlight.Encoding) (tokens []highlight.Token, errs []string) {
	t.Helper()
	at := positions(text, enc)
	err := g.Run(text, parser.Spans, parser.Options{Recover: true}, func(b *parser.Batch) error {
		for _, s := range b.Spans {
			for start, end := int(b.Offset)+int(s.Start), int(b.Offset)+int(s.End); start < end; {
				stop := end
				if i := bytes.IndexAny(text[start:end], "\r\n"); i >= 0 {
					stop = start + i
				}
				if from := at[start]; stop > start {
					tokens = append(tokens, highlight.Token{Line: from.Line, Character: from.Character, Length: at[stop].Character - from.Character, Style: s.Style})
				}
				start = stop + 1
			}
		}
		errs = append(errs, describe(b.Errors)...)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return tokens, errs
}

func describe(errs []*parser.Error) (list []string) {
	for _, e := range errs {
		list = append(list, fmt.Sprint(e.Start, e.End, e.Message, e.Repair))
	}
	return list
}

func relative(before highlight.Token, tokens []highlight.Token) (steps []highlight.Token) {
	for _, token := range tokens {
		step := token
		if step.Line -= before.Line; step.Line == 0 {
			step.Character -= before.Character
		}
		steps, before = append(steps, step), token
	}
	return steps
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEditsGiveWhatAFreshParseDoes(t *testing.T) {
	for _, l := range slices.Concat(specimen.Bundled(t), specimen.Random(t, 12**editRounds)) {
		for round := range *editRounds {
			rng := rand.New(rand.NewPCG(uint64(round), 3))
			text, edits := l.Text(rng, 25), 5
			if l.Grammar.Language().Name != "" {
				text, edits = longText(rng, l), 5
			}
			checkEdits(t, rng, l, text, edits)
		}
	}
}

// longText returns a text of several chunks, which is valid if the language has a body below.
func longText(rng *rand.Rand, l specimen.Language) (text []byte) {
	if _, ok := bodies[l.Name]; ok && rng.IntN(3) > 0 {
		text, _ = large(l.Name, 9000)
	}
	for len(text) < 7000 {
		text = append(append(text, l.Text(rng, 150)...), '\n')
	}
	return text
}

// Each of these long texts, with something put into it, once gave other tokens or errors than a fresh parse.
func TestEditsThatOnceFailed(t *testing.T) {
	languages := specimen.Bundled(t)
	for _, c := range []struct {
		language uint8
		seed     uint64
		extra    string
	}{
		{byte('Ð'), 43, "\r113\x88j\xaf\x17k\xed11\n"},
		{byte('('), 189, "\b\xf3\xff"},
		{byte('!'), 304, "n7\xcb7"},
		{byte('\x00'), 0, "\xc3(\n"},
		{byte('ý'), 77, "\xb0\xa9\xed\n"},
		{byte('b'), 164, "@\xa9שw4\xd7\x05\x82\xbdW}4\xa7\x05\n\xbdW\x05\x12\xf9\f\x82"},
	} {
		l, rng := languages[int(c.language)%len(languages)], rand.New(rand.NewPCG(c.seed, 4))
		text := longText(rng, l)
		at, _, _ := specimen.Edit(rng, text)
		text = slices.Concat(text[:at], bytes.ToValidUTF8([]byte(c.extra), nil), text[at:])
		specimen.CheckSteps(t, l.Grammar, checkEdits(t, rng, l, text, 4))
	}
}

func FuzzEdits(f *testing.F) {
	incremental.UseChunksOf(f, 48)
	for i, c := range specimen.Cases(f, "../../grammars", 4) {
		f.Add(c.Language, uint64(i), c.Text)
	}
	f.Fuzz(func(t *testing.T, language uint8, seed uint64, text []byte) {
		g := specimen.Load(t, language)
		l := specimen.Language{Name: g.Language().Name, Grammar: g}
		specimen.CheckSteps(t, g, checkEdits(t, rand.New(rand.NewPCG(seed, 4)), l, bytes.ToValidUTF8(text, nil), 2))
	})
}

// checkEdits returns the text after its edits.
func checkEdits(t *testing.T, rng *rand.Rand, l specimen.Language, text []byte, edits int) []byte {
	ctx, enc := t.Context(), highlight.Encoding(rng.IntN(2))
	d := highlight.NewDocument(l.Grammar, text, enc)
	client := relative(highlight.Token{}, must(d.Tokens(ctx, 0, d.Len())))
	for edit := range edits {
		old := d.Snapshot()
		for range 1 + rng.IntN(2) {
			start, end, insert := specimen.Edit(rng, text)
			d.Edit(start, end, insert)
			text = slices.Concat(text[:start], insert, text[end:])
		}
		want, wantErrors := fresh(t, l.Grammar, text, enc)
		require := func(ok bool, what string) {
			if t.Helper(); !ok {
				t.Fatalf("%s, edit %d: wrong %s in %.300q", l.Name, edit, what, text)
			}
		}
		require(bytes.Equal(d.Text(), text), "text")

		// A range comes first, so that it meets a document that is only partly parsed.
		at := positions(text, enc)
		start, _, _ := specimen.Edit(rng, text)
		end, _, _ := specimen.Edit(rng, text[start:])
		from, to := at[start], at[start+end]
		inRange := slices.DeleteFunc(slices.Clone(want), func(k highlight.Token) bool {
			return end == 0 || k.Line < from.Line || k.Line == from.Line && k.Character+k.Length <= from.Character ||
				k.Line > to.Line || k.Line == to.Line && k.Character >= to.Character
		})
		require(slices.Equal(must(d.Tokens(ctx, start, start+end)), inRange), "range")
		require(d.Position(start) == from && at[d.Offset(from)] == from, "position")

		delta := must(d.Since(ctx, old))
		client = slices.Replace(client, delta.Index, delta.Index+delta.Delete, relative(delta.Before, delta.Insert)...)
		require(slices.Equal(client, relative(highlight.Token{}, want)), "delta")
		require(slices.Equal(must(d.Tokens(ctx, 0, d.Len())), want), "tokens")
		count, runs, err := d.AllTokens(ctx)
		var all []highlight.Token
		for run := range must(runs, err) {
			all = append(all, run...)
		}
		require(count == len(want) && slices.Equal(all, want), "runs")
		got := describe(must(d.Errors(ctx)))
		for len(got) > 0 && len(wantErrors) > 0 && got[0] == wantErrors[0] {
			got, wantErrors = got[1:], wantErrors[1:]
		}
		require(len(got)+len(wantErrors) == 0, fmt.Sprintf("errors: %.200s for %.200s", fmt.Sprint(got), fmt.Sprint(wantErrors)))
	}
	return text
}

func TestAnEditBreaksUpAHugeToken(t *testing.T) {
	g, code := must(grammars.Load("python")), strings.Repeat("a = 1\n", 800)
	for offset := 0; offset < len(code); offset += 600 {
		d := highlight.NewDocument(g, []byte(code+"'''\n"+strings.Repeat(code, 4)+"'''\n"), highlight.UTF8)
		must(d.Errors(t.Context()))
		d.Edit(offset, offset, []byte("'''"))
		if want, _ := fresh(t, g, d.Text(), highlight.UTF8); !slices.Equal(must(d.Tokens(t.Context(), 0, d.Len())), want) {
			t.Errorf("wrong tokens after a quote at %d", offset)
		}
	}
}

// A name's colour waits for the token after it, so a parse can be saved far past the start of its chunk.
func TestANameWaitsAcrossManyComments(t *testing.T) {
	g := must(grammars.Load("c"))
	for _, size := range []int{10, 700, 6000} {
		comments := strings.Repeat("/*"+strings.Repeat("x", size)+"*/\n", 20000/size)
		text := []byte("int a = b.f" + comments + "(1);")
		want, _ := fresh(t, g, text, highlight.UTF16)
		got := must(highlight.NewDocument(g, text, highlight.UTF16).Tokens(t.Context(), 0, len(text)))
		if !slices.Equal(got, want) {
			t.Errorf("with comments of %d bytes, the document's tokens differ from a stream's", size)
		}
	}
}

func TestSpansThatMeetInsideCRLF(t *testing.T) {
	l := specimen.Compile(t, `s -> (comment | string)*; comment: /#[^\n]*/; string: /\nx/;`)
	text := []byte("#a\r\nx#\r\nx")
	want, _ := fresh(t, l.Grammar, text, highlight.UTF8)
	if got := must(highlight.NewDocument(l.Grammar, text, highlight.UTF8).Tokens(t.Context(), 0, len(text))); len(got) != 4 || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// bodies are texts that repeat a unit; each has a ‸ where to type.
var bodies = map[string][3]string{
	"json":       {"[", `{"name": "a\n", "size": [‸1, 2]},`, "0]"},
	"go":         {"package p\n", "func f(a int) {\n\tif a > 1 {\n\t\t‸g(a, \"b\")\n\t}\n}\n", ""},
	"javascript": {"(function () { {\n", "function f(a) {\n  if (a > 1) {\n    ‸g(a, 'b');\n  }\n}\n", "} })();"},
	"python":     {"class K:\n", "    def f(a):\n        if a > 1:\n            ‸g(a, 'b')\n", ""},
	"lua":        {"describe(function()\n", "local function f(a)\n  if a > 1 then\n    ‸g(a, 'b')\n  end\nend\n", "end)"},
	"xml":        {"<list>\n", "  <item kind=\"a\">\n    ‸<b>c &amp; d</b>\n  </item>\n", "</list>"},
	"html":       {"", "<p class=a>b<script>\nif (a < 1) {\n  ‸g(a, 'b');\n}\n</script>\n", ""},
	"toml":       {"", "[[item]]\nname = \"a\"\nsize = [‸1, 2]\n", ""},
}

func large(name string, size int) (text []byte, caret int) {
	parts := bodies[name]
	unit := strings.Replace(parts[1], "‸", "", 1)
	n := size / len(unit)
	return []byte(parts[0] + strings.Repeat(unit, n) + parts[2]), len(parts[0]) + n/2*len(unit) + strings.Index(parts[1], "‸")
}

func TestAKeystrokeReparsesLittle(t *testing.T) {
	const most = 24 << 10 // of a megabyte
	for name := range bodies {
		text, caret := large(name, 1<<20)
		d := highlight.NewDocument(must(grammars.Load(name)), text, highlight.UTF16)
		if errs := must(d.Errors(t.Context())); errs != nil {
			t.Fatalf("%s: %v", name, errs[0])
		}
		for _, key := range []string{"1", "{", "(", `"`, "}", "x"} {
			for _, edit := range []func(){func() { d.Edit(caret, caret, []byte(key)) }, func() { d.Edit(caret, caret+1, nil) }} {
				old := d.Snapshot()
				edit()
				delta := must(d.Since(t.Context(), old))
				if parsed := d.Parsed() - old.Parsed(); parsed > most || len(delta.Insert) > 20 {
					t.Errorf("%s: typing or deleting %q parsed %d bytes and sent %d tokens: %.300s", name, key, parsed, len(delta.Insert), describe(must(d.Errors(t.Context()))))
				}
			}
		}
	}
}

// Each line is valid, though a count of its quotes or brackets says otherwise.
func TestALineThatOnlyLooksOpenHoldsNothingBack(t *testing.T) {
	for _, c := range []struct{ language, lines, after string }{
		{"shell", `a="$(echo "$b" | cut -d '"' -f 4)"`, `echo "c"`},
		{"shell", `a=$(b "$c" | grep "[^(]+")`, `echo "c"`},
		{"shell", "a=\"{\n  \\\"b\\\": 1\n}\"", `echo "c"`},
		{"shell", "a=$(printf '<b>\n<c/>\n</b>' d)", `echo "c"`},
		{"javascript", "f(); // `", "g(`c`);"},
		{"javascript", "a = `b${\n  c\n}, ` + d;", "g(`c`);"},
		{"javascript", "a = `${b(\n  c\n)} d. ` +\n  e;", "g(`c`);"},
		{"yaml", "# 'a", "b: 'c'"},
	} {
		text := c.lines + "\n" + strings.Repeat(c.after+"\n", 8000)
		d := highlight.NewDocument(must(grammars.Load(c.language)), []byte(text), highlight.UTF8)
		if errs := must(d.Errors(t.Context())); errs != nil {
			t.Fatalf("%q: %v", c.lines, errs[0])
		}
		caret := 20_000 + strings.IndexByte(text[20_000:], '\n')
		if parsed := parsedFor(t, d, caret, " "); parsed > 3<<10 {
			t.Errorf("a blank long after %q parsed %d bytes", c.lines, parsed)
		}
	}
}

func TestAKeystrokeInALongFenceReparsesLittle(t *testing.T) {
	code, caret := large("javascript", 128<<10)
	code = bytes.ReplaceAll(code, []byte("'"), []byte(`"`))
	const opening = "```js\n"
	d := highlight.NewDocument(must(grammars.Load("markdown")), fmt.Appendf(nil, "%s%s\n```\n", opening, code), highlight.UTF8)
	must(d.Errors(t.Context()))
	for _, key := range []string{"x", "{", "(", "[", `"`, "}", ")", ","} {
		for offset := range len(`g(a, "b");`) {
			if parsed := parsedFor(t, d.Snapshot(), len(opening)+caret+offset, key); parsed > 8<<10 {
				t.Errorf("typing %q at %d parsed %d bytes", key, offset, parsed)
			}
		}
	}
}

// parsedFor types a key into a document, and returns how many bytes that has it parse.
func parsedFor(t *testing.T, d *highlight.Document, caret int, key string) int {
	must(d.Errors(t.Context()))
	before := d.Parsed()
	d.Edit(caret, caret, []byte(key))
	must(d.Errors(t.Context()))
	return d.Parsed() - before
}

func TestARangeParsesOnlyAsFarAsItNeeds(t *testing.T) {
	text, _ := large("go", 1<<20)
	d := highlight.NewDocument(must(grammars.Load("go")), text, highlight.UTF8)
	if tokens := must(d.Tokens(t.Context(), 0, 2000)); len(tokens) == 0 || d.Parsed() > 8<<10 {
		t.Errorf("%d tokens took %d bytes of parsing", len(tokens), d.Parsed())
	}
}

func TestADocumentCostsUnderThreeBytesPerByte(t *testing.T) {
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	for name := range bodies {
		text, _ := large(name, 2<<20)
		g := must(grammars.Load(name))
		must(highlight.NewDocument(g, text[:1<<14], highlight.UTF16).Errors(t.Context()))
		before := heap()
		d := highlight.NewDocument(g, text, highlight.UTF16)
		must(d.Errors(t.Context()))
		if cost := float64(heap()-before) / float64(d.Len()); cost > 3 {
			t.Errorf("%s: %.2f bytes per byte", name, cost)
		}
		runtime.KeepAlive(text)
	}
}

// Each mistake is made long before the parse fails, and long after the text begins.
func TestFarMistakesAreFoundAndForgotten(t *testing.T) {
	g := must(grammars.Load("css"))
	rules := func(n int) string { return strings.Repeat("a {\n  b: c;\n}\n", n) }
	for _, c := range []struct{ before, closer, after, want string }{
		{"d {\n  e: f;\n", "}", "\n" + rules(1000), `45001:3: this "{" is not closed`},
		{"/* d ", "*/", "\ne {\n  /* f */\n}\n" + rules(1000), "45001:1: this comment is not closed"},
	} {
		before := rules(15_000) + c.before
		doc := highlight.NewDocument(g, []byte(before+c.closer+c.after), highlight.UTF16)
		must(doc.Errors(t.Context()))
		doc.Edit(len(before), len(before)+len(c.closer), nil)
		got := must(doc.Errors(t.Context()))

		var streamed []*parser.Error
		p := g.NewParser(parser.Spans, parser.Options{Recover: true}, func(b *parser.Batch) error {
			streamed = append(streamed, b.Errors...)
			return nil
		})
		must(p.Write(doc.Text()))
		if err := p.Close(); err != nil || len(got) != 1 || got[0].Error() != c.want || !slices.Equal(describe(got), describe(streamed)) {
			t.Errorf("the document has %v and a stream %v, %v; want %s", got, streamed, err, c.want)
		}

		doc.Edit(len(before), len(before), []byte(c.closer))
		if left := must(doc.Errors(t.Context())); len(left) > 0 {
			t.Errorf("%v is left", left)
		}
	}
}
