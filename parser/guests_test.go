package parser_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gzl/analysis"
	"gzl/grammars"
	"gzl/highlight"
	"gzl/internal/dev/specimen"
	"gzl/parser"
)

// notes has fences inside quotes, templates that nest, and comments that are inputs by themselves.
const notes = `@language notes "*.notes"; @prefix mark;
@embed fence.line by fence.info; @embed template.part json; @embed remark lua quietly;
doc -> _block*;
_block -> quote | fence | template "\n" | remark | "\n";
quote -> mark _block* $dedent;
fence -> opening .info=/[a-zA-Z]*/ "\n" line* closing;
template -> "<" (.part=/[^<>$\n]+/ | "$" template)* ">";
mark: "> "; opening: /(?<run> ~+)/; closing: /\k<run> \n/ ends run; line: /[^\n]* \n/; remark: /-[^\n]*\n/;
@highlight macro line; @highlight tag mark;`

// conditional reads only the first branch of a conditional itself.
const conditional = `@language conditional "*.cond"; @allow space, if_line, endif_line, other in file ... other;
@branches if_line, other.line, endif_line;
file -> _item*; _item -> "if" block | "while" block | block | name ";"; block -> "{" _item* "}";
other -> "#else\n" line*; line: /[^#\n]* \n/; if_line: "#if"; endif_line: "#endif"; name: /[a-z]/; space: /\s+/;
@highlight variable name; @highlight parameter block block name;`

func hostOf(t testing.TB, source string) *parser.Grammar {
	var g *parser.Grammar
	g = grammarOf(t, source).WithGuests(func(name string) *parser.Grammar {
		if name == "notes" {
			return g
		}
		return grammars.Guest(name)
	})
	return g
}

func TestGuests(t *testing.T) {
	for _, c := range []struct{ name, grammar, text, colours, errors string }{
		{"named by the text", notes, "~~JSON\n[1]\n~~\n", "[:macro 1:number ]\n:macro", ""},
		{"unknown", notes, "~~what\n[1]\n~~\n", "[1]\n:macro", ""},
		{"ended by the host", notes, "~lua\nx=[[\n~\n<2>\n", "2:number", "2:3"},
		{"less the prefixes", notes, "> ~lua\n> a=[[\n> b]]\n> ~\n", "[[\n:string > :tag b]]:string", ""},
		{"in itself", notes, "~~notes\n> ~json\n> 1\n> ~\n~~\n", "> :tag 1:number", ""},
		{"joined around another region", notes, `<["a$<1>b"]>` + "\n", `a:string 1:number b`, ""},
		{"with its own errors", notes, "\n> ~json\n> [1,\n> 2 3]\n> ~\n", "3:number", "4:"},
		{"an error at its end", notes, "<[1>\n\n", "1:number", "1:"},
		{"quiet", notes, "- if (\n", "if:keyword", ""},
		{"branches start alike", conditional, "{\n#if\nif { a;\n#else\nwhile { b;\n#endif\n} c; }", "while:keyword b:parameter c:variable", ""},
		{"an error in a branch", conditional, "#if\na;\n#else\nb; ; c;\n#endif\n", "c:variable", "4:"},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := hostOf(t, c.grammar)
			tr, _ := parseWhole(g, []byte(c.text), parser.Spans, parser.Options{Recover: true})
			var got []string
			for _, s := range tr.spans {
				got = append(got, c.text[s.Start:s.End]+":"+g.Styles()[s.Style].Type)
			}
			if !strings.Contains(strings.Join(got, " "), c.colours) {
				t.Errorf("got %q, want %q in it", got, c.colours)
			}
			_, err := parseWhole(g, []byte(c.text), parser.Events, parser.Options{})
			if all := strings.Join(tr.errors, "\n"); !strings.HasPrefix(all, c.errors) || (all == "") != (c.errors == "") || (err == nil) != (all == "") {
				t.Errorf("got the errors %q and, without recovery, %v; want one at %q", all, err, c.errors)
			}
		})
	}
}

