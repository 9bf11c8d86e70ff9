package lr_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"gzl/grammars"
	"gzl/internal/analysis/lr"
	"gzl/internal/analysis/lr/automaton"
	"gzl/internal/analysis/peg"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/analysis/sample"
	"gzl/internal/dev/oracle"
	"gzl/parser"
)

func compile(t testing.TB, text string) *pipeline.Result {
	t.Helper()
	result, err := pipeline.CompileText(t.Context(), text)
	if err != nil || result.Parser == nil {
		t.Fatalf("%v %v\n%s", err, result.Diagnostics, text)
	}
	return result
}

func newParser(t testing.TB, g *pipeline.Result, algorithm automaton.Algorithm) *lr.Parser {
	t.Helper()
	p, err := lr.NewParser(t.Context(), g.Network, g.Parser, algorithm)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func parseTree(g *pipeline.Result, p *lr.Parser, text []byte) (*parser.Tree, error) {
	builder := g.Parser.NewBuilder(text)
	err := p.Run(text, func(b *parser.Batch) error {
		builder.Add(b.Offset, b.Events)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return builder.Tree(), nil
}

// dump writes a tree with its slots and the ranges of its leaves, then its trivia; or only that there is none.
func dump(tree *parser.Tree, err error) string {
	if err != nil {
		return "refused"
	}
	var nodes, trivia strings.Builder
	var write func(*strings.Builder, parser.Node)
	write = func(out *strings.Builder, n parser.Node) {
		if n.IsTrivia() {
			out = &trivia
		}
		fmt.Fprintf(out, "(%s=%s", n.Slot(), n.Name())
		if start, end := n.Range(); n.Kind() != parser.Open && start < end {
			fmt.Fprintf(out, " %d-%d", start, end)
		}
		for child := range n.Children() {
			write(out, child)
		}
		out.WriteString(")")
	}
	write(&nodes, tree.Root())
	return nodes.String() + " " + trivia.String()
}

func compareTrees(t *testing.T, g *pipeline.Result, p *lr.Parser, text string) {
	t.Helper()
	tree, err := parseTree(g, p, []byte(text))
	if got, want := dump(tree, err), dump(g.Parser.Parse([]byte(text), parser.Options{})); got != want {
		t.Fatalf("%q gives\n%s %v\nand top-down\n%s\n%s", text, got, err, want, g.Grammar.Files[0].Text)
	}
}

func TestTreesAgreeWithTheRuntime(t *testing.T) {
	compared := 0
	for seed := range uint64(*grammarCount) {
		rng := rand.New(rand.NewPCG(seed, 2))
		features, texts := oracle.Features{Repeats: seed%3 > 0, Slots: seed%2 == 0}, oracle.Texts("abc", 5)
		if seed%4 == 0 {
			features.Lexical, texts = true, oracle.Texts(oracle.LexicalAlphabet, 4)
		}
		text := oracle.Random(rng, features).String()
		if net := network(text); net == nil || net.Hidden != nil || strings.ContainsAny(text, "&!") { // predicates narrow the runtime's candidates
			continue
		}
		g := compile(t, text)
		sampler := sample.New(g.Network, g.Parser)
		source, _ := lr.FromNetwork(t.Context(), g.Network, sampler)
		algorithm := automaton.Algorithms[seed%5%4]
		if a, _ := automaton.NewBuilder(source.BNF, automaton.NewBudget(t.Context(), automaton.MaxSteps)).Build(algorithm); a.Conflicted() {
			continue
		}
		compared++
		p := newParser(t, g, algorithm)
		for _, input := range append(texts, sampler.Random(rng), sampler.Random(rng)) {
			compareTrees(t, g, p, input)
		}
	}
	t.Logf("%d grammars without conflicts", compared)
	if compared < *grammarCount/6 {
		t.Error("too few")
	}
}

const calculator = `
@allow space, note in program ... string;
@precedence power right > negate > product left > sum left;
program   -> statement*;
statement -> "let" .name=ident "=" expr ";" #let | "if" expr statement ("else" statement)?+ | "print" _list<expr> ";";
_list<x>  -> x +(",") ","?;
expr      -> "-" expr %negate | expr "^" expr %power | expr ("*" | "/") expr %product | expr _sign expr %sum
           | "(" expr ")" | ident | string;
_sign     -> "+" | "-";
string    -> '"' (.text=/[^"\\]+/ | .escape=/\\./)* '"';
note      -> "<" (note | .text=/[^<>]+/)* ">";
ident: /\p{L}+/;
space: /\s+/;`

func TestTreesWithPrecedenceTriviaAndLayout(t *testing.T) {
	for grammar, texts := range map[string][]string{
		calculator: {
			"", " ", "\uFEFF let a = b;\r\n", "let let = -a^-b^c * d - e - f;", `print " a\n ", b,;`, "letx = a;", "print a b;",
			"if a if b print c; else print d; <a <nested> note>",
		},
		`@allow space in s; s -> line*; line -> name (":" $eol $indent line+ $dedent | $eol); name: /\w+/; space: /[ ]+/;`: {
			"a:\n  b:\n    c\n\n  d\ne", "a:\nb", "a:\n  b\n c",
		},
		`@allow space in s; @insert end before $break, $eof; s -> (e end)*; e -> e "+" "n" | "n"; space: /\s+/;`: {"n\n+n\nn", "n n"},
		`@allow space in s; s -> t*; t -> "r" (!$break "n" | &$break) | "n"; space: /\s+/;`:                      {"r n\n", "r\nn", "r n n"},
		`@allow space in s ... t; s -> t | "a" "+" t; t -> "a" "+"?; space: " ";`:                                {"a+", "a +", "a + a"},
		`s -> "1" o "a" "b" | "2" o "ab"; o -> "x"?;`:                                                            {"1ab", "1xab", "2ab"},
		`s -> !("a" "b") w; w -> ("a" | "b")*;`:                                                                  {"aa", "ab", "ba"},
		`p -> v | c; v -> "n" | p "." "n"; c -> p "(" ")";`:                                                      {"n().n"},
	} {
		g := compile(t, grammar)
		for _, algorithm := range automaton.Algorithms {
			for _, text := range texts {
				compareTrees(t, g, newParser(t, g, algorithm), text)
			}
		}
	}
}

func TestParseErrors(t *testing.T) {
	for _, c := range []struct{ grammar, text, want string }{
		{`s -> p "x" "y" | q "x" "z"; p -> "a"; q -> "a";`, "axy", `1:2: the LALR(1) tables have a conflict here: at "x" the parser can finish p or finish q`},
		{`s -> "a" !"b" w; w -> "b" | "c";`, "ab", `1:2: unexpected "b": the predicate !"b" does not hold`},
	} {
		g := compile(t, c.grammar)
		if _, err := parseTree(g, newParser(t, g, automaton.LALR), []byte(c.text)); fmt.Sprint(err) != c.want {
			t.Errorf("%s: %v, want %s", c.grammar, err, c.want)
		}
	}
}

// BenchmarkAlgorithms parses one JSON text to events by each algorithm. Memory is all that one parse allocates.
func BenchmarkAlgorithms(b *testing.B) {
	source, err := grammars.Source("json")
	if err != nil {
		b.Fatal(err)
	}
	record := `{"id": 1207, "name": "caf\u00e9 du nord", "tags": ["a", "b"], "at": {"x": -1.5e3, "open": true, "note": null}},` + "\n"
	g, text := compile(b, source), []byte("["+strings.Repeat(record, 10_000)+"0]")
	tables, packrat := newParser(b, g, automaton.IELR), peg.New(g.Network, g.Parser)
	sink := func(*parser.Batch) error { return nil }
	for _, algorithm := range []struct {
		name string
		run  func() error
	}{
		{"runtime", func() error { return g.Parser.Run(text, parser.Events, parser.Options{}, sink) }},
		{"lr", func() error { return tables.Run(text, sink) }},
		{"packrat", func() error { return packrat.Run(text, parser.Options{}, sink) }},
	} {
		b.Run(algorithm.name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if err := algorithm.run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
