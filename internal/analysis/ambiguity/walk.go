package ambiguity

import (
	"slices"

	"gzl/internal/analysis/flat"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
)

// A pair is two parses that have read the same tokens. They share what is still
// unknown of the stack beneath them, and what predicates say of the text to come.
type pair struct {
	stacks  [2]flat.StackID
	guard   flat.GuardID
	context flat.ContextID  // unused within a summary
	depth   int32           // how many more brackets it goes into, if its walker steps over any
	last    grammar.TokenID // the token just read, if its walker avoids fusions; grammar.EOF for none
	novel   bool            // it has read a token that is not among its walker's shown ones
}

// A trail records how a pair was reached, last step first.
type trail struct {
	before *trail
	token  grammar.TokenID // read by both, or grammar.NoToken
	inner  *trail          // what both read within a summary
	caller *flat.Caller    // chosen for the unknown stack
	ways   *[2][]int       // of the first step: the options that each parse takes from the decision
}

// An item is a pair waiting for its turn.
type item struct {
	pair
	length int32 // of the text so far, callers included
	trail  *trail
	within *summary // nil for a pair that starts from a decision
}

// A walker moves pairs on, shortest text first. With repeats set it widens stacks and uses
// summaries, so that it ends and meets at least where real parses do; without, it is exact.
type walker struct {
	net       *flat.Net
	repeats   int
	summaries *summaries     // nil if it uses none
	brackets  *flat.Brackets // nil if it goes into them all
	queue     queue
	best      map[pair]int32
	steps     int
	shown     map[grammar.TokenID]bool        // if not nil, only a text with some other token will do
	fuses     func(a, b grammar.TokenID) bool // if not nil, no text has two tokens in a row for which it holds
}

// add queues a pair, unless its parses cannot agree on a next token.
func (w *walker) add(it item) {
	w.steps++
	if it.guard == flat.Impossible {
		return
	}
	if it.within != nil {
		w.summaries.add(it)
		return
	}
	a, b := w.net.Stack(it.stacks[0]), w.net.Stack(it.stacks[1])
	if !w.meeting(it.pair) {
		allow := w.net.Guard(it.guard).Allow
		follow := w.net.Contexts[it.context].Follow
		agree := a.First.MeetsBoth(b.First, allow) || a.Empty && b.First.MeetsBoth(follow, allow) ||
			b.Empty && a.First.MeetsBoth(follow, allow) || a.Empty && b.Empty && follow.Meets(allow)
		if !agree {
			return
		}
		if best, known := w.best[it.pair]; known && best <= it.length {
			return
		}
		w.best[it.pair] = it.length
	}
	w.queue.push(it, it.length+max(a.Length, b.Length)+int32(w.net.Contexts[it.context].Length))
}

// meeting reports whether any way to finish one parse finishes the other.
func (w *walker) meeting(p pair) bool { return p.stacks[0] == p.stacks[1] && p.guard == flat.Open }

// next returns the next pair whose parses meet, if there is one within budget steps in all.
func (w *walker) next(budget int) (item, bool) {
	for w.queue.len() > 0 && w.steps < budget {
		it := w.queue.pop()
		if w.meeting(it.pair) && (it.novel || w.shown == nil) {
			return it, true
		}
		if w.best[it.pair] == it.length {
			w.step(it)
		}
	}
	return item{}, false
}

// with returns the item with one side's stack replaced.
func (it item) with(side int, stack flat.StackID) item {
	it.stacks[side] = stack
	return it
}

// step queues all the pairs that follow from one. The first side settles on a move
// that reads before the second stirs, since the order of their other moves makes no odds.
func (w *walker) step(it item) {
	var stacks [2]flat.Stack
	reading := true
	for side, id := range it.stacks {
		if id == flat.Bottom {
			continue
		}
		stacks[side] = *w.net.Stack(id)
		w.readNothing(it, side, stacks[side])
		top, reads := w.net.OnlyReads(stacks[side].Top)
		if side == 0 && it.stacks[1] != flat.Bottom {
			if !reads {
				return
			}
			it.stacks[0] = w.net.Push(top, stacks[0].Below)
		}
		stacks[side].Top, reading = top, reads
	}
	switch {
	case it.stacks[0] != flat.Bottom && it.stacks[1] != flat.Bottom:
		if reading {
			w.shiftBoth(it, stacks)
			w.call(it, stacks)
		}
	case it.within != nil:
		w.summaries.finish(it)
	default:
		w.chooseCaller(it)
	}
}

