package tables

import (
	"gzl/internal/runtime/network"
	"gzl/internal/table"
)

// restack divides the frames that are left after a shift into places to push and the place to go to.
func (p *plan) restack(act *Action) {
	f := p.filler
	old := len(p.trim(p.frames[:p.old]))
	frames := append(p.frames[:old], p.trim(p.frames[p.old:])...)
	mode := p.net.Layout.Modes[p.token]
	if len(frames) == 0 {
		act.Depth = -1
		if mode != network.InLine {
			act.Then = f.Columns.mode + Column(mode)
		}
		return
	}
	seal, start := p.seal(frames, old), 0
	for _, cut := range [...]int{min(old, seal), max(old, seal)} {
		if cut <= start || cut >= len(frames) {
			continue
		}
		pushed := f.segment(frames[start:cut], frames[start].Below)
		act.Push[act.Depth] = f.place(f.Parse, placeKey{Segment: pushed})
		act.Depth++
		start = cut
	}
	if act.Depth == 1 && f.Parse.Place(act.Push[0]).Segment.Finished {
		act.Op = Repeat
	}
	act.Next = f.place(f.Parse, placeKey{Segment: f.segment(frames[start:], frames[start].Below), Mode: mode})
}

// trim drops what frames need not remember if their ends leave no record: a tail call leaves no frame.
func (p *plan) trim(frames []Frame) []Frame {
	kept := frames[:0]
	for _, frame := range frames {
		if p.filler.colours() && frame.late == 0 && !frame.region {
			frame.State = p.net.Canonical(frame.State)
			if p.net.Final(frame.State) {
				continue
			}
		}
		kept = append(kept, frame)
	}
	return kept
}

// seal finds the topmost frame that is inside brackets of its own, makes it
// forget what lies beneath, and returns its index. Then the places within a block
// are the same wherever the block stands: fewer to build, and more for an editor to reuse.
func (p *plan) seal(frames []Frame, old int) int {
	for i := len(frames) - 1; i >= 0; i-- {
		if !p.filler.sealing.isSealed(p.net, frames[i].State) {
			continue
		}
		frames[i].Below = p.filler.sets.Unknown
		// Callers that will end with it stay with it, and so take no place on the stack.
		for ; i > 0 && i != old && p.net.Final(frames[i-1].State); i-- {
			frames[i-1].Below = p.filler.sets.Unknown
		}
		return i
	}
	return 0
}

// sealing remembers which states are sealed: a frame there can go on for long, and can
// only end by shifting a last token. Until then, nothing depends on the frames beneath it.
type sealing struct {
	known, sealed []bool
	seenFrom      []table.StateID // by state: one more than the state whose search last reached it
}

func (s *sealing) isSealed(n *network.Network, state table.StateID) bool {
	if s.known == nil {
		s.known, s.sealed = make([]bool, len(n.States)), make([]bool, len(n.States))
		s.seenFrom = make([]table.StateID, len(n.States))
	}
	if !s.known[state] {
		s.known[state] = true
		s.sealed[state] = s.endsByShifting(n, state)
	}
	return s.sealed[state]
}

func (s *sealing) endsByShifting(n *network.Network, from table.StateID) (long bool) {
	work := append(make([]table.StateID, 0, 16), from)
	s.seenFrom[from] = from + 1
	for i := 0; i < len(work); i++ {
		for _, o := range n.States[work[i]].Options {
			next := n.Canonical(o.To)
			switch {
			case o.Kind == table.Return:
				return false
			case o.Kind == table.Shift && n.Final(next):
				if table.TokenID(o.Symbol) == table.EOF || table.TokenID(o.Symbol) == n.Stop {
					return false
				}
			case s.seenFrom[next] != from+1:
				s.seenFrom[next] = from + 1
				work = append(work, next)
				long = long || o.Kind == table.Call
			default:
				long = true
			}
		}
	}
	return long
}