func TestAGuestEndsWhereItsHostGoesOn(t *testing.T) {
	const page = `@embed code.text by code.name; page -> (code | /[^<]+/)*;
code -> "<%" .name=/[a-z]+/ ":" .text=/[^%]+/ ("%hole%" .text=/[^%]+/)* "%>";`
	g := hostOf(t, page)
	for text, want := range map[string]string{
		"<%lua: a = %> b\n":            `1:11: expected an expression at the end of the embedded text`,
		"<%python:a = %> b\n":          `1:13: expected an expression at the end of the embedded text`,
		"<%json: %>":                   `1:9: expected a value at the end of the embedded text`,
		"<%python:if a %hole%\n b\n%>": `1:14: missing ":" at the end of the embedded text`,
		"<%python:if %hole%a \n b\n%>": `1:20: missing ":" at the end of the line`,
		"<%json: 1 ] %>":               `1:11: unexpected "]"; expected the end of the embedded text`,
		"<%lua: a =\n%> b\n":           `1:11: expected an expression at the end of the line`,
		"<%lua: for a %> b\n":          `1:13: missing "in" at the end of the embedded text`,
	} {
		tr, _ := parseWhole(g, []byte(text), parser.Spans, parser.Options{Recover: true})
		if len(tr.errors) == 0 || !strings.HasPrefix(tr.errors[0], want) {
			t.Errorf("%q gives %q, want %s", text, tr.errors, want)
		}
	}
}

