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
	Broke    bool // trivia holds a line break; only Match is sure to tell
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
	for _, other := range all {
		in.Reread(f.End, other.End)
	}
	if isDelimited(&a.tokens[f.Token]) {
		a.close(&f, in, pos)
	} else if runsAlone(&a.tokens[f.Token]) {
		f.Broke = HasBreak(in.Text[pos:f.End])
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
	a.walk(start, in, pos, allowedEnds, func(s *State, end int) (next *State) {
		for _, token := range s.vetoed {
			next = s
			in.found = slices.DeleteFunc(in.found, func(f Found) bool { return f.Token == token })
		}
		for _, c := range s.matches {
			if !a.counts(c.Token, in, end) {
				continue
			}
			next = s
			if c.Role == WholeWord && a.WordGoesOn(in, pos, end) {
				continue
			}
			f := Found{Candidate: c, End: end, Broke: s.broke}
			if i := slices.IndexFunc(in.found, func(f Found) bool { return f.Candidate == c }); i >= 0 {
				in.found[i] = f
			} else {
				in.found = append(in.found, f)
			}
		}
		return next
	})
	for _, c := range start.start.alone {
		if end := a.matchAlone(c.Token, in, pos, captures); end >= 0 {
			in.found = append(in.found, Found{Candidate: c, End: end})
		}
	}
	in.found = slices.DeleteFunc(in.found, func(f Found) bool { return f.Role == Trivia && f.End == pos || !a.MayFollow(f.Token, in, pos) })
	return in.found
}

// counts reports whether a token's pattern may end here. What must not follow a delimited token concerns its closing.
func (a *Automaton) counts(token table.TokenID, in *Input, end int) bool {
	return isDelimited(&a.tokens[token]) || a.mayEnd(token, in, end)
}

// MayFollow reports whether a token may follow the character before pos.
func (a *Automaton) MayFollow(token table.TokenID, in *Input, pos int) bool {
	notAfter := a.tokens[token].NotAfter
	return len(notAfter) == 0 || !inRanges(notAfter, in.Previous(pos-in.Deleted))
}

// matchAlone returns the end of a token that runs alone, or -1.
func (a *Automaton) matchAlone(token table.TokenID, in *Input, pos int, captures Captures) int {
	t, last := &a.tokens[token], -1
	if t.Recall == nil {
		a.walk(a.single(pattern(token)), in, pos, allowedEnds, func(s *State, end int) *State {
			if !a.mayEnd(token, in, end) {
				return nil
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
	may := true
	if follow := a.parts[token].notBefore; follow != table.None {
		a.walk(a.single(follow), in, end, anyEnd, func(*State, int) *State {
			may = false
			return a.dead
		})
	}
	return may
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
	a.walk(a.single(p), in, pos, lastEnd, func(s *State, end int) *State {
		last = end
		return s
	})
	return last
}

// ends calls visit at the end of each match of a pattern, shortest first, until it returns false.
func (a *Automaton) ends(p pattern, in *Input, pos int, visit func(end int) bool) {
	a.walk(a.single(p), in, pos, everyEnd, func(s *State, end int) *State {
		if visit(end) {
			return s
		}
		return a.dead
	})
}
