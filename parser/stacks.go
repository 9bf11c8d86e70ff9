package parser

import (
	"cmp"
	"slices"

	"gzl/internal/table"
	"gzl/parser/internal/store"
)

// A stackSet is a set of stacks, as a graph with common parts shared. Equal
// sets have equal numbers, so lookahead can cache on them, and nesting that many
// options share costs no more than one.
type stackSet int32

const (
	noStacks stackSet = iota
	baseOnly          // the part of the real stack that lookahead has not read
)

// A link is a top frame and the stacks beneath it.
type link struct {
	item
	gap  gapRule
	rest stackSet
}

// gapRule says whether a frame allows the trivia before the next token. Frames
// called since the last token do not decide this by their own scope.
type gapRule uint8

const (
	byScope gapRule = iota
	gapAllowed
	gapRefused
)

func compareLinks(a, b link) int {
	return cmp.Or(cmp.Compare(a.state, b.state), cmp.Compare(a.option, b.option), cmp.Compare(a.gap, b.gap))
}

type stackNode struct {
	links []link // sorted
	base  bool
}

// A stackOp names an operation in the key of its result.
type stackOp uint32

const (
	unionOp stackOp = iota << 30
	graftOp
	minusOp
	skipOp
)

// stacks holds the stack sets of an engine.
type stacks struct {
	nodes     []stackNode
	nodeIndex store.Table[stackSet]
	results   store.Table[stackSet]
	linkSlab  store.Slab[link]
	nodeBytes int
}

func (e *engine) initStacks() {
	e.internNode(nil, false) // noStacks
	e.internNode(nil, true)  // baseOnly
}

func (e *engine) internNode(links []link, base bool) stackSet {
	key := store.Key(bit(base))
	for _, l := range links {
		key = key.With(store.Pair(l.state, l.rest)).With(store.Key(l.option))
	}
	id, ok := e.nodeIndex.Find(key, func(id stackSet) bool { return e.nodes[id].base == base && slices.Equal(e.nodes[id].links, links) })
	if !ok {
		id = e.nodeIndex.Add(key, stackSet(len(e.nodes)))
		e.nodes = store.Append(e.nodes, stackNode{e.linkSlab.Clone(links), base})
		e.nodeBytes += 64 + 32*len(links)
	}
	return id
}

func (e *engine) memo(op stackOp, a, b stackSet, compute func() stackSet) stackSet {
	key := store.Pair(op|stackOp(a), b)
	result, ok := e.results.Get(key)
	if !ok {
		result = e.results.Add(key, compute())
	}
	return result
}

// onto returns the stacks of rest with a frame in state s on top. A frame that
// would add nothing to what they accept is left out.
func (e *engine) onto(s stateID, rest stackSet) stackSet {
	if rest == noStacks || e.final(s) {
		return rest
	}
	top := link{item: whole(e.canon[s]), rest: rest}
	if e.loops(top.state) {
		n := e.nodes[rest]
		if i, found := slices.BinarySearchFunc(n.links, top, compareLinks); found {
			others := e.internNode(slices.Concat(n.links[:i], n.links[i+1:]), n.base)
			top.rest = e.union(others, n.links[i].rest)
		}
	}
	return e.internNode([]link{top}, false)
}

func (e *engine) union(a, b stackSet) stackSet {
	if a == b || a == noStacks || b == noStacks {
		return max(a, b)
	}
	return e.memo(unionOp, min(a, b), max(a, b), func() stackSet {
		x, y := e.nodes[a], e.nodes[b]
		links := append(make([]link, 0, 8), x.links...)
		for _, l := range y.links {
			if i, found := slices.BinarySearchFunc(links, l, compareLinks); found {
				links[i].rest = e.union(links[i].rest, l.rest)
			} else {
				links = slices.Insert(links, i, l)
			}
		}
		return e.internNode(links, x.base || y.base)
	})
}

// graft puts the stacks of bottom in the place of a set's base.
func (e *engine) graft(set, bottom stackSet) stackSet {
	switch {
	case set == noStacks || bottom == baseOnly:
		return set
	case set == baseOnly:
		return bottom
	}
	return e.memo(graftOp, set, bottom, func() stackSet {
		n, result := e.nodes[set], noStacks
		if n.base {
			result = bottom
		}
		for _, l := range n.links {
			l.rest = e.graft(l.rest, bottom)
			result = e.union(result, e.relink(l))
		}
		return result
	})
}

func (e *engine) relink(l link) stackSet {
	if l.option == table.None && l.gap == byScope {
		return e.onto(l.state, l.rest)
	}
	return e.internNode([]link{l}, false)
}

// scoped returns a set whose frames all decide about trivia by their own scope, as they do once a token has been read.
func (e *engine) scoped(set stackSet) stackSet {
	links := e.nodes[set].links
	if len(links) != 1 || links[0].gap == byScope {
		return set
	}
	return e.onto(links[0].state, e.scoped(links[0].rest))
}

// minus drops from low each stack that high has too, give or take frames that
// can finish empty. Whatever such a stack accepts, high accepts.
func (e *engine) minus(low, high stackSet) stackSet {
	switch {
	case low == high:
		return noStacks
	case low == noStacks || high == noStacks:
		return low
	}
	return e.memo(minusOp, low, high, func() stackSet {
		n, cover := e.nodes[low], e.nodes[e.skipEmpty(high)]
		links := make([]link, 0, 8)
		for _, l := range n.links {
			if i, found := slices.BinarySearchFunc(cover.links, l, compareLinks); found {
				l.rest = e.minus(l.rest, cover.links[i].rest)
			}
			if l.rest != noStacks {
				links = append(links, l)
			}
		}
		return e.internNode(links, n.base && !cover.base)
	})
}

// skipEmpty adds to a set the stacks that are left when its top frames finish empty.
func (e *engine) skipEmpty(set stackSet) stackSet {
	return e.memo(skipOp, set, 0, func() stackSet {
		result := set
		for _, l := range e.nodes[set].links {
			if e.first(l.item).nullable() {
				result = e.union(result, e.skipEmpty(l.rest))
			}
		}
		return result
	})
}
