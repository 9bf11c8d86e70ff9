package oracle

import (
	"slices"

	"gzl/internal/analysis/grammar"
)

// An Order says how two parses stand at the choice where they first part.
type Order int

// The orders.
const (
	Unranked    Order = iota
	Wins              // the first
	Loses             // the first
	Unspecified       // the choice spans several rules of a left-recursive cycle, or a level might be inherited
)

// A step is a choice made, in the order of reading. Nodes that are each the
// left-recursive first child of the next form a spine, and come innermost first.
type step struct {
	from *point
	move *move // nil where a spine is finished
	wrap bool  // the move takes the node just ended as a first child

	// holder is, at the end of a spine's node, the move that has the spine as its child.
	holder *Tree
}

// A Reading is a parse as its choices, left to right.
type Reading []step

// Read puts a tree's choices in order.
func (o *Oracle) Read(t *Tree) Reading { return o.readSpine(nil, t, nil) }

func (o *Oracle) readSpine(r Reading, t, holder *Tree) Reading {
	return append(o.readNode(r, t, holder), step{holder: holder})
}

func (o *Oracle) readNode(r Reading, t, holder *Tree) Reading {
	if t.child != nil && o.leads[t.child.from.rule][t.from.rule] {
		r = append(o.readNode(r, t.child, holder), step{t.from, t.move, true, holder})
		t = t.rest
	}
	for ; t != nil; t = t.rest {
		r = append(r, step{from: t.from, move: t.move})
		if t.child != nil {
			r = o.readSpine(r, t.child, t)
		}
	}
	return r
}

// Compare ranks two different parses of one text.
func (o *Oracle) Compare(a, b Reading) Order {
	i := 0
	for a[i].move == b[i].move {
		i++
	}
	switch x, y := a[i], b[i]; {
	case y.move == nil:
		return o.extending(x)
	case x.move == nil:
		return o.extending(y).reversed()
	case x.from != y.from:
		return Unspecified
	case outranks(x.move, y.move):
		return Wins
	case outranks(y.move, x.move):
		return Loses
	default:
		return Unranked
	}
}

func (o Order) reversed() Order { return [...]Order{Unranked, Loses, Wins, Unspecified}[o] }

// outranks reports whether each way to make one move is beaten by some way to make another.
func outranks(winner, loser *move) bool {
	return !slices.ContainsFunc(loser.routes, func(l route) bool {
		return !slices.ContainsFunc(winner.routes, func(w route) bool { return w.beats(l) })
	})
}

func (r route) beats(other route) bool {
	i := 0
	for r[i] == other[i] {
		i++
	}
	switch at := r[i].at; {
	case at.Op == grammar.Priority, at.Greed == grammar.Greedy:
		return r[i].option < other[i].option
	case at.Greed == grammar.NonGreedy:
		return r[i].option == leave
	default:
		return false
	}
}

// extending ranks making an operand longer against finishing it.
func (o *Oracle) extending(wrap step) Order {
	ends := func(m *move) bool { return m.to == nil }
	if wrap.holder == nil || !slices.ContainsFunc(wrap.holder.move.to.moves, ends) {
		return Unranked
	}
	inner, outer := wrap.move.to.alt.Level, wrap.holder.move.to.alt.Level
	switch {
	case inner == grammar.NoLevel && wrap.move.to.term.Rule != wrap.from.rule,
		outer == grammar.NoLevel && wrap.holder.from.term == nil:
		return Unspecified
	case inner == grammar.NoLevel || outer == grammar.NoLevel:
		return Unranked
	}
	levels := o.grammar.Levels
	switch {
	case slices.Contains(levels[inner].Tighter, outer), inner == outer && levels[inner].Assoc == grammar.Right:
		return Wins
	case slices.Contains(levels[outer].Tighter, inner), inner == outer && levels[inner].Assoc == grammar.Left:
		return Loses
	default:
		return Unranked
	}
}

// A Ranking is what the operators make of all the parses of a text.
type Ranking struct {
	Winners  []*Tree // those that no other beats
	Allowed  []*Tree // those that no winner beats: the same, unless some two are not ranked
	Unranked bool    // nothing ranks some two parses
}

// Rank compares each two parses.
func (o *Oracle) Rank(trees []*Tree) Ranking {
	var ranking Ranking
	readings := make([]Reading, len(trees))
	for i, t := range trees {
		readings[i] = o.Read(t)
	}
	beatenBy := make([][]int, len(trees))
	for i := range trees {
		for j := range i {
			switch o.Compare(readings[i], readings[j]) {
			case Wins:
				beatenBy[j] = append(beatenBy[j], i)
			case Loses:
				beatenBy[i] = append(beatenBy[i], j)
			case Unranked:
				ranking.Unranked = true
			}
		}
	}
	wins := func(i int) bool { return beatenBy[i] == nil }
	for i, t := range trees {
		if wins(i) {
			ranking.Winners = append(ranking.Winners, t)
		}
		if !slices.ContainsFunc(beatenBy[i], wins) {
			ranking.Allowed = append(ranking.Allowed, t)
		}
	}
	return ranking
}