// readNothing returns, passes a Test, or if the other side has ended enters a rule that can be empty.
func (w *walker) readNothing(it item, side int, stack flat.Stack) {
	state := w.net.States[stack.Top]
	if state.Ends {
		w.add(it.with(side, stack.Below))
	}
	_, others := state.Shifts()
	for _, m := range others {
		if m.Kind == graph.Test {
			next := it.with(side, w.net.Push(m.To, stack.Below))
			next.guard = w.net.Pass(it.guard, m)
			w.add(next)
		} else if it.stacks[1-side] == flat.Bottom && w.net.States[m.Callee].Empty {
			w.add(it.with(side, w.net.Enter(m, stack.Below, w.repeats)))
		}
	}
}

// shiftBoth goes backwards, so that of equally short texts the one with the earliest tokens is tried first.
func (w *walker) shiftBoth(it item, stacks [2]flat.Stack) {
	left, _ := w.net.States[stacks[0].Top].Shifts()
	right, _ := w.net.States[stacks[1].Top].Shifts()
	matched := 0
	for len(left) > 0 && len(right) > 0 {
		j := len(left) - 1
		a := left[j]
		if last := right[len(right)-1].Token; last != a.Token {
			left, right = upTo(left, last), upTo(right, a.Token)
			continue
		}
		for i := len(right) - 1; i >= 0 && right[i].Token == a.Token; i-- {
			if i == 0 || j == 0 || !w.standsIn(it, [2]flat.Move{left[j-1], right[i-1]}, [2]flat.Move{a, right[i]}, stacks) {
				w.shift(it, a, right[i], stacks)
			}
		}
		left, matched = left[:j], matched+1
	}
	w.steps += matched / 32
}

// upTo drops the Shifts of tokens after one. A list of keywords can have thousands.
func upTo(shifts []flat.Move, token grammar.TokenID) []flat.Move {
	for range 4 { // most lists are nearly alike
		if len(shifts) == 0 || shifts[len(shifts)-1].Token <= token {
			return shifts
		}
		shifts = shifts[:len(shifts)-1]
	}
	end, _ := slices.BinarySearchFunc(shifts, token+1, func(m flat.Move, t grammar.TokenID) int { return int(m.Token - t) })
	return shifts[:end]
}

// standsIn reports whether an earlier token leads to the same pair as a later one. Only the first
// way to a pair is kept, unless it is a meeting, and an example reads best with the earlier token.
func (w *walker) standsIn(it item, earlier, later [2]flat.Move, stacks [2]flat.Stack) bool {
	meets := it.within == nil && later[0].To == later[1].To && stacks[0].Below == stacks[1].Below
	plain := w.brackets == nil || w.brackets.Change(earlier[0].Token) == 0 && w.brackets.Change(later[0].Token) == 0
	return it.guard == flat.Open && w.fuses == nil && plain && !meets &&
		earlier[0].Token == earlier[1].Token && earlier[0].To == later[0].To && earlier[1].To == later[1].To
}

func (w *walker) shift(it item, a, b flat.Move, stacks [2]flat.Stack) {
	if w.fuses != nil {
		if w.fuses(it.last, a.Token) {
			return
		}
		it.last = a.Token
	}
	it.stacks = [2]flat.StackID{w.net.Push(a.To, stacks[0].Below), w.net.Push(b.To, stacks[1].Below)}
	it.guard, it.length = w.net.Shift(it.guard, a.Token), it.length+1
	it.trail = &trail{before: it.trail, token: a.Token}
	it.novel = it.novel || w.shown != nil && !w.shown[a.Token]
	if w.brackets != nil {
		it.depth = min(it.depth-int32(w.brackets.Change(a.Token)), maxDepth)
	}
	if it.depth >= 0 || it.guard == flat.Impossible || w.mustClose(it) {
		w.add(it)
		return
	}
	it.guard = flat.Open
	for _, closeA := range w.brackets.Closes(a) {
		for _, closeB := range w.brackets.Closes(b) {
			if closeA.Token == closeB.Token {
				w.shift(it, closeA, closeB, stacks)
			}
		}
	}
}

