package ambiguity

import (
	"slices"

	"gzl/internal/analysis/graph"
)

// A deriver parses an example on the network itself, apart from the walk that proposed it.
type deriver struct {
	net   *graph.Network
	text  *reading
	ends  map[place][]*step // by where a machine starts: a Return for each place that it can end at
	steps int
	visit func(place) // if set, it sees each place that a whole call comes to
}

// A place is a state with the index of the next token.
type place struct {
	state graph.StateID
	token int
}

// A step is an option taken, and the end of a path.
type step struct {
	option *graph.Option // nil at the start of a path
	from   place
	to     place
	before *step
	callee *step // of a Call that has returned: its Return
}

// take calls then for each way to take an option, until that returns true.
func (d *deriver) take(last *step, index int, then func(*step) bool) bool {
	at := last.to
	o := &d.net.States[at.state].Options[index]
	next := step{option: o, from: at, to: place{o.To, at.token}, before: last}
	switch o.Kind {
	case graph.Shift:
		if at.token == len(d.text.tokens) || d.text.tokens[at.token].id != o.Token {
			return false
		}
		next.to.token++
	case graph.Test:
		if !d.text.holds(o, at.token) {
			return false
		}
	case graph.Call:
		return slices.ContainsFunc(d.call(o.Machine, at.token), func(end *step) bool {
			next.to.token, next.callee = end.to.token, end
			return then(new(next))
		})
	}
	return then(new(next))
}

// explore goes depth first through one call, and offers each path to goal until
// that accepts one. A path that ends in a Return goes no further.
func (d *deriver) explore(last *step, seen map[place]bool, goal func(*step) bool) bool {
	if last.returns() {
		return goal(last)
	}
	if d.steps++; seen[last.to] || d.steps > maxDerivation {
		return false
	}
	seen[last.to] = true
	if goal(last) {
		return true
	}
	for i := range d.net.States[last.to.state].Options {
		if d.take(last, i, func(next *step) bool { return d.explore(next, seen, goal) }) {
			return true
		}
	}
	return false
}

func (s *step) returns() bool { return s.option != nil && s.option.Kind == graph.Return }

func (d *deriver) call(m graph.MachineID, token int) []*step {
	start := place{d.net.Machines[m].Start, token}
	ends, known := d.ends[start]
	if !known {
		d.explore(&step{to: start}, map[place]bool{}, func(last *step) bool {
			if last.returns() {
				ends = append(ends, last)
			} else if d.visit != nil {
				d.visit(last.to)
			}
			return false
		})
		d.ends[start] = ends
	}
	return ends
}

// reach extends a path within its call to a place, or returns nil.
func (d *deriver) reach(from *step, to place) (found *step) {
	d.explore(from, map[place]bool{}, func(last *step) bool {
		if last.to == to && !last.returns() {
			found = last
		}
		return found != nil
	})
	return found
}

// finish takes some options in turn, and then any way to the end of the input
// through the given frames, innermost last. It returns nil if there is none.
func (d *deriver) finish(from *step, options []int, frames []graph.StateID) (found *step) {
	seen := make([]map[place]bool, len(frames)+1)
	for depth := range seen {
		seen[depth] = map[place]bool{}
	}
	var free func(last *step, depth int) bool
	free = func(last *step, depth int) bool {
		return d.explore(last, seen[depth], func(end *step) bool {
			switch {
			case !end.returns():
				return false
			case depth == 0:
				found = end
				return true
			}
			return free(&step{to: place{frames[depth-1], end.to.token}, before: end}, depth-1)
		})
	}
	var forced func(last *step, options []int) bool
	forced = func(last *step, options []int) bool {
		if len(options) == 0 {
			return free(last, len(frames))
		}
		return d.take(last, options[0], func(next *step) bool { return forced(next, options[1:]) })
	}
	forced(from, options)
	return found
}

// unroll appends the options of a path in order, with those of the calls that it steps over.
func unroll(steps []*step, last *step) []*step {
	var path []*step
	for ; last != nil; last = last.before {
		if last.option != nil {
			path = append(path, last)
		}
	}
	for _, s := range slices.Backward(path) {
		steps = unroll(append(steps, s), s.callee)
	}
	return steps
}
