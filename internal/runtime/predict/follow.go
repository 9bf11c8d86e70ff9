package predict

import (
	"cmp"
	"slices"

	"gzl/internal/runtime/network"
	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// A Follow is what can come next on a whole stack. Equal sets are one pointer.
type Follow struct {
	ID      uint32
	Entries []Entry
	Tokens  network.TokenSet // of all entries
	Trivia  uint64           // the classes that some entry allows
	Common  uint64           // the classes that every entry allows
	Heeds   GapFacts         // what some path to a token asks about the gap
}

// A Summary sums up a stack: exactly what it can read next, and enough to settle the
// usual ranked choices without looking at it. Each frame carries the summary of
// the frames beneath it, so the top frame alone gives the candidates for the lexer.
type Summary struct {
	ID    uint32
	All   *Follow
	Plain *Follow // All, less what the Ranked states read

	// Ranked are frames that can finish empty, reached through others that can,
	// whose choice between going on and finishing is ranked.
	Ranked []table.StateID
	// Loop is the state of the top frame if it is a left-recursive loop, or None.
	Loop table.StateID
}

// dropImplied takes from each entry the tokens that another has on easier terms, so that more stacks have
// equal sets. The path on the harder terms is still there. So its tokens stay under its sign, if it has one.
func (s *Sets) dropImplied(entries Draft) Draft {
	for h := range len(entries) {
		for e := range len(entries) {
			hard, easy := entries[h], entries[e]
			if hard.Scope != easy.Scope || hard.Bare != easy.Bare || !s.implies(hard.Guard, easy.Guard) || !hard.Tokens.Meets(easy.Tokens) {
				continue
			}
			if never := s.sign(hard.Guard); never != 0 {
				if hard.Guard == never {
					continue
				}
				sign := s.On(&entries, Terms{never, hard.Scope, hard.Bare})
				for i, word := range easy.Tokens {
					sign[i] |= hard.Tokens[i] & word
				}
			}
			for i, word := range easy.Tokens {
				hard.Tokens[i] &^= word
			}
		}
	}
	// Emptied entries move to the end, where the draft can use their token sets again.
	kept := 0
	for i := range entries {
		if slices.Max(entries[i].Tokens) != 0 {
			entries[kept], entries[i] = entries[i], entries[kept]
			kept++
		}
	}
	return entries[:kept]
}

// Finish ends a draft.
func (s *Sets) Finish(entries Draft) *Follow {
	s.Effort += 1 + len(entries)
	entries = s.dropImplied(entries)
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Guard, b.Guard), cmp.Compare(a.Scope, b.Scope), cmp.Compare(store.Bit(a.Bare), store.Bit(b.Bare)))
	})
	var key store.Key
	for _, e := range entries {
		key = store.Hash(key.With(store.Pair(e.Guard, e.Scope)), e.Tokens)
	}
	equal := func(a, b Entry) bool { return a.Terms == b.Terms && slices.Equal(a.Tokens, b.Tokens) }
	if f, ok := s.follows.Find(key, func(f *Follow) bool { return slices.EqualFunc(f.Entries, entries, equal) }); ok {
		s.discard(entries)
		return f
	}
	f := s.followSlab.New(Follow{ID: uint32(s.follows.Len()), Entries: s.keep(entries), Common: ^uint64(0)})
	f.Tokens = s.tokensOf(f.Entries)
	s.follows.Add(key, f)
	for _, e := range f.Entries {
		f.Trivia |= s.net.ScopeTrivia[e.Scope]
		f.Common &= s.net.ScopeTrivia[e.Scope]
		f.Heeds |= s.Heeds(e.Guard)
	}
	return f
}

// SummaryOf returns the summary of a stack of which only the follow set is known.
func (s *Sets) SummaryOf(f *Follow) *Summary { return s.summary(f, nil, table.None) }

func (s *Sets) summary(plain *Follow, ranked []table.StateID, loop table.StateID) *Summary {
	key := store.Hash(store.Pair(plain.ID, loop), ranked)
	sum, ok := s.summaries.Find(key, func(sum *Summary) bool {
		return sum.Plain == plain && sum.Loop == loop && slices.Equal(sum.Ranked, ranked)
	})
	if ok {
		return sum
	}
	sum = s.summarySlab.New(Summary{ID: uint32(s.summaries.Len()), All: plain, Plain: plain, Ranked: ranked, Loop: loop})
	if len(ranked) > 0 {
		all := s.MergeUnder(nil, 0, plain)
		for _, state := range ranked {
			all = s.MergeFirst(all, Whole(state))
		}
		sum.All = s.Finish(all)
	}
	return s.summaries.Add(key, sum)
}

// MergeUnder adds the entries of a follow set, each under a further guard.
func (s *Sets) MergeUnder(into Draft, g Guard, f *Follow) Draft {
	for _, e := range f.Entries {
		s.On(&into, Terms{s.both(g, e.Guard), e.Scope, e.Bare}).AddAll(e.Tokens)
	}
	return into
}

// MergeFirst adds what a frame reads next.
func (s *Sets) MergeFirst(into Draft, it Item) Draft {
	for _, e := range s.First(it).Entries {
		s.On(&into, e.Terms).AddAll(e.Tokens)
	}
	return into
}

// Push returns the summary of a stack with one more frame.
func (s *Sets) Push(below *Summary, state table.StateID) *Summary {
	if s.net.Final(state) {
		return below
	}
	state = s.net.Canonical(state)
	key := store.Pair(below.ID, state)
	if sum, ok := s.pushed.Get(key); ok {
		return sum
	}
	f := s.First(Whole(state))
	var plain Draft
	var ranked []table.StateID
	loop := s.guardedLoop(state)
	switch {
	case loop.guard != 0:
		ranked = []table.StateID{loop.entry}
		beneath := below.All
		if slices.Equal(below.Ranked, ranked) {
			beneath = below.Plain
		}
		plain = s.MergeUnder(nil, loop.guard, beneath)
	case !f.Nullable():
		plain = s.MergeFirst(nil, Whole(state))
		for _, g := range f.Empty {
			plain = s.MergeUnder(plain, g, below.All)
		}
	case s.net.States[state].Ranked:
		plain = s.MergeUnder(nil, 0, below.Plain)
		ranked = slices.Clone(below.Ranked)
		if i, found := slices.BinarySearch(ranked, state); !found {
			ranked = slices.Insert(ranked, i, state)
		}
	default:
		plain = s.MergeFirst(s.MergeUnder(nil, 0, below.Plain), Whole(state))
		ranked = below.Ranked
	}
	if f.Nullable() && len(f.Empty) > 1 {
		plain = s.MergeUnder(plain, f.Empty[1], below.All) // the sign
	}
	corner := table.StateID(table.None)
	if s.net.States[loop.corner].Ranked && s.net.Loops(loop.corner) {
		corner = loop.corner
	}
	return s.pushed.Add(key, s.summary(s.Finish(plain), ranked, corner))
}
