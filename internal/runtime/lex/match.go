package lex

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// Found is a candidate's match.
type Found struct {
	Candidate
	End      int
	Broke    bool // trivia holds a line break
	Unclosed bool // a delimited token has no closing; End is that of its opening
	Narrow   bool // it won only because a third candidate put out one that would beat it
}

// Captures gives the innermost captured text of a name.
type Captures interface {
	Captured(name table.NameID) (text string, ok bool)
}

// Match returns the token at pos among the candidates of start. Captures may be nil.
func (a *Automaton) Match(start *State, in *Input, pos int, captures Captures) (Found, bool) {
	all := a.All(start, in, pos, captures)
	best := a.winner(all)
	if best < 0 {
		return Found{}, false
	}
	f := all[best]
	f.Narrow = len(all) > 2 && !a.beatsAll(f, all)
	if isDelimited(&a.tokens[f.Token]) {
		a.close(&f, in, pos)
	}
	return f, true
}

// winner returns the index of the match that is read, or -1 if there is none.
func (a *Automaton) winner(all []Found) int {
	if len(all) < 2 {
		return len(all) - 1
	}
	stands := func(f Found) bool {
		return !slices.ContainsFunc(all, func(g Found) bool { return a.Beats(g.Token, f.Token) })
	}
	best, bestTied := 0, true // only a damaged grammar can put out every match
	longest := -1
	for i, f := range all {
		if f.End < longest || !stands(f) {
			continue
		}
		tied := slices.ContainsFunc(all, func(g Found) bool { return g.End == f.End && a.winsTie(g.Token, f.Token) && stands(g) })
		if f.End > longest || !tied && (bestTied || a.breakTie(f.Candidate, all[best].Candidate) < 0) {
			best, bestTied, longest = i, tied, f.End
		}
	}
	return best
}

// beatsAll reports whether a match would win against each of the others alone.
func (a *Automaton) beatsAll(f Found, all []Found) bool {
	return !slices.ContainsFunc(all, func(g Found) bool { return a.winner([]Found{f, g}) != 0 })
}

// Beats reports whether t wins over u whatever their lengths.
func (a *Automaton) Beats(t, u table.TokenID) bool {
	return slices.Contains(a.tokens[t].Beats, u) ||
		isDelimited(&a.tokens[t]) && !isDelimited(&a.tokens[u]) && !slices.Contains(a.tokens[u].Beats, t)
}

func (a *Automaton) winsTie(t, u table.TokenID) bool { return slices.Contains(a.tokens[t].Ties, u) }

// breakTie orders tokens that match the same text, best first, where the grammar does not.
func (a *Automaton) breakTie(c, d Candidate) int {
	rank := func(c Candidate) uint32 {
		t := &a.tokens[c.Token]
		return store.Bit(c.Role == Trivia)<<3 | store.Bit(t.Text == "")<<2 | store.Bit(t.Recall == nil)<<1 | store.Bit(t.Fold)
	}
	return cmp.Or(cmp.Compare(rank(c), rank(d)), cmp.Compare(c.Token, d.Token))
}

// All returns each candidate that matches at pos; trivia must have text. The list is valid until the next call.
func (a *Automaton) All(start *State, in *Input, pos int, captures Captures) []Found {
	in.found = in.found[:0]
	a.walk(start, in, pos, func(s *State, end int) *State {
		for _, token := range s.vetoed {
			in.found = slices.DeleteFunc(in.found, func(f Found) bool { return f.Token == token })
		}
		for _, c := range s.matches {
			// What must not follow a delimited token concerns its closing.
			if !isDelimited(&a.tokens[c.Token]) && !a.mayEnd(c.Token, in, end) || c.Role == WholeWord && a.WordGoesOn(in, pos, end) {
				continue
			}
			f := Found{Candidate: c, End: end, Broke: s.broke}
			if i := slices.IndexFunc(in.found, func(f Found) bool { return f.Candidate == c }); i >= 0 {
				in.found[i] = f
			} else {
				in.found = append(in.found, f)
			}
		}
		return s
	})
	for _, c := range start.start.alone {
		if end := a.matchAlone(c.Token, in, pos, captures); end >= 0 {
			in.found = append(in.found, Found{Candidate: c, End: end, Broke: HasBreak(in.Text[pos:end])})
		}
	}
	in.found = slices.DeleteFunc(in.found, func(f Found) bool { return f.Role == Trivia && f.End == pos || !a.MayFollow(f.Token, in, pos) })
	return in.found
}

// MayFollow reports whether a token may follow the character before pos.
func (a *Automaton) MayFollow(token table.TokenID, in *Input, pos int) bool {
	notAfter := a.tokens[token].NotAfter
	return len(notAfter) == 0 || !inRanges(notAfter, in.Previous(pos))
}

// matchAlone returns the end of a token that runs alone, or -1.
func (a *Automaton) matchAlone(token table.TokenID, in *Input, pos int, captures Captures) int {
	t, last := &a.tokens[token], -1
	if t.Recall == nil {
		a.walk(a.single(pattern(token)), in, pos, func(s *State, end int) *State {
			if !a.mayEnd(token, in, end) {
				return s
			}
			last = end
			return cmp.Or(s.cut, s)
		})
	} else if captures != nil {
		if text, ok := captures.Captured(t.Recall.Name); ok {
			last = a.recall(token, a.parts[token].beforeRecall, text, in, pos)
		}
	}
	if last >= 0 && slices.ContainsFunc(t.Reserved, func(word table.TokenID) bool { return a.Matches(word, in.Text[pos:last]) }) {
		return -1
	}
	return last
}

