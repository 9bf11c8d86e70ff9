package lex

import (
	"slices"
	"unicode/utf8"

	"gzl/internal/table"
	"gzl/parser/internal/store"
)

// Role is the part that a token plays among the candidates.
type Role uint8

// The roles.
const (
	Plain    Role = iota
	Guarded       // a word literal that may not match the front of a longer word
	Trivia        // loses a tie to the two above
	observer      // cannot win: a reserved word, or the word pattern
)

// A Candidate is a token to try.
type Candidate struct {
	Token table.TokenID
	Role  Role
}

// A State is the offset of a row in rows. Each entry of the row, indexed by the
// group of the next byte, is the next State or one of the values below.
type State = uint32

// Entries of a row. One below skip, other than Slow, says that the token ended before this byte, and is its column.
const (
	Slow = 0        // call Match, which also fills in the entries that it can
	skip = live - 1 // in a start state: step over the byte, which is colourless trivia
	live = 1 << 24  // added to a State

	takenBit = 23 // set in a column: the token ends after this byte, not before it
)

// MaxStates bounds the automaton at about 100 MB. A large language needs a few thousand.
const MaxStates = 1 << 17

// A thread is an instruction and a Role.
type thread = int32

type state struct {
	threads   []thread    // sorted; none is a Fork
	matches   []Candidate // the tokens that end here and are not reserved, best first
	vetoed    []table.TokenID
	blanks    []table.TokenID // of a start state: the trivia that the hot loop may skip
	matched   bool            // some pattern ends here
	passed    bool            // some pattern ends here or ended earlier
	broke     bool            // trivia has read a line break
	delimited bool            // an opening ends here, which only Match handles
	first     bool            // a start state
	start     Options
}

// Options are what a start state may do besides matching.
type Options struct {
	SkipBlanks uint64 // the Trivia candidates, by their index in the list, that need no token
	SkipBreaks bool   // line breaks among them need none either
	Otherwise  uint32 // if not 0, the column given for a byte that starts no trivia
}

// An Automaton is not safe for concurrent use.
type Automaton struct {
	Full bool // MaxStates was reached, and results are void

	Program // a copy, which spares the hot loop a pointer
	column  func(token table.TokenID, trivia, broke bool) uint32
	noToken uint32
	rows    []uint32
	states  []*state
	index   store.Table[State]
	steps   store.Table[State] // the transitions that rows cannot hold
	singles []State            // by pattern; dead if not known
	marks   []uint32
	visit   uint32
	scratch []thread
	ended   []Candidate

	stateSlab  store.Slab[state]
	threadSlab store.Slab[thread]
	matchSlab  store.Slab[Candidate]
	delimiters
}

// dead is the state with no threads. Its row stays Slow.
const dead State = 0

// New returns an empty automaton. column numbers the tokens that Next finds, and noToken stands for none.
func New(p *Program, column func(token table.TokenID, trivia, broke bool) uint32, noToken uint32) *Automaton {
	return &Automaton{
		rows: make([]uint32, p.stride, int(p.stride)*min(2+len(p.insts), 1<<10)), Program: *p, column: column, noToken: noToken,
		states: []*state{{}}, singles: make([]State, len(p.entries)), marks: make([]uint32, 4*len(p.insts)),
	}
}

func (a *Automaton) at(s State) *state { return a.states[s/a.stride] }

// Start returns the start state for some candidates, with the Trivia ones first.
func (a *Automaton) Start(candidates []Candidate, opts Options) State {
	a.begin()
	for _, c := range candidates {
		a.follow(a.entries[c.Token], c.Role)
		if c.Role == Guarded {
			a.follow(a.entries[a.word()], observer)
		}
	}
	for _, c := range candidates {
		for _, word := range a.tokens[c.Token].Reserved {
			if entry := a.entries[word]; entry != table.None && !a.seen(entry, Plain) && !a.seen(entry, Guarded) {
				a.follow(entry, observer)
			}
		}
	}
	known := len(a.states)
	s := a.intern(false, false, &opts)
	if len(candidates) == 0 && s != dead {
		copy(a.rows[s:], slices.Repeat([]uint32{opts.Otherwise}, int(a.stride)))
	}
	if len(a.states) > known {
		for i, c := range candidates {
			if opts.SkipBlanks>>i&1 != 0 && a.standsApart(s, c.Token) {
				a.at(s).blanks = append(a.at(s).blanks, c.Token)
			}
		}
	}
	return s
}

// single returns the start state for one pattern alone.
func (a *Automaton) single(pattern int32) State {
	if a.singles[pattern] == dead {
		a.begin()
		a.follow(a.entries[pattern], Plain)
		a.singles[pattern] = a.intern(false, false, nil)
	}
	return a.singles[pattern]
}

func (a *Automaton) begin() {
	a.visit++
	a.scratch = a.scratch[:0]
}

func (a *Automaton) seen(pc int32, role Role) bool { return a.marks[pc<<2|int32(role)] == a.visit }

func (a *Automaton) follow(pc int32, role Role) {
	for pc != table.None && !a.seen(pc, role) {
		t := pc<<2 | int32(role)
		a.marks[t] = a.visit
		in := &a.insts[pc]
		if in.Class != table.Fork {
			a.scratch = append(a.scratch, t)
			return
		}
		a.follow(in.Next, role)
		pc = in.Alt
	}
}

func (a *Automaton) inst(t thread) *inst { return &a.insts[t>>2] }
func roleOf(t thread) Role               { return Role(t & 3) }

// advance leaves in scratch the threads that survive r.
func (a *Automaton) advance(from *state, r rune) {
	a.begin()
	own := only(r)
	for _, t := range from.threads {
		if in := a.inst(t); in.ascii.meets(own) || r >= utf8.RuneSelf && in.Class >= 0 && a.classes[in.Class].has(r) {
			a.follow(in.Next, roleOf(t))
		}
	}
}

