package parser

import (
	"cmp"
	"encoding/binary"
	"slices"

	"gzl/parser/table"
)

// A followSet is what can come next on a whole stack. Equal sets are one pointer.
type followSet struct {
	id      uint32
	entries []entry
	tokens  tokenSet // of all entries
	scopes  uint64   // the trivia that some entry allows
	common  uint64   // the trivia that every entry allows
	breaks  bool     // some entry depends on a line break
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
func (e *engine) dropImplied(entries []entry) []entry {
	for _, hard := range entries {
		for _, easy := range entries {
			if hard.guard != easy.guard && hard.scope == easy.scope && hard.bare == easy.bare && e.implies(hard.guard, easy.guard) {
				for i, word := range easy.tokens {
					hard.tokens[i] &^= word
				}
			}
		}
	}
	return slices.DeleteFunc(entries, func(en entry) bool { return slices.Max(en.tokens) == 0 })
}

func (e *engine) implies(g, h guard) bool {
	return len(e.guards[h]) < len(e.guards[g]) &&
		!slices.ContainsFunc(e.guards[h], func(t test) bool { return !slices.Contains(e.guards[g], t) })
}

// internFollow takes over a list of entries.
func (e *engine) internFollow(entries []entry) *followSet {
	entries = e.dropImplied(entries)
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.guard, b.guard), cmp.Compare(a.scope, b.scope), cmp.Compare(bit(a.bare), bit(b.bare)))
	})
	key := e.key[:0]
	for _, en := range entries {
		key = binary.LittleEndian.AppendUint32(key, uint32(en.guard)<<1|bit(en.bare))
		key = binary.LittleEndian.AppendUint32(key, uint32(en.scope))
		for _, word := range en.tokens {
			key = binary.LittleEndian.AppendUint64(key, word)
		}
	}
	e.key = key
	f := e.follows[string(key)]
	if f == nil {
		f = &followSet{id: uint32(len(e.follows)), entries: entries, tokens: e.tokensOf(entries), common: ^uint64(0)}
		e.follows[string(key)] = f
		for _, en := range entries {
			f.scopes |= e.scopes[en.scope]
			f.common &= e.scopes[en.scope]
			f.breaks = f.breaks || e.heedsBreak(en.guard, 0)
		}
	}
	return f
}

func (e *engine) internTail(plain []entry, ranked []stateID, adjacent stateID) *tail {
	set := e.internFollow(plain)
	key := binary.LittleEndian.AppendUint32(nil, set.id)
	for _, s := range append(ranked[:len(ranked):len(ranked)], adjacent) {
		key = binary.LittleEndian.AppendUint32(key, uint32(s))
	}
	t := e.tails[string(key)]
	if t == nil {
		t = &tail{id: uint32(len(e.tails)), all: set, plain: set, ranked: ranked, adjacent: adjacent}
		if len(ranked) > 0 {
			all := e.mergeUnder(nil, 0, set.entries)
			for _, s := range ranked {
				all = e.mergeFirst(all, 0, s)
			}
			t.all = e.internFollow(all)
		}
		e.tails[string(key)] = t
	}
	return t
}

// mergeUnder adds the entries of a follow set, each under a further guard.
func (e *engine) mergeUnder(into []entry, g guard, entries []entry) []entry {
	for _, en := range entries {
		into = e.merge(into, terms{e.both(g, en.guard), en.scope, en.bare}, en.tokens)
	}
	return into
}

// mergeFirst adds what a frame in state s reads next, under a guard.
func (e *engine) mergeFirst(into []entry, g guard, s stateID) []entry {
	for _, en := range e.first(whole(s)).entries {
		into = e.merge(into, terms{e.both(g, en.guard), e.states[s].Scope, en.bare}, en.tokens)
	}
	return into
}

// push returns the tail of a stack with one more frame.
func (e *engine) push(below *tail, s stateID) *tail {
	if e.final(s) {
		return below
	}
	s = e.canon[s]
	key := uint64(below.id)<<32 | uint64(s)
	if t := e.pushed[key]; t != nil {
		return t
	}
	f := e.first(whole(s))
	var plain []entry
	var ranked []stateID
	loop := e.guardedLoop(s)
	switch {
	case loop.guard != 0:
		plain, ranked = e.mergeUnder(nil, loop.guard, below.all.entries), []stateID{loop.entry}
		if slices.Equal(below.ranked, ranked) {
			plain = e.mergeUnder(nil, loop.guard, below.plain.entries)
		}
	case !f.nullable():
		plain = e.mergeFirst(nil, 0, s)
		for _, g := range f.empty {
			plain = e.mergeUnder(plain, g, below.all.entries)
		}
	case e.states[s].Ranked:
		plain, ranked = e.mergeUnder(nil, 0, below.plain.entries), slices.Clone(below.ranked)
		if i, found := slices.BinarySearch(ranked, s); !found {
			ranked = slices.Insert(ranked, i, s)
		}
	default:
		plain, ranked = e.mergeFirst(e.mergeUnder(nil, 0, below.plain.entries), 0, s), below.ranked
	}
	adjacent := stateID(table.None)
	if e.states[loop.corner].Ranked && e.loops(loop.corner) {
		adjacent = loop.corner
	}
	t := e.internTail(plain, ranked, adjacent)
	e.pushed[key] = t
	return t
}
