package tables

import (
	"slices"

	"gzl/internal/runtime/paint"
)

// A lateStep is a step of a machine whose colours depend on what will wrap its nodes. See paint.Cases.
type lateStep struct {
	kind  lateKind
	cases paint.Cases
}

type lateKind uint8

const (
	lateBegin lateKind = iota
	lateWrap
	lateEnd
	lateToken // the record's token is read here; a record without this step has it first
)

// A lateMap is a lateStep with its map from the case after it to the case before.
type lateMap struct {
	kind   lateKind
	before []int32
}

// lateMaps returns the maps of some steps, from the last to the first.
func lateMaps(p *paint.Painter, steps []lateStep) (maps []lateMap) {
	for _, step := range slices.Backward(steps) {
		m := lateMap{kind: step.kind}
		if step.cases != 0 {
			m.before = p.List(step.cases)
		}
		maps = append(maps, m)
	}
	return maps
}

// unknownCase is the case of a late machine that has not ended.
const unknownCase = -1

// A caseStack follows the late machines while records are read backwards.
type caseStack struct {
	current int32
	outer   []int32
	unended int // the machines that have not ended, and whose starts are still to come
}

// pass moves back over a record, and returns the case of its token, or unknownCase.
func (s *caseStack) pass(m *meaning) int32 {
	current, held, hasHeld := s.current, int32(0), false
	for i := range m.late {
		step := &m.late[i]
		switch step.kind {
		case lateToken:
			held, hasHeld = current, true
		case lateBegin:
			current = unknownCase
			if n := len(s.outer); n > 0 {
				current, s.outer = s.outer[n-1], s.outer[:n-1]
			} else {
				s.unended--
			}
		case lateEnd:
			s.outer = append(s.outer, current)
			current = step.caseBefore(current)
		case lateWrap:
			current = step.caseBefore(current)
		}
	}
	s.current = current
	if !hasHeld {
		return current
	}
	return held
}

func (m *lateMap) caseBefore(after int32) int32 {
	switch {
	case len(m.before) == 1:
		return m.before[0]
	case uint(after) < uint(len(m.before)):
		return m.before[after]
	}
	return unknownCase
}

// Settled returns how many of all the records so far come before the first whose colour
// depends on a late machine that has not ended. There are at most so many of those.
func (r *Records) Settled(records []Record, unended int) int {
	meanings, settled := r.meanings.View(), len(records)
	cases := caseStack{current: unknownCase, unended: unended}
	for i := len(records) - 1; i >= 0 && cases.unended > 0; i-- {
		if code := records[i].Style; code >= firstMeaning {
			m := &meanings[code-firstMeaning]
			if held := cases.pass(m); len(m.colours) > 1 && uint(held) >= uint(len(m.colours)) {
				settled = i
			}
		}
	}
	return settled
}
