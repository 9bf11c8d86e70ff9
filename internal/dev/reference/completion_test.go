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
	maxContinuations   = 200 // texts that are tried to bear out one completion
)

// TestCompletion completes at each place between the words of valid texts. The keyword that stands there must be
// offered. The reference must read each one that is offered as that keyword, in some text that goes on from it.
func TestCompletion(t *testing.T) {
	counts := tally{}
	for seed := *firstSeed; seed < *firstSeed+*seeds/8; seed++ {
		source := reference.Draw(seed, reference.Features).Source
		g, err := reference.New(source)
		result, _ := analysis.CompileText(t.Context(), source)
		if err != nil || result == nil || result.Parser == nil {
			continue
		}
		counts["grammars"]++
		texts := validTexts(g, seed)
		for _, text := range texts {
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
					outcome := bearOut(g, text[:k.Start], k.Text, texts)
					counts["completions "+outcome]++
					if outcome == refused {
						t.Errorf("seed %d: %q cannot follow %q\n%s", seed, k.Text, text[:k.Start], source)
					}
				}
			}
		}
	}
	t.Logf("\n%s", counts)
	if *seeds >= 400 && counts["completions "+continued] < counts["completions"]*8/10 {
		t.Error("too few completions were continued to a valid text")
	}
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
	refused   = "refused"
)

// bearOut searches for a valid text in which a phrase is read as keywords. It goes on from the phrase with the ends of
// valid texts, and with one character after another for as long as the reference reads them.
func bearOut(g *reference.Grammar, before, phrase string, valid []string) string {
	start := before + phrase
	queue := []string{start}
	for _, text := range valid {
		for i := range text {
			queue = append(queue, start+text[i:], start+" "+text[i:])
		}
	}
	queue = queue[:min(len(queue), maxContinuations/2)]
	outcome, seen := refused, map[string]bool{}
	for ; len(queue) > 0 && len(seen) < maxContinuations; queue = queue[1:] {
		text := queue[0]
		if seen[text] {
			continue
		}
		seen[text] = true
		reading, err := g.Read(text)
		isRead := slices.ContainsFunc(reading.Keywords, func(k reference.Keyword) bool { return k.Start == len(before) && begins(phrase, k.Text) }) &&
			slices.ContainsFunc(reading.Keywords, func(k reference.Keyword) bool { return k.End == len(start) })
		if err == nil && isRead && reading.Accepted {
			return continued
		}
		if isRead {
			outcome = onlyRead
		}
		if text == start || isRead && reading.Read >= len(strings.TrimSpace(text)) {
			for _, c := range "abc+-()<>]1#\n" {
				queue = append(queue, text+string(c), text+" "+string(c))
			}
		}
	}
	return outcome
}
