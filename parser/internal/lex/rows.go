package lex

import (
	"slices"
	"unicode/utf8"

	"gzl/internal/table"
)

// Next is the lexer's hot loop. It returns the column and the range of the
// token at pos, or Slow and where Match must look for it.
func (a *Automaton) Next(from State, text []byte, pos int) (column uint32, start, end int) {
	rows, groups, entry := a.rows, &a.groups, uint32(skip)
	for ; entry == skip; pos++ {
		if uint(pos) >= uint(len(text)) {
			return Slow, pos, pos
		}
		entry = rows[from+uint32(groups[text[pos]])]
	}
	start = pos - 1
	for entry >= live {
		// While a state loops on itself, the next look-up need not wait for this one.
		for inside, row := entry, int(entry-live); ; {
			if uint(pos) >= uint(len(text)) {
				return Slow, start, start
			}
			if entry, pos = rows[row+int(groups[text[pos]])], pos+1; entry != inside {
				break
			}
		}
	}
	return entry &^ (1 << takenBit), start, pos - 1 + int(entry>>takenBit)
}

// fill writes the entry for r, and for every byte that acts like it, where the
// hot loop can do without Match. It reports whether the entry is the state next.
func (a *Automaton) fill(s State, r rune, next State) bool {
	from, to := a.at(s), a.at(next)
	if from.delimited || to.delimited || a.overtakes(from, to) || s == dead {
		return false
	}
	if r >= utf8.RuneSelf {
		// Bytes can stand in for runes if all wide runes act alike, and more of them change nothing.
		if a.uniform(from) && (next == dead || a.uniform(to) && a.compute(next, r) == next) {
			entry := a.entry(s, r, next)
			if a.rows[s] = entry; entry >= live {
				a.rows[next] = entry
			}
		}
		return false
	}
	entry := a.entry(s, r, next)
	alike := a.narrow(a.leaders.and(lineBreaksApart(r)), from, r)
	if len(from.matches) > 0 && len(a.tokens[from.matches[0].Token].NotBefore) > 0 {
		alike = a.narrow(alike, a.at(a.single(a.notBefore(from.matches[0].Token))), r)
	}
	for b := range alike.all {
		a.rows[s+uint32(a.groups[b])] = entry
	}
	return entry >= live
}

// narrow returns those of some bytes that each thread of a state treats like r.
func (a *Automaton) narrow(bytes asciiSet, st *state, r rune) asciiSet {
	own := only(r)
	for _, t := range st.threads {
		bytes = bytes.and(a.inst(t).ascii.side(own))
	}
	return bytes
}

// uniform reports whether a state treats all runes beyond ASCII alike.
func (a *Automaton) uniform(st *state) bool {
	if len(st.matches) > 0 && len(a.tokens[st.matches[0].Token].NotBefore) > 0 {
		return false
	}
	return !slices.ContainsFunc(st.threads, func(t thread) bool {
		in := a.inst(t)
		return in.Class >= 0 && a.classes[in.Class].wide == someWide
	})
}

// entry returns what the hot loop should do on reading r in s.
func (a *Automaton) entry(s State, r rune, next State) uint32 {
	from, to := a.at(s), a.at(next)
	if otherwise := from.start.Otherwise; otherwise != 0 {
		trivia := 0
		for _, t := range to.threads {
			trivia += int(bit(roleOf(t) == Trivia))
		}
		if trivia == 0 {
			return otherwise
		}
		if trivia < len(to.threads) {
			return Slow
		}
	}
	if next != dead {
		if r < utf8.RuneSelf && (!to.broke || from.start.SkipBreaks) && a.isBlank(s, to) {
			return skip
		}
		if r < utf8.RuneSelf && a.endsSurely(to) {
			return 1<<takenBit | a.column(to.matches[0].Token, to.matches[0].Role == Trivia, to.broke)
		}
		return live + next
	}
	if !from.passed {
		return a.noToken
	}
	if len(from.matches) == 0 || from.first {
		return Slow // the match lies further back, or is empty
	}
	winner := from.matches[0]
	if len(a.tokens[winner.Token].NotBefore) > 0 {
		follow := a.at(a.single(a.notBefore(winner.Token)))
		if a.advance(follow, r); follow.matched || len(a.scratch) > 0 {
			return Slow
		}
	}
	if winner.Role == Guarded {
		if a.advance(from, r); len(a.scratch) > 0 {
			return Slow // a longer word may go on
		}
	}
	return a.column(winner.Token, winner.Role == Trivia, from.broke)
}

// endsSurely reports whether a state's token ends there whatever follows.
func (a *Automaton) endsSurely(st *state) bool {
	return len(st.matches) > 0 && st.matches[0].Role != Guarded && len(a.tokens[st.matches[0].Token].NotBefore) == 0 &&
		!slices.ContainsFunc(st.threads, func(t thread) bool { return a.inst(t).Class != table.Match })
}

// standsApart reports whether no other candidate can start like token.
func (a *Automaton) standsApart(s State, token table.TokenID) bool {
	threads := a.at(s).threads
	for _, t := range threads {
		own := a.inst(t)
		if own.pattern != int32(token) {
			continue
		}
		if own.Class < 0 || slices.ContainsFunc(threads, func(u thread) bool {
			other := a.inst(u)
			return other.pattern != own.pattern && other.Class >= 0 && a.classes[own.Class].meets(&a.classes[other.Class])
		}) {
			return false
		}
	}
	return true
}

// isBlank reports whether one byte from the start state s has matched a
// skippable token that can only end or begin anew. Such a token may be cut anywhere.
func (a *Automaton) isBlank(s State, to *state) bool {
	if len(to.matches) != 1 {
		return false
	}
	token := to.matches[0].Token
	if !slices.Contains(a.at(s).blanks, token) || len(a.tokens[token].NotBefore) > 0 {
		return false
	}
	return !slices.ContainsFunc(to.threads, func(t thread) bool {
		return a.inst(t).Class != table.Match && !slices.Contains(a.at(s).threads, t)
	})
}

// CanStartAlike reports whether some rune can begin both tokens. One that can be empty starts like any that has a pattern.
func (a *Automaton) CanStartAlike(t, u table.TokenID) bool {
	first, second := a.at(a.single(int32(t))), a.at(a.single(int32(u)))
	if first.matched || second.matched {
		return len(first.threads) > 0 && len(second.threads) > 0
	}
	for _, x := range first.threads {
		for _, y := range second.threads {
			if a.classes[a.inst(x).Class].meets(&a.classes[a.inst(y).Class]) {
				return true
			}
		}
	}
	return false
}