func TestAGuestHasATreeOfItsOwn(t *testing.T) {
	const text = "> ~~notes\n> ~json\n> [1,\n> 2]\n> ~\n> ~~\n"
	g := hostOf(t, notes)
	tree, err := g.Parse([]byte(text), parser.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for tree.Grammar().Language().Name != "json" {
		nodes := slices.Collect(tree.Root().Preorder())
		tree = nodes[slices.IndexFunc(nodes, func(n parser.Node) bool { return n.Guest() != nil })].Guest()
	}
	path := tree.Path(strings.Index(text, "2"))
	leaf := path[len(path)-1]
	if line, column := leaf.Position(); string(leaf.Text()) != "2" || line != 4 || column != 3 || string(tree.Root().Text()) != "[1,\n> 2]\n" {
		t.Errorf("%s has %q at %d:%d", tree, leaf.Text(), line, column)
	}
	if x, _ := g.Explain([]byte(text), strings.Index(text, "2")); x.Grammar.Language().Name != "json" || text[x.Start:x.End] != "2" {
		t.Errorf("the explanation is %+v", x)
	}
}

// longNotes returns regions that are longer than a batch or a chunk, among short ones.
func longNotes(rng *rand.Rand) []byte {
	var text strings.Builder
	for range 6 {
		prefix := strings.Repeat("> ", rng.IntN(3))
		fmt.Fprintf(&text, "%s~~lua\n", prefix)
		for range []int{1, 20, 300}[rng.IntN(3)] {
			text.WriteString(prefix + []string{"local a = f(1)\n", "-- a comment\n", "do s = [[\n" + prefix + "text ]] end\n"}[rng.IntN(3)])
		}
		fmt.Fprintf(&text, "%s~~\n\n<[%s0]>\n- return 1\n", prefix, strings.Repeat(`"a$<1>", `, rng.IntN(300)))
	}
	return []byte(text.String())
}

func longConditional(rng *rand.Rand) []byte {
	return []byte(strings.Repeat("{\n#if\nif {"+strings.Repeat(" a;\n", rng.IntN(900))+"#else\nwhile { b;\n#endif\n} c; }\n", 4))
}

func TestGuestsDoNotDependOnChunksOrEdits(t *testing.T) {
	for source, makeText := range map[string]func(*rand.Rand) []byte{notes: longNotes, conditional: longConditional} {
		g := hostOf(t, source)
		for seed := range uint64(*rounds) {
			rng := rand.New(rand.NewPCG(seed, 9))
			text := makeText(rng)
			doc := highlight.NewDocument(g, text, highlight.UTF8)
			for range 6 {
				got, _ := doc.Tokens(t.Context(), 0, doc.Len())
				fresh := highlight.NewDocument(g, text, highlight.UTF8)
				want, _ := fresh.Tokens(t.Context(), 0, doc.Len())
				gotErrors, _ := doc.Errors(t.Context())
				streamed, _ := parseWhole(g, text, parser.Spans, parser.Options{Recover: true})
				var errors []string
				for _, err := range gotErrors {
					errors = append(errors, fmt.Sprint(err, err.Start, err.End, err.Repair))
				}
				if diff := difference(got, want) + difference(errors, streamed.errors); diff != "" {
					t.Fatalf("seed %d: %s", seed, diff)
				}
				start, end, insert := specimen.Edit(rng, text)
				doc.Edit(start, end, insert)
				text = slices.Concat(text[:start], insert, text[end:])
			}
			checkChunks(t, rng, g, text)
		}
	}
}

func TestAKeystrokeInALongRegionParsesLittle(t *testing.T) {
	text := []byte("> ~lua\n" + strings.Repeat("> local a = f(1)\n", 10_000) + "> ~\n")
	doc := highlight.NewDocument(hostOf(t, notes), text, highlight.UTF8)
	_, _ = doc.Errors(t.Context())
	before, at := doc.Parsed(), 80_000+bytes.IndexByte(text[80_000:], '1')
	doc.Edit(at, at, []byte("23"))
	if errors, _ := doc.Errors(t.Context()); len(errors) > 0 || doc.Parsed()-before > 10_000 {
		t.Errorf("it parsed %d bytes again, with the errors %v", doc.Parsed()-before, errors)
	}
}

func TestABraceInAGuestParsesLittle(t *testing.T) {
	text := []byte("~javascript\n{ { {\n" + strings.Repeat("if (a) { f(1); }\n", 10_000) + "} } }\n~\n")
	g := hostOf(t, notes)
	doc := highlight.NewDocument(g, text, highlight.UTF8)
	_, _ = doc.Errors(t.Context())
	before, at := doc.Parsed(), 80_000+bytes.IndexByte(text[80_000:], '\n')
	doc.Edit(at, at, []byte("{"))
	got, _ := doc.Errors(t.Context())
	want, _ := highlight.NewDocument(g, doc.Text(), highlight.UTF8).Errors(t.Context())
	if fmt.Sprint(got) != fmt.Sprint(want) || len(got) != 1 || doc.Parsed()-before > 20_000 {
		t.Errorf("it parsed %d bytes again, with the errors %v against %v", doc.Parsed()-before, got, want)
	}
}

func TestNodesKnowTheirPlace(t *testing.T) {
	tree, err := grammarOf(t, words+`s -> pair*; pair -> .key=id "=" .value=id;`).Parse([]byte("\ufeffa = b\r\nc=d"), parser.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for node := range tree.Root().Preorder() {
		if value, ok := node.Child("value"); ok {
			parent, _ := value.Parent()
			line, column := value.Position()
			got = append(got, fmt.Sprintf("%s %d:%d %t %d %d", value.Text(), line, column, parent == node, node.Token(), value.Rule()))
		}
	}
	if _, ok := tree.Root().Parent(); ok || !slices.Equal(got, []string{"b 1:5 true -1 -1", "d 2:3 true -1 -1"}) {
		t.Errorf("got %q", got)
	}
}

func TestALeftOperandCannotBeARegion(t *testing.T) {
	for _, embed := range []string{"e.left json", "sum.left json", "e.right by e.left"} {
		_, err := analysis.LoadText(t.Context(), `e -> .left=e "+" .right="a" #sum | "a"; @embed `+embed+";")
		if err == nil || !strings.Contains(err.Error(), ".left is a left operand") {
			t.Errorf("@embed %s: got %v", embed, err)
		}
	}
}

func TestAStreamKeepsNothingOfALongRegion(t *testing.T) {
	// The text is long enough that one more doubling of a reused buffer is well within the margin.
	const size, code = 8 << 20, "if (a < 1) f(/b/, 'c');\n"
	for _, c := range [][4]string{{"html", "<script>\n", code, "</script>"}, {"markdown", "> ```js\n", "> " + code, "> ```\n"}} {
		var live []uint64
		p := bundled(t, c[0]).NewParser(parser.Spans, parser.Options{}, func(b *parser.Batch) error {
			if b.Offset > int64(len(live)+1)*size/4 {
				var stats runtime.MemStats
				runtime.GC()
				runtime.GC() // the second empties the pools of spare buffers
				runtime.ReadMemStats(&stats)
				live = append(live, stats.HeapAlloc)
			}
			return nil
		})
		if _, err := p.ReadFrom(repeater(c[1], c[2], c[3], size)); err != nil || p.Close() != nil {
			t.Fatal(c[0], err, p.Close())
		}
		if len(live) < 3 || live[2] > live[0]+size/8 {
			t.Errorf("%s: after each quarter the heap held %v bytes", c[0], live)
		}
	}
}
