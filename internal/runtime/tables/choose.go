package tables

import (
	"slices"

	"gzl/internal/runtime/network"
	"gzl/internal/runtime/predict"
	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// A visit is a choice that a frame has made since the last token.
type visit struct {
	depth  int
	state  table.StateID
	option int32
}

// choose returns the top frame's option for the token. If the token alone does not tell, it asks for lookahead.
func (p *plan) choose() *table.Option {
	state := p.top().State
	options := p.net.States[state].Options
	if len(options) == 1 {
		return &options[0]
	}
	viable := p.viableOptions(p.filler.possibleOptions(state, p.token))
	if len(viable) == 0 {
		return nil
	}
	if p.rotate(viable) {
		p.cycling = true
	}
	if len(viable) > 1 && !p.cycling {
		viable = p.dropDominated(viable)
	}
	chosen := viable[0]
	if len(viable) > 1 {
		chosen = viable[p.answer(func() *Question {
			d := &decision{frames: slices.Clone(p.frames), old: p.old, gap: p.gap, options: slices.Clone(viable)}
			return &Question{decision: d}
		})]
	}
	p.visits = append(p.visits, visit{len(p.frames), state, chosen})
	return &options[chosen]
}

// forgetVisits drops the choices of frames that have returned.
func (p *plan) forgetVisits() {
	for n := len(p.visits); n > 0 && p.visits[n-1].depth > len(p.frames) && !p.cycling; n-- {
		p.visits = p.visits[:n-1]
	}
}

// possibleOptions lists the options of a state that could lead to a token on some stack.
func (f *filler) possibleOptions(state table.StateID, token table.TokenID) []int32 {
	key := store.Pair(state, token)
	if possible, ok := f.possible.Get(key); ok {
		return possible
	}
	possible := make([]int32, 0, 8)
	for i, o := range f.Net.States[state].Options {
		if o.Kind == table.Shift && table.TokenID(o.Symbol) != token {
			continue
		}
		if first := f.sets.First(predict.Item{State: state, Option: int32(i)}); len(first.Empty) > 0 || first.Tokens.Has(token) {
			possible = append(possible, int32(i))
		}
	}
	return f.possible.Add(key, f.optionSlab.Clone(possible))
}

// viableOptions lists those of the top frame's options that lead to the token, best first. One always does.
func (p *plan) viableOptions(possible []int32) []int32 {
	top, viable, yielding := p.top(), p.options[:0], 0
	for _, i := range possible {
		o := &p.net.States[top.State].Options[i]
		switch {
		case len(possible) > 1 && !p.viable(predict.Item{State: top.State, Option: i}):
		case o.Kind == table.Wrap && top.Level != table.None && slices.Contains(p.net.Grammar.Levels[top.Level].Yields, o.Level):
			viable = append(viable, i)
			yielding++
		default:
			viable = slices.Insert(viable, len(viable)-yielding, i)
		}
	}
	p.options = viable
	return viable
}

// rotate moves to the end the options that the top frame has already taken in
// this state, and reports whether there are any. A loop that reads nothing makes
// a grammar ambiguous, but the texts that show this must still parse.
func (p *plan) rotate(viable []int32) (again bool) {
	for _, v := range p.visits {
		if i := slices.Index(viable, v.option); i >= 0 && v.depth == len(p.frames) && v.state == p.top().State {
			copy(viable[i:], viable[i+1:])
			viable[len(viable)-1] = v.option
			again = true
		}
	}
	return again
}

// viable reports whether an option of the top frame can lead to the token.
func (p *plan) viable(it predict.Item) bool {
	for i := len(p.frames) - 1; ; i-- {
		first := p.filler.sets.First(it)
		switch {
		case i < p.old && p.starts(first, predict.ByScope), i >= p.old && p.starts(first, p.gap):
			return true
		case !p.finishes(first):
			return false
		case i < p.old:
			return p.admits(p.frames[i].Below.All)
		}
		it = predict.Whole(p.frames[i-1].State)
	}
}

// dropDominated settles, without lookahead, a choice between going on and
// finishing where the loser could only lead to what the winner leads to.
func (p *plan) dropDominated(viable []int32) []int32 {
	top, sets := p.top(), p.filler.sets
	exit := slices.IndexFunc(viable, func(i int32) bool {
		o := &p.net.States[top.State].Options[i]
		return o.Kind == table.Return || network.ShapesTree(o.Kind) && p.net.Final(o.To)
	})
	switch {
	case exit < 0 || len(p.frames) > p.old:
		return viable
	case exit < len(viable)-1:
		// Precedence climbing: the loop just beneath takes whatever this one would.
		if top.Below.Loop == top.State {
			return viable[:exit+1]
		}
		return viable
	case p.admits(top.Below.Plain):
		return viable
	}
	// A greedy "else": only frames in this very state could take the token later.
	for _, state := range top.Below.Ranked {
		if sets.LoopOf(state) != top.State && p.starts(sets.First(predict.Whole(state)), predict.GapAllowed) {
			return viable
		}
	}
	return viable[:exit]
}
