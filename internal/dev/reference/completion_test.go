package reference_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gzl/analysis"
	"gzl/internal/dev/reference"
	"gzl/internal/ide"
	"gzl/internal/pieces"
)

const (
	completedSentences = 6
	maxSpacings        = 3    // texts that differ only in their blanks and are all followed up
	maxContinuations   = 3000 // texts that are tried to bear out one completion
)

// TestCompletion completes at each place between the words of valid texts. The keyword that stands there must be
// offered. The reference must read each one that is offered as that keyword, in some text that goes on from it.
func TestCompletion(t *testing.T) {
	counts := completeAll(t, reference.Features)
	if *seeds >= 400 && counts["completions "+continued] < counts["completions"]*8/10 {
		t.Error("too few completions were continued to a valid text")
	}
}

// withoutConditions are the features that cannot leave a part of a grammar without a text, as `$eof "a"` does, or a token that hides another.
var withoutConditions = []reference.Feature{
	"repetitions", "ranks", "levels", "levels across rules", "hidden left recursion", "$rest",
	"slots", "labels", "hidden rules", "$never", "trivia", "bare separators",
}

func TestEveryCompletionGoesOn(t *testing.T) {
	if counts := completeAll(t, withoutConditions); counts["completions "+continued] < counts["completions"] {
		t.Error("some completions were not continued to a valid text")
	}
}

func completeAll(t *testing.T, features []reference.Feature) tally {
	counts := tally{}
	for seed := *firstSeed; seed < *firstSeed+*seeds/8; seed++ {
		source := reference.Draw(seed, features).Source
		g, err := reference.New(source)
		result, _ := analysis.CompileText(t.Context(), source)
		if err != nil || result == nil || result.Parser == nil {
			continue
		}
		counts["grammars"]++
		logged := false
		for _, text := range validTexts(g, seed) {
			reading, _ := g.Read(text)
			parsed, _ := ide.ReadStructure(t.Context(), result.Parser, nil, pieces.Bytes(text))
			for offset := range len(text) + 1 {
				if ide.WordAt(parsed.Text, offset).Start < offset || offset < len(text) && text[offset]&0xc0 == 0x80 {
					continue
				}
				counts["places"]++
				offered := ide.Keywords(t.Context(), result.Parser, parsed.Text, parsed, offset)
				for _, k := range reading.Keywords {
					if k.Start != offset || k.Trivia || text[k.Start:k.End] != k.Text { // in another case it may be another token
						continue
					}
					counts["keywords that must be offered"]++
					if !slices.ContainsFunc(offered, func(o ide.Keyword) bool { return begins(o.Text, k.Text) }) {
						counts["keywords left out"]++
						t.Errorf("seed %d: %q is not among %v after %q in %q\n%s", seed, k.Text, offered, text[:offset], text, source)
					}
				}
				for _, k := range offered {
					counts["completions"]++
					outcome := bearOut(g, text[:k.Start], k.Text)
					counts["completions "+outcome]++
					if outcome != continued && !logged {
						logged = true
						t.Logf("seed %d: %s: %q after %q\n%s", seed, outcome, k.Text, text[:k.Start], source)
					}
					if outcome == refused {
						t.Errorf("seed %d: %q cannot follow %q\n%s", seed, k.Text, text[:k.Start], source)
					}
				}
			}
		}
	}
	t.Logf("\n%s", counts)
	return counts
}

// begins reports whether a phrase starts with a keyword.
func begins(phrase, keyword string) bool {
	return strings.HasPrefix(strings.ToLower(phrase+" "), strings.ToLower(keyword+" "))
}

func validTexts(g *reference.Grammar, seed uint64) (texts []string) {
	rng := rand.New(rand.NewPCG(seed, 1))
	for i := range 3 * completedSentences {
		text := g.Sentence(rng, 2+i)
		if len(text) > maxTextBytes || len(texts) == completedSentences || slices.Contains(texts, text) {
			continue
		}
		if reading, err := g.Read(text); err == nil && reading.Accepted && !reading.Tie {
			texts = append(texts, text)
		}
	}
	return texts
}

// What the reference makes of a completion.
const (
	continued = "continued to a valid text"
	onlyRead  = "read as keywords, but no valid text was found"
	deadEnd   = "read as keywords, but the grammar refuses every way on"
	refused   = "refused"
)

// bearOut searches for a valid text in which a phrase is read as keywords. It adds one token after
// another for as long as the reference reads them, first those that leave the least of the parse to do.
func bearOut(g *reference.Grammar, before, phrase string) string {
	start, rng := before+phrase, rand.New(rand.NewPCG(1, 2))
	queue := []reference.Continuation{{Text: start}}
	outcome, seen, spacings := refused, map[string]bool{}, map[string]int{}
	for len(queue) > 0 && len(seen) < maxContinuations {
		text := queue[0].Text
		queue = queue[1:]
		if seen[text] {
			continue
		}
		seen[text] = true
		reading, err := g.Read(text)
		isRead := slices.ContainsFunc(reading.Keywords, func(k reference.Keyword) bool { return k.Start == len(before) && begins(phrase, k.Text) }) &&
			slices.ContainsFunc(reading.Keywords, func(k reference.Keyword) bool { return k.End == len(start) })
		switch {
		case isRead && err == nil && reading.Accepted:
			return continued
		case isRead:
			outcome = onlyRead
		}
		if text == start { // a predicate or a longer token may decide how the phrase is read
			for _, c := range "abc+-()<>]1#\n" {
				queue = append(queue, reference.Continuation{Text: text + string(c)}, reference.Continuation{Text: text + " " + string(c)})
			}
		}
		words := strings.Join(strings.Fields(text), "")
		if err == nil && spacings[words] < maxSpacings && (text == start || isRead && reading.Read >= len(strings.TrimSpace(text))) {
			spacings[words]++
			queue = append(queue, g.Continuations(rng, text)...)
			slices.SortStableFunc(queue, func(a, b reference.Continuation) int { return 2*(a.Left-b.Left) + len(a.Text) - len(b.Text) })
		}
	}
	if outcome == onlyRead && len(queue) == 0 {
		return deadEnd
	}
	return outcome
}
