package predict

import "gzl/internal/table"

// In `e -> e "+" e !"=" %sum | e "*" e !"=" %product`, the frame beneath an
// operand waits at the predicate, not at its loop. If every way round the loop
// ends with that predicate, two such frames in a row still accept no more than
// one, so precedence climbing holds.
type guardedLoop struct {
	loopKey
	entry table.StateID // stands for all the states that reach corner under guard
}

type loopKey struct {
	corner table.StateID
	guard  Guard
}

// LoopOf returns the state of the left-recursive loop that a state waits before, or else the state itself.
func (s *Sets) LoopOf(state table.StateID) table.StateID { return s.guardedLoop(state).corner }

func (s *Sets) guardedLoop(state table.StateID) guardedLoop {
	key := s.pastTests(state)
	if key.guard != 0 && s.net.States[key.corner].Ranked && s.net.Loops(key.corner) {
		entry, known := s.loopEntries[key]
		if !known {
			entry = table.None
			if s.guardsEveryRound(key) {
				entry = state
			}
			s.loopEntries[key] = entry
		}
		if entry != table.None {
			return guardedLoop{key, entry}
		}
	}
	return guardedLoop{loopKey{state, 0}, state}
}

// maxTestsInARow ends a cycle of predicates, which only a damaged file has.
const maxTestsInARow = 1000

// pastTests follows the predicates that a state cannot avoid.
func (s *Sets) pastTests(state table.StateID) loopKey {
	key := loopKey{corner: state}
	for range maxTestsInARow {
		options := s.net.States[key.corner].Options
		if len(options) != 1 {
			break
		}
		test, ok := TestOf(&options[0])
		if !ok {
			break
		}
		key = loopKey{s.net.Canonical(options[0].To), s.both(key.guard, s.guardOf(test))}
	}
	return key
}

// guardsEveryRound reports whether each path from a corner back to it ends with the guard.
func (s *Sets) guardsEveryRound(loop loopKey) bool {
	work, seen := []table.StateID{loop.corner}, map[table.StateID]bool{}
	for i := 0; i < len(work); i++ {
		for _, o := range s.net.States[work[i]].Options {
			if o.Kind == table.Return {
				continue
			}
			next := s.net.Canonical(o.To)
			if next == loop.corner {
				return false
			}
			if !seen[next] && s.pastTests(next) != loop {
				seen[next] = true
				work = append(work, next)
			}
		}
	}
	return true
}
