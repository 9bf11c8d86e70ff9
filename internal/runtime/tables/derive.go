package tables

import (
	"slices"

	"gzl/internal/runtime/predict"
	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// A derivation works out the stacks that are left after a token.
type derivation struct {
	*query
	base    *predict.Summary
	derived map[predict.StackSet]derived
	guarded map[predict.Item]predict.StackSet // heads that hold for these answers only
}

type derived struct {
	set   predict.StackSet
	peeks bool // the token may also belong to a frame that has not been read
}

func (d *derivation) derive(set predict.StackSet) derived {
	result, ok := d.derived[set]
	if ok {
		return result
	}
	stacks := d.ahead.stacks
	n := stacks.Node(set)
	d.filler.sets.Effort += len(n.Links)
	result.peeks = n.Base && d.base != nil && d.admits(d.base.All)
	for _, l := range n.Links {
		result.set = stacks.Union(result.set, stacks.Graft(d.headAfterGap(l), stacks.Scoped(l.Rest)))
		if d.finishes(d.filler.sets.First(l.Item)) {
			below := d.derive(l.Rest)
			result = derived{stacks.Union(result.set, below.set), result.peeks || below.peeks}
		}
	}
	if len(n.Links) > 1 { // paths that never part cannot meet again
		if d.derived == nil {
			d.derived = map[predict.StackSet]derived{}
		}
		d.derived[set] = result
	}
	return result
}

// headAfterGap is head for the top frame of a link, by those of its moves that allow the gap.
func (d *derivation) headAfterGap(l predict.Link) predict.StackSet {
	first := d.filler.sets.First(l.Item)
	switch {
	case l.Gap == predict.GapRefused:
		return predict.NoStacks
	case l.Gap == predict.GapAllowed || !slices.ContainsFunc(first.Entries, func(e predict.Entry) bool { return !d.allowsGap(e.Scope) }):
		return d.head(l.Item)
	}
	return d.headOfMoves(slices.DeleteFunc(slices.Clone(first.Moves), func(m predict.Move) bool { return !d.allowsGap(m.Scope) }))
}

// head returns the frames that an item leaves once it has read the token without returning.
func (d *derivation) head(it predict.Item) predict.StackSet {
	first := d.filler.sets.First(it)
	if !first.Tokens.Has(d.token) {
		return predict.NoStacks
	}
	guarded := false
	for _, e := range first.Entries {
		guarded = guarded || e.Guard != 0 && e.Tokens.Has(d.token)
	}
	if guarded {
		if d.guarded == nil {
			d.guarded = map[predict.Item]predict.StackSet{}
		}
		if _, ok := d.guarded[it]; !ok {
			d.guarded[it] = d.headOfMoves(first.Moves)
		}
		return d.guarded[it]
	}
	key := store.Pair(first.ID, d.token)
	result, ok := d.ahead.heads.Get(key)
	if !ok {
		result = d.ahead.heads.Add(key, d.headOfMoves(first.Moves))
	}
	return result
}

func (d *derivation) headOfMoves(moves []predict.Move) (result predict.StackSet) {
	stacks := d.ahead.stacks
	for _, m := range moves {
		left := predict.BaseOnly
		if m.Kind == table.Call {
			left = d.head(d.filler.sets.Entrance(m.Symbol))
		} else if table.TokenID(m.Symbol) != d.token {
			continue
		}
		if left != predict.NoStacks && d.passes(m.Guard) {
			result = stacks.Union(result, stacks.Graft(left, stacks.Onto(m.To, predict.BaseOnly)))
		}
	}
	return result
}
