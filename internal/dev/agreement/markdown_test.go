package agreement

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"gzl/parser"
)

// No text is invalid Markdown, so it has tests of its own in place of those that the other languages share.

var (
	markdownCorpus = flag.String("markdown", "../../../docs", "a `folder` of Markdown files")
	commonMarkSpec = flag.String("commonmark", "", "the `file` spec.txt of the CommonMark specification")
)

const leastMarkdownAgreement = 0.995

func startMarkdown(t *testing.T) trial {
	l := language{name: "markdown", extensions: []string{".md"}}
	return trial{l, load(t, l.name), startOracle(t, "go", "run", "-C", "testdata/goldmark", ".")}
}

// markdownKinds gives each byte the kind that its colour stands for. Blocks of code and HTML have
// their guests' colours, so they are found in the tree.
func markdownKinds(t *testing.T, g *parser.Grammar, text []byte) []string {
	t.Helper()
	byType := map[string]string{"heading": "heading", "string": "code", "emphasis": "emphasis", "strong": "emphasis", "link": "link", "escape": "any"}
	kinds := make([]string, len(text))
	fill := func(start, end int, kind string) {
		for i := start; i < end; i++ {
			kinds[i] = kind
		}
	}
	fill(0, len(text), "other")
	err := g.Run(text, parser.Spans, parser.Options{}, func(b *parser.Batch) error {
		for _, span := range b.Spans {
			if kind, ok := byType[g.Styles()[span.Style].Type]; ok {
				fill(int(b.Offset)+int(span.Start), int(b.Offset)+int(span.End), kind)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatalf("%q: %v", text[:min(len(text), 200)], err)
	}
	var visit func(parser.Node)
	visit = func(n parser.Node) {
		start, end := n.Range()
		switch {
		case n.Kind() != parser.Open:
		case n.Name() == "fence":
			fill(start, end, "code")
		case n.Name() == "html_block":
			fill(start, end, "html")
		default:
			for child := range n.Children() {
				visit(child)
			}
		}
	}
	tree, err := g.Parse(text, parser.Options{})
	if err != nil {
		t.Fatal(err)
	}
	visit(tree.Root())
	return kinds
}

// compareMarkdown counts the bytes of the oracle's tokens, other than white space, and those of them that differ in kind.
func compareMarkdown(t *testing.T, tr trial, text []byte) (total, wrong int, report string) {
	kinds := markdownKinds(t, tr.grammar, text)
	for _, tok := range tr.judge(text, true).Tokens {
		for i := tok.Start; i < tok.End; i++ {
			if text[i] <= ' ' {
				continue
			}
			total++
			if kinds[i] == tok.Kind || kinds[i] == "any" {
				continue
			}
			if wrong == 0 {
				report = fmt.Sprintf("%s: %s, not %s", lineAt(text, i), kinds[i], tok.Kind)
			}
			wrong++
		}
	}
	return total, wrong, report
}

// TestMarkdownFiles checks that headings, code, emphasis, links and HTML blocks lie where goldmark finds them.
func TestMarkdownFiles(t *testing.T) {
	tr := startMarkdown(t)
	var got tally
	for _, path := range tr.pathsIn(t, []string{*markdownCorpus}) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		n, differ, report := compareMarkdown(t, tr, text)
		if differ > 0 {
			t.Logf("%d bytes: %s:%s", differ, path, report)
		}
		got = tally{append(got.Valid, path), got.Parsed + 1, got.Tokens + n, got.Agreed + n - differ}
	}
	got.report(t)
	if float64(got.Agreed) < leastMarkdownAgreement*float64(got.Tokens) {
		t.Errorf("want %.1f%% agreement", 100*leastMarkdownAgreement)
	}
}

// TestCommonMarkExamples counts the specification's examples in which every byte agrees.
func TestCommonMarkExamples(t *testing.T) {
	const leastShare = 0.85
	if *commonMarkSpec == "" {
		t.Skip("needs -commonmark")
	}
	spec, err := os.ReadFile(*commonMarkSpec)
	if err != nil {
		t.Fatal(err)
	}
	tr := startMarkdown(t)
	examples := regexp.MustCompile("(?sm)^`{32} example\n(.*?)^\\.\n").FindAllSubmatch(spec, -1)
	agreed := 0
	for i, example := range examples {
		text := strings.ReplaceAll(string(example[1]), "→", "\t")
		if _, wrong, report := compareMarkdown(t, tr, []byte(text)); wrong > 0 {
			t.Logf("example %d: %q: %s", i+1, text, report)
		} else {
			agreed++
		}
	}
	t.Logf("%d of %d examples agree", agreed, len(examples))
	if agreed == 0 || float64(agreed) < leastShare*float64(len(examples)) {
		t.Errorf("want %.0f%% agreement", 100*leastShare)
	}
}

var markdownPieces = []string{
	"\n", "\n", "\n", "\r\n", "\r", " ", " ", "  ", "    ", "\t", "\f", "\x00", "\xff", "a", "é", ">", "> ", "-", "- ", "+", "1.", "2) ",
	"#", "=", "---", "+++", "...", "`", "```", "~~~", "*", "**", "_", "[", "]", "![", "(", ")", "[a]:", ":", "\"", "'", "\\", "&",
	"|", "|-|", "-|-\n", "<", "<a>", "<div", "<pre>", "</pre>", "<!--", "-->", "<?", "<!A", "<![CDATA[",
}

func TestEveryTextIsMarkdown(t *testing.T) {
	g := load(t, "markdown")
	random := rand.New(rand.NewPCG(4, 4))
	for range 250 * *mutantCount {
		var text []byte
		for range random.IntN(16) {
			text = append(text, markdownPieces[random.IntN(len(markdownPieces))]...)
		}
		if err := g.Run(text, parser.Spans, parser.Options{}, nil); err != nil {
			t.Fatalf("%q: %v", text, err)
		}
	}
}
