package parser_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"gzl/highlight"
	"gzl/parser"
)

// The reference interpreter finds faults like these at random. Each of these was once wrong.
func TestWhereFeaturesMeet(t *testing.T) {
	const gaps = `sp: /[ \n]+/; @allow sp in s;`
	for _, c := range []struct {
		name, grammar  string
		accept, refuse []string
	}{
		{"a token that is also trivia", `s -> w +(nl); w: /[a-z]+/; nl: /\n/; @allow nl in s;`, []string{"a\nb"}, nil},
		{"a token that starts a trivia rule", `s -> "(" s ")" | "x"; c -> "(" "*" ")"; @allow c in s;`, []string{"(x)"}, nil},
		{"a break where another option reads the token", `s -> "n" "*" "n" | "n" $break "*";` + gaps, []string{"n\n*"}, []string{"n *"}},
		{"a break beneath an operand", `@precedence add left > neg; s -> "n" | s "+" s %add | "-" s $break %neg;` + gaps, []string{"- n + n\n+ n"}, nil},
		{"a lazy token's other alternative", `s -> c; c: /a .*? b | c d*/;`, []string{"cdd", "axb"}, []string{"abb"}},
		{"what must not follow a closing", `s -> h "\n"; h: /<(?<t> [A-Z]+) .*? \n \k<t>/ !/[^\n]/;`, []string{"<A\nAB\nA\n"}, nil},
		{"the scope after a wrap", `s -> () | left "("; left -> s; @allow " " in left;`, []string{"( (("}, nil},
		{"a word that one path may split", `s -> "if" "x" | bare; bare -> "if" "y";` + ` sp: " "; @allow sp in s ... bare;`, []string{"ify", "if x"}, []string{"ifx"}},
		{"a block that opens after lone CRs", `s -> $align line; line -> "a" | ":" $align line ($margin "a")* ";"; sp: /\s+/; @allow sp in s;`,
			[]string{" :::\n\r\ra\n\t;;;"}, nil},
		{"a sealed frame that ends its callers", `s -> "+" t; t -> "a" none "a"; none -> ();`, []string{"+aa"}, nil},
	} {
		for _, out := range []parser.Output{parser.Spans, parser.Events} {
			g := grammarOf(t, c.grammar)
			for _, tables := range []string{"empty", "filled"} {
				for i, text := range append(c.accept, c.refuse...) {
					if err := g.Run([]byte(text), out, parser.Options{}, nil); (err == nil) != (i < len(c.accept)) {
						t.Errorf("%s, with %s tables: %q gives %v", c.name, tables, text, err)
					}
				}
			}
		}
	}
}

func TestOneTextCannotSpoilTheTablesForOthers(t *testing.T) {
	g, rng := grammarOf(t, `s -> t*; t: /[ab]*a[ab]{18};/;`), rand.New(rand.NewPCG(1, 2))
	coins := make([]byte, 300_000)
	for i := range coins {
		coins[i] = "ab"[rng.IntN(2)]
	}
	valid := "a" + strings.Repeat("b", 18) + ";"
	for _, text := range []string{string(coins) + valid, valid} {
		if found, err := highlight.NewDocument(g, []byte(text), highlight.UTF8).Errors(t.Context()); err != nil || len(found) > 0 {
			t.Errorf("%d bytes give %v, %v", len(text), found, err)
		}
	}
}

const (
	inlines = `line -> inline+ "\n"; inline -> text | em / "*" | link / "[" | "]" | "(" | ")";
		em -> "*" inline+- "*"; link -> "[" inline*- "]" "(" text ")"; text: /[^\n*\[\]()]+/;`
	loose = `@allow " " in s; s -> item*; item -> "a" item* | "(" item* ")"? | "+" | "-" item?;`
)

func TestTextWithVeryManyReadingsMeetsALimit(t *testing.T) {
	for source, text := range map[string]string{
		inlines: strings.Repeat("a[i] * b ", 1000) + "\n",
		loose:   strings.Repeat("( a - ( a ) + ", 300) + "? a",
	} {
		tr, err := parseWhole(grammarOf(t, source), []byte(text), parser.Spans, parser.Options{Recover: true})
		if err != nil || len(tr.errors) == 0 || !strings.Contains(tr.errors[len(tr.errors)-1], "than the limit") || string(tr.text) != text {
			t.Errorf("%s gives %v, %v", source, tr.errors, err)
		}
	}
}

func TestAParseCanBeCancelledWithinAChoice(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	decisions := 0
	opts := parser.Options{Context: ctx, MaxLookahead: -1, Trace: func(parser.Lookahead) {
		decisions++
		cancel()
	}}
	err := grammarOf(t, inlines).Run([]byte(strings.Repeat("a[i] * b ", 100)+"\n"), parser.Spans, opts, nil)
	if !errors.Is(err, context.Canceled) || decisions != 1 {
		t.Errorf("got %v after %d decisions", err, decisions)
	}
}

func TestDocumentsRunSideBySide(t *testing.T) {
	g, err := parser.Load(bundled(t, "python").Encode())
	if err != nil {
		t.Fatal(err)
	}
	text := []byte(strings.Repeat("def f(a, b=1):\n    (c, d) = [e for e in g(a) if é]\n    return f'{c}'\n", 40))
	results := make([]string, 8)
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() {
			doc := highlight.NewDocument(g, text, highlight.UTF16)
			for at := 4; at < 200; at += 49 {
				doc.Edit(at, at, []byte("("))
				tokens, _ := doc.Tokens(t.Context(), 0, doc.Len())
				results[i] += fmt.Sprint(tokens)
			}
		})
	}
	group.Wait()
	for _, result := range results {
		if result != results[0] {
			t.Fatal("the colours differ")
		}
	}
}
