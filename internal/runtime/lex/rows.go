package lex

import (
	"slices"
	"sync/atomic"
	"unicode/utf8"

	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// A row has an entry for each group of bytes. An entry below skip, other than Slow, says that the token
// has ended: it is the token's column, with how many of the bytes that were read lie past its end.
const (
	Slow = 0        // call Match, which also fills in the entries that it can
	skip = live - 1 // in a start state: step over the byte, which is colourless trivia
	live = 1 << 30  // added to the Row of the next state

	// No action has a column with one of these two set.
	ForScanner = 1 << 27 // the token changes the scanner's state
	LooksBack  = 1 << 26 // the token stands only if MayFollow says so

	bytePast = 1 << 28 // added to a column for each such byte
	// MaxPast is the most bytes past a token's end that Next looks at.
	MaxPast = 2
)

// rowRoom is how many entries lie at and after the start of any row, so that no group is out of bounds.
const rowRoom = 256

// A View is what the hot loop reads of an automaton. An old one only gives Slow more often.
type View struct {
	rows   []uint32
	groups *[256]uint8
}

// View returns the present rows.
func (a *Automaton) View() View { return View{a.rows.View(), &a.groups} }

// Next is the lexer's hot loop. It returns the column and the range of the
// token at pos, or Slow and where Match must look for it.
func (v *View) Next(from Row, text []byte, pos int) (column uint32, start, end int) {
	rows, groups, entry := v.rows, v.groups, uint32(skip)
	if int(from)+rowRoom > cap(rows) || groups == nil {
		return Slow, pos, pos
	}
	row := (*[rowRoom]uint32)(rows[int(from) : int(from)+rowRoom])
	for ; entry == skip; pos++ {
		if uint(pos) >= uint(len(text)) {
			return Slow, pos, pos
		}
		entry = atomic.LoadUint32(&row[groups[text[pos]]])
	}
	start = pos - 1
	for entry >= live {
		// While a state loops on itself, the next look-up need not wait for this one.
		inside, at := entry, int(entry-live)
		row = (*[rowRoom]uint32)(rows[at : at+rowRoom])
		for {
			if uint(pos) >= uint(len(text)) {
				return Slow, start, start
			}
			entry = atomic.LoadUint32(&row[groups[text[pos]]])
			pos++
			if entry != inside {
				break
			}
		}
	}
	return entry % bytePast, start, pos - int(entry/bytePast)
}

// PassesOver reports whether Next, from a row, would step over all of a range as colourless trivia.
func (v *View) PassesOver(from Row, text []byte, start, end int) bool {
	for _, b := range text[start:end] {
		if store.Entry(v.rows, from+uint32(v.groups[b])) != skip {
			return false
		}
	}
	return from != 0
}

// Whole returns the tokens of a start state that match all of a text. The automaton must have no Columns.
func (a *Automaton) Whole(start *State, text []byte) []Candidate {
	rows, row := a.rows.View(), start.Row
	for pos, b := range text {
		entry := store.Entry(rows, row+uint32(a.groups[b]))
		if entry == live {
			return nil
		}
		if entry == Slow {
			s := a.at(row)
			for _, r := range string(text[pos:]) {
				s = a.step(s, r)
			}
			return s.matches
		}
		row = entry - live
	}
	return a.at(row).matches
}

func (a *Automaton) set(row Row, group uint8, entry uint32) {
	atomic.StoreUint32(&a.rows.View()[row+uint32(group)], entry)
}

// fill writes the entry for r, and for every byte that acts like it, where the
// hot loop can do without Match. It reports whether the entry is the state to.
func (a *Automaton) fill(from *State, r rune, to *State) bool {
	if from.opens || to.opens || a.overtakes(from, r, to) || a.startsAlone(from, r) {
		return false
	}
	if r >= utf8.RuneSelf {
		// Bytes can stand in for runes if all wide runes act alike, and more of them change nothing.
		if a.uniform(from) && (to == a.dead || a.uniform(to) && a.compute(to, r) == to && !a.overtakes(to, r, to)) {
			entry := a.entry(from, r, to)
			if entry > live {
				a.set(to.Row, 0, entry)
			}
			a.set(from.Row, 0, entry)
		}
		return false
	}
	entry := a.entry(from, r, to)
	alike := a.narrow(a.leaders.and(lineBreaksApart(r)), from, r)
	for _, c := range from.matches {
		if follow := a.followOf(c.Token); follow != nil {
			alike = a.narrow(alike, follow, r)
		}
	}
	for b := range alike.all {
		if !a.startsAlone(from, b) {
			a.set(from.Row, a.groups[b], entry)
		}
	}
	return entry >= live
}

// followOf returns the start state of what must not follow a token, or nil.
func (a *Automaton) followOf(token table.TokenID) *State {
	if a.parts[token].notBefore == table.None {
		return nil
	}
	return a.buildSingle(a.parts[token].notBefore)
}

// endsBefore reports whether a token may end just before r, if r alone tells.
func (a *Automaton) endsBefore(token table.TokenID, r rune) (may, known bool) {
	follow := a.followOf(token)
	if follow == nil {
		return true, true
	}
	a.advance(follow, r)
	if follow.matched || slices.ContainsFunc(a.scratch, a.isMatch) {
		return false, true
	}
	return true, len(a.scratch) == 0
}

// refusedBefore returns the bytes that alone keep a token from ending before them.
func (a *Automaton) refusedBefore(token table.TokenID) asciiSet {
	bytes, ok := a.refusals.Get(store.Key(token))
	if ok || isDelimited(&a.tokens[token]) {
		return bytes
	}
	for r := range rune(utf8.RuneSelf) {
		if may, _ := a.endsBefore(token, r); !may {
			bytes = bytes.or(only(r))
		}
	}
	return a.refusals.Add(store.Key(token), bytes)
}

// startsAlone reports whether r may begin one of a start state's tokens that run alone.
func (a *Automaton) startsAlone(s *State, r rune) bool {
	return s.start != nil && slices.ContainsFunc(s.start.alone, func(c Candidate) bool {
		first := pattern(c.Token)
		if a.tokens[c.Token].Recall != nil {
			first = a.parts[c.Token].beforeRecall
		}
		start := a.buildSingle(first)
		a.advance(start, r)
		return start.matched || len(a.scratch) > 0 || r >= utf8.RuneSelf
	})
}

// overtakes reports whether a step over r leaves behind the match of a token while one that it beats runs on.
func (a *Automaton) overtakes(from *State, r rune, to *State) bool {
	for _, c := range from.matches {
		token := &a.tokens[c.Token]
		matchesAgain := slices.Contains(to.matches, c) && len(token.NotBefore) == 0
		if len(token.Beats) == 0 || matchesAgain || slices.Contains(to.vetoed, c.Token) {
			continue
		}
		beaten := func(t thread) bool { return slices.Contains(token.Beats, table.TokenID(a.inst(t).pattern)) }
		if may, _ := a.endsBefore(c.Token, r); may && slices.ContainsFunc(to.threads, beaten) {
			return true
		}
	}
	return false
}

// narrow returns those of some bytes that each thread of a state treats like r.
func (a *Automaton) narrow(bytes asciiSet, s *State, r rune) asciiSet {
	own := only(r)
	for _, t := range s.threads {
		bytes = bytes.and(a.inst(t).ascii.side(own))
	}
	return bytes
}

// uniform reports whether a state treats all runes beyond ASCII alike.
func (a *Automaton) uniform(s *State) bool {
	for _, c := range s.matches {
		if follow := a.followOf(c.Token); follow != nil && !a.uniform(follow) {
			return false
		}
	}
	return !slices.ContainsFunc(s.threads, func(t thread) bool {
		in := a.inst(t)
		return in.Class >= 0 && a.classes[in.Class].wide == someWide
	})
}

// entry returns what the hot loop should do on reading r in a state.
func (a *Automaton) entry(from *State, r rune, to *State) uint32 {
	if a.columns == nil {
		return live + to.Row
	}
	if from.start != nil && from.start.Otherwise != 0 {
		if !slices.ContainsFunc(to.threads, isTrivia) {
			return from.start.Otherwise + bytePast
		}
		if slices.ContainsFunc(to.threads, func(t thread) bool { return !isTrivia(t) }) {
			return Slow
		}
	}
	switch {
	case to == a.dead:
		return a.lastEntry(from, r)
	case a.blocks && r == '\n' && slices.ContainsFunc(to.threads, isTrivia) && a.goesOn(to):
		return Slow // the prefixes of the next line may come first
	case r < utf8.RuneSelf && a.isBlank(from, to):
		return skip
	case r < utf8.RuneSelf && a.endsSurely(to):
		return a.columnOf(to, to.matches[0])
	}
	return live + to.Row
}

func isTrivia(t thread) bool { return roleOf(t) == Trivia }

// goesOn reports whether some thread of a state can read more.
func (a *Automaton) goesOn(s *State) bool {
	return slices.ContainsFunc(s.threads, func(t thread) bool { return !a.isMatch(t) })
}

// lastEntry returns the entry for a rune with which no token goes on.
func (a *Automaton) lastEntry(s *State, r rune) uint32 {
	if !s.passed {
		return a.columns.NoTokenColumn() + bytePast
	}
	if s.justMissed != Slow {
		return s.justMissed + bytePast
	}
	ending := make([]Found, 0, 8)
	for _, c := range s.matches {
		may, known := a.endsBefore(c.Token, r)
		if !known {
			return Slow
		}
		if may {
			ending = append(ending, Found{Candidate: c})
		}
	}
	if len(ending) == 0 || s.start != nil {
		return Slow // the match lies further back, or is empty
	}
	best := ending[a.winner(ending)]
	if !a.beatsAll(best, ending) {
		return Slow
	}
	if best.Role == WholeWord {
		a.advance(s, r)
		if len(a.scratch) > 0 {
			return Slow // a longer word may go on
		}
	}
	return a.columnOf(s, best.Candidate) + bytePast
}

func (a *Automaton) columnOf(s *State, c Candidate) uint32 {
	return a.columns.Column(c.Token, c.Role == Trivia, s.broke) | a.flags(s, c.Token)
}

// flags returns ForScanner and LooksBack, as they hold for a token that ends at a state.
func (a *Automaton) flags(s *State, token table.TokenID) uint32 {
	return ForScanner*store.Bit(a.blocks && s.broke || a.effects(token)) | LooksBack*store.Bit(len(a.tokens[token].NotAfter) > 0)
}

// endsSurely reports whether a state's token ends there whatever follows.
func (a *Automaton) endsSurely(s *State) bool {
	return len(s.matches) > 0 && s.matches[0].Role != WholeWord && len(a.tokens[s.matches[0].Token].NotBefore) == 0 &&
		!s.unclear && !a.goesOn(s)
}

// isBlank reports whether one byte from a start state has matched a skippable
// token that can only end or begin anew, with no rival for what it reads next. It may be cut there.
func (a *Automaton) isBlank(from, to *State) bool {
	if from.start == nil || len(to.matches) != 1 || to.broke && !from.start.SkipBreaks || len(from.start.alone) > 0 {
		return false
	}
	token := to.matches[0].Token
	if !slices.Contains(from.start.Blanks, token) || len(a.tokens[token].NotBefore) > 0 || a.flags(to, token) != 0 {
		return false
	}
	for _, t := range to.threads {
		own := a.inst(t)
		if own.Class == table.Match {
			continue
		}
		rival := func(u thread) bool {
			other := a.inst(u)
			return !slices.Contains(to.threads, u) && other.Class >= 0 && a.classes[own.Class].meets(&a.classes[other.Class])
		}
		if own.pattern != pattern(token) || !slices.Contains(from.threads, t) || slices.ContainsFunc(from.threads, rival) {
			return false
		}
	}
	return true
}
