package ambiguity

import (
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/flat"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/scc"
)

// A question asks whether two options of a decision can both lead to a parse of one text.
type question struct {
	state   graph.StateID
	context flat.ContextID
	options [2]int

	marks  []diag.Span // the operators that rank the two, or that are meant to
	ranked bool
	winner int  // 0 or 1, if ranked
	cyclic bool // one of them can come back to the decision with no token read, which no rank resolves
}

func (q question) id() [4]int {
	return [4]int{int(q.state), int(q.context), q.options[0], q.options[1]}
}

// questions yields the pairs of options that lookahead does not tell apart.
func (c *checker) questions(yield func(question) bool) {
	for _, state := range c.net.Decisions {
		for _, context := range c.net.ContextsOf(state) {
			if !c.classes.Disjoint(state, context) && !c.questionsAt(state, context, yield) {
				return
			}
		}
	}
}

func (c *checker) questionsAt(state graph.StateID, context flat.ContextID, yield func(question) bool) bool {
	stacks, contested := c.net.Starts(state, context)
	ranks := map[[2]int][]diag.Span{}
	for _, rank := range c.net.Graph.States[state].Ranks {
		ranks[[2]int{rank.Winner, rank.Loser}] = rank.By
	}
	var rivals []int
	for j, stack := range stacks {
		next := c.net.Next(stack, context)
		if !next.Meets(contested) {
			continue
		}
		for _, i := range rivals {
			if !next.Meets(c.net.Next(stacks[i], context)) {
				continue
			}
			q := question{state: state, context: context, options: [2]int{i, j}}
			q.marks, q.ranked = ranks[q.options]
			q.cyclic = c.loops(state, i) || c.loops(state, j)
			if c.option(q, 1).Kind == graph.Return {
				c.rankByLevel(&q)
			} else if q.ranked {
				c.heedYielding(&q)
			}
			if !yield(q) {
				return false
			}
		}
		rivals = append(rivals, j)
	}
	return true
}

func (c *checker) option(q question, side int) *graph.Option {
	return &c.net.Graph.States[q.state].Options[q.options[side]]
}

func (c *checker) rankByLevel(q *question) {
	wrap, context := c.option(*q, 0), c.net.Contexts[q.context]
	q.marks = c.net.Graph.States[wrap.To].Alt.Marks
	if context.Operand != nil {
		q.marks = slices.Concat(q.marks, context.Operand.Marks)
	}
	if c.net.Graph.BindsByRest(wrap.Level, context.Level()) {
		q.marks = append(slices.Clip(q.marks), c.net.Graph.Grammar.Levels[wrap.Level].Rest)
	}
	switch c.net.Graph.Bind(wrap.Level, context.Level()) {
	case graph.WrapWins:
		q.ranked = true
	case graph.ReturnWins:
		q.ranked, q.winner = true, 1
	}
}

// heedYielding gives levels their say between two Wraps that marks rank: one that loses to finishing comes last.
func (c *checker) heedYielding(q *question) {
	net, context := c.net.Graph, c.net.Contexts[q.context]
	if !net.Yields(c.option(*q, 0), context.Level()) {
		return
	}
	q.marks = slices.Concat(q.marks, context.Operand.Marks, net.States[c.option(*q, 0).To].Alt.Marks)
	if net.Yields(c.option(*q, 1), context.Level()) {
		q.marks = append(q.marks, net.States[c.option(*q, 1).To].Alt.Marks...)
	} else {
		q.winner = 1
	}
}

// findLoops numbers the states so that two share a number when each leads to the other with no token read.
func (c *checker) findLoops() {
	states := c.net.Graph.States
	edges := make([][]int32, len(states))
	for s := range states {
		for i := range states[s].Options {
			if o := &states[s].Options[i]; c.readsNothing(o) {
				edges[s] = append(edges[s], int32(o.To))
			}
		}
	}
	c.loop, c.grows = scc.Components(edges), map[int32]bool{}
	for s := range states {
		for i := range states[s].Options {
			if o := &states[s].Options[i]; o.Kind != graph.Test && c.readsNothing(o) && c.loop[o.To] == c.loop[s] {
				c.grows[c.loop[s]] = true
			}
		}
	}
}

func (c *checker) readsNothing(o *graph.Option) bool {
	return o.Kind != graph.Shift && o.Kind != graph.Return && (o.Kind != graph.Call || c.net.States[c.net.Entry(o.Machine)].Empty)
}

// loops reports whether an option can be taken again and again with no token read.
func (c *checker) loops(state graph.StateID, option int) bool {
	states := c.net.Graph.States
	o := &states[state].Options[option]
	if !c.readsNothing(o) || !c.grows[c.loop[o.To]] {
		return false
	}
	// The decision stands for all the states that share its options, and any of them may be on the loop.
	return slices.ContainsFunc(c.twins(state), func(twin graph.StateID) bool { return c.loop[twin] == c.loop[o.To] })
}

func (c *checker) twins(state graph.StateID) []graph.StateID {
	if c.twinsOf[state] == nil {
		c.twinsOf[state] = c.net.Twins(state)
	}
	return c.twinsOf[state]
}

// A way is an option of a decision, and if that is a Test, the options after it up to one that is not.
type way struct {
	options []int
	last    *graph.Option
	guard   flat.GuardID
}

func (c *checker) ways(state graph.StateID, option int, guard flat.GuardID) []way {
	type point struct {
		state graph.StateID
		guard flat.GuardID
	}
	states, seen := c.net.Graph.States, map[point]bool{}
	var found []way
	for work := []way{{[]int{option}, &states[state].Options[option], guard}}; len(work) > 0 && c.steps < grammarBudget; work = work[1:] {
		w := work[0]
		c.steps++
		if w.last.Kind != graph.Test {
			found = append(found, w)
			continue
		}
		if next := (point{w.last.To, c.net.PassOption(w.guard, w.last)}); next.guard != flat.Impossible && !seen[next] {
			seen[next] = true
			for i := range states[next.state].Options {
				work = append(work, way{append(slices.Clip(w.options), i), &states[next.state].Options[i], next.guard})
			}
		}
	}
	return found
}

// seed starts a walk at a question. Predicates are no children, so two ways that differ only in them are one parse.
func (c *checker) seed(w *walker, q question, depth int32) {
	for _, a := range c.ways(q.state, q.options[0], c.net.GuardAt(q.state)) {
		for _, b := range c.ways(q.state, q.options[1], a.guard) {
			if sameStep(a.last, b.last) {
				continue
			}
			stacks := [2]flat.StackID{c.net.Push(c.net.Option(a.last), flat.Bottom), c.net.Push(c.net.Option(b.last), flat.Bottom)}
			first := &trail{token: grammar.NoToken, ways: &[2][]int{a.options, b.options}}
			w.add(item{pair: pair{stacks: stacks, guard: b.guard, context: q.context, depth: depth}, trail: first})
		}
	}
}

// sameStep reports whether two options add the same to a tree. Two Wraps by one term do not, since their nodes lie in different scopes.
func sameStep(a, b *graph.Option) bool {
	switch {
	case a.Kind != b.Kind, a.Kind == graph.Wrap, a.Term == nil:
		return false
	case a.Kind == graph.Close:
		return a.Term.Label == b.Term.Label
	default:
		return a.Term == b.Term
	}
}
