package flat

import (
	"slices"

	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/graph"
	"gzl/internal/bitset"
)

// A StackID names a list of states: the current one, then the frames to return to. Equal stacks have equal IDs.
type StackID int32

// Bottom is the stack with no states.
const Bottom StackID = 0

// A Stack is a state on top of a shorter stack. The other fields are as for a State.
type Stack struct {
	Top         StateID
	Below       StackID
	First       facts.Tokens
	Length      int32
	Empty       bool
	SurelyEmpty bool
}

type stackTable struct {
	stacks  []Stack
	stackID map[uint64]StackID
	runs    map[string]StateID
}

func (n *Net) initStacks() {
	n.stackTable = stackTable{
		stacks:  []Stack{{First: n.none, Empty: true, SurelyEmpty: true}},
		stackID: map[uint64]StackID{},
		runs:    map[string]StateID{},
	}
}

// Stack returns a stack, which must not be changed.
func (n *Net) Stack(id StackID) *Stack { return &n.stacks[id] }

// Push puts a state on a stack. Done leaves no frame, so a tail call costs nothing.
func (n *Net) Push(top StateID, below StackID) StackID {
	if top == Done {
		return below
	}
	key := uint64(top)<<32 | uint64(below)
	id, known := n.stackID[key]
	if known {
		return id
	}
	state, rest := n.States[top], &n.stacks[below]
	s := Stack{
		Top: top, Below: below, First: state.First, Length: min(int32(state.Length)+rest.Length, facts.Endless),
		Empty: state.Empty && rest.Empty, SurelyEmpty: state.SurelyEmpty && rest.SurelyEmpty,
	}
	if state.Empty {
		s.First = state.First.Union(rest.First)
	}
	id = StackID(len(n.stacks))
	n.stacks, n.stackID[key] = append(n.stacks, s), id
	return id
}

// Frames lists a stack's states, from the top.
func (n *Net) Frames(id StackID) []StateID {
	var frames []StateID
	for ; id != Bottom; id = n.stacks[id].Below {
		frames = append(frames, n.stacks[id].Top)
	}
	return frames
}

// Count returns how often a frame is on a stack.
func (n *Net) Count(frame StateID, id StackID) (count int) {
	for ; id != Bottom; id = n.stacks[id].Below {
		count += int(bit(n.stacks[id].Top == frame))
	}
	return count
}

// Exact is the number of repeats at which PushFrame never widens.
const Exact = 0

// PushFrame is Push, but keeps the set of stacks finite. Once a frame is on the stack
// repeats times, the frames down to it become one state that stands for any run
// of them. The stack then matches all that it did, and possibly more.
func (n *Net) PushFrame(frame StateID, below StackID, repeats int) StackID {
	if repeats == Exact || frame == Done {
		return n.Push(frame, below)
	}
	pushed := n.framesOf(frame)
	count, nearest, run := 0, Bottom, Bottom
	for id := below; id != Bottom; id = n.stacks[id].Below {
		top := n.stacks[id].Top
		switch {
		case top == frame && n.States[top].members == nil:
			count++
			if count == 1 {
				nearest = id
			}
		case slices.ContainsFunc(n.States[top].members, func(m StateID) bool { return slices.Contains(pushed, m) }):
			run = id
		}
	}
	if run == Bottom && count >= repeats {
		run = nearest
	}
	if run == Bottom {
		return n.Push(frame, below)
	}
	members, rest := slices.Clone(pushed), n.stacks[run].Below
	for id := below; id != rest; id = n.stacks[id].Below {
		members = append(members, n.framesOf(n.stacks[id].Top)...)
	}
	widened := n.Push(n.anyRun(members), rest)
	if n.States[frame].members != nil {
		return widened
	}
	return n.Push(frame, widened)
}

func (n *Net) framesOf(frame StateID) []StateID {
	if members := n.States[frame].members; members != nil {
		return members
	}
	return []StateID{frame}
}

// anyRun returns the state that matches any number of the members, in any order.
func (n *Net) anyRun(members []StateID) StateID {
	slices.Sort(members)
	members = slices.Compact(members)
	key := bitset.AppendKey(nil, members...)
	id, known := n.runs[string(key)]
	if !known {
		s := &State{Ends: true, members: members}
		for _, member := range members {
			s.Moves = append(s.Moves, Move{Kind: graph.Call, Callee: member, To: StateID(len(n.States))})
		}
		id = n.add(s)
		n.runs[string(key)] = id
	}
	return id
}

// Enter returns the stack after a Call, given what lay below the state that made it.
func (n *Net) Enter(call Move, below StackID, repeats int) StackID {
	return n.Push(call.Callee, n.PushFrame(call.To, below, repeats))
}

// Underlay puts a frame beneath a stack, widening as PushFrame does.
func (n *Net) Underlay(id StackID, frame StateID, repeats int) StackID {
	if frame == Done {
		return id
	}
	stack := n.Push(frame, Bottom)
	for i, above := range slices.Backward(n.Frames(id)) {
		if i == 0 && n.States[above].members == nil {
			return n.Push(above, stack)
		}
		stack = n.PushFrame(above, stack, repeats)
	}
	return stack
}

// Covers reports whether wide is narrow with frames added that can surely finish
// empty, so that it matches all that narrow does.
func (n *Net) Covers(wide, narrow StackID) bool {
	for wide != narrow {
		w := &n.stacks[wide]
		switch {
		case wide == Bottom:
			return false
		case narrow != Bottom && w.Top == n.stacks[narrow].Top:
			narrow = n.stacks[narrow].Below
		case !n.States[w.Top].SurelyEmpty:
			return false
		}
		wide = w.Below
	}
	return true
}
