package sample

import (
	"slices"
	"strings"
	"unicode/utf8"

	"gzl/internal/analysis/facts"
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

// A writer lays tokens out. Tokens with no text shape the gap before the next one that has some.
type writer struct {
	strings.Builder
	fillers []filler
	spacing spacing

	last      string // the last token on this line
	level     int
	needBreak bool
	scope     graph.ScopeID // of the latest gap since then that allows trivia
}

func (s *Sampler) write(tokens []grammar.TokenID, gaps []facts.Gap, spell func(grammar.TokenID) string, spacing spacing) string {
	w := writer{fillers: s.fillers(), spacing: spacing}
	for i, id := range tokens {
		w.needBreak = w.needBreak || gaps[i].Break
		if gaps[i].Scope != 0 {
			w.scope = gaps[i].Scope
		}
		token := s.net.Grammar.Tokens[id]
		switch {
		case id == grammar.EOL:
			w.WriteString("\n")
			w.last, w.needBreak, w.scope = "", false, 0
		case id == grammar.Indent:
			w.level++
		case id == grammar.Dedent:
			w.level = max(w.level-1, 0)
		case token.Kind == grammar.Inserted:
			w.needBreak = w.needBreak || i+1 < len(tokens) && !slices.Contains(token.Insert.Before, tokens[i+1])
		default:
			w.token(spell(id))
		}
	}
	return w.String()
}

func (w *writer) token(text string) {
	if text == "" {
		return
	}
	f := &w.fillers[w.scope]
	switch {
	case w.needBreak:
		w.WriteString(f.lineBreak)
	case w.last == "":
		w.WriteString(strings.Repeat(f.space[blank], 2*w.level))
	default:
		w.WriteString(f.space[w.spacing(w.last, text)])
	}
	w.WriteString(text)
	w.last, w.needBreak, w.scope = text, false, 0
}
