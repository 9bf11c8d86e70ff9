package lr_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gzl/analysis/diag"
	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/flat"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/lr"
	"gzl/internal/dev/oracle"
)

var grammarCount = flag.Int("grammars", 400, "how many random grammars each test draws")

// network returns nil for a grammar that has none.
func network(text string) *graph.Network {
	g, found := grammar.FromText(text)
	if diag.HasErrors(found) {
		return nil
	}
	net, _ := graph.Build(context.Background(), g)
	return net
}

// unsettled lists the rules that have a decision without a proof.
func unsettled(net *graph.Network, proof *lr.Proof) string {
	var rules []string
	for id, state := range net.States {
		if len(state.Options) > 1 && !proof.Settles(graph.StateID(id)) {
			rules = append(rules, net.Grammar.Rules[state.Rule].Name)
		}
	}
	slices.Sort(rules)
	return strings.Join(slices.Compact(rules), " ")
}

func TestSettles(t *testing.T) {
	const assignment = `s -> target "=" e | e; target -> "n" | p "." "n" | p "[" e "]"; p -> "n" | "(" e ")" | p "." "n" | p "[" e "]";`
	for _, c := range []struct{ name, grammar, unsettled string }{
		{"LR(1)", assignment + `e -> e "+" p | p;`, ""},
		{"not LALR(1)", `s -> "a" p "c" | "a" q "d" | "b" q "c" | "b" p "d"; p -> "x"; q -> "x";`, ""},
		{"loops need no early reduction", `s -> "x"* "y" | "x"* "z" | "x"+("x") "w" | "x"? "x" "v";`, ""},
		{"levels", assignment + `@precedence neg > mul left > add left; e -> e "+" e %add | e "*" e %mul | "-" e %neg | p;`, ""},
		{"missing levels stay where they are", assignment + `e -> e "+" e | p;`, "e"},
		{"a greedy else", assignment + `e -> "i" e ("else" e)?+ | p;`, ""},
		{"a plain else", assignment + `e -> "i" e ("else" e)? | p;`, "e"},
		{"an unrelated conflict", assignment + `e -> p; @start top; top -> s ";" odd; odd -> "a" odd "a" | "a";`, "odd"},
		{"a token predicate", `s -> "{" s* "}" | !"{" e ";"; e -> "{" "}" | e e | "n" | ";";`, "e"},
		{"a token predicate that decides", `s -> "{" s* "}" | !"{" e; e -> "{" "}" | "n";`, ""},
		{"a line break that leaves a choice", `s -> e+; e -> "n" (!$break "n")?;`, "e"},
		{"opposite line breaks", `s -> a | b; a -> "n" &$break "x"; b -> "n" !$break "x";`, ""},
		{"a predicate that reads another token", `s -> &"=" "==" | "==" | "=";`, "s"},
		{"a longer candidate spoils a predicate", `s -> !("=" | "==" "x") "=" "=" | "=" "=";`, "s"},
		{"a loop of predicates", `s -> (&"x")* "x";`, "s"},
		{"trivia is not covered", `@allow t in s ... t; s -> "x"*; t -> "a" | "a";`, "t"},
	} {
		net := network(c.grammar)
		if got := unsettled(net, lr.Prove(t.Context(), flat.New(facts.NewPaths(net)))); got != c.unsettled {
			t.Errorf("%s: unsettled %q, want %q", c.name, got, c.unsettled)
		}
	}
}

func TestACancelledProofProvesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	net := network(`s -> "a" | "b";`)
	if got := unsettled(net, lr.Prove(ctx, flat.New(facts.NewPaths(net)))); got != "s" {
		t.Errorf("unsettled %q", got)
	}
}

var insertionPoint = regexp.MustCompile(`(->|[|/]| "."| r\d) `)

