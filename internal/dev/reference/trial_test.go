package reference_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"

	"gzl/analysis"
	"gzl/internal/dev/reference"
)

const (
	sentences    = 12 // for each grammar, and a mutant of each
	maxTextBytes = 60

	// Once a text has too many parses to rank, longer ones show little and cost the runtime much.
	maxAmbiguousBytes = 8
)

// A trial sets one grammar, compiled and checked, beside the reference.
type trial struct {
	ctx    context.Context
	source string
	seed   uint64
	given  []string // texts to try before the random ones
	checks bool     // judge the verdicts too
	brief  bool     // try no random texts
	counts tally

	*analysis.Result
	reference *reference.Grammar
	report    *analysis.Report // once it is checked
	samples   []sample
	current   string // the text being tried
}

// A sample is a text with what the reference makes of it.
type sample struct {
	text string
	reference.Reading
	reference.Ranking
	colourings []colouring // of the allowed parses
	hosting    *hosting    // if it has regions
}

func (t *trial) compiled() bool { return t.Result != nil && t.Parser != nil }

func (t *trial) run() (f *fault) {
	defer func() {
		if caught := recover(); caught != nil {
			f = faultf("panic", t.current, "%v\n%s", caught, debug.Stack())
		}
	}()
	var err error
	if t.reference, err = reference.New(t.source); err != nil {
		return faultf("unreadable", "", "%v", err)
	}
	if t.Result, err = t.compile(reference.RootFile); err != nil {
		return faultf("unreadable", "", "%v", err)
	}
	if t.Parser == nil {
		return t.judgeRefusal()
	}
	t.Parser = t.withGuests(t.Parser)
	t.drawSamples()
	if f := t.judgeRuntime(); f != nil || !t.checks {
		return f
	}
	return t.judgeVerdicts()
}

func (t *trial) drawSamples() {
	texts := slices.Clone(t.given)
	rng := rand.New(rand.NewPCG(t.seed, 0))
	for i := range sentences * count(!t.brief) {
		sentence := t.reference.Sentence(rng, 2+i*3/2)
		if t.reference.Embeds() {
			texts, sentence = append(texts, sentence), t.reference.Inhabit(rng, sentence)
		}
		texts = append(texts, sentence, reference.Mutate(rng, sentence))
		if i == sentences/2 {
			texts = append(texts, "\uFEFF"+sentence)
		}
	}
	longest := maxTextBytes
	for i, text := range texts {
		if slices.Contains(texts[:i], text) || len(text) > longest && i >= len(t.given) {
			continue
		}
		s, ok := read(t.reference, text)
		t.counts["texts whose reading does not end"] += count(!ok)
		if ok {
			if s.Accepted && s.Parses == nil {
				longest = maxAmbiguousBytes
			}
			if !t.findGuests(&s) {
				continue
			}
			for _, p := range s.Allowed {
				s.colourings = append(s.colourings, colouring{p.Colours(), p.Unsettled()})
			}
			t.samples = append(t.samples, s)
			t.counts["texts whose trivia may have either of two colours"] += count(s.Allowed != nil && s.colourings[0].unsettled != nil)
			t.counts["texts"]++
			t.counts["texts accepted"] += count(s.Accepted)
			t.counts["texts with a tie of tokens"] += count(s.Tie)
			t.counts["texts with too many parses to rank"] += count(s.Accepted && s.Parses == nil)
		}
	}
}

func read(g *reference.Grammar, text string) (sample, bool) {
	reading, err := g.Read(text)
	return sample{text: text, Reading: reading, Ranking: reference.Rank(reading.Parses)}, err == nil
}

// shrink describes the smallest grammar and text that have a fault of the same kind.
func (t *trial) shrink(f *fault) string {
	small, smallSource := f, t.source
	reference.Shrink(t.source, f.text, func(source, text string) bool {
		again := &trial{ctx: t.ctx, source: source, seed: t.seed, given: []string{text}, checks: t.checks && isVerdict(f), counts: tally{}}
		again.brief = source == smallSource
		same := again.run()
		if same == nil || same.kind != f.kind {
			return false
		}
		small, smallSource = same, source
		return true
	})
	// Another text may have kept the grammar failing.
	if small.text != f.text && len(small.text) > 3 && smallSource != t.source {
		return (&trial{ctx: t.ctx, source: smallSource, seed: t.seed, checks: t.checks}).shrink(small)
	}
	return fmt.Sprintf("%s on %q\n%s%s", small.kind, small.text, smallSource, small.detail)
}