// mustClose reports whether predicates leave nothing to step over in the bracket just opened.
func (w *walker) mustClose(it item) bool {
	if it.guard == flat.Open {
		return false
	}
	for token := range w.net.Stack(it.stacks[0]).First.Common(w.net.Guard(it.guard).Allow).All() {
		if w.brackets.Change(token) >= 0 {
			return false
		}
	}
	return true
}

// call pairs each side's Calls with the other's Shifts, and with its Calls. Neither has other moves left.
func (w *walker) call(it item, stacks [2]flat.Stack) {
	var calls [2][]flat.Move
	allow := w.net.Guard(it.guard).Allow
	for side, stack := range stacks {
		other := stacks[1-side]
		_, moves := w.net.States[stack.Top].Shifts()
		shifts, _ := w.net.States[other.Top].Shifts()
		for _, m := range slices.Backward(moves) {
			callee := w.net.States[m.Callee]
			if !callee.Empty && !callee.First.MeetsBoth(w.net.States[other.Top].First, allow) && !w.callsEmpty(other.Top) {
				continue
			}
			calls[side] = append(calls[side], m)
			if len(shifts) == 0 {
				continue
			}
			if only := w.net.OnlyShifts(other.Top); callee.Empty || callee.First.Meets(w.net.States[only].First) {
				w.add(it.with(side, w.net.Enter(m, stack.Below, w.repeats)).with(1-side, w.net.Push(only, other.Below)))
			}
		}
	}
	for _, a := range calls[0] {
		w.steps += len(calls[1]) / 8
		for _, b := range calls[1] {
			x, y := w.net.States[a.Callee], w.net.States[b.Callee]
			if x.Empty || y.Empty || x.First.MeetsBoth(y.First, allow) {
				w.callBoth(&callPair{from: it, calls: [2]flat.Move{a, b}, below: [2]flat.StackID{stacks[0].Below, stacks[1].Below}})
			}
		}
	}
}

// callsEmpty reports whether a state can return with no token by way of a Call.
func (w *walker) callsEmpty(id flat.StateID) bool {
	state := w.net.States[id]
	if !state.Empty {
		return false
	}
	_, moves := state.Shifts()
	for _, m := range moves {
		if m.Kind == graph.Call && w.net.States[m.Callee].Empty {
			return true
		}
	}
	return false
}

// A callPair is a pair in which both parses make a Call.
type callPair struct {
	from    item
	calls   [2]flat.Move
	below   [2]flat.StackID
	summary *summary
	flip    int  // 1 if the summary has the sides the other way round
	skipped int  // how many of its summary's endings it has gone on from
	entered bool // it has gone into a callee, which covers everything
}

func (w *walker) callBoth(j *callPair) {
	if w.summaries != nil {
		w.summaries.consult(w, j)
		return
	}
	w.add(j.from.with(0, w.net.Enter(j.calls[0], j.below[0], w.repeats)).with(1, w.net.Enter(j.calls[1], j.below[1], w.repeats)))
}

// chooseCaller puts each frame that the unknown stack can have on top beneath both parses.
func (w *walker) chooseCaller(it item) {
	callers := w.net.Contexts[it.context].Callers
	a, b := *w.net.Stack(it.stacks[0]), *w.net.Stack(it.stacks[1])
	for i := range callers {
		caller := &callers[i]
		frame := w.net.States[caller.Frame]
		if !frame.Empty && (!a.Empty || !b.Empty) && !frame.First.Meets(a.First) && !frame.First.Meets(b.First) {
			continue
		}
		next := it
		for side, stack := range it.stacks {
			w.steps += len(w.net.Frames(stack)) / 32 // Underlay copies the stack, which can grow with each caller
			next.stacks[side] = w.net.Underlay(stack, caller.Frame, w.repeats)
		}
		next.context, next.length = caller.Context, it.length+int32(w.net.Paths.LeadLength(caller.Site.From))
		next.trail = &trail{before: it.trail, token: grammar.NoToken, caller: caller}
		w.add(next)
	}
}