// TestProofsAreSound lists the short parses of random grammars by walking their
// networks, and asks for a proof wherever two parses of one text part.
func TestProofsAreSound(t *testing.T) {
	partings, plausible, proven := 0, 0, 0
	for seed := range uint64(*grammarCount) {
		text, rng := oracle.Seeded(seed).String(), rand.New(rand.NewPCG(seed, 1))
		if seed%3 == 0 {
			text = insertionPoint.ReplaceAllStringFunc(text, func(before string) string {
				return before + []string{`!"a" `, `&"b" `, `!("b" | "c") `, `!$eof `, `&$eof `, `!("a" "b") `, `&("a" "b" | "c") `, `!("c" | "b" "a") `, ""}[min(rng.IntN(30), 8)]
			})
		}
		net := network(text)
		if net == nil {
			continue
		}
		proof, found := lr.Prove(t.Context(), flat.New(facts.NewPaths(net))), findPartings(net)
		expectProof := net.Hidden == nil // hidden left recursion is in no LR class
		if len(found) == 0 && expectProof {
			plausible++
		}
		for p, input := range found {
			partings++
			if proof.Separates(p.state, func(a, b int, operand grammar.LevelID) bool {
				return a == p.a && b == p.b && (net.States[p.state].Options[b].Kind != graph.Return || operand == p.operand)
			}) {
				t.Fatalf("seed %d: two parses of %s part at %+v\n%s%s", seed, input, p, text, net)
			}
		}
		if expectProof && unsettled(net, proof) == "" {
			proven++
		}
	}
	t.Logf("%d partings; of %d grammars with none, %d are proven", partings, plausible, proven)
	if partings < *grammarCount/2 || proven < plausible/2 {
		t.Errorf("only %d partings and %d proofs", partings, proven)
	}
}

type parting struct {
	state   graph.StateID
	a, b    int
	operand grammar.LevelID
}

type choice struct {
	state   graph.StateID
	option  int
	operand grammar.LevelID
	read    int // tokens before it
}

type caller struct {
	to      graph.StateID
	operand grammar.LevelID
	below   *caller
}

// An enumerator walks every path through a network, up to some length.
type enumerator struct {
	net       *graph.Network
	maxTokens int
	steps     int
	path      []choice
	tokens    []grammar.TokenID
	accept    func()
}

func (e *enumerator) walk(id graph.StateID, operand grammar.LevelID, stack *caller) {
	e.steps--
	if e.steps < 0 || len(e.path) > 12*e.maxTokens || len(e.tokens) > e.maxTokens {
		return
	}
	for i, o := range e.net.States[id].Options {
		e.path = append(e.path, choice{id, i, operand, len(e.tokens)})
		switch {
		case o.Kind == graph.Return && stack == nil:
			e.accept()
		case o.Kind == graph.Return:
			e.walk(stack.to, stack.operand, stack.below)
		case o.Kind == graph.Call:
			e.walk(e.net.Machines[o.Machine].Start, o.Operand(operand), &caller{o.To, operand, stack})
		case o.Kind == graph.Shift:
			e.tokens = append(e.tokens, o.Token)
			e.walk(o.To, operand, stack)
			e.tokens = e.tokens[:len(e.tokens)-1]
		default:
			e.walk(o.To, operand, stack)
		}
		e.path = e.path[:len(e.path)-1]
	}
}

func (e *enumerator) predicatesHold() bool {
	return !slices.ContainsFunc(e.path, func(c choice) bool {
		o := e.net.States[c.state].Options[c.option]
		if o.Kind != graph.Test {
			return false
		}
		rest := e.tokens[c.read:]
		matched := rest[0] == grammar.EOF
		if o.Term.Op == grammar.Ahead {
			inner := &enumerator{net: e.net, maxTokens: 2, steps: 100}
			matched, inner.accept = false, func() {
				matched = matched || len(inner.tokens) <= len(rest) && slices.Equal(inner.tokens, rest[:len(inner.tokens)])
			}
			inner.walk(e.net.Machines[o.Machine].Start, grammar.NoLevel, nil)
		}
		return matched == o.Term.Negate
	})
}

func findPartings(net *graph.Network) map[parting]string {
	found := map[parting]string{}
	for maxTokens := 2; maxTokens <= 10; maxTokens++ {
		e, last := &enumerator{net: net, maxTokens: maxTokens, steps: 20_000}, map[string][]choice{}
		e.accept = func() {
			if !e.predicatesHold() {
				return
			}
			input := fmt.Sprint(e.tokens)
			if before := last[input]; before != nil {
				i := 0
				for before[i] == e.path[i] {
					i++
				}
				found[parting{before[i].state, before[i].option, e.path[i].option, before[i].operand}] = input
			}
			last[input] = slices.Clone(e.path)
		}
		e.walk(net.Start, grammar.NoLevel, nil)
		if e.steps < 0 && maxTokens > 4 {
			break
		}
	}
	return found
}
