package lex

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// Role is the part that a token plays among the candidates.
type Role uint8

// The roles.
const (
	Plain     Role = iota
	WholeWord      // a word literal that may not match the front of a longer word
	Trivia         // loses a tie to the two above
	observer       // cannot win: a reserved word, or the word pattern
)

// A Candidate is a token to try.
type Candidate struct {
	Token table.TokenID
	Role  Role
}

// A Row is the offset of a state's entries in the automaton's rows. Row 0 sends every byte to Match.
type Row = uint32

// maxStates bounds the automaton at about 100 MB. A large language needs a few thousand.
// Past it, new states are worked out each time and not kept.
const maxStates = 1 << 17

// A thread is an instruction and a Role.
type thread = int32

func roleOf(t thread) Role { return Role(t & 3) }

// A State is a set of threads. It is immutable.
type State struct {
	Row Row // 0 if it is not kept

	threads []thread    // none is a Fork
	matches []Candidate // the tokens that end here and are not reserved, best first
	vetoed  []table.TokenID
	matched bool     // some pattern ends here
	opens   bool     // the opening of a delimited token ends here
	follows bool     // what follows a match decides whether it counts
	unclear bool     // no match wins its tie with every other
	refused asciiSet // the bytes before which each such match surely does not
	cut     *State   // for a lazy token that runs alone: what is left if its match here counts
	first   asciiSet // the bytes that it can read next
	stateKey
}

// A stateKey is what tells states with the same threads apart.
type stateKey struct {
	passed bool // some pattern ends here or ended earlier
	broke  bool // a line break has been read, and matters
	start  *Options

	// justMissed is the entry for the match one byte back, if nothing ends here, as after the "1" of "1.x". Otherwise it is Slow.
	justMissed uint32
}

// Options are what a start state may do besides matching.
type Options struct {
	Blanks     []table.TokenID // the trivia that need no record, and so no token
	SkipBreaks bool            // line breaks among them need none either
	Otherwise  uint32          // if not 0, the column given for a byte that starts no trivia

	alone []Candidate // see runsAlone
}

func (k stateKey) equal(other stateKey) bool {
	a, b := k.start, other.start
	return k.passed == other.passed && k.broke == other.broke && k.justMissed == other.justMissed && (a == b || a != nil && b != nil &&
		a.SkipBreaks == b.SkipBreaks && a.Otherwise == b.Otherwise && slices.Equal(a.Blanks, b.Blanks) && slices.Equal(a.alone, b.alone))
}

// Columns numbers what the hot loop finds.
type Columns interface {
	Column(token table.TokenID, trivia, broke bool) uint32
	NoTokenColumn() uint32
}

// An Automaton is safe for concurrent use. What is already built is read without a lock.
type Automaton struct {
	*Program
	columns Columns // nil if it only matches whole texts
	rows    store.List[uint32]
	states  store.List[*State]
	steps   store.Cache[Row] // the transitions that rows cannot hold
	singles []atomic.Pointer[State]
	dead    *State
	full    atomic.Bool

	mu       sync.Mutex // guards the rest, and adding to the above
	index    store.Table[*State]
	refusals store.Table[asciiSet] // by token
	marks    []uint32              // by thread: the last visit that reached it
	visit    uint32
	scratch  []thread
	ended    []Candidate

	stateSlab  store.Slab[State]
	threadSlab store.Slab[thread]
	matchSlab  store.Slab[Candidate]
}

// New returns an empty automaton.
func New(p *Program, columns Columns) *Automaton {
	a := &Automaton{
		Program: p, columns: columns, dead: &State{},
		singles: make([]atomic.Pointer[State], len(p.entries)), marks: make([]uint32, 4*len(p.insts)),
	}
	room := min(2+len(p.insts), 1<<10)
	a.rows.Reserve(room*int(p.stride) + rowRoom)
	a.states.Reserve(room)
	a.rows.Extend(int(p.stride))
	a.states.Add(a.dead)
	return a
}

// Full reports whether the automaton has stopped keeping new states.
func (a *Automaton) Full() bool { return a.full.Load() }

func (a *Automaton) at(row Row) *State { return a.states.View()[row/a.stride] }

func (a *Automaton) inst(t thread) *inst { return &a.insts[t>>2] }

