package predict

import (
	"cmp"
	"slices"

	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// A StackSet is a set of stacks, as a graph with common parts shared. Equal
// sets have equal numbers, so lookahead can cache on them, and nesting that many
// options share costs no more than one.
type StackSet int32

// Two sets that every Stacks has.
const (
	NoStacks StackSet = iota
	BaseOnly          // the part of the real stack that lookahead has not read
)

// A Link is a top frame and the stacks beneath it.
type Link struct {
	Item
	Gap  GapRule
	Rest StackSet
}

// GapRule says whether a frame allows the trivia before the next token. Frames
// called since the last token do not decide this by their own scope.
type GapRule uint8

// The rules.
const (
	ByScope GapRule = iota
	GapAllowed
	GapRefused
)

func compareLinks(a, b Link) int {
	return cmp.Or(cmp.Compare(a.State, b.State), cmp.Compare(a.Option, b.Option), cmp.Compare(a.Gap, b.Gap))
}

// A StackNode is the top of a StackSet.
type StackNode struct {
	Links []Link // sorted
	Base  bool   // BaseOnly is among the stacks
}

// A stackOp names an operation in the key of its result.
type stackOp uint32

const (
	unionOp stackOp = iota << 30
	graftOp
	minusOp
	skipOp
)

// Stacks holds stack sets. It is not safe for concurrent use.
type Stacks struct {
	sets      *Sets
	nodes     []StackNode
	nodeIndex store.Table[StackSet]
	results   store.Table[StackSet]
	follows   store.Table[*Follow] // by set and the follow set of its base
	linkSlab  store.Slab[Link]
	nodeBytes int
}

// NewStacks returns a Stacks that has only NoStacks and BaseOnly.
func NewStacks(sets *Sets) *Stacks {
	s := &Stacks{sets: sets}
	s.intern(nil, false)
	s.intern(nil, true)
	return s
}

// Bytes returns about how much memory the sets take.
func (s *Stacks) Bytes() int { return s.nodeBytes + 32*(s.results.Len()+s.follows.Len()) }

// Node returns the top of a set.
func (s *Stacks) Node(set StackSet) StackNode { return s.nodes[set] }

func (s *Stacks) intern(links []Link, base bool) StackSet {
	s.sets.Effort += 1 + len(links)/4
	key := store.Key(store.Bit(base))
	for _, l := range links {
		key = key.With(store.Pair(l.State, l.Rest)).With(store.Key(l.Option))
	}
	id, ok := s.nodeIndex.Find(key, func(id StackSet) bool { return s.nodes[id].Base == base && slices.Equal(s.nodes[id].Links, links) })
	if !ok {
		id = s.nodeIndex.Add(key, StackSet(len(s.nodes)))
		s.nodes = store.Append(s.nodes, StackNode{s.linkSlab.Clone(links), base})
		s.nodeBytes += 64 + 32*len(links)
	}
	return id
}

func (s *Stacks) memo(op stackOp, a, b StackSet, compute func() StackSet) StackSet {
	s.sets.Effort++
	key := store.Pair(op|stackOp(a), b)
	result, ok := s.results.Get(key)
	if !ok {
		result = s.results.Add(key, compute())
	}
	return result
}

// Onto returns the stacks of rest with a frame on top. A frame that would add nothing to what they accept is left out.
func (s *Stacks) Onto(state table.StateID, rest StackSet) StackSet {
	net := s.sets.net
	if rest == NoStacks || net.Final(state) {
		return rest
	}
	top := Link{Item: Whole(net.Canonical(state)), Rest: rest}
	if net.Loops(top.State) {
		n := s.nodes[rest]
		if i, found := slices.BinarySearchFunc(n.Links, top, compareLinks); found {
			others := s.intern(slices.Concat(n.Links[:i], n.Links[i+1:]), n.Base)
			top.Rest = s.Union(others, n.Links[i].Rest)
		}
	}
	return s.intern([]Link{top}, false)
}

// Union returns the stacks of both sets.
func (s *Stacks) Union(a, b StackSet) StackSet {
	if a == b || a == NoStacks || b == NoStacks {
		return max(a, b)
	}
	return s.memo(unionOp, min(a, b), max(a, b), func() StackSet {
		x, y := s.nodes[a], s.nodes[b]
		links := append(make([]Link, 0, 8), x.Links...)
		for _, l := range y.Links {
			if i, found := slices.BinarySearchFunc(links, l, compareLinks); found {
				links[i].Rest = s.Union(links[i].Rest, l.Rest)
			} else {
				links = slices.Insert(links, i, l)
			}
		}
		return s.intern(links, x.Base || y.Base)
	})
}

// Graft puts the stacks of bottom in the place of a set's base.
func (s *Stacks) Graft(set, bottom StackSet) StackSet {
	switch {
	case set == NoStacks || bottom == BaseOnly:
		return set
	case set == BaseOnly:
		return bottom
	}
	return s.memo(graftOp, set, bottom, func() StackSet {
		n, result := s.nodes[set], NoStacks
		if n.Base {
			result = bottom
		}
		for _, l := range n.Links {
			l.Rest = s.Graft(l.Rest, bottom)
			result = s.Union(result, s.OfLink(l))
		}
		return result
	})
}

// OfLink returns the stacks of one link.
func (s *Stacks) OfLink(l Link) StackSet {
	if l.Option == table.None && l.Gap == ByScope {
		return s.Onto(l.State, l.Rest)
	}
	return s.intern([]Link{l}, false)
}

// Scoped returns a set whose frames all decide about trivia by their own scope, as they do once a token has been read.
func (s *Stacks) Scoped(set StackSet) StackSet {
	links := s.nodes[set].Links
	if len(links) != 1 || links[0].Gap == ByScope {
		return set
	}
	return s.Onto(links[0].State, s.Scoped(links[0].Rest))
}

// Minus drops from low each stack that high has too, give or take frames that
// can finish empty. Whatever such a stack accepts, high accepts.
func (s *Stacks) Minus(low, high StackSet) StackSet {
	switch {
	case low == high:
		return NoStacks
	case low == NoStacks || high == NoStacks:
		return low
	}
	return s.memo(minusOp, low, high, func() StackSet {
		n, cover := s.nodes[low], s.nodes[s.SkipEmpty(high)]
		links := make([]Link, 0, 8)
		for _, l := range n.Links {
			if i, found := slices.BinarySearchFunc(cover.Links, l, compareLinks); found {
				l.Rest = s.Minus(l.Rest, cover.Links[i].Rest)
			}
			if l.Rest != NoStacks {
				links = append(links, l)
			}
		}
		return s.intern(links, n.Base && !cover.Base)
	})
}

// SkipEmpty adds to a set the stacks that are left when its top frames finish empty.
func (s *Stacks) SkipEmpty(set StackSet) StackSet {
	return s.memo(skipOp, set, 0, func() StackSet {
		result := set
		for _, l := range s.nodes[set].Links {
			if s.sets.First(l.Item).Nullable() {
				result = s.Union(result, s.SkipEmpty(l.Rest))
			}
		}
		return result
	})
}

// Follow returns what can come next on the stacks of a set.
func (s *Stacks) Follow(set StackSet, base *Summary) *Follow {
	key := store.Pair(set, base.All.ID)
	if f, ok := s.follows.Get(key); ok {
		return f
	}
	var entries Draft
	n := s.nodes[set]
	if n.Base {
		entries = s.sets.MergeUnder(entries, 0, base.All)
	}
	for _, l := range n.Links {
		entries = s.sets.MergeFirst(entries, Whole(l.State))
		for _, g := range s.sets.First(l.Item).Empty {
			entries = s.sets.MergeUnder(entries, g, s.Follow(l.Rest, base))
		}
	}
	return s.follows.Add(key, s.sets.Finish(entries))
}
