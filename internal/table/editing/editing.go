// Package editing works out from a compiled grammar what an editor needs to toggle comments, close and match
// pairs, and indent a new line. Each answer is a guess, which the grammar's @editor directives can correct.
// Repair closes what is left open by the same guesses.
package editing

import (
	"slices"
	"unicode"

	"gzl/internal/table"
)

// A Pair is an opening text and its closing one.
type Pair [2]string

// Rules say how to edit a language. docs/protocol.md describes their JSON form.
type Rules struct {
	LineComment  string   `json:"lineComment,omitempty"`
	BlockComment Pair     `json:"blockComment,omitzero"`
	Brackets     []Pair   `json:"brackets,omitempty"`
	Blocks       []Pair   `json:"blocks,omitempty"` // pairs with a word in them, like do and end
	Quotes       []Pair   `json:"quotes,omitempty"`
	IndentAfter  []string `json:"indentAfter,omitempty"` // a line that ends with one is followed by a deeper one
	Outdent      []string `json:"outdent,omitempty"`     // a line that starts with one goes back a level, as with a closer
	Layout       bool     `json:"layout,omitzero"`       // indentation is part of the syntax
}

// Of returns a grammar's rules.
func Of(g *table.Grammar) *Rules {
	r := &Rules{}
	r.guessComments(g, func(string) bool { return true })
	r.guessQuotes(g)
	r.guessLayout(g)
	r.guessBrackets(g)
	r.guessBlocks(g)
	r.correct(g.Editor)
	r.addCapitals(g)
	return r
}

func (r *Rules) addPair(pair Pair) {
	if isWord(pair[0]) || isWord(pair[1]) {
		r.Blocks = add(r.Blocks, pair)
	} else {
		r.Brackets = add(r.Brackets, pair)
	}
}

// correct applies the @editor directives. The first with a key replaces the guess, and later ones add to it.
func (r *Rules) correct(settings []table.Setting) {
	values := map[string][]string{}
	for _, setting := range settings {
		_, seen := values[setting.Key]
		values[setting.Key] = append(values[setting.Key], setting.Values...)
		if setting.Key == "comment" {
			r.correctComment(setting.Values, !seen)
		}
	}
	if texts, ok := values["brackets"]; ok {
		r.Brackets, r.Blocks = nil, nil
		for ; len(texts) >= 2; texts = texts[2:] {
			r.addPair(Pair(texts))
		}
	}
	if texts, ok := values["quotes"]; ok {
		r.Quotes = nil
		for _, text := range texts {
			r.Quotes = add(r.Quotes, Pair{text, text})
		}
	}
	if texts, ok := values["indent"]; ok {
		r.IndentAfter = texts
	}
	if texts, ok := values["outdent"]; ok {
		r.Outdent = texts
	}
}

func (r *Rules) correctComment(markers []string, first bool) {
	if first {
		r.LineComment, r.BlockComment = "", Pair{}
	}
	if len(markers) == 1 {
		r.LineComment = markers[0]
	} else if len(markers) == 2 {
		r.BlockComment = Pair(markers)
	}
}

func isWord(text string) bool {
	return slices.ContainsFunc([]rune(text), unicode.IsLetter)
}

func add[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
