package lex

import (
	"regexp"
	"slices"
	"unicode/utf8"

	"gzl/internal/table"
)

// Input is the text at hand.
type Input struct {
	Text  []byte
	Final bool // nothing follows Text

	Starved bool // a result depended on what follows Text, and is void
	Reach   int  // no byte from here on was examined; beyond Text if its end was

	// failures holds (state, position) pairs from which no token can end, as in
	// Reps, "Maximal-munch tokenization in linear time" (1998). Without it a
	// token that keeps failing at its very end takes quadratic time.
	failures map[failure]int
	Failing  int            // failures lie before this position
	unclosed map[string]int // for a closing, a position after which it never comes
	dropped  int            // positions in the maps count dropped bytes too
	trail    []failure
	found    []Found
}

type failure struct {
	state State
	pos   int
}

// failureSpacing is the distance between remembered failures.
const failureSpacing = 256

// Reset begins another text.
func (in *Input) Reset(text []byte, final bool) {
	*in = Input{Text: text, Final: final, trail: in.trail, found: in.found}
}

// Drop forgets the first n bytes of the text.
func (in *Input) Drop(n int) {
	in.Text, in.Reach, in.Failing = in.Text[n:], max(in.Reach-n, 0), max(in.Failing-n, 0)
	if in.dropped += n; in.Failing == 0 {
		clear(in.failures)
	}
}

// Touch records that the byte at pos, or the end of the text there, was examined.
func (in *Input) Touch(pos int) {
	in.Reach = max(in.Reach, pos+1)
	in.Starved = in.Starved || pos >= len(in.Text) && !in.Final
}

// Found is a candidate's longest match.
type Found struct {
	Candidate
	End      int
	Broke    bool // trivia holds a line break
	Unclosed bool // a delimited token has no closing; End is that of its opening
}

// Match returns the token at pos among the candidates of start.
func (a *Automaton) Match(start State, in *Input, pos int) (Found, bool) {
	all := a.All(start, in, pos)
	best := -1
	for i, f := range all {
		if slices.ContainsFunc(all, func(g Found) bool { return a.Beats(g.Token, f.Token) }) {
			continue
		}
		if best < 0 || f.End > all[best].End || f.End == all[best].End && a.breakTie(f.Candidate, all[best].Candidate) < 0 {
			best = i
		}
	}
	if best < 0 {
		return Found{}, false
	}
	f := all[best]
	if a.tokens[f.Token].Open != "" {
		a.close(&f, in, pos)
	}
	return f, true
}

// Beats reports whether t wins over u whatever their lengths.
func (a *Automaton) Beats(t, u table.TokenID) bool {
	return slices.Contains(a.tokens[t].Beats, u) ||
		a.tokens[t].Open != "" && a.tokens[u].Open == "" && !slices.Contains(a.tokens[u].Beats, t)
}

// All returns each candidate that matches at pos. The list is valid until the next call.
func (a *Automaton) All(start State, in *Input, pos int) []Found {
	in.found = in.found[:0]
	a.walk(start, in, pos, func(st *state, end int) bool {
		for _, token := range st.vetoed {
			in.found = slices.DeleteFunc(in.found, func(f Found) bool { return f.Token == token })
		}
		for _, c := range st.matches {
			if len(a.tokens[c.Token].NotBefore) > 0 && a.matchesPast(a.notBefore(c.Token), in, end, end-1) ||
				c.Role == Guarded && a.matchesPast(a.word(), in, pos, end) {
				continue
			}
			f := Found{Candidate: c, End: end, Broke: st.broke}
			if i := slices.IndexFunc(in.found, func(f Found) bool { return f.Token == c.Token }); i >= 0 {
				in.found[i] = f
			} else {
				in.found = append(in.found, f)
			}
		}
		return true
	})
	return in.found
}

// matchesPast reports whether a pattern has a match at pos that ends after limit.
func (a *Automaton) matchesPast(pattern int32, in *Input, pos, limit int) (found bool) {
	a.walk(a.single(pattern), in, pos, func(_ *state, end int) bool {
		found = end > limit
		return !found
	})
	return found
}

