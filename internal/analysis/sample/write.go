package sample

import (
	"slices"
	"strings"
	"unicode/utf8"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
)

// A space is what a writer would like between two tokens, if trivia may stand there.
type space int

const (
	noSpace   space = iota
	blank           // a blank, or nothing if no trivia can be one
	separator       // a blank, or else any trivia
	spaceKinds
)

// A spacing chooses the space between two texts.
type spacing func(left, right string) space

// tidy spaces a text as most people would.
func tidy(left, right string) space {
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right)
	switch {
	case isWordRune(last) && isWordRune(first):
		return separator
	case slices.Contains([]string{"(", "[", "."}, left), slices.Contains([]string{")", "]", ".", ",", ";", ":"}, right):
		return noSpace
	default:
		return blank
	}
}

var otherSpacings = []spacing{
	func(_, _ string) space { return separator },
	func(_, _ string) space { return noSpace },
}

// A filler holds texts for the trivia of one scope; "" where there is none.
type filler struct {
	space     [spaceKinds]string
	lineBreak string
}

func (s *Sampler) findFillers() []filler {
	fillers := make([]filler, len(s.net.Scopes))
	for i, scope := range s.net.Scopes {
		var texts []string
		for _, t := range scope {
			texts = append(texts, s.triviaTexts(s.net.Trivia[t])...)
		}
		slices.SortFunc(texts, plainer)
		f := &fillers[i]
		for _, text := range slices.Backward(texts) {
			f.space[separator] = text
			if text == " " || text == "\t" {
				f.space[blank] = text
			}
			if strings.Contains(text, "\n") {
				f.lineBreak = text
			}
		}
	}
	return fillers
}

// triviaTexts returns a trivium's own spelling, and the kinds of white space that it matches.
func (s *Sampler) triviaTexts(t graph.Trivium) []string {
	tokens := []grammar.TokenID{t.Token}
	if t.Token == grammar.NoToken {
		tokens = s.paths().Rest(nil, s.net.Machines[t.Machine].Start)
	}
	var own strings.Builder
	for _, token := range tokens {
		own.WriteString(s.Token(token))
	}
	if own.Len() == 0 {
		return nil
	}
	texts := []string{own.String()}
	for _, white := range []string{" ", "\n"} {
		if len(tokens) == 1 && s.speller.matches(tokens[0], white) {
			texts = append(texts, white)
		}
	}
	return texts
}