// step returns the state after r.
func (a *Automaton) step(s State, r rune) State {
	if r < utf8.RuneSelf {
		if next := a.rows[s+uint32(a.groups[r])]; next >= live {
			return next - live
		}
	}
	key := store.Pair(s, r)
	if next, ok := a.steps.Get(key); ok {
		return next
	}
	next := a.compute(s, r)
	if !a.fill(s, r, next) {
		// Text in a large script would otherwise grow the table with every new rune.
		if a.steps.Len() >= MaxStates {
			a.steps = store.Table[State]{}
		}
		a.steps.Add(key, next)
	}
	return next
}

func (a *Automaton) compute(s State, r rune) State {
	from := a.at(s)
	a.advance(from, r)
	var roles [observer + 1]bool
	for _, t := range a.scratch {
		roles[roleOf(t)] = true
	}
	if !roles[Plain] && !roles[Guarded] && !roles[Trivia] {
		return dead
	}
	if !roles[Guarded] {
		a.scratch = slices.DeleteFunc(a.scratch, func(t thread) bool {
			return roleOf(t) == observer && a.inst(t).pattern == a.word()
		})
	}
	return a.intern(roles[Trivia] && (from.broke || r == '\n' || r == '\r'), from.passed, nil)
}

// intern returns the state for the threads in scratch.
func (a *Automaton) intern(broke, passed bool, start *Options) State {
	a.endLazy()
	slices.Sort(a.scratch)
	// Where a token ends, what ended earlier no longer tells states apart.
	passed = passed || slices.ContainsFunc(a.scratch, func(t thread) bool { return a.inst(t).Class == table.Match })
	want := state{broke: broke, passed: passed}
	if start != nil {
		want.first, want.start = true, *start
	}
	key := store.Hash(store.Key(want.start.SkipBlanks), a.scratch)
	if s, ok := a.index.Find(key, func(s State) bool {
		st := a.at(s)
		return st.broke == broke && st.passed == passed && st.first == want.first && st.start == want.start && slices.Equal(st.threads, a.scratch)
	}); ok {
		return s
	}
	if len(a.states) >= MaxStates {
		a.Full = true
		return dead
	}
	st := a.stateSlab.New(want)
	st.threads = a.threadSlab.Clone(a.scratch)
	a.judge(st)
	s := State(len(a.rows))
	a.rows, a.states = store.Extend(a.rows, int(a.stride)), store.Append(a.states, st)
	return a.index.Add(key, s)
}

func bit(b bool) byte {
	if b {
		return 1
	}
	return 0
}

// endLazy stops each lazy token that has just matched.
func (a *Automaton) endLazy() {
	var ended []int32
	for _, t := range a.scratch {
		if in := a.inst(t); in.Class == table.Match && int(in.pattern) < len(a.tokens) && a.tokens[in.pattern].Lazy {
			ended = append(ended, in.pattern)
		}
	}
	if ended != nil {
		a.scratch = slices.DeleteFunc(a.scratch, func(t thread) bool {
			return a.inst(t).Class != table.Match && slices.Contains(ended, a.inst(t).pattern)
		})
	}
}

// judge works out which tokens end at a new state.
func (a *Automaton) judge(st *state) {
	ended := a.ended[:0]
	for _, t := range st.threads {
		if in := a.inst(t); in.Class == table.Match {
			st.matched = true
			if int(in.pattern) < len(a.tokens) {
				ended = append(ended, Candidate{table.TokenID(in.pattern), roleOf(t)})
			}
		}
	}
	a.ended, st.matches = ended, a.matchSlab.Make(len(ended))[:0]
	for _, c := range ended {
		token := &a.tokens[c.Token]
		switch {
		case c.Role == observer:
		case slices.ContainsFunc(ended, func(d Candidate) bool { return slices.Contains(token.Reserved, d.Token) }):
			st.vetoed = append(st.vetoed, c.Token)
		default:
			st.matches = append(st.matches, c)
			st.delimited = st.delimited || token.Open != ""
		}
	}
	slices.SortFunc(st.matches, a.breakTie)
	if i := slices.IndexFunc(st.matches, func(c Candidate) bool { return !a.beaten(c.Token, st.matches) }); i > 0 {
		st.matches[0], st.matches[i] = st.matches[i], st.matches[0]
	}
}

func (a *Automaton) beaten(t table.TokenID, by []Candidate) bool {
	return slices.ContainsFunc(by, func(c Candidate) bool { return a.Beats(c.Token, t) })
}

// overtakes reports whether a step leaves behind the match of a token while one that it beats runs on.
func (a *Automaton) overtakes(from, to *state) bool {
	for _, c := range from.matches {
		beats := a.tokens[c.Token].Beats
		if len(beats) == 0 || slices.Contains(to.matches, c) && len(a.tokens[c.Token].NotBefore) == 0 || slices.Contains(to.vetoed, c.Token) {
			continue
		}
		if slices.ContainsFunc(to.threads, func(t thread) bool { return slices.Contains(beats, table.TokenID(a.inst(t).pattern)) }) {
			return true
		}
	}
	return false
}

// breakTie orders tokens that match the same text, best first.
func (a *Automaton) breakTie(c, d Candidate) int {
	rank := func(c Candidate) int {
		token := &a.tokens[c.Token]
		return 4*int(bit(c.Role == Trivia)) + 2*int(bit(token.Text == "")) + int(bit(token.Fold))
	}
	if order := rank(c) - rank(d); order != 0 {
		return order
	}
	return int(c.Token - d.Token)
}
