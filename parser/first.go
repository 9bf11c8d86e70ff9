package parser

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"gzl/internal/table"
	"gzl/parser/internal/store"
)

// A tokenSet has a bit for each token. Sets are never changed once shared.
type tokenSet []uint64

func (s tokenSet) has(t TokenID) bool { return int(t)/64 < len(s) && s[t/64]>>(t%64)&1 != 0 }
func (s tokenSet) add(t TokenID)      { s[t/64] |= 1 << (t % 64) }

func (s tokenSet) addAll(other tokenSet) {
	for i, word := range other {
		s[i] |= word
	}
}

func (s tokenSet) all(yield func(TokenID) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(TokenID(i*64 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}

func (s tokenSet) list() []TokenID { return slices.Collect(s.all) }

// A test is a predicate: a machine's number or one of the two below, and whether it must fail.
type test struct {
	predicate int32
	negate    bool
}

const (
	atBreak = -1
	atEnd   = -2
)

// A guard is a set of tests that must all pass where the next token starts. Guard 0 has none.
type guard int32

// maxGuards bounds the combinations of predicates that can meet at one token.
const maxGuards = 1 << 14

// An entry is some tokens that can come next on the same terms.
type entry struct {
	terms
	tokens tokenSet
}

type terms struct {
	guard guard
	scope table.ScopeID // the trivia that may come before; set in follow sets only
	bare  bool          // word literals written where no trivia is allowed
}

// An item is a state, or one option of it.
type item struct {
	state  stateID
	option int32 // -1 for all
}

func whole(s stateID) item { return item{s, -1} }

// A firstSet says how an item can go on without returning from its machine.
type firstSet struct {
	id      uint32
	moves   []move // the shifts and calls that it reaches without reading
	entries []entry
	empty   []guard // it can return without reading if one of these passes
}

func (f *firstSet) nullable() bool { return slices.Contains(f.empty, 0) }

type move struct {
	*table.Option
	guard guard
	bare  bool
}

// sets holds an engine's guards, first sets and tails.
type sets struct {
	guards     [][]test
	guardIndex store.Table[guard]
	joined     store.Table[guard]
	firsts     []*firstSet
	explored   uint32                 // how many first sets there are
	alike      store.Table[[]TokenID] // by predicate and token
	pushed     store.Table[*tail]     // by tail and state
	optionSets []*firstSet            // by option, see Grammar.optionsAt
	follows    store.Table[*followSet]
	tails      store.Table[*tail]
	unread     *tail     // stands beneath a sealed frame; it reads stop, as a sign
	twoWays    tokenSet  // see readsTwoWays
	seals      []uint8   // by state: 0 if not known, else 1 + whether it is sealed
	marks      []stateID // by state, for endsByShifting
	noTail     *tail
	entrances  map[loopKey]stateID // see guardedLoop
	drafts     []draft             // lists to merge into, with token sets to spare

	wordSlab   store.Slab[uint64]
	entrySlab  store.Slab[entry]
	moveSlab   store.Slab[move]
	firstSlab  store.Slab[firstSet]
	followSlab store.Slab[followSet]
	tailSlab   store.Slab[tail]
}

func (e *engine) initSets() {
	e.sets = sets{
		guards: [][]test{nil}, firsts: make([]*firstSet, len(e.states)),
		optionSets: make([]*firstSet, e.optionsAt[len(e.states)]), marks: make([]stateID, len(e.states)), entrances: map[loopKey]stateID{},
	}
	e.noTail = e.internTail(e.internFollow(nil), nil, table.None)
	sign := *e.push(e.noTail, e.stopState(0))
	sign.id, e.unread, e.seals = math.MaxUint32, &sign, make([]uint8, len(e.states))
}

func (e *engine) newTokenSet() tokenSet { return e.wordSlab.Make(int(e.stop/64 + 1)) }

func (e *engine) tokensOf(entries []entry) tokenSet {
	all := e.newTokenSet()
	for _, en := range entries {
		all.addAll(en.tokens)
	}
	return all
}

func (e *engine) both(g, h guard) guard {
	if g == 0 || h == 0 || g == h {
		return max(g, h)
	}
	joined, ok := e.joined.Get(store.Pair(g, h))
	if !ok {
		joined = e.joined.Add(store.Pair(g, h), e.guardOf(slices.Concat(e.guards[g], e.guards[h])))
	}
	return joined
}

func (e *engine) guardOf(tests []test) guard {
	code := func(t test) int64 { return int64(t.predicate)*2 + int64(bit(t.negate)) }
	slices.SortFunc(tests, func(a, b test) int { return cmp.Compare(code(a), code(b)) })
	tests = slices.Compact(tests)
	var key store.Key
	for _, t := range tests {
		key = key.With(store.Key(code(t)))
	}
	g, ok := e.guardIndex.Find(key, func(g guard) bool { return slices.Equal(e.guards[g], tests) })
	if !ok {
		if len(e.guards) >= maxGuards {
			e.overflow = true
			return 0
		}
		g = e.guardIndex.Add(key, guard(len(e.guards)))
		e.guards = append(e.guards, tests)
	}
	return g
}

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// A draft is a list of entries that is being put together. It starts as nil, and ends in keep or drop.
type draft []entry

// on returns the tokens of a draft that come on some terms, to add to.
func (e *engine) on(d *draft, t terms) tokenSet {
	for i := range *d {
		if en := &(*d)[i]; en.terms == t {
			return en.tokens
		}
	}
	if n := len(e.drafts); *d == nil && n > 0 {
		*d, e.drafts = e.drafts[n-1], e.drafts[:n-1]
	}
	*d = slices.Grow(*d, 1)[:len(*d)+1]
	en := &(*d)[len(*d)-1]
	if en.terms = t; en.tokens == nil {
		en.tokens = e.newTokenSet()
	}
	clear(en.tokens)
	return en.tokens
}

func (e *engine) drop(d draft) {
	if d != nil {
		e.drafts = append(e.drafts, d[:0])
	}
}

func (e *engine) keep(d draft) []entry {
	entries := e.entrySlab.Clone(d)
	for i := range entries {
		entries[i].tokens = e.wordSlab.Clone(entries[i].tokens)
	}
	e.drop(d)
	return entries
}

func (e *engine) first(it item) *firstSet {
	if it.option < 0 {
		s := e.canon[it.state]
		if e.firsts[s] == nil {
			e.firsts[s] = e.explore(s, e.states[s].Options)
		}
		return e.firsts[s]
	}
	f := &e.optionSets[e.optionsAt[it.state]+it.option]
	if *f == nil {
		options := e.states[it.state].Options
		if o := &options[it.option]; shapesTree(o.Kind) {
			*f = e.first(whole(o.To))
		} else {
			*f = e.explore(it.state, options[it.option:it.option+1])
		}
	}
	return *f
}

// explore works out the first set of some options of a state. It recurses only
// into calls, and valid tables have no left recursion.
func (e *engine) explore(from stateID, options []table.Option) *firstSet {
	type visit struct {
		state stateID
		guard guard
	}
	f, moves, work := e.firstSlab.New(firstSet{id: e.explored}), make([]move, 0, 16), append(make([]visit, 0, 8), visit{from, 0})
	e.explored++
	seen := map[visit]bool{}
	reach := func(s stateID, g guard) {
		if v := (visit{e.canon[s], g}); !seen[v] && !seen[visit{v.state, 0}] && !e.overflow {
			seen[v] = true
			work = append(work, v)
		}
	}
	for i := 0; i < len(work); i++ {
		at := work[i]
		if i > 0 {
			options = e.states[at.state].Options
		}
		for k := range options {
			switch o := &options[k]; o.Kind {
			case table.Shift:
				moves = append(moves, move{o, at.guard, e.states[at.state].Scope == 0})
			case table.Call:
				moves = append(moves, move{Option: o, guard: at.guard})
				for _, g := range e.first(e.entrance(o.Symbol)).empty {
					reach(o.To, e.both(at.guard, g))
				}
			case table.Ahead, table.AtBreak, table.AtEnd:
				reach(o.To, e.both(at.guard, e.guardOf([]test{testOf(o)})))
			case table.Return:
				f.empty = append(f.empty, at.guard)
			default:
				reach(o.To, at.guard)
			}
		}
	}
	if f.nullable() {
		f.empty = append(f.empty[:0], 0)
	}
	f.moves = e.moveSlab.Clone(moves)
	e.collect(f)
	return f
}

// collect fills in the entries of a first set from its moves.
func (e *engine) collect(f *firstSet) {
	var entries draft
	for _, m := range f.moves {
		if m.Kind == table.Call {
			for _, en := range e.first(e.entrance(m.Symbol)).entries {
				e.on(&entries, terms{guard: e.both(m.guard, en.guard), bare: en.bare}).addAll(en.tokens)
			}
			continue
		}
		token := TokenID(m.Symbol)
		bare := m.bare && token != e.stop && e.tables.Tokens[token].Word
		e.on(&entries, terms{guard: m.guard, bare: bare}).add(token)
	}
	f.entries = e.keep(entries)
}

func (e *engine) entrance(machine int32) item { return whole(e.tables.Machines[machine].Start) }

func testOf(o *table.Option) test {
	switch o.Kind {
	case table.AtBreak:
		return test{atBreak, o.Negate}
	case table.AtEnd:
		return test{atEnd, o.Negate}
	default:
		return test{o.Symbol, o.Negate}
	}
}

// heedsBreak reports whether a guard may depend on a line break before the next token.
func (e *engine) heedsBreak(g guard, depth int) bool {
	return slices.ContainsFunc(e.guards[g], func(t test) bool {
		if t.predicate < 0 || depth > 1 {
			return t.predicate != atEnd
		}
		f := e.first(e.entrance(t.predicate))
		return slices.ContainsFunc(f.empty, func(g guard) bool { return e.heedsBreak(g, depth+1) }) ||
			slices.ContainsFunc(f.entries, func(en entry) bool { return e.heedsBreak(en.guard, depth+1) })
	})
}
