package lex

import (
	"slices"
	"strings"

	"gzl/internal/table"
)

// Group returns the part of a token's text that its named group matched. Where
// there is a choice, the part before the group is as long as it can be, and then the group.
func (a *Automaton) Group(token table.TokenID, text []byte) []byte {
	parts, in := &a.parts[token], &Input{Text: text, Final: true}
	endsOf := func(p pattern, pos int, list []int) []int {
		a.ends(p, in, pos, func(end int) bool {
			list = append(list, end)
			return true
		})
		return list
	}
	if c := a.tokens[token].Capture; len(c.Before) == 0 && len(c.After) == 0 {
		return text
	}
	for _, start := range slices.Backward(endsOf(parts.beforeGroup, 0, make([]int, 0, 8))) {
		for _, end := range slices.Backward(endsOf(parts.group, start, make([]int, 0, 32))) {
			if a.matchesPast(parts.afterGroup, in, end, len(text)-1) {
				return text[start:end]
			}
		}
	}
	return nil
}

// recall matches the pattern before, then a captured text, then the rest of a token. It returns the end, or -1.
// A delimited or lazy token takes the first place where the text can stand, and any other the longest match.
func (a *Automaton) recall(token table.TokenID, before pattern, captured string, in *Input, pos int) int {
	t, last := &a.tokens[token], -1
	a.ends(before, in, pos, func(start int) bool {
		if startsWith(in, start, captured, t.Fold) {
			a.ends(a.parts[token].afterRecall, in, start+len(captured), func(end int) bool {
				if end > last && a.mayEnd(token, in, end) {
					last = end
				}
				return true
			})
		}
		return last < 0 || !t.Lazy && !isDelimited(t)
	})
	return last
}

func startsWith(in *Input, pos int, want string, fold bool) bool {
	if want == "" {
		return true
	}
	in.Touch(min(pos+len(want)-1, len(in.Text)))
	if pos+len(want) > len(in.Text) {
		return false
	}
	text := in.Text[pos : pos+len(want)]
	return string(text) == want || fold && strings.EqualFold(string(text), want)
}

// A closing is what ends one delimited token.
type closing struct {
	token    table.TokenID
	captured string
}

// close extends the opening of a delimited token to its closing.
func (a *Automaton) close(f *Found, in *Input, pos int) {
	want, end := closing{f.Token, string(a.Group(f.Token, in.Text[pos:f.End]))}, -1
	if from, ok := in.unclosed[want]; !ok || from > f.End+in.dropped {
		end = a.recall(f.Token, a.parts[f.Token].toRecall, want.captured, in, f.End)
		if end < 0 && in.Final {
			if in.unclosed == nil {
				in.unclosed = map[closing]int{}
			}
			in.unclosed[want] = f.End + in.dropped
		}
	}
	if end < 0 {
		in.Touch(len(in.Text))
		f.Unclosed = true
		return
	}
	f.End = end
	f.Broke = HasBreak(in.Text[pos:end])
}
