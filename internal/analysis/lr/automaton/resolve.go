package automaton

import (
	"slices"

	"gzl/internal/bitset"
)

// A contest is a token on which a core may have several actions.
type contest struct {
	token    Symbol
	shift    bool
	rivals   []int     // indexes into the core's Reductions
	verdicts []Verdict // by rival, against the shift
}

// An outcome is what is left of a contest after precedence.
type outcome struct {
	shift, refused bool
	rivals         Set
}

func (o outcome) equal(other outcome) bool {
	return o.shift == other.shift && o.refused == other.refused && slices.Equal(o.rivals, other.rivals)
}

// decide applies precedence to the rivals that have the token as lookahead, and
// takes the losers out of that set. As in yacc, rivals meet the shift in the
// order written, until one removes it.
func (c *contest) decide(present Set) outcome {
	o := outcome{shift: c.shift, rivals: present}
	for i := range present.All() {
		if !o.shift {
			break
		}
		switch c.verdicts[i] {
		case ShiftWins:
			present.Remove(i)
		case ReduceWins:
			o.shift = false
		case NeitherWins:
			present.Remove(i)
			o.shift, o.refused = false, true
		}
	}
	return o
}

// lookaheads returns the tokens on which each reduction of a draft applies, before precedence.
func (b *Builder) lookaheads(d *draft) []Set {
	if len(d.core.Reductions) == 0 {
		return nil
	}
	sets := bitset.NewMany[int](len(d.core.Reductions), b.g.Tokens)
	for i, r := range d.core.Reductions {
		if flow := int(r.slot) - len(d.core.Kernel); flow >= 0 {
			d.core.flows[flow].into(sets[i], d.kernel)
		} else {
			copy(sets[i], d.kernel.Block(int(r.slot), b.width))
		}
		if b.g.Follows != nil {
			sets[i].Intersect(b.g.Follows[r.Production])
		}
	}
	return sets
}

func (b *Builder) contests(c *Core, lookaheads []Set) []*contest {
	if len(lookaheads) == 0 {
		return nil
	}
	taken, contested := bitset.New[int](b.g.Tokens), bitset.New[int](b.g.Tokens)
	for _, edge := range c.Edges {
		if b.g.IsToken(edge.Symbol) {
			taken.Add(int(edge.Symbol))
		}
	}
	for _, set := range lookaheads {
		for i, word := range set {
			contested[i] |= word & taken[i]
		}
		taken.AddAll(set)
	}
	var contests []*contest
	for token := range contested.All() {
		t := &contest{token: Symbol(token), shift: c.Edge(Symbol(token)) >= 0}
		for i, set := range lookaheads {
			if !set.Has(token) {
				continue
			}
			verdict := Unresolved
			if t.shift && b.g.Rank != nil {
				verdict = b.g.Rank(c, c.Reductions[i].Production, t.token)
			}
			t.rivals, t.verdicts = append(t.rivals, i), append(t.verdicts, verdict)
		}
		b.budget.Spend(stepsPerCore + len(lookaheads))
		contests = append(contests, t)
	}
	return contests
}

// resolve turns drafts into states, with precedence applied.
func (b *Builder) resolve(drafts []*draft) []*State {
	states := make([]*State, len(drafts))
	for id, d := range drafts {
		s := &State{Core: d.core, Next: slices.Clone(d.next), Lookahead: b.lookaheads(d)}
		if b.budget.Spend(len(s.Next)) {
			for _, c := range b.contests(d.core, s.Lookahead) {
				s.apply(c)
			}
		}
		states[id] = s
	}
	return states
}

func (s *State) apply(c *contest) {
	present := bitset.New[int](len(c.rivals))
	for i := range c.rivals {
		present.Add(i)
	}
	o := c.decide(present)
	actions := 0
	if o.shift {
		actions++
	} else if c.shift {
		s.Next[s.Core.Edge(c.token)] = NoState
	}
	for i, rival := range c.rivals {
		if o.rivals.Has(i) {
			actions++
		} else {
			s.Lookahead[rival].Remove(int(c.token))
		}
	}
	if o.refused {
		s.Refused = append(s.Refused, c.token)
	}
	if actions > 1 {
		s.Conflicts = append(s.Conflicts, c.token)
	}
}
