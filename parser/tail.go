package parser

import (
	"cmp"
	"slices"

	"gzl/internal/table"
	"gzl/parser/internal/store"
)

// A followSet is what can come next on a whole stack. Equal sets are one pointer.
type followSet struct {
	id      uint32
	entries []entry
	tokens  tokenSet // of all entries
	scopes  uint64   // the trivia that some entry allows
	common  uint64   // the trivia that every entry allows
	breaks  bool     // some entry depends on a line break
	sites   *site    // the first of a list
}

// A tail sums up a stack: exactly what it can read next, and enough to settle
// the usual ranked choices without looking at it. Each frame carries the tail of
// the frames beneath it, so the top frame alone gives the candidates for the lexer.
type tail struct {
	id    uint32
	all   *followSet
	plain *followSet // all, less what the ranked states read

	// ranked are frames that can finish empty, reached through others that can,
	// whose choice between going on and finishing is ranked.
	ranked []stateID
	// adjacent is the state of the top frame, if it is a left-recursive loop.
	adjacent stateID
}

// dropImplied takes from each entry the tokens that another has on easier terms.
func (e *engine) dropImplied(entries draft) draft {
	for _, hard := range entries {
		for _, easy := range entries {
			if hard.guard != easy.guard && hard.scope == easy.scope && hard.bare == easy.bare && e.implies(hard.guard, easy.guard) {
				for i, word := range easy.tokens {
					hard.tokens[i] &^= word
				}
			}
		}
	}
	kept := 0
	for i, en := range entries {
		if slices.Max(en.tokens) != 0 {
			entries[kept], entries[i], kept = en, entries[kept], kept+1
		}
	}
	return entries[:kept]
}

func (e *engine) implies(g, h guard) bool {
	return len(e.guards[h]) < len(e.guards[g]) &&
		!slices.ContainsFunc(e.guards[h], func(t test) bool { return !slices.Contains(e.guards[g], t) })
}

// internFollow ends a draft.
func (e *engine) internFollow(entries draft) *followSet {
	entries = e.dropImplied(entries)
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.guard, b.guard), cmp.Compare(a.scope, b.scope), cmp.Compare(bit(a.bare), bit(b.bare)))
	})
	var key store.Key
	for _, en := range entries {
		key = store.Hash(key.With(store.Pair(en.guard, en.scope)), en.tokens)
	}
	equal := func(a, b entry) bool { return a.terms == b.terms && slices.Equal(a.tokens, b.tokens) }
	if f, ok := e.follows.Find(key, func(f *followSet) bool { return slices.EqualFunc(f.entries, entries, equal) }); ok {
		e.drop(entries)
		return f
	}
	f := e.followSlab.New(followSet{id: uint32(e.follows.Len()), tokens: e.tokensOf(entries), common: ^uint64(0)})
	f.entries = e.keep(entries)
	e.follows.Add(key, f)
	for _, en := range f.entries {
		f.scopes |= e.scopes[en.scope]
		f.common &= e.scopes[en.scope]
		f.breaks = f.breaks || e.heedsBreak(en.guard, 0)
	}
	return f
}

func (e *engine) internTail(plain *followSet, ranked []stateID, adjacent stateID) *tail {
	key := store.Hash(store.Pair(plain.id, adjacent), ranked)
	t, ok := e.tails.Find(key, func(t *tail) bool {
		return t.plain == plain && t.adjacent == adjacent && slices.Equal(t.ranked, ranked)
	})
	if ok {
		return t
	}
	t = e.tailSlab.New(tail{id: uint32(e.tails.Len()), all: plain, plain: plain, ranked: ranked, adjacent: adjacent})
	if len(ranked) > 0 {
		all := e.mergeUnder(nil, 0, plain)
		for _, s := range ranked {
			all = e.mergeFirst(all, s)
		}
		t.all = e.internFollow(all)
	}
	return e.tails.Add(key, t)
}

// mergeUnder adds the entries of a follow set, each under a further guard.
func (e *engine) mergeUnder(into draft, g guard, f *followSet) draft {
	for _, en := range f.entries {
		e.on(&into, terms{e.both(g, en.guard), en.scope, en.bare}).addAll(en.tokens)
	}
	return into
}

// mergeFirst adds what a frame in state s reads next.
func (e *engine) mergeFirst(into draft, s stateID) draft {
	for _, en := range e.first(whole(s)).entries {
		e.on(&into, terms{en.guard, e.states[s].Scope, en.bare}).addAll(en.tokens)
	}
	return into
}

// push returns the tail of a stack with one more frame.
func (e *engine) push(below *tail, s stateID) *tail {
	if e.final(s) {
		return below
	}
	s = e.canon[s]
	key := store.Pair(below.id, s)
	if t, ok := e.pushed.Get(key); ok {
		return t
	}
	f := e.first(whole(s))
	var plain draft
	var ranked []stateID
	loop := e.guardedLoop(s)
	switch {
	case loop.guard != 0:
		beneath := below.all
		if ranked = []stateID{loop.entry}; slices.Equal(below.ranked, ranked) {
			beneath = below.plain
		}
		plain = e.mergeUnder(nil, loop.guard, beneath)
	case !f.nullable():
		plain = e.mergeFirst(nil, s)
		for _, g := range f.empty {
			plain = e.mergeUnder(plain, g, below.all)
		}
	case e.states[s].Ranked:
		plain, ranked = e.mergeUnder(nil, 0, below.plain), slices.Clone(below.ranked)
		if i, found := slices.BinarySearch(ranked, s); !found {
			ranked = slices.Insert(ranked, i, s)
		}
	default:
		plain, ranked = e.mergeFirst(e.mergeUnder(nil, 0, below.plain), s), below.ranked
	}
	adjacent := stateID(table.None)
	if e.states[loop.corner].Ranked && e.loops(loop.corner) {
		adjacent = loop.corner
	}
	return e.pushed.Add(key, e.internTail(e.internFollow(plain), ranked, adjacent))
}
