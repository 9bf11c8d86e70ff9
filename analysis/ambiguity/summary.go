package ambiguity

import (
	"slices"

	"gzl/analysis/grammar"
	"gzl/analysis/internal/flat"
	"gzl/analysis/internal/tokenset"
)

// A summary says what can happen when two rules start on the same text: they end
// together, or one ends and the other reads on. If what the other reads next cannot
// follow the one that ended, a pair steps over both calls at once. That is what
// proves `e "%" | e "!"` unambiguous however e nests. Summaries of recursive rules
// are a least fixed point, as in Reps, Horwitz and Sagiv 1995.
type summary struct {
	endings  []item          // where both ended together, one for each guard
	overhang [2]tokenset.Set // what each side can read next once the other has ended
	failed   bool            // it grew too large, and says nothing

	seen    map[pair]bool
	waiting []*joint
}

type summaryKey struct {
	callees [2]flat.StateID
	guard   flat.GuardID
}

// summaries is the table that all the decisions of a grammar share.
type summaries struct {
	walker
	table   map[summaryKey]*summary
	changed []*summary
	spent   bool // the budget ran out with work left, so no summary can be trusted
}

func newSummaries(net *flat.Net) *summaries {
	s := &summaries{walker: walker{net: net, repeats: 1}, table: map[summaryKey]*summary{}}
	s.walker.summaries = s
	return s
}

// of returns a joint's summary. Its sides are the joint's, swapped if flip is 1.
func (s *summaries) of(j *joint) (sum *summary, flip int) {
	key := summaryKey{[2]flat.StateID{j.calls[0].Callee, j.calls[1].Callee}, j.from.guard}
	if key.callees[0] > key.callees[1] {
		key.callees, flip = [2]flat.StateID{key.callees[1], key.callees[0]}, 1
	}
	if sum = s.table[key]; sum == nil {
		g := s.net.Graph.Grammar
		sum = &summary{overhang: [2]tokenset.Set{tokenset.New(g), tokenset.New(g)}, seen: map[pair]bool{}}
		s.table[key] = sum
		stacks := [2]flat.StackID{s.net.Push(key.callees[0], flat.Bottom), s.net.Push(key.callees[1], flat.Bottom)}
		s.add(item{pair: pair{stacks: stacks, guard: key.guard}, within: sum})
	}
	return sum, flip
}

func (s *summaries) add(it item) {
	sum := it.within
	a, b := s.net.Stack(it.stacks[0]), s.net.Stack(it.stacks[1])
	if sum.failed || !a.Empty && !b.Empty && !a.First.MeetsBoth(b.First, s.net.Guard(it.guard).Allow) || sum.seen[it.pair] {
		return
	}
	sum.seen[it.pair] = true
	if len(sum.seen) > maxSummaryPairs {
		sum.failed = true
		s.notify(sum)
		return
	}
	s.queue.push(it, it.length+max(a.Length, b.Length))
}

// finish records a pair in which at least one side has ended.
func (s *summaries) finish(it item) {
	sum := it.within
	if it.stacks[0] == it.stacks[1] {
		sum.endings = append(sum.endings, it)
		s.notify(sum)
	}
	for side, stack := range it.stacks {
		if sum.overhang[side].AddCommon(s.net.Stack(stack).First, s.net.Guard(it.guard).Allow) {
			s.notify(sum)
		}
	}
}

func (s *summaries) notify(sum *summary) {
	if len(sum.waiting) > 0 && !slices.Contains(s.changed, sum) {
		s.changed = append(s.changed, sum)
	}
}

// consult moves a joint on. One that starts from a decision first lets every summary settle.
func (s *summaries) consult(w *walker, j *joint) {
	if s.spent {
		j.enter(w, 0)
		return
	}
	if sum, _ := s.of(j); j.from.within != nil {
		sum.waiting = append(sum.waiting, j)
	} else {
		s.settle()
	}
	s.apply(w, j)
}

func (s *summaries) settle() {
	for len(s.changed) > 0 || s.queue.len() > 0 {
		if s.steps > summaryBudget {
			s.spent = true
			return
		}
		if len(s.changed) == 0 {
			if it := s.queue.pop(); !it.within.failed {
				s.step(it)
			}
			continue
		}
		sum := s.changed[0]
		s.changed = s.changed[1:]
		s.steps += len(sum.waiting) / 4
		for _, j := range sum.waiting {
			if !j.entered && !j.from.within.failed {
				s.apply(&s.walker, j)
			}
		}
	}
}

// apply acts on all that a joint's summary says so far.
func (s *summaries) apply(w *walker, j *joint) {
	sum, flip := s.of(j)
	if sum.failed || s.spent {
		j.enter(w, 0)
		return
	}
	rests := [2]flat.StackID{s.net.Push(j.calls[0].To, j.below[0]), s.net.Push(j.calls[1].To, j.below[1])}
	outer := j.from.within
	for side := range rests {
		overhang, rest := sum.overhang[side^flip], s.net.Stack(rests[1-side])
		if overhang.Meets(rest.First) || outer == nil && rest.Empty && overhang.Meets(s.net.Contexts[j.from.context].Follow) {
			j.enter(w, side)
			return
		}
		if outer != nil && rest.Empty && outer.overhang[side].AddAll(overhang) {
			s.notify(outer)
		}
	}
	for ; j.skipped < len(sum.endings); j.skipped++ {
		ending, next := sum.endings[j.skipped], j.from
		next.stacks, next.guard, next.length = rests, ending.guard, next.length+ending.length
		next.trail = &trail{before: next.trail, token: grammar.NoToken, inner: ending.trail}
		w.add(next)
	}
}

// enter goes into one side's callee, and holds the other side to its Call.
func (j *joint) enter(w *walker, side int) {
	j.entered = true
	held := w.net.Push(w.net.Only(j.calls[1-side]), j.below[1-side])
	w.add(j.from.with(side, w.net.Enter(j.calls[side], j.below[side], w.repeats)).with(1-side, held))
}