// Start returns the start state for some candidates.
func (a *Automaton) Start(candidates []Candidate, opts Options) *State {
	store.Lock(&a.mu)
	defer a.mu.Unlock()
	a.begin()
	for _, c := range candidates {
		if runsAlone(&a.tokens[c.Token]) {
			opts.alone = append(opts.alone, c)
			continue
		}
		a.follow(a.entries[c.Token], c.Role)
		if c.Role == WholeWord {
			a.follow(a.entries[a.word], observer)
		}
	}
	for _, c := range candidates {
		for _, word := range a.tokens[c.Token].Reserved {
			if entry := a.entries[word]; entry != table.None && !a.seen(entry, Plain) && !a.seen(entry, WholeWord) {
				a.follow(entry, observer)
			}
		}
	}
	known := a.states.Len()
	s := a.intern(stateKey{start: &opts})
	if len(candidates) == 0 && a.states.Len() > known {
		copy(a.rows.View()[s.Row:], slices.Repeat([]uint32{opts.Otherwise + bytePast}, int(a.stride)))
	}
	return s
}

// single returns the start state for one pattern alone.
func (a *Automaton) single(p pattern) *State {
	if s := a.singles[p].Load(); s != nil {
		return s
	}
	store.Lock(&a.mu)
	defer a.mu.Unlock()
	return a.buildSingle(p)
}

func (a *Automaton) buildSingle(p pattern) *State {
	if a.singles[p].Load() == nil {
		a.begin()
		a.follow(a.entries[p], Plain)
		a.singles[p].Store(a.intern(stateKey{}))
	}
	return a.singles[p].Load()
}

// begin empties the scratch list of threads.
func (a *Automaton) begin() {
	a.visit++
	a.scratch = a.scratch[:0]
}

func (a *Automaton) seen(pc int32, role Role) bool { return a.marks[pc<<2|int32(role)] == a.visit }

// follow adds to scratch the threads that an instruction leads to, in their order of preference.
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

// advance leaves in scratch the threads that survive r.
func (a *Automaton) advance(from *State, r rune) {
	a.begin()
	own := only(r)
	for _, t := range from.threads {
		in := a.inst(t)
		if in.ascii.meets(own) || r >= utf8.RuneSelf && in.Class >= 0 && a.classes[in.Class].has(r) {
			a.follow(in.Next, roleOf(t))
		}
	}
}

// step returns the state after r.
func (a *Automaton) step(from *State, r rune) *State {
	if from.Row != 0 {
		if r < utf8.RuneSelf {
			if entry := store.Entry(a.rows.View(), from.Row+uint32(a.groups[r])); entry >= live {
				return a.at(entry - live)
			}
		}
		if row, ok := a.steps.Get(a.stepKey(from, r)); ok {
			return a.at(row)
		}
	}
	store.Lock(&a.mu)
	defer a.mu.Unlock()
	to := a.compute(from, r)
	if from.Row != 0 && (to.Row != 0 || to == a.dead) && !a.fill(from, r, to) {
		// Text in a large script would otherwise grow the cache with every new rune.
		if a.steps.Len() >= maxStates {
			a.steps.Clear()
		}
		a.steps.Add(a.stepKey(from, r), to.Row)
	}
	return to
}

func (a *Automaton) stepKey(from *State, r rune) store.Key {
	if r < utf8.RuneSelf {
		r = rune(a.groups[r]) - 256
	}
	return store.Pair(from.Row, r)
}

func (a *Automaton) compute(from *State, r rune) *State {
	a.advance(from, r)
	justMissed := uint32(Slow)
	if a.columns != nil && r < utf8.RuneSelf && len(from.matches) > 0 && len(a.scratch) > 0 && !slices.ContainsFunc(a.scratch, a.isMatch) {
		justMissed = a.lastEntry(from, r)
		a.advance(from, r)
	}
	var roles [observer + 1]bool
	for _, t := range a.scratch {
		roles[roleOf(t)] = true
	}
	if !roles[Plain] && !roles[WholeWord] && !roles[Trivia] {
		return a.dead
	}
	if !roles[WholeWord] {
		a.scratch = slices.DeleteFunc(a.scratch, func(t thread) bool { return roleOf(t) == observer && a.inst(t).pattern == a.word })
	}
	broke := (roles[Trivia] || a.blocks) && (from.broke || r == '\n' || r == '\r')
	return a.intern(stateKey{passed: from.passed, broke: broke, justMissed: justMissed})
}

