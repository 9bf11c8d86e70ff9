// Package predict works out, as they are needed, the tokens that can come next in a
// state (its first set) and on a whole stack (its follow set), each with the predicates that guard it.
package predict

import (
	"math"
	"slices"

	"gzl/internal/runtime/network"
	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// Sets is not safe for concurrent use, but all that it returns is immutable.
type Sets struct {
	Overflowed bool     // there are too many guards, and results are void
	Effort     int      // counts the operations on sets so far, each about 50 ns
	Bottom     *Summary // of the empty stack
	Unknown    *Summary // stands beneath a sealed frame; it reads Stop, as a sign

	net   *network.Network
	asked GapFacts // by any option

	guards     [][]Test
	guardIndex store.Table[Guard]
	joined     store.Table[Guard]
	heeded     map[int32]GapFacts // by machine

	firsts       []*First // by state
	optionFirsts store.Table[*First]
	explored     uint32 // how many first sets there are
	follows      store.Table[*Follow]
	summaries    store.Table[*Summary]
	pushed       store.Table[*Summary] // by summary and state
	loopEntries  map[loopKey]table.StateID
	drafts       []Draft // lists to merge into, with token sets to spare

	wordSlab    store.Slab[uint64]
	entrySlab   store.Slab[Entry]
	moveSlab    store.Slab[Move]
	firstSlab   store.Slab[First]
	followSlab  store.Slab[Follow]
	summarySlab store.Slab[Summary]
}

// New returns the sets of a network, none of them worked out yet.
func New(n *network.Network) *Sets {
	s := &Sets{
		net: n, guards: [][]Test{nil}, heeded: map[int32]GapFacts{},
		firsts: make([]*First, len(n.States)), loopEntries: map[loopKey]table.StateID{},
	}
	for i := range n.States {
		for _, o := range n.States[i].Options {
			s.asked |= Broke*GapFacts(store.Bit(o.Kind == table.AtBreak)) | Spaced*GapFacts(store.Bit(o.Kind == table.Adjacent))
		}
	}
	s.Bottom = s.SummaryOf(s.Finish(nil))
	unknown := *s.Push(s.Bottom, n.StopState(0))
	unknown.ID = math.MaxUint32
	s.Unknown = &unknown
	return s
}

// Bytes returns about how much memory the sets take.
func (s *Sets) Bytes() int { return (s.follows.Len() + int(s.explored)) * (256 + 24*s.net.SetWords()) }

// An Entry is some tokens that can come next on the same terms.
type Entry struct {
	Terms
	Tokens network.TokenSet
}

// Terms are the conditions of an Entry.
type Terms struct {
	Guard Guard
	Scope table.ScopeID // the trivia that may come before, if no frame beneath holds the gap
	Bare  bool          // word literals written where no trivia is allowed
}

// An Item is a state, or one option of it.
type Item struct {
	State  table.StateID
	Option int32 // None for all
}

// Whole returns the item for all the options of a state.
func Whole(s table.StateID) Item { return Item{s, table.None} }

// Entrance returns the item at the start of a machine.
func (s *Sets) Entrance(machine int32) Item { return Whole(s.net.Grammar.Machines[machine].Start) }

// A First says how an item can go on without returning from its machine.
type First struct {
	ID      uint32
	Moves   []Move // the shifts and calls that it reaches without reading
	Entries []Entry
	Tokens  network.TokenSet // of all entries
	Empty   []Guard          // it can return without reading if one of these passes
}

// Nullable reports whether the item can always return without reading.
func (f *First) Nullable() bool { return slices.Contains(f.Empty, 0) }

// A Move is a shift or a call, with the predicates on the way to it.
type Move struct {
	*table.Option
	Terms
}

// NewTokenSet returns an empty set.
func (s *Sets) NewTokenSet() network.TokenSet { return s.wordSlab.Make(s.net.SetWords()) }

func (s *Sets) tokensOf(entries []Entry) network.TokenSet {
	if len(entries) == 1 {
		return entries[0].Tokens
	}
	all := s.NewTokenSet()
	for _, e := range entries {
		all.AddAll(e.Tokens)
	}
	return all
}

// A Draft is a list of entries that is being put together. It starts as nil, and ends in Finish.
type Draft []Entry

// On returns the tokens of a draft that come on some terms, to add to.
func (s *Sets) On(d *Draft, t Terms) network.TokenSet {
	for i := range *d {
		if e := &(*d)[i]; e.Terms == t {
			return e.Tokens
		}
	}
	if n := len(s.drafts); *d == nil && n > 0 {
		*d, s.drafts = s.drafts[n-1], s.drafts[:n-1]
	}
	*d = slices.Grow(*d, 1)[:len(*d)+1]
	e := &(*d)[len(*d)-1]
	e.Terms = t
	if e.Tokens == nil {
		e.Tokens = s.NewTokenSet()
	}
	clear(e.Tokens)
	return e.Tokens
}

func (s *Sets) discard(d Draft) {
	if d != nil {
		s.drafts = append(s.drafts, d[:0])
	}
}

func (s *Sets) keep(d Draft) []Entry {
	entries := s.entrySlab.Clone(d)
	for i := range entries {
		entries[i].Tokens = s.wordSlab.Clone(entries[i].Tokens)
	}
	s.discard(d)
	return entries
}

// First returns the first set of an item.
func (s *Sets) First(it Item) *First {
	if it.Option == table.None {
		state := s.net.Canonical(it.State)
		if s.firsts[state] == nil {
			s.firsts[state] = s.explore(state, s.net.States[state].Options)
		}
		return s.firsts[state]
	}
	option := s.net.States[it.State].Options[it.Option : it.Option+1]
	if network.ShapesTree(option[0].Kind) {
		return s.First(Whole(option[0].To))
	}
	key := store.Pair(it.State, it.Option)
	f, ok := s.optionFirsts.Get(key)
	if !ok {
		f = s.optionFirsts.Add(key, s.explore(it.State, option))
	}
	return f
}

// explore works out the first set of some options of a state. It recurses only
// into calls, and valid tables have no left recursion.
func (s *Sets) explore(from table.StateID, options []table.Option) *First {
	type visit struct {
		state table.StateID
		guard Guard
	}
	f := s.firstSlab.New(First{ID: s.explored})
	s.explored++
	moves := make([]Move, 0, 16)
	work := append(make([]visit, 0, 8), visit{from, 0})
	seen := map[visit]bool{}
	reach := func(to table.StateID, g Guard) {
		v := visit{s.net.Canonical(to), g}
		if seen[visit{v.state, 0}] {
			v.guard = s.sign(g)
		}
		if !seen[v] && !s.Overflowed {
			seen[v] = true
			work = append(work, v)
		}
	}
	for i := 0; i < len(work); i++ {
		at := work[i]
		if i > 0 {
			options = s.net.States[at.state].Options
		}
		for k := range options {
			o := &options[k]
			test, isTest := TestOf(o)
			switch {
			case isTest:
				reach(o.To, s.both(at.guard, s.guardOf(test)))
			case o.Kind == table.Shift:
				moves = append(moves, s.shiftMove(o, at.state, at.guard))
			case o.Kind == table.Call:
				moves = append(moves, Move{o, Terms{Guard: at.guard, Scope: s.net.States[at.state].Scope}})
				for _, g := range s.First(s.Entrance(o.Symbol)).Empty {
					reach(o.To, s.both(at.guard, g))
				}
			case o.Kind == table.Return:
				f.Empty = append(f.Empty, at.guard)
			default:
				reach(o.To, at.guard)
			}
		}
	}
	if f.Nullable() || s.coverAllOutcomes(f.Empty) {
		var sign Guard
		for _, g := range f.Empty {
			sign = max(sign, s.sign(g))
		}
		f.Empty = slices.Compact([]Guard{0, sign})
	}
	f.Moves = s.moveSlab.Clone(moves)
	s.collect(f)
	return f
}

// shiftMove makes the move for a shift. The lexer keeps a word from matching the front of a longer one,
// but all paths share the lexer. So a word that some other place may read that way is also guarded here.
func (s *Sets) shiftMove(o *table.Option, from table.StateID, g Guard) Move {
	token := table.TokenID(o.Symbol)
	bare := s.net.States[from].Scope == 0 && token != s.net.Stop && s.net.Tokens[token].Word
	if !bare && s.net.ReadsTwoWays(token) {
		g = s.both(g, s.guardOf(Test{Predicate: WholeWord}))
	}
	return Move{o, Terms{g, s.net.States[from].Scope, bare}}
}

// collect fills in the entries of a first set from its moves.
func (s *Sets) collect(f *First) {
	var entries Draft
	for _, m := range f.Moves {
		if m.Kind == table.Shift {
			s.On(&entries, m.Terms).Add(table.TokenID(m.Symbol))
			continue
		}
		for _, e := range s.First(s.Entrance(m.Symbol)).Entries {
			s.On(&entries, Terms{s.both(m.Guard, e.Guard), m.Scope, e.Bare}).AddAll(e.Tokens)
		}
	}
	f.Entries = s.keep(entries)
	f.Tokens = s.tokensOf(f.Entries)
}
