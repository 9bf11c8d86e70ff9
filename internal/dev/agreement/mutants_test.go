package agreement

import (
	"cmp"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gzl/parser"
)

var mutantCount = flag.Int("mutants", 20, "mutants to make of each file")

const (
	// A grammar leaves out the checks that are not syntax, such as a name declared twice.
	leastAgreement = 0.98

	// The oracle reads the whole file again for each mutant.
	largestMutated = 64 << 10
)

// TestMutants deletes a token of a valid file, or swaps it with the next, and
// checks that the grammar and the language's own parser agree on whether the result is valid.
func TestMutants(t *testing.T) {
	eachLanguage(t, func(t *testing.T, tr trial) {
		if tr.tokensOnly {
			t.Skip("the oracle does not judge syntax")
		}
		random := rand.New(rand.NewPCG(2, 2))
		var total, invalid, tooLax, tooStrict int
		for src := range tr.sources(t) {
			tokens := mutable(tr.grammar, src)
			if len(tokens) < 2 || len(src.text) > largestMutated {
				continue
			}
			for n := range *mutantCount {
				i := random.IntN(len(tokens) - 1)
				text := mutate(src.text, tokens[i], tokens[i+1], n%2 == 0)
				theirs := tr.judge(text, false).Error
				ours := tr.grammar.Run(text, parser.Spans, parser.Options{}, nil)
				total++
				switch {
				case theirs == "" && ours != nil:
					tooStrict++
					t.Logf("refused: %s:%s", src.path, lineAt(text, tokens[i].Start))
				case theirs != "" && ours == nil:
					tooLax++
					t.Logf("accepted: %s:%s\n\t%s", src.path, lineAt(text, tokens[i].Start), theirs)
				}
				if theirs != "" {
					invalid++
				}
			}
		}
		share := float64(total-tooLax-tooStrict) / float64(total)
		t.Logf("%.2f%% agreement on %d mutants, %d of them invalid: %d wrongly accepted, %d wrongly refused",
			100*share, total, invalid, tooLax, tooStrict)
		if total == 0 || share < leastAgreement-tr.laxer {
			t.Errorf("want %.0f%% agreement", 100*(leastAgreement-tr.laxer))
		}
	})
}

// TestDeletedClosers deletes closing braces, one at a time. Each loss that the language's own parser reports must be reported.
func TestDeletedClosers(t *testing.T) {
	const triesPerFile = 3
	eachLanguage(t, func(t *testing.T, tr trial) {
		random := rand.New(rand.NewPCG(3, 3))
		var total, reported int
		for src := range tr.sources(t) {
			closers := slices.DeleteFunc(mutable(tr.grammar, src), func(tok token) bool {
				return !slices.Contains(strings.Fields(cmp.Or(tr.closer, "}")), string(src.text[tok.Start:tok.End]))
			})
			for range min(triesPerFile, len(closers)) {
				closer := closers[random.IntN(len(closers))]
				text := mutate(src.text, closer, closer, false)
				total++
				if tr.grammar.Run(text, parser.Spans, parser.Options{}, nil) != nil {
					reported++
				} else if theirs := tr.judge(text, false).Error; theirs != "" {
					t.Errorf("accepted: %s:%s\n\t%s", src.path, lineAt(text, closer.Start), theirs)
				}
			}
		}
		t.Logf("%d of %d deleted closers are reported", reported, total)
		if tr.tokensOnly && reported*10 < total*9 {
			t.Error("want nine in ten")
		}
	})
}

// mutate swaps two neighbouring tokens, or deletes the first.
func mutate(text []byte, a, b token, swap bool) []byte {
	if swap {
		return slices.Concat(text[:a.Start], text[b.Start:b.End], text[a.End:b.Start], text[a.Start:a.End], text[b.End:])
	}
	return slices.Concat(text[:a.Start], text[a.End:])
}

// mutable returns a file's tokens other than comments: the oracle's if it has a tokenizer, and else the grammar's.
func mutable(g *parser.Grammar, src source) (tokens []token) {
	if src.tokens != nil {
		return slices.DeleteFunc(src.tokens, func(tok token) bool { return tok.Kind == "comment" })
	}
	// TestRealFiles reports a file that does not parse.
	_ = g.Run(src.text, parser.Events, parser.Options{}, func(b *parser.Batch) error {
		for _, e := range b.Events {
			if e.Kind == parser.Token && e.Start < e.End {
				tokens = append(tokens, token{Start: int(b.Offset) + int(e.Start), End: int(b.Offset) + int(e.End)})
			}
		}
		return nil
	})
	return tokens
}