// intern returns the state for the threads in scratch.
func (a *Automaton) intern(key stateKey) *State {
	uncut := a.orderThreads()
	// Where a token ends, what ended earlier no longer tells states apart.
	key.passed = key.passed || slices.ContainsFunc(a.scratch, a.isMatch)
	hash := store.Hash(0, a.scratch)
	if s, ok := a.index.Find(hash, func(s *State) bool { return s.equal(key) && slices.Equal(s.threads, a.scratch) }); ok {
		return s
	}
	var s *State
	if a.states.Len() < maxStates || key.start != nil {
		a.rows.Grow(int(a.stride) + rowRoom)
		s = a.stateSlab.New(State{stateKey: key, threads: a.threadSlab.Clone(a.scratch), Row: Row(a.rows.Extend(int(a.stride)))})
		a.states.Add(s)
		a.index.Add(hash, s)
	} else {
		s = &State{stateKey: key, threads: slices.Clone(a.scratch)}
		a.full.Store(true)
	}
	a.judge(s)
	if uncut >= 0 {
		a.scratch = append(a.scratch[:0], s.threads[:uncut]...)
		s.cut = a.intern(key)
	}
	return s
}

func (a *Automaton) isMatch(t thread) bool { return a.inst(t).Class == table.Match }

func (a *Automaton) isLazy(t thread) bool {
	p := a.inst(t).pattern
	return int(p) < len(a.tokens) && a.tokens[p].Lazy && !isDelimited(&a.tokens[p])
}

// orderThreads sorts scratch. The threads of a lazy token keep their order of preference and, as in RE2,
// a match ends those after it. If the token's match may not count they stay, and its index is returned; otherwise -1.
func (a *Automaton) orderThreads() (uncut int) {
	uncut = -1
	if !slices.ContainsFunc(a.scratch, a.isLazy) {
		slices.Sort(a.scratch)
		return uncut
	}
	rank := func(t thread) thread {
		if a.isLazy(t) {
			return a.entries[a.inst(t).pattern]<<2 | thread(roleOf(t))
		}
		return t
	}
	slices.SortStableFunc(a.scratch, func(t, u thread) int { return cmp.Compare(rank(t), rank(u)) })
	kept, ended := a.scratch[:0], thread(-1)
	for _, t := range a.scratch {
		switch {
		case rank(t) == ended:
			continue
		case !a.isMatch(t) || !a.isLazy(t):
		case runsAlone(&a.tokens[a.inst(t).pattern]):
			uncut = len(kept)
		default:
			ended = rank(t)
		}
		kept = append(kept, t)
	}
	a.scratch = kept
	return uncut
}

// judge works out which tokens end at a new state.
func (a *Automaton) judge(s *State) {
	a.ended = a.ended[:0]
	for _, t := range s.threads {
		s.first = s.first.or(a.inst(t).ascii)
		if in := a.inst(t); in.Class == table.Match {
			s.matched = true
			if int(in.pattern) < len(a.tokens) {
				a.ended = append(a.ended, Candidate{table.TokenID(in.pattern), roleOf(t)})
			}
		}
	}
	s.matches = a.matchSlab.Make(len(a.ended))[:0]
	for _, c := range a.ended {
		token := &a.tokens[c.Token]
		switch {
		case c.Role == observer:
		case slices.ContainsFunc(a.ended, func(d Candidate) bool { return slices.Contains(token.Reserved, d.Token) }):
			s.vetoed = append(s.vetoed, c.Token)
		default:
			s.matches = append(s.matches, c)
			s.follows = s.follows || len(token.NotBefore) > 0
			s.opens = s.opens || isDelimited(token)
		}
	}
	if len(s.matches) > 1 {
		found := make([]Found, 0, 8)
		for _, c := range s.matches {
			found = append(found, Found{Candidate: c})
		}
		best := a.winner(found)
		s.matches[0], s.matches[best] = s.matches[best], s.matches[0]
		s.unclear = !a.beatsAll(found[best], found)
	}
	s.refused = asciiSet{}.not()
	for _, c := range s.matches {
		if len(a.tokens[c.Token].NotBefore) > 0 {
			s.refused = s.refused.and(a.refusedBefore(c.Token))
		}
	}
}

// CanStartAlike reports whether some rune can begin both of two tokens that have text.
func (a *Automaton) CanStartAlike(t, u table.TokenID) bool {
	if a.tokens[t].Recall != nil || a.tokens[u].Recall != nil {
		return true
	}
	first, second := a.single(pattern(t)), a.single(pattern(u))
	if first.matched || second.matched {
		return true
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
