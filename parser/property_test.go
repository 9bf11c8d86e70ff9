package parser_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gzl/internal/dev/specimen"
	"gzl/parser"
)

var rounds = flag.Int("rounds", 3, "texts for each grammar in the property tests")

// A transcript is all that a parse gives, with positions from the start of the input.
type transcript struct {
	text   []byte
	spans  []parser.Span
	events []parser.Event
	errors []string
}

func (tr *transcript) add(b *parser.Batch) error {
	at := uint32(b.Offset)
	tr.text = append(tr.text, b.Text...)
	for _, s := range b.Spans {
		tr.spans = append(tr.spans, parser.Span{Start: s.Start + at, End: s.End + at, Style: s.Style})
	}
	for _, ev := range b.Events {
		ev.Start, ev.End = ev.Start+at, ev.End+at
		tr.events = append(tr.events, ev)
	}
	for _, err := range b.Errors {
		tr.errors = append(tr.errors, fmt.Sprint(err, err.Start, err.End, err.Repair))
	}
	return nil
}

func parseWhole(g *parser.Grammar, text []byte, out parser.Output, opts parser.Options) (tr transcript, err error) {
	err = g.Run(text, out, opts, tr.add)
	return tr, err
}

func parseChunks(rng *rand.Rand, g *parser.Grammar, text []byte, out parser.Output, opts parser.Options) (tr transcript, err error) {
	p := g.NewParser(out, opts, tr.add)
	for most := []int{1, 7, 500}[rng.IntN(3)]; len(text) > 0 && err == nil; {
		n := min(1+rng.IntN(most), len(text))
		_, err = p.Write(text[:n])
		text = text[n:]
	}
	err = p.Close()
	return tr, err
}

func difference[T comparable](a, b []T) string {
	for i := range max(len(a), len(b)) {
		if i >= len(a) || i >= len(b) || a[i] != b[i] {
			return fmt.Sprintf("at %d: %+v against %+v", i, a[i:min(i+2, len(a))], b[i:min(i+2, len(b))])
		}
	}
	return ""
}

// A drawnText is a text for the property tests, which all share them.
type drawnText struct {
	specimen.Language
	round int
	text  []byte
}

var samples []drawnText

// eachText calls check on valid and damaged texts of the bundled, the awkward and some random grammars.
func eachText(t *testing.T, check func(t *testing.T, rng *rand.Rand, g *parser.Grammar, text []byte)) {
	if samples == nil {
		samples = drawSamples(t)
	}
	for _, s := range samples {
		check(t, rand.New(rand.NewPCG(uint64(s.round), 2)), s.Grammar, s.text)
		if t.Failed() {
			t.Fatalf("%s, round %d: %q\n%.300s", s.Name, s.round, s.text, s.Source)
		}
	}
}

func drawSamples(t *testing.T) (list []drawnText) {
	languages := slices.Concat(specimen.Bundled(t), specimen.Random(t, 8**rounds))
	for _, source := range awkward {
		languages = append(languages, specimen.Compile(t, source))
	}
	for _, l := range languages {
		for round := range *rounds {
			rng := rand.New(rand.NewPCG(uint64(round), 2))
			size := 120
			if l.Grammar.Language().Name == "" {
				size = 25 // an ambiguous grammar may take cubic time
			}
			text := l.Text(rng, size)
			for range round % 3 * 2 {
				start, end, insert := specimen.Edit(rng, text)
				text = slices.Concat(text[:start], insert, text[end:])
			}
			list = append(list, drawnText{l, round, text})
		}
	}
	return list
}

// awkward are grammars with what the others lack: trivia rules, late selectors and waiting colours.
var awkward = []string{
	`@language a "*.a"; @allow ws, note in s ... note; s -> (id | "(" s ")")*; note -> "<" (.text=/[^<>]+/ | note)* ">";
	 id: /[a-z]+/; ws: /\s+/; @highlight comment note; @highlight function id &"("; @highlight macro id &id;`,
	`@language b "*.b"; @allow ws, comment in s; s -> (.value=e ";")*; e -> .callee=e "(" e? ")" #call | e "." .field=id #get | id #name | "1";
	 id: /[a-z]+/; ws: /\s+/; comment: /#[^\n]*/;
	 @highlight function call.callee; @highlight property get.field; @highlight type s.value; @highlight macro get name &".";`,
	`@language c "*.c"; @allow ws in list; list -> item list?; item -> "[" list? "]" | n; n: /\d+/; ws: /\s+/; @highlight number n;`,
}

func TestChunksDoNotMatter(t *testing.T) { eachText(t, checkChunks) }

