package peg_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/peg"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/dev/oracle"
	"gzl/internal/dev/reference"
	"gzl/internal/dev/testenv"
	"gzl/parser"
)

func compile(t testing.TB, text string) (*pipeline.Result, *peg.Parser) {
	t.Helper()
	result, err := pipeline.CompileText(t.Context(), text)
	if err != nil || result.Parser == nil {
		t.Fatalf("%s\n%v %v", text, err, result)
	}
	return result, peg.New(result.Network, result.Parser)
}

func read(p *peg.Parser, text string) string {
	tree, err := p.Parse([]byte(text), parser.Options{})
	if err != nil {
		return err.Error()
	}
	return tree.String()
}

const operators = `@precedence power right > negate > sum left; e -> "n" | "-" e %negate | e "+" e %sum | e "^" e %power;`

func TestParse(t *testing.T) {
	const indirect = `s -> v "="; p -> v | c; v -> "n" | p "." "n"; c -> p "(" ")";`
	for _, c := range []struct{ grammar, text, want string }{
		{`s -> "a" "b" | "a";`, "ab", `(s "a" "b")`},
		{`s -> p | "a" "b"; p -> "a";`, "ab", `1:2: unexpected "b"`},
		{`s -> "a"* "a";`, "aa", `1:3: unexpected end of input`},
		{`s -> "a"*- "a"*;`, "aa", `(s "a" "a")`},
		{`s -> "a" +(",") ","?;`, "a,a,", `(s "a" "," "a" ",")`},
		{`s -> n*; n -> "x"?;`, "xx", `(s (n "x") (n "x"))`},
		{`s -> (!("a" "b") c)* "a" "b" c*; c -> "a" | "b";`, "babab", `(s (c "b") "a" "b" (c "a") (c "b"))`},
		{`s -> "a" !"c" | "a" "c";`, "ac", `(s "a" "c")`},
		{`s -> "a" "b" | "a" "c";`, "ad", `1:2: unexpected "d"; expected "b" or "c"`},
		{`s -> ("y"?)* s "x" | "z";`, "zx", `(s (s "z") "x")`},
		{`s -> s | "x";`, "x", `(s "x")`},
		{`e -> "n" | e "-" "n";`, "n-n-n", `(e (e (e "n") "-" "n") "-" "n")`},
		{`e -> e "+" e | "n";`, "n+n+n", `(e (e "n") "+" (e (e "n") "+" (e "n")))`},
		{operators, "n+n+n", `(e (e (e "n") "+" (e "n")) "+" (e "n"))`},
		{operators, "n^-n+n", `(e (e (e "n") "^" (e "-" (e "n"))) "+" (e "n"))`},
		{indirect, "n().n=", `(s (v (p (c (p (v "n")) "(" ")")) "." "n") "=")`},
		{`@allow w in s ... p; s -> p "+"; p -> "-" "+"?; w: " ";`, "- +", `(s (p "-") "+")`},
	} {
		_, p := compile(t, c.grammar)
		if got := read(p, c.text); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s on %q:\n got %s\nwant %s", c.grammar, c.text, got, c.want)
		}
	}
}

// dump writes all that a tree holds, trivia and ranges included.
func dump(n parser.Node) string {
	start, end := n.Range()
	text := fmt.Sprintf("(%s=%s %v %d-%d", n.Slot(), n.Name(), n.Named(), start, end)
	for child := range n.Children() {
		text += " " + dump(child)
	}
	return text + ")"
}

func TestSameTreesAsTheRuntime(t *testing.T) {
	for _, c := range []struct{ grammar, text string }{
		{`@allow w in e;` + operators + `w: /\s+/;`, "\uFEFF n + - n ^ n + n "},
		{`@allow w, note in s; s -> o .x=_p* o; o -> "?"?; _p -> o "a" #first | "b"; note -> "<" note* ">"; w: " ";`, " <<>> ? a b <> a "},
		{`@allow w in s; s -> l*; l -> "x" (":" $eol $indent l+ $dedent | $eol); w: /[ \t]+/;`, "\nx:\r\n  x:\n    x\n\nx"},
		{`@allow w in s; @insert end before $break, $eof; s -> ("x" ("+" "x")* end)*; w: /\s+/;`, "x\n+ x\nx"},
		{`@allow w in s; s -> ("r" (!$break "x")? | "x")* $eof; w: /\s+/;`, "r x r\nx "},
	} {
		result, p := compile(t, c.grammar)
		want, err := result.Parser.Parse([]byte(c.text), parser.Options{})
		if err != nil {
			t.Fatalf("%s: %v", c.grammar, err)
		}
		if got, err := p.Parse([]byte(c.text), parser.Options{}); err != nil {
			t.Errorf("%s: %v", c.grammar, err)
		} else if dump(got.Root()) != dump(want.Root()) {
			t.Errorf("%s:\n got %s\nwant %s", c.grammar, dump(got.Root()), dump(want.Root()))
		}
	}
}

