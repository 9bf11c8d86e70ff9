package oracle_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gzl/internal/analysis/pipeline"
	"gzl/internal/analysis/sample"
	"gzl/internal/dev/oracle"
	"gzl/parser"
)

// The runtime must accept the same texts as the Scanner, and cut them into the same tokens.
func TestDifferentialTokens(t *testing.T) {
	short := oracle.Texts(oracle.LexicalAlphabet, 4)
	accepted, faults := 0, 0
	judge := func(g *oracle.Grammar) *fault {
		result, err := pipeline.CompileText(t.Context(), g.String())
		if err != nil {
			t.Fatal(err)
		}
		o := oracle.New(result.Grammar)
		if result.Parser == nil || o.LeftRecursive() || o.LoopsOverEmpty() {
			return nil
		}
		texts, scanner := slices.Clone(short), o.Scanner()
		rng, sampler := rand.New(rand.NewPCG(0, 0)), sample.New(result.Network, result.Parser)
		for range longTexts {
			text, _ := sampler.Sentence(rng, 4)
			at := rng.IntN(len(text) + 1)
			texts = append(texts, text, text[:at]+" "+text[at:], text[:at]+"+b"+text[at:])
		}
		for _, text := range texts {
			want, ok := scanner.Scan(text)
			if scanner.Unspecified {
				continue
			}
			tree, err := result.Parser.Parse([]byte(text), parser.Options{})
			if ok != (err == nil) {
				return faultf("wrong language", "%q: the scanner says %v %q, the runtime %v", text, ok, want, err)
			} else if !ok {
				continue
			}
			accepted++
			if got := leaves(nil, tree.Root()); !slices.Equal(got, want) {
				return faultf("wrong tokens", "%q: got %q, want %q", text, got, want)
			}
		}
		return nil
	}
	for seed := *firstSeed; seed < *firstSeed+*seeds/2 && faults < maxReported; seed++ {
		g := oracle.Random(rand.New(rand.NewPCG(seed, 0)), oracle.Features{Lexical: true, Repeats: seed%2 == 0})
		if f := judge(g); f != nil {
			faults++
			reportFault(t, seed, g, f, judge)
		}
	}
	if accepted < int(*seeds) {
		t.Errorf("only %d texts were accepted", accepted)
	}
}

func leaves(texts []string, n parser.Node) []string {
	if n.Kind() == parser.Token {
		return append(texts, string(n.Text()))
	}
	for child := range n.Children() {
		texts = leaves(texts, child)
	}
	return texts
}
