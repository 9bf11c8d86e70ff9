package parser

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"gzl/parser/table"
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

func (s tokenSet) list() []TokenID {
	var list []TokenID
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			list = append(list, TokenID(i*64+bits.TrailingZeros64(word)))
		}
	}
	return list
}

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
	guardIndex map[string]guard
	joined     map[[2]guard]guard
	firsts     []*firstSet
	alike      map[uint64][]TokenID // by predicate and token
	pushed     map[uint64]*tail     // by tail and state
	optionSets [][]*firstSet        // by state
	follows    map[string]*followSet
	tails      map[string]*tail
	unread     *tail    // stands beneath a sealed frame; it reads stop, as a sign
	twoWays    tokenSet // see readsTwoWays
	seals      []uint8  // by state: 0 if not known, else 1 + whether it is sealed
	noTail     *tail
	entrances  map[loopKey]stateID // see guardedLoop
}

func (e *engine) initSets() {
	e.sets = sets{
		guards: [][]test{nil}, guardIndex: map[string]guard{}, firsts: make([]*firstSet, len(e.states)),
		optionSets: make([][]*firstSet, len(e.states)), alike: map[uint64][]TokenID{}, pushed: map[uint64]*tail{},
		follows: map[string]*followSet{}, tails: map[string]*tail{},
		joined: map[[2]guard]guard{}, entrances: map[loopKey]stateID{},
	}
	e.noTail = e.internTail(nil, nil, table.None)
	sign := *e.push(e.noTail, e.stopState(0))
	sign.id, e.unread, e.seals = math.MaxUint32, &sign, make([]uint8, len(e.states))
}

func (e *engine) newTokenSet() tokenSet { return make(tokenSet, e.stop/64+1) }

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
	pair := [2]guard{g, h}
	joined, ok := e.joined[pair]
	if !ok {
		joined = e.guardOf(slices.Concat(e.guards[g], e.guards[h]))
		e.joined[pair] = joined
	}
	return joined
}

func (e *engine) guardOf(tests []test) guard {
	code := func(t test) int64 { return int64(t.predicate)*2 + int64(bit(t.negate)) }
	slices.SortFunc(tests, func(a, b test) int { return cmp.Compare(code(a), code(b)) })
	tests = slices.Compact(tests)
	var key []byte
	for _, t := range tests {
		key = binary.AppendVarint(key, code(t))
	}
	g, ok := e.guardIndex[string(key)]
	if !ok {
		if len(e.guards) >= maxGuards {
			e.overflow = true
			return 0
		}
		g = guard(len(e.guards))
		e.guards = append(e.guards, tests)
		e.guardIndex[string(key)] = g
	}
	return g
}

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// merge adds tokens to a list of entries that the caller owns.
func (e *engine) merge(entries []entry, on terms, tokens tokenSet) []entry {
	i := slices.IndexFunc(entries, func(en entry) bool { return en.terms == on })
	if i < 0 {
		i, entries = len(entries), append(entries, entry{on, e.newTokenSet()})
	}
	entries[i].tokens.addAll(tokens)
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
	options := e.states[it.state].Options
	if e.optionSets[it.state] == nil {
		e.optionSets[it.state] = make([]*firstSet, len(options))
	}
	f := &e.optionSets[it.state][it.option]
	if *f == nil {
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
	f := new(firstSet)
	work := []visit{{from, 0}}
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
				f.moves = append(f.moves, move{o, at.guard, e.states[at.state].Scope == 0})
			case table.Call:
				f.moves = append(f.moves, move{Option: o, guard: at.guard})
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
		f.empty = []guard{0}
	}
	e.collect(f)
	return f
}

// collect fills in the entries of a first set from its moves.
func (e *engine) collect(f *firstSet) {
	one := e.newTokenSet()
	for _, m := range f.moves {
		if m.Kind == table.Call {
			for _, en := range e.first(e.entrance(m.Symbol)).entries {
				f.entries = e.merge(f.entries, terms{guard: e.both(m.guard, en.guard), bare: en.bare}, en.tokens)
			}
			continue
		}
		token := TokenID(m.Symbol)
		clear(one)
		one.add(token)
		bare := m.bare && token != e.stop && e.tables.Tokens[token].Word
		f.entries = e.merge(f.entries, terms{guard: m.guard, bare: bare}, one)
	}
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