// Forbids reports whether a token surely does not match when text follows it.
func (a *Automaton) Forbids(token table.TokenID, text string) bool {
	return a.matchesPast(a.notBefore(token), &Input{Text: []byte(text)}, 0, -1)
}

// WordEnd returns the end of the word at pos, or pos.
func (a *Automaton) WordEnd(in *Input, pos int) int {
	a.walk(a.single(a.word()), in, pos, func(_ *state, end int) bool {
		pos = end
		return true
	})
	return pos
}

// walk runs the automaton, calling visit wherever a pattern ends until it returns false.
func (a *Automaton) walk(s State, in *Input, pos int, visit func(st *state, end int) bool) {
	trail, text := len(in.trail), in.Text
	defer func() { in.trail = in.trail[:trail] }()
	reach := pos
	for s != dead {
		st := a.at(s)
		// A state that loops on itself need only be judged where the loop ends.
		if !st.matched || len(st.matches) != 1 || len(a.tokens[st.matches[0].Token].NotBefore) == 0 {
			stop := len(text)
			if !st.matched {
				stop = min(stop, (pos+in.dropped+failureSpacing-1)&-failureSpacing-in.dropped)
			}
			for pos < stop && text[pos] < utf8.RuneSelf && a.rows[s+uint32(a.groups[text[pos]])] == live+s {
				pos++
			}
		}
		reach = pos
		if st.matched {
			in.trail = in.trail[:trail]
			if !visit(st, pos) {
				break
			}
		} else if (pos+in.dropped)%failureSpacing < utf8.UTFMax {
			here := failure{s, pos + in.dropped}
			if known, ok := in.failures[here]; ok {
				reach = known - in.dropped
				break
			}
			in.trail = append(in.trail, here)
		}
		if !utf8.FullRune(text[pos:]) {
			if reach = len(text); pos == len(text) || !in.Final {
				break
			}
		}
		r, size := utf8.DecodeRune(text[pos:])
		if size > 1 || r == utf8.RuneError {
			reach = min(pos+utf8.UTFMax, len(text)) - 1
		}
		s, pos = a.step(s, r), pos+size
	}
	in.Touch(reach)
	if failed := in.trail[trail:]; len(failed) > 0 && !in.Starved && pos+in.dropped-failed[0].pos+reach-pos > failureSpacing {
		if in.failures == nil {
			in.failures = map[failure]int{}
		}
		for _, f := range failed {
			in.failures[f] = reach + in.dropped
		}
		in.Failing = max(in.Failing, reach)
	}
}

// delimiters caches the regexps of delimited tokens.
type delimiters struct {
	compiled map[string]*regexp.Regexp
}

// maxDelimiters bounds the cache against a text whose every here-document has a new tag.
const maxDelimiters = 256

func (d *delimiters) regexp(source string) *regexp.Regexp {
	re, ok := d.compiled[source]
	if !ok {
		if len(d.compiled) >= maxDelimiters || d.compiled == nil {
			d.compiled = map[string]*regexp.Regexp{}
		}
		re, _ = regexp.Compile(source) // nil for a delimiter that is not UTF-8, which nothing closes
		d.compiled[source] = re
	}
	return re
}

// close extends the opening of a delimited token to its closing.
func (a *Automaton) close(f *Found, in *Input, pos int) {
	token := &a.tokens[f.Token]
	var closing []int
	if open := a.regexp(`^(?:` + token.Open + `)$`).FindSubmatch(in.Text[pos:f.End]); open != nil {
		source := `(?:` + token.Before + `)` + regexp.QuoteMeta(string(open[1])) + `(?:` + token.After + `)`
		if from, ok := in.unclosed[source]; !ok || from > f.End+in.dropped {
			if re := a.regexp(source); re != nil {
				closing = re.FindIndex(in.Text[f.End:])
			}
			if closing == nil && in.Final {
				if in.unclosed == nil {
					in.unclosed = map[string]int{}
				}
				in.unclosed[source] = f.End + in.dropped
			}
		}
	}
	if closing == nil {
		in.Touch(len(in.Text))
		f.Unclosed = true
		return
	}
	f.End += closing[1]
	in.Touch(f.End)
	f.Broke = slices.ContainsFunc(in.Text[pos:f.End], func(b byte) bool { return b == '\n' || b == '\r' })
}
