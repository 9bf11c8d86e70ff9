package sample

import (
	"slices"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
)

// maxDeriveSteps bounds the search for a derivation, which is cubic at worst.
// An example of a hundred tokens in a real language takes a tenth of it.
const maxDeriveSteps = 1_000_000

// A gap is the place before a token.
type gap struct {
	scope     graph.ScopeID
	needBreak bool
}

// A trail follows a derivation edge by edge, and notes its tokens and their gaps.
type trail struct {
	net           *graph.Network
	tokens        []grammar.TokenID
	gaps          []gap // one for each token
	next          gap
	depth, lowest int // of calls: now, and at least since the last token
	tests         int // predicates passed
}

func (t *trail) take(e Edge) {
	state := &t.net.States[e.From]
	if t.depth <= t.lowest {
		t.lowest, t.next.scope = t.depth, state.Scope
	}
	switch o := &state.Options[e.Option]; o.Kind {
	case graph.Shift:
		t.tokens, t.gaps = append(t.tokens, o.Token), append(t.gaps, t.next)
		t.next, t.lowest = gap{}, t.depth
	case graph.Call:
		t.depth++
	case graph.Return:
		t.depth--
	case graph.Test:
		t.tests++
		t.next.needBreak = t.next.needBreak || o.Term.Op == grammar.AtBreak && !o.Term.Negate
	}
}

// findGaps returns the gap before each token, by a derivation of the tokens from a
// machine's start. If there is none it follows the longest beginning that has one,
// and the other gaps get the start's scope.
func (s *Sampler) findGaps(start graph.StateID, tokens []grammar.TokenID) []gap {
	t := trail{net: s.net}
	if len(s.net.Trivia) > 0 {
		d := deriver{Sampler: s, tokens: tokens, memo: map[place][]*step{}}
		ends := d.run(start, 0)
		if i := slices.IndexFunc(ends, func(e *step) bool { return e.at.offset == len(tokens) }); i >= 0 {
			t.replay(ends[i])
		} else {
			for _, open := range d.furthest {
				t.replay(open)
			}
		}
	}
	for len(t.gaps) < len(tokens) {
		t.gaps = append(t.gaps, gap{scope: s.net.States[start].Scope})
	}
	return t.gaps
}

func (t *trail) replay(last *step) {
	if last.previous == nil {
		return
	}
	t.replay(last.previous)
	t.take(last.edge)
	if last.callee != nil {
		t.replay(last.callee)
	}
}

type place struct {
	state  graph.StateID
	offset int
}

// A step is the end of a path within one call of a machine.
type step struct {
	at       place
	previous *step
	edge     Edge
	callee   *step // for a Call, the callee's path up to its Return
}

// A deriver finds some derivation of a run of tokens, heeding no rank or predicate.
type deriver struct {
	*Sampler
	tokens []grammar.TokenID
	memo   map[place][]*step
	steps  int

	open     []*step // the calls in progress
	furthest []*step // those, and the last Shift, when most tokens had been read
	read     int
}

// run returns a path to a Return for each offset at which the machine can end.
func (d *deriver) run(start graph.StateID, offset int) []*step {
	from := place{start, offset}
	ends, ok := d.memo[from]
	if ok {
		return ends
	}
	d.memo[from] = nil
	seen := map[place]bool{}
	for queue := []*step{{at: from}}; len(queue) > 0 && d.steps < maxDeriveSteps; queue = queue[1:] {
		d.steps++
		last := queue[0]
		if seen[last.at] {
			continue
		}
		seen[last.at] = true
		for i, o := range d.net.States[last.at.state].Options {
			next := step{at: place{o.To, last.at.offset}, previous: last, edge: Edge{last.at.state, i}}
			switch o.Kind {
			case graph.Return:
				ends = append(ends, new(next))
			case graph.Shift:
				queue = d.shift(queue, next, o.Token)
			case graph.Call:
				queue = d.call(queue, next, o.Machine)
			default:
				queue = append(queue, new(next))
			}
		}
	}
	d.memo[from] = ends
	return ends
}

func (d *deriver) shift(queue []*step, next step, token grammar.TokenID) []*step {
	if next.at.offset == len(d.tokens) || d.tokens[next.at.offset] != token {
		return queue
	}
	next.at.offset++
	shifted := new(next)
	if next.at.offset > d.read {
		d.read, d.furthest = next.at.offset, append(slices.Clone(d.open), shifted)
	}
	return append(queue, shifted)
}

func (d *deriver) call(queue []*step, next step, m graph.MachineID) []*step {
	if !d.mayMatch(m, d.tokens[next.at.offset:]) {
		return queue
	}
	d.open = append(d.open, new(next))
	ends := d.run(d.net.Machines[m].Start, next.at.offset)
	d.open = d.open[:len(d.open)-1]
	for _, end := range ends {
		next.at.offset, next.callee = end.at.offset, end
		queue = append(queue, new(next))
	}
	return queue
}
