package ambiguity

import (
	"slices"

	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/flat"
	"gzl/internal/analysis/grammar"
	"gzl/internal/bitset"
)

// A summary says what can happen when two rules start on the same text: they end
// together, or one ends and the other reads on. If what the other reads next cannot
// follow the one that ended, a pair steps over both calls at once. That is what
// proves `e "%" | e "!"` unambiguous however e nests. Summaries of recursive rules
// are a least fixed point, as in Reps, Horwitz and Sagiv 1995.
type summary struct {
	summaryKey
	endings  []item          // where both ended together, one for each guard
	overhang [2]facts.Tokens // what each side can read next once the other has ended
	stopped  bool            // it grew too large, and is bounded by outlines instead
	failed   bool            // it has stopped with no such bound, and says nothing

	seen    map[uint64][]flat.GuardID // the guards that each pair of stacks has come with, at each depth
	size    int
	waiting []*callPair
}

type summaryKey struct {
	callees [2]flat.StateID
	guard   flat.GuardID
	depth   int32
}

// summaries is the table that all the decisions of a grammar share.
type summaries struct {
	walker
	table        map[summaryKey]*summary
	changed      []*summary
	budget, most int  // steps in all, and pairs in one summary
	spent        bool // the budget ran out with work left, so no summary can be trusted
}

func newSummaries(net *flat.Net, brackets *flat.Brackets) *summaries {
	s := &summaries{walker: walker{net: net, repeats: 1, brackets: brackets}, table: map[summaryKey]*summary{}}
	s.budget = min(summaryBudget, stepsPerState*len(net.States), summaryWords/bitset.Words(len(net.Graph.Grammar.Tokens)))
	s.most = min(maxSummaryPairs, pairsPerState*len(net.States))
	s.summaries = s
	return s
}

// attach gives a callPair its summary, which it starts if need be.
func (s *summaries) attach(j *callPair) {
	a, b := j.calls[0].Callee, j.calls[1].Callee
	key := summaryKey{[2]flat.StateID{min(a, b), max(a, b)}, s.net.Relevant(j.from.guard, a, b), j.from.depth}
	if a > b {
		j.flip = 1
	}
	sum := s.table[key]
	if sum == nil {
		g := s.net.Graph.Grammar
		sum = &summary{summaryKey: key, overhang: [2]facts.Tokens{facts.NewTokens(g), facts.NewTokens(g)}, seen: map[uint64][]flat.GuardID{}}
		s.table[key] = sum
		stacks := [2]flat.StackID{s.net.Push(key.callees[0], flat.Bottom), s.net.Push(key.callees[1], flat.Bottom)}
		s.add(item{pair: pair{stacks: stacks, guard: key.guard, depth: key.depth}, within: sum})
	}
	j.summary = sum
}

func (s *summaries) add(it item) {
	sum := it.within
	a, b := s.net.Stack(it.stacks[0]), s.net.Stack(it.stacks[1])
	if sum.stopped || !a.Empty && !b.Empty && !a.First.MeetsBoth(b.First, s.net.Guard(it.guard).Allow) {
		return
	}
	key := uint64(it.stacks[0])<<34 | uint64(it.stacks[1])<<4 | uint64(it.depth&15) // a map is much faster on one word
	guards := sum.seen[key]
	if slices.ContainsFunc(guards, func(g flat.GuardID) bool { return s.net.Weaker(g, it.guard) }) {
		return
	}
	sum.seen[key] = append(guards, it.guard)
	sum.size++
	if sum.size > s.most {
		s.stop(sum)
		return
	}
	s.queue.push(it, it.length+max(a.Length, b.Length))
}

// stop gives up following a summary's pairs. Outlines bound it if its rules are
// rules indeed, and not frames, which may lie within brackets.
func (s *summaries) stop(sum *summary) {
	s.notify(sum)
	sum.stopped, sum.seen = true, nil
	sum.failed = s.brackets == nil || !s.brackets.Balanced(sum.callees[0]) || !s.brackets.Balanced(sum.callees[1])
	if sum.failed {
		return
	}
	bound, finished := s.brackets.Overlap(sum.callees[0], sum.callees[1], s.net.Guard(sum.guard).Allow, outlineBudget)
	s.steps, sum.failed = s.steps+bound.Steps, !finished
	for side, overhang := range bound.Overhang {
		sum.overhang[side].AddAll(overhang)
	}
	if bound.Together && !slices.ContainsFunc(sum.endings, func(it item) bool { return it.guard == flat.Open }) {
		sum.endings = append(sum.endings, item{})
	}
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

// consult moves a callPair on. One that starts from a decision first lets every summary settle.
func (s *summaries) consult(w *walker, j *callPair) {
	if s.spent {
		j.enter(w, 0)
		return
	}
	s.attach(j)
	if j.from.within != nil {
		j.summary.waiting = append(j.summary.waiting, j)
	} else {
		s.settle()
	}
	s.apply(w, j)
}

func (s *summaries) settle() {
	for len(s.changed) > 0 || s.queue.len() > 0 {
		if s.steps > s.budget {
			s.spent = true
			return
		}
		if len(s.changed) == 0 {
			if it := s.queue.pop(); !it.within.stopped {
				s.step(it)
			}
			continue
		}
		sum := s.changed[0]
		s.changed = s.changed[1:]
		s.steps += len(sum.waiting) / 4
		for _, j := range sum.waiting {
			if !j.entered && !j.from.within.stopped {
				s.apply(&s.walker, j)
			}
		}
	}
}

// apply acts on all that a callPair's summary says so far.
func (s *summaries) apply(w *walker, j *callPair) {
	sum := j.summary
	if sum.failed || s.spent {
		j.enter(w, 0)
		return
	}
	rests := [2]flat.StackID{s.net.Push(j.calls[0].To, j.below[0]), s.net.Push(j.calls[1].To, j.below[1])}
	outer := j.from.within
	for side := range rests {
		overhang, rest := sum.overhang[side^j.flip], s.net.Stack(rests[1-side])
		beyond := s.net.EndsBefore(rests[1-side], overhang)
		if overhang.Meets(rest.First) || outer == nil && beyond.Meets(s.net.Contexts[j.from.context].Follow) {
			j.enter(w, side)
			return
		}
		if outer != nil && outer.overhang[side].AddAll(beyond) {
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
func (j *callPair) enter(w *walker, side int) {
	j.entered = true
	held := w.net.Push(w.net.Only(j.calls[1-side]), j.below[1-side])
	w.add(j.from.with(side, w.net.Enter(j.calls[side], j.below[side], w.repeats)).with(1-side, held))
}
