package sample

import (
	"errors"
	"math/rand/v2"

	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/graph"
	"gzl/parser"
)

// Sizes of a sentence, in tokens.
const (
	DefaultSize = 30     // a few lines of a real language
	MaxSize     = 50_000 // keeps the nesting of a sentence within the runtime's default cap
)

const (
	// sentenceAttempts bounds the derivations drawn for one sentence. Predicates and
	// tokenisation refuse some; the size shrinks as they do, and small ones nearly always pass.
	sentenceAttempts = 200

	// stepsPerToken bounds the free choices of a derivation, which could otherwise
	// circle among empty rules. It is above the depth of any real chain of rules.
	stepsPerToken = 200

	// hesitation is the number of spare tokens at which half of all choices take the shortest way.
	hesitation = 2

	// patience is the number at which half of all choices take a longer way if they can.
	patience = 24

	// drafts is how many derivations are drawn for one to be kept: the longest, as most use few of their spare tokens.
	drafts = 4
)

// Random returns a Sentence of DefaultSize, or "" if none was found.
func (s *Sampler) Random(rng *rand.Rand) string {
	text, _ := s.Sentence(rng, DefaultSize)
	return text
}

// Sentence returns a random text that the runtime accepts, of at most size more
// tokens than the shortest has. It fails if the runtime refuses all that it draws, or passes a cap on the shortest.
func (s *Sampler) Sentence(rng *rand.Rand, size int) (text string, ok bool) {
	if s.paths().RestLength(s.net.Start) >= facts.Endless {
		return "", false
	}
	for attempt := range sentenceAttempts {
		spare := max(min(size, MaxSize)>>(attempt/10), min(size, DefaultSize/2))
		w := s.derive(rng, spare)
		for _, spacing := range []spacing{tidy, otherSpacings[0]} {
			text := s.write(withoutEOF(w.Tokens), w.Gaps, s.speller.anyOf(rng), spacing)
			err := s.runtime.Run([]byte(text), parser.Spans, s.Options(text), nil)
			if err == nil {
				return text, true
			}
			if stop, ok := errors.AsType[*parser.Error](err); !ok || stop.Limit && spare == 0 {
				return "", false
			} else if stop.Limit {
				size = spare / 4
				break
			}
		}
	}
	return "", false
}

func (s *Sampler) derive(rng *rand.Rand, spare int) (longest facts.Trail) {
	for range drafts {
		w := walker{paths: s.paths(), rng: rng, choices: spare * stepsPerToken}
		w.walk(s.net.Start, spare)
		if len(w.Tokens) > len(longest.Tokens) {
			longest = w.Trail
		}
	}
	return longest
}

// A walker draws a derivation.
type walker struct {
	facts.Trail
	paths   *facts.Paths
	rng     *rand.Rand
	choices int // left before it takes only the shortest ways
}

// walk goes from a state to its Return, with some tokens to spare over the shortest way. It returns those left.
func (w *walker) walk(at graph.StateID, spare int) int {
	began := len(w.Tokens)
	for {
		o := w.choose(at, spare)
		spare -= w.extra(at, o)
		w.Take(&w.paths.Net.States[at], o)
		switch o.Kind {
		case graph.Return:
			return spare
		case graph.Call:
			// A first child mostly gets all, or little would reach the end of a chain of rules.
			share := spare
			if len(w.Tokens) > began || w.rng.IntN(8) == 0 {
				share = w.rng.IntN(spare + 1)
			}
			if w.Depth == 1 {
				share = spare
			}
			spare += w.walk(w.paths.Net.Machines[o.Machine].Start, share) - share
		}
		at = o.To
	}
}

func (w *walker) extra(at graph.StateID, o *graph.Option) int {
	return w.paths.LengthVia(o) - w.paths.RestLength(at)
}

func (w *walker) choose(at graph.StateID, spare int) *graph.Option {
	options := w.paths.Net.States[at].Options
	if len(options) == 1 || w.choices == 0 {
		return w.paths.Shortest(at)
	}
	w.choices--
	if w.rng.IntN(spare+hesitation) < hesitation {
		spare = 0
	}
	grow := w.Depth == 1 || w.rng.IntN(spare+patience) >= patience
	var fitting, growing []int
	for i := range options {
		extra := w.extra(at, &options[i])
		if w.paths.LengthVia(&options[i]) < facts.Endless && extra <= spare {
			fitting = append(fitting, i)
			if extra > 0 {
				growing = append(growing, i)
			}
		}
	}
	if grow && growing != nil {
		fitting = growing
	}
	return &options[fitting[w.rng.IntN(len(fitting))]]
}