// Longest returns the end of one token's match at pos, or -1. Of a delimited token it matches the opening.
func (a *Automaton) Longest(token table.TokenID, in *Input, pos int, captures Captures) int {
	switch {
	case !a.MayFollow(token, in, pos):
		return -1
	case isDelimited(&a.tokens[token]):
		return a.lastEnd(pattern(token), in, pos, -1)
	}
	return a.matchAlone(token, in, pos, captures)
}

// Matches reports whether a token's pattern matches all of a text.
func (a *Automaton) Matches(token table.TokenID, text []byte) bool {
	return a.matchesPast(pattern(token), &Input{Text: text, Final: true}, 0, len(text)-1)
}

// GoesOn reports whether a match of a token can begin with a text.
func (a *Automaton) GoesOn(token table.TokenID, text []byte) bool {
	s := a.single(pattern(token))
	for len(text) > 0 && utf8.FullRune(text) && s != a.dead {
		r, size := utf8.DecodeRune(text)
		s, text = a.step(s, r), text[size:]
	}
	return s != a.dead
}

// MayStart reports whether a candidate of a start state may match at the start of a text, judging by its first byte.
func (a *Automaton) MayStart(start *State, text []byte) bool {
	return text[0] >= utf8.RuneSelf || start.first.meets(only(rune(text[0]))) || len(start.start.alone) > 0
}

// mayEnd reports whether what comes at end may follow a token.
func (a *Automaton) mayEnd(token table.TokenID, in *Input, end int) bool {
	follow := a.parts[token].notBefore
	return follow == table.None || !a.matchesPast(follow, in, end, end-1)
}

// WordGoesOn reports whether the word at start runs past end.
func (a *Automaton) WordGoesOn(in *Input, start, end int) bool {
	return a.matchesPast(a.word, in, start, end)
}

// matchesPast reports whether a pattern has a match at pos that ends after limit.
func (a *Automaton) matchesPast(p pattern, in *Input, pos, limit int) (found bool) {
	a.ends(p, in, pos, func(end int) bool {
		found = end > limit
		return !found
	})
	return found
}

// Forbids reports whether a token surely does not match when text follows it.
func (a *Automaton) Forbids(token table.TokenID, text string) bool {
	return !a.mayEnd(token, &Input{Text: []byte(text)}, 0)
}

// WordEnd returns the end of the word at pos, or pos.
func (a *Automaton) WordEnd(in *Input, pos int) int { return a.lastEnd(a.word, in, pos, pos) }

// lastEnd returns the end of a pattern's longest match at pos, or else last.
func (a *Automaton) lastEnd(p pattern, in *Input, pos, last int) int {
	a.walk(a.single(p), in, pos, func(s *State, end int) *State {
		last = end
		return s
	})
	return last
}

// ends calls visit at the end of each match of a pattern, shortest first, until it returns false.
func (a *Automaton) ends(p pattern, in *Input, pos int, visit func(end int) bool) {
	a.walkFrom(a.single(p), in, pos, false, func(s *State, end int) *State {
		if visit(end) {
			return s
		}
		return a.dead
	})
}

// walk runs the automaton, and goes on from the state that visit returns wherever a pattern ends.
// If a state loops on itself, and what follows cannot matter to its matches, it is visited only where the loop ends.
func (a *Automaton) walk(s *State, in *Input, pos int, visit func(s *State, end int) *State) {
	a.walkFrom(s, in, pos, true, visit)
}

func (a *Automaton) walkFrom(s *State, in *Input, pos int, skipsLoops bool, visit func(s *State, end int) *State) {
	trail, text, reach := len(in.trail), in.Text, pos
	for s != a.dead {
		if !s.matched {
			nextRemembered := (pos+in.dropped+failureSpacing-1)&-failureSpacing - in.dropped
			pos = a.passLoop(s, text[:min(len(text), nextRemembered)], pos)
		} else if skipsLoops && !s.follows {
			pos = a.passLoop(s, text, pos)
		}
		reach = pos
		if s.matched {
			in.trail = in.trail[:trail]
			s = visit(s, pos)
			if len(s.threads) == 0 {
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
			reach = len(text)
			if pos == len(text) || !in.Final {
				break
			}
		}
		r, size := utf8.DecodeRune(text[pos:])
		if size > 1 || r == utf8.RuneError {
			reach = max(reach, min(pos+utf8.UTFMax, len(text))-1)
		}
		s = a.step(s, r)
		pos += size
	}
	in.Touch(reach)
	in.remember(in.trail[trail:], reach)
	in.trail = in.trail[:trail]
}

// passLoop returns the end of the ASCII bytes from pos on that are known to leave a state as it is.
func (a *Automaton) passLoop(s *State, text []byte, pos int) int {
	rows := a.rows.View()
	for pos < len(text) && text[pos] < utf8.RuneSelf && store.Entry(rows, s.Row+uint32(a.groups[text[pos]])) == live+s.Row {
		pos++
	}
	return pos
}

// remember keeps the failures of a long walk that ended with no match.
func (in *Input) remember(failed []failure, reach int) {
	if len(failed) == 0 || in.Starved || reach+in.dropped-failed[0].pos <= failureSpacing {
		return
	}
	if in.failures == nil {
		in.failures = map[failure]int{}
	}
	for _, f := range failed {
		in.failures[f] = reach + in.dropped
	}
	in.Failing = max(in.Failing, reach)
}