func checkChunks(t *testing.T, rng *rand.Rand, g *parser.Grammar, text []byte) {
	for _, out := range []parser.Output{parser.Spans, parser.Events} {
		for _, opts := range []parser.Options{{}, {Recover: true}} {
			checkChunksOf(t, rng, g, text, out, opts)
		}
	}
}

func checkChunksOf(t *testing.T, rng *rand.Rand, g *parser.Grammar, text []byte, out parser.Output, opts parser.Options) {
	want, wantErr := parseWhole(g, text, out, opts)
	got, err := parseChunks(rng, g, text, out, opts)
	diff := difference(got.errors, want.errors) + difference(got.spans, want.spans) + difference(got.events, want.events)
	if fmt.Sprint(err) != fmt.Sprint(wantErr) || diff != "" {
		t.Errorf("output %d, recover %t: %v against %v; %s", out, opts.Recover, err, wantErr, diff)
	}
	if err == nil && !bytes.Equal(got.text, text) {
		t.Errorf("the batches join to %q", got.text)
	}
}

func leaves(n parser.Node, visit func(parser.Node)) {
	if n.Kind() != parser.Open {
		visit(n)
	}
	for child := range n.Children() {
		leaves(child, visit)
	}
}

func TestTreeGivesBackItsInput(t *testing.T) {
	eachText(t, func(t *testing.T, _ *rand.Rand, g *parser.Grammar, text []byte) {
		tr, _ := parseWhole(g, text, parser.Events, parser.Options{Recover: true})
		depth, end := 0, uint32(0)
		for _, ev := range tr.events {
			switch ev.Kind {
			case parser.Open, parser.Wrap:
				depth++
			case parser.Close:
				depth--
			default:
				if ev.Start != end {
					t.Errorf("%+v does not start at %d", ev, end)
				}
				end = ev.End
			}
		}
		if depth != 0 {
			t.Errorf("%d nodes are left open", depth)
		}
		tree, _ := g.Parse(text, parser.Options{Recover: true})
		var joined []byte
		if leaves(tree.Root(), func(n parser.Node) { joined = append(joined, n.Text()...) }); !bytes.Equal(joined, text) {
			t.Errorf("the leaves join to %q", joined)
		}
	})
}

func TestRecoveryReportsExactlyTheInvalid(t *testing.T) {
	eachText(t, func(t *testing.T, _ *rand.Rand, g *parser.Grammar, text []byte) {
		_, err := parseWhole(g, text, parser.Spans, parser.Options{})
		for _, out := range []parser.Output{parser.Spans, parser.Events} {
			if tr, _ := parseWhole(g, text, out, parser.Options{Recover: true}); (err == nil) != (tr.errors == nil) {
				t.Errorf("without recovery %v, with it %v", err, tr.errors)
			}
		}
	})
}

// Explain colours from a finished tree, and the parser as it reads.
func TestColoursAgreeWithTheTree(t *testing.T) {
	eachText(t, func(t *testing.T, rng *rand.Rand, g *parser.Grammar, text []byte) {
		tr, err := parseWhole(g, text, parser.Spans, parser.Options{})
		for range 8 {
			offset := rng.IntN(len(text) + 1)
			x, ok := g.Explain(text, offset)
			if err != nil || !ok {
				continue
			}
			var style parser.StyleID
			if i := slices.IndexFunc(tr.spans, func(s parser.Span) bool { return int(s.Start) <= offset && offset < int(s.End) }); i >= 0 {
				style = tr.spans[i].Style
			}
			if got, want := fmt.Sprint(g.Styles()[style]), fmt.Sprint(x.Grammar.Styles()[x.Style]); got != want {
				t.Errorf("%q at %d is %v, and in the tree %v", text[x.Start:x.End], x.Start, got, want)
			}
		}
	})
}

func TestExplainListsTheNodesOfTheTree(t *testing.T) {
	eachText(t, func(t *testing.T, rng *rand.Rand, g *parser.Grammar, text []byte) {
		tree, err := g.Parse(text, parser.Options{Recover: true})
		if err != nil {
			t.Fatal(err)
		}
		for range 4 {
			offset := rng.IntN(len(text) + 1)
			x, ok := g.Explain(text, offset)
			if !ok || x.Grammar != g {
				continue // a guest's token has a tree of its own
			}
			var want []parser.Ancestor
			for _, node := range slices.Backward(tree.Path(offset)) {
				if node.Kind() == parser.Open {
					want = append(want, parser.Ancestor{Rule: node.Rule(), Name: node.Name()})
				}
			}
			if !slices.Equal(x.Within, want) {
				t.Errorf("%q at %d is within %v, and in the tree %v", text[x.Start:x.End], x.Start, x.Within, want)
			}
		}
	})
}
