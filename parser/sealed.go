package parser

import "gzl/internal/table"

// sealed reports whether a frame in state s can go on for long, and can only end
// by shifting a last token. Until then, nothing depends on the frames beneath it.
func (e *engine) sealed(s stateID) bool {
	if e.seals[s] == 0 {
		e.seals[s] = 1 + uint8(bit(e.endsByShifting(s)))
	}
	return e.seals[s] == 2
}

func (e *engine) endsByShifting(from stateID) (long bool) {
	// A state has been seen from here if its mark is this one.
	work, mark := append(make([]stateID, 0, 16), from), from+1
	e.marks[from] = mark
	for i := 0; i < len(work); i++ {
		for _, o := range e.states[work[i]].Options {
			switch next := e.canon[o.To]; {
			case o.Kind == table.Return:
				return false
			case o.Kind == table.Shift && e.final(next):
				if TokenID(o.Symbol) == table.EOF || TokenID(o.Symbol) == e.stop {
					return false
				}
			case e.marks[next] != mark:
				e.marks[next], work = mark, append(work, next)
				long = long || o.Kind == table.Call
			default:
				long = true
			}
		}
	}
	return long
}

// reachesUnread reports whether lookahead has left a sealed frame, and must read the real stack to know what can follow.
func (e *engine) reachesUnread(p *prospect) bool {
	if p.base != e.unread {
		return false
	}
	for _, set := range p.options {
		if e.setFollow(set, e.unread).tokens.has(e.stop) {
			return true
		}
	}
	return false
}
