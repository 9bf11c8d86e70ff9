package facts

import (
	"slices"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
)

// maxDerivation bounds the search for a derivation, which is cubic at worst.
// An example of a hundred tokens in a real language takes a tenth of it.
const maxDerivation = 300_000

// A Deriver parses a run of tokens on the network itself, heeding no rank.
type Deriver struct {
	Holds func(o *graph.Option, token int) bool // says whether the text allows a Test or a Shift; if nil, it does
	Steps int                                   // the work done so far

	paths  *Paths
	tokens []grammar.TokenID
	ends   map[Position][]*Step // by where a machine starts: a Return for each token that it can end at

	open     []*Step // the calls in progress
	furthest []*Step // those, and the last Shift, when most tokens had been read
	read     int
}

// A Position is a state with the index of the next token.
type Position struct {
	State graph.StateID
	Token int
}

// A Step is an option taken, and the end of a path.
type Step struct {
	Option   *graph.Option // nil at the start of a path
	From, To Position

	before *Step
	callee *Step // of a Call that has returned: its Return
}

// Derive returns a Deriver for some tokens.
func (p *Paths) Derive(tokens []grammar.TokenID) *Deriver {
	return &Deriver{paths: p, tokens: tokens, ends: map[Position][]*Step{}}
}

// Longest returns a derivation of the tokens by a machine, or else of the longest beginning that has one.
func (d *Deriver) Longest(m graph.MachineID) (steps []*Step) {
	for _, end := range d.call(m, 0) {
		if end.To.Token == len(d.tokens) {
			return end.Unroll(nil)
		}
	}
	for _, open := range d.furthest {
		steps = open.Unroll(steps)
	}
	return steps
}

// take calls then for each way to take an option, until that returns true.
func (d *Deriver) take(last *Step, index int, then func(*Step) bool) bool {
	at := last.To
	o := &d.paths.Net.States[at.State].Options[index]
	next := Step{Option: o, From: at, To: Position{o.To, at.Token}, before: last}
	token := grammar.NoToken
	if at.Token < len(d.tokens) {
		token = d.tokens[at.Token]
	}
	switch o.Kind {
	case graph.Shift:
		if token != o.Token || d.Holds != nil && !d.Holds(o, at.Token) {
			return false
		}
		next.To.Token++
		if next.To.Token > d.read {
			d.read, d.furthest = next.To.Token, append(append(d.furthest[:0], d.open...), new(next))
		}
	case graph.Test:
		if d.Holds != nil && !d.Holds(o, at.Token) {
			return false
		}
	case graph.Call:
		if !d.paths.Nullable(o.Machine) && (token == grammar.NoToken || !d.paths.First(o.Machine).Has(token)) {
			return false
		}
		d.open = append(d.open, new(next))
		ends := d.call(o.Machine, at.Token)
		d.open = d.open[:len(d.open)-1]
		return slices.ContainsFunc(ends, func(end *Step) bool {
			next.To.Token, next.callee = end.To.Token, end
			return then(new(next))
		})
	}
	return then(new(next))
}

// explore goes depth first through one call, and offers each path to goal until
// that accepts one. A path that ends in a Return goes no further.
func (d *Deriver) explore(last *Step, seen map[Position]bool, goal func(*Step) bool) bool {
	if last.returns() {
		return goal(last)
	}
	d.Steps++
	if seen[last.To] || d.Steps > maxDerivation {
		return false
	}
	seen[last.To] = true
	if goal(last) {
		return true
	}
	for i := range d.paths.Net.States[last.To.State].Options {
		if d.take(last, i, func(next *Step) bool { return d.explore(next, seen, goal) }) {
			return true
		}
	}
	return false
}

func (s *Step) returns() bool { return s.Option != nil && s.Option.Kind == graph.Return }

func (d *Deriver) call(m graph.MachineID, token int) []*Step {
	start := Position{d.paths.Net.Machines[m].Start, token}
	ends, known := d.ends[start]
	if !known {
		d.explore(&Step{To: start}, map[Position]bool{}, func(last *Step) bool {
			if last.returns() {
				ends = append(ends, last)
			}
			return false
		})
		d.ends[start] = ends
	}
	return ends
}

// Reach extends a path within its call to a position, or returns nil.
func (d *Deriver) Reach(from *Step, to Position) (found *Step) {
	d.explore(from, map[Position]bool{}, func(last *Step) bool {
		if last.To == to && !last.returns() {
			found = last
		}
		return found != nil
	})
	return found
}

// Enter extends a path into the callee of a Call.
func (d *Deriver) Enter(last *Step, call *graph.Option) *Step {
	return &Step{Option: call, From: last.To, To: Position{d.paths.Net.Machines[call.Machine].Start, last.To.Token}, before: last}
}

// Finish takes some options in turn, and then any way to the end of the input
// through the given frames, innermost last. It returns nil if there is none.
func (d *Deriver) Finish(from *Step, options []int, frames []graph.StateID) (found *Step) {
	seen := make([]map[Position]bool, len(frames)+1)
	for depth := range seen {
		seen[depth] = map[Position]bool{}
	}
	var free func(last *Step, depth int) bool
	free = func(last *Step, depth int) bool {
		return d.explore(last, seen[depth], func(end *Step) bool {
			switch {
			case !end.returns():
				return false
			case depth == 0:
				found = end
				return true
			}
			return free(&Step{To: Position{frames[depth-1], end.To.Token}, before: end}, depth-1)
		})
	}
	d.force(from, options, func(last *Step) bool { return free(last, len(frames)) })
	return found
}

// Circle takes some options in turn, and comes back to the same ways on with no token read. It returns nil if it cannot.
func (d *Deriver) Circle(from *Step, options []int) (found *Step) {
	states, seen := d.paths.Net.States, map[Position]bool{}
	d.force(from, options, func(first *Step) bool {
		return d.explore(first, seen, func(last *Step) bool {
			ways := states[last.To.State].Options
			if !last.returns() && last.To.Token == from.To.Token && len(ways) > 0 && &ways[0] == &states[from.To.State].Options[0] {
				found = last
			}
			return found != nil
		})
	})
	return found
}

// force calls then for each way to take some options in turn, until that returns true.
func (d *Deriver) force(last *Step, options []int, then func(*Step) bool) bool {
	if len(options) == 0 {
		return then(last)
	}
	return d.take(last, options[0], func(next *Step) bool { return d.force(next, options[1:], then) })
}

// Unroll appends the steps of a path in order, with those of the calls that it steps over.
func (s *Step) Unroll(steps []*Step) []*Step {
	var path []*Step
	for ; s != nil; s = s.before {
		if s.Option != nil {
			path = append(path, s)
		}
	}
	for _, step := range slices.Backward(path) {
		steps = step.callee.Unroll(append(steps, step))
	}
	return steps
}

// ReadsNothing reports whether a step is a Call that returned with no token.
func (s *Step) ReadsNothing() bool { return s.callee != nil && s.To.Token == s.From.Token }
