package main

import (
	"slices"
	"time"

	"gzl/parser"
)

// An edit replaces a range of bytes.
type edit struct {
	start, end int
	text       string
}

func (e edit) apply(text []byte) []byte {
	return slices.Concat(text[:e.start], []byte(e.text), text[e.end:])
}

// An extent is where a token lies.
type extent struct{ start, end int }

// tokensOf lists the tokens of a valid text, less trivia and those of layout.
func tokensOf(g *parser.Grammar, text []byte) (tokens []extent) {
	check(g.Run(text, parser.Events, parser.Options{}, func(b *parser.Batch) error {
		for _, e := range b.Events {
			if e.Kind == parser.Token && e.End > e.Start && b.Text[e.Start] > ' ' {
				tokens = append(tokens, extent{int(b.Offset) + int(e.Start), int(b.Offset) + int(e.End)})
			}
		}
		return nil
	}))
	return tokens
}

// breakers are the keystrokes that break the syntax.
var breakers = []string{"{", "}", "(", ")", "[", `"`, ","}

// typing draws keystrokes all over a text, each followed by the backspace that undoes it.
// A harmless one puts a letter in a long name or string; a breaking one comes before any token.
func typing(g *parser.Grammar, text []byte, breaking bool) (edits []edit) {
	const longerThanKeywords = 11
	rng, tokens := seeded(), tokensOf(g, text)
	for len(edits) < 80**rounds {
		t := oneOf(rng, tokens)
		at, key := t.start, oneOf(rng, breakers)
		if !breaking {
			if t.end-t.start < longerThanKeywords || !isLower(text[t.start+1]) {
				continue
			}
			at, key = t.start+2, "x"
		}
		edits = append(edits, edit{at, at, key}, edit{at, at + 1, ""})
	}
	return edits
}

// withoutUndoing keeps, of the times of typing's edits, those of the keystrokes.
func withoutUndoing(times []time.Duration) (kept []time.Duration) {
	for pair := range slices.Chunk(times, 2) {
		kept = append(kept, pair[0])
	}
	return kept
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