func TestDepth(t *testing.T) {
	testenv.Cap(t, 3072) // a stack that doubles is there twice until the next collection
	// Without memos, each level would parse the next one three times.
	_, p := compile(t, `s -> e "%" | e "!" | e; e -> "(" s ")" | "x";`)
	nested := func(n int) []byte { return []byte(strings.Repeat("(", n) + "x" + strings.Repeat(")", n)) }
	if err := p.Run(nested(1000), parser.Options{}, nil); err != nil {
		t.Error(err)
	}
	for _, c := range []struct{ levels, maxDepth int }{{10, 20}, {170_000, -1}} {
		err := p.Run(nested(c.levels), parser.Options{MaxDepth: c.maxDepth}, nil)
		if limit, ok := errors.AsType[*parser.Error](err); !ok || !limit.Limit {
			t.Errorf("%d levels under a cap of %d: got %v", c.levels, c.maxDepth, err)
		}
	}
}

// A backtracker is Ford's semantics, with no memo, for grammars without left recursion.
type backtracker struct {
	*grammar.Grammar
	text string
}

func (b backtracker) match(e *grammar.Expr, at int) (end int, tree string, ok bool) {
	switch e.Op {
	case grammar.TokenRef:
		word := b.Tokens[e.Token].Text
		return at + len(word), fmt.Sprintf(" %q", word), strings.HasPrefix(b.text[at:], word)
	case grammar.RuleRef:
		end, tree, ok = b.match(b.Rules[e.Rule].Body, at)
		return end, " (" + b.Rules[e.Rule].Name + tree + ")", ok
	case grammar.Choice, grammar.Priority:
		for _, kid := range e.Kids {
			end, tree, ok = b.match(kid, at)
			if ok {
				break
			}
		}
		return end, tree, ok
	case grammar.Optional:
		return b.match(&grammar.Expr{Op: grammar.Choice, Kids: []*grammar.Expr{e.Kids[0], {}}}, at)
	case grammar.Star, grammar.Plus:
		return b.loop(e, at)
	}
	for _, kid := range e.Kids {
		var part string
		at, part, ok = b.match(kid, at)
		if !ok {
			return 0, "", false
		}
		tree += part
	}
	return at, tree, true
}

func (b backtracker) loop(e *grammar.Expr, at int) (int, string, bool) {
	end, tree, ok := b.match(e.Kids[0], at)
	if !ok {
		return at, "", e.Op == grammar.Star
	}
	again := e.Kids[0]
	if e.Sep != nil {
		again = &grammar.Expr{Kids: []*grammar.Expr{e.Sep, again}}
	}
	for {
		next, part, ok := b.match(again, end)
		if !ok || next == end {
			return end, tree, true
		}
		end, tree = next, tree+part
	}
}

func TestRandomGrammars(t *testing.T) {
	texts, exact := oracle.Texts("abc", 4), 0
	for seed := range uint64(400) {
		source := oracle.Random(rand.New(rand.NewPCG(seed, 0)), oracle.Features{Repeats: true, Levels: seed%4 == 0}).String()
		result, _ := pipeline.CompileText(t.Context(), source)
		if result.Parser == nil || result.Network.Hidden != nil {
			continue
		}
		p, o := peg.New(result.Network, result.Parser), reference.Must(source)
		plain := !o.LeftRecursive() && !o.Cyclic()
		for _, text := range texts {
			got := ""
			if tree, err := p.Parse([]byte(text), parser.Options{}); err == nil {
				got = tree.String()
			}
			if got != "" {
				reading, _ := o.Read(text)
				isGot := func(p *reference.Parse) bool { return p.String() == got }
				if !reading.Accepted || reading.Parses != nil && !slices.ContainsFunc(reading.Parses, isGot) {
					t.Fatalf("%s%q: %s is no parse", source, text, got)
				}
			}
			if !plain {
				continue
			}
			end, want, ok := backtracker{result.Grammar, text}.match(&grammar.Expr{Op: grammar.RuleRef}, 0)
			if !ok || end < len(text) {
				want = " "
			}
			exact++
			if got != want[1:] {
				t.Fatalf("%s%q: got %s, want%s", source, text, got, want)
			}
		}
	}
	if exact < 50*len(texts) {
		t.Errorf("only %d texts were compared exactly", exact)
	}
}
