package parser

import "gzl/internal/table"

// In `e -> e "+" e !"=" %sum | e "*" e !"=" %product`, the frame beneath an
// operand waits at the predicate, not at its loop. If every way round the loop
// ends with that predicate, two such frames in a row still accept no more than
// one, so precedence climbing holds.
type guardedLoop struct {
	loopKey
	entry stateID // stands for all the states that reach corner under guard
}

type loopKey struct {
	corner stateID
	guard  guard
}

// guardedLoop returns the loop that s waits before. If there is none, its corner is s and it has no guard.
func (e *engine) guardedLoop(s stateID) guardedLoop {
	key := e.pastTests(s)
	if key.guard != 0 && e.states[key.corner].Ranked && e.loops(key.corner) {
		entry, known := e.entrances[key]
		if !known {
			if entry = s; !e.guardsEveryRound(key) {
				entry = table.None
			}
			e.entrances[key] = entry
		}
		if entry != table.None {
			return guardedLoop{key, entry}
		}
	}
	return guardedLoop{loopKey{s, 0}, s}
}

// pastTests follows the predicates that s cannot avoid.
func (e *engine) pastTests(s stateID) loopKey {
	key := loopKey{corner: s}
	for range maxAnswers {
		options := e.states[key.corner].Options
		if len(options) != 1 || !isTest(options[0].Kind) {
			break
		}
		key = loopKey{e.canon[options[0].To], e.both(key.guard, e.guardOf([]test{testOf(&options[0])}))}
	}
	return key
}

func isTest(k table.Kind) bool { return k == table.Ahead || k == table.AtBreak || k == table.AtEnd }

// guardsEveryRound reports whether each path from a corner back to it ends with the guard.
func (e *engine) guardsEveryRound(loop loopKey) bool {
	work, seen := []stateID{loop.corner}, map[stateID]bool{}
	for i := 0; i < len(work); i++ {
		for _, o := range e.states[work[i]].Options {
			if o.Kind == table.Return {
				continue
			}
			next := e.canon[o.To]
			if next == loop.corner {
				return false
			}
			if !seen[next] && e.pastTests(next) != loop {
				seen[next], work = true, append(work, next)
			}
		}
	}
	return true
}
