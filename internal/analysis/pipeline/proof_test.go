package pipeline_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/sample"
	"gzl/internal/dev/oracle"
)

var proofGrammars = flag.Int("proofs", 200, "how many random grammars with brackets and predicates to draw")

// withBracketsAndPredicates draws a grammar with what only the pair proofs reason about.
func withBracketsAndPredicates(rng *rand.Rand) string {
	source := oracle.Random(rng, oracle.Features{Rules: 3, Repeats: rng.IntN(2) == 0}).String()
	terms := []string{`"a"`, `"b"`, `"("`, `")"`, `("a" "b")`, `("b" | "(" ")")`, `("a"+ "b")`, `("(" !")")`, `("b" &"a")`, `r0`, `$eof`}
	inners := []string{``, `r0`, `r0?`, `"a"`, `r0 "b" r0`, `"[" r0 "]"`}
	odds := 2 + rng.IntN(8)
	return regexp.MustCompile(`"[abc]"`).ReplaceAllStringFunc(source, func(token string) string {
		if token == `"c"` {
			token = `"(" ` + inners[rng.IntN(len(inners))] + ` ")"`
		}
		if rng.IntN(odds) == 0 {
			token += " " + []string{"!", "!", "&"}[rng.IntN(3)] + terms[rng.IntN(len(terms))]
		}
		return "(" + token + ")"
	})
}

// An enumerator lists the parses of a text, each as the occurrences that it matched.
type enumerator struct {
	net  *graph.Network
	text string
	memo map[[2]int]map[int]map[string]bool
}

// from returns, by where the call ends, up to two ways to finish it.
func (e *enumerator) from(state graph.StateID, at int) map[int]map[string]bool {
	ends, known := e.memo[[2]int{int(state), at}]
	if known {
		return ends
	}
	ends = map[int]map[string]bool{}
	e.memo[[2]int{int(state), at}] = ends
	add := func(head string, to graph.StateID, at int) {
		for end, rests := range e.from(to, at) {
			if ends[end] == nil {
				ends[end] = map[string]bool{}
			}
			for rest := range rests {
				if len(ends[end]) < 2 {
					ends[end][head+rest] = true
				}
			}
		}
	}
	for _, o := range e.net.States[state].Options {
		head := fmt.Sprintf("%d>%d ", o.Kind, o.To)
		switch o.Kind {
		case graph.Return:
			ends[at] = map[string]bool{"": true}
		case graph.Shift:
			if text := e.net.Grammar.Tokens[o.Token].Text; strings.HasPrefix(e.text[at:], text) && (text != "" || at == len(e.text)) {
				add(head, o.To, at+len(text))
			}
		case graph.Call:
			for end, inners := range maps.Clone(e.from(e.net.Machines[o.Machine].Start, at)) {
				for inner := range inners {
					add(head+inner, o.To, end)
				}
			}
		case graph.Test:
			holds := at == len(e.text)
			if o.Term.Op == grammar.Ahead {
				holds = len(e.from(e.net.Machines[o.Machine].Start, at)) > 0
			}
			if holds != o.Term.Negate {
				add("", o.To, at)
			}
		default:
			add(head, o.To, at)
		}
	}
	return ends
}

func ambiguous(net *graph.Network, text string) bool {
	e := enumerator{net, text, map[[2]int]map[int]map[string]bool{}}
	return len(e.from(net.Start, 0)[len(text)]) > 1
}

func TestProofsWithBracketsAndPredicates(t *testing.T) {
	verdicts := map[string]int{}
	for seed := range uint64(*proofGrammars) {
		rng := rand.New(rand.NewPCG(seed, 1))
		source := withBracketsAndPredicates(rng)
		result, report := check(t, source)
		if result.Parser == nil || strings.Contains(fmt.Sprint(report.Diagnostics), "any number of times") {
			continue
		}
		verdict, _, _ := strings.Cut(codes(report), " ")
		verdicts[verdict]++
		for _, d := range report.Diagnostics {
			if d.Trees != nil && !ambiguous(result.Network, *d.Example) {
				t.Fatalf("seed %d: %q does not have two parses in\n%s", seed, *d.Example, source)
			}
		}
		if verdict != "" {
			continue
		}
		texts, sampler := oracle.Texts("ab()", 4), sample.New(result.Network, result.Parser)
		for range 20 {
			text, ok := sampler.Sentence(rng, 12)
			if !ok {
				break
			}
			texts = append(texts, text)
		}
		for _, text := range texts {
			if ambiguous(result.Network, text) {
				t.Fatalf("seed %d: passed in silence, but %q has two parses in\n%s", seed, text, source)
			}
		}
	}
	t.Log(verdicts)
	if verdicts[""] == 0 || verdicts["ambiguous"] == 0 || verdicts["unproven"]*8 > *proofGrammars {
		t.Errorf("too few grammars were settled each way: %v", verdicts)
	}
}
