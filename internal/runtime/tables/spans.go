package tables

import (
	"slices"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/output"
	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// Patch settles the records that were waiting for the next token, which is the awaited one of that number, from 1. With 0 it is none of them.
func (r *Records) Patch(records []Record, awaited uint16) {
	for i := range records {
		if code := records[i].Style; code >= firstMeaning {
			next := r.meanings.View()[code-firstMeaning].next
			if len(next) > 0 {
				records[i].Style = next[min(int(awaited-1), len(next)-1)]
			}
		}
	}
}

// Waits reports whether a record's colour depends on the next token.
func (r *Records) Waits(record Record) bool {
	return record.Style >= firstMeaning && len(r.meanings.View()[record.Style-firstMeaning].next) > 0
}

// unknownCase is the case of a late machine that has not ended.
const unknownCase = -1

// A caseStack follows the late machines while records are read backwards.
type caseStack struct {
	current int32
	outer   []int32
	unended int // the machines that have not ended, and whose starts are still to come
}

func (s *caseStack) undo(steps []lateMap) {
	for i := len(steps) - 1; i >= 0; i-- {
		step := &steps[i]
		if step.kind == lateEnd {
			s.outer = append(s.outer, s.current)
		}
		switch {
		case step.kind == lateBegin && len(s.outer) == 0:
			s.current = unknownCase
			s.unended--
		case step.kind == lateBegin:
			s.current, s.outer = s.outer[len(s.outer)-1], s.outer[:len(s.outer)-1]
		case len(step.before) == 1:
			s.current = step.before[0]
		case uint(s.current) < uint(len(step.before)):
			s.current = step.before[s.current]
		default:
			s.current = unknownCase
		}
	}
}

// pass moves back over a record, and returns the case of its token, or unknownCase.
func (s *caseStack) pass(m *meaning) int32 {
	s.undo(m.late[m.lateAfter:])
	held := s.current
	s.undo(m.late[:m.lateAfter])
	return held
}

// Settled returns how many of all the records so far come before the first whose colour
// depends on a late machine that has not ended. There are at most so many of those.
func (r *Records) Settled(records []Record, unended int) int {
	meanings, settled := r.meanings.View(), len(records)
	cases := caseStack{unknownCase, make([]int32, 0, 32), unended}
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

func (r *Records) styleOf(c *colour, text []byte) table.StyleID {
	if c.texts == nil {
		return c.style
	}
	return r.styleByText(c, text)
}

func (r *Records) styleByText(c *colour, text []byte) table.StyleID {
	matches := r.texts.Whole(c.texts, text)
	if len(matches) == 0 {
		return c.style
	}
	i := slices.IndexFunc(c.selectors, func(id int32) bool { return slices.Contains(matches, lex.Candidate{Token: table.TokenID(id)}) })
	return r.net.Styles[r.net.Grammar.Selectors[c.selectors[i]].Style]
}

// HasText reports whether a text is one that a selector asks for. The records must be for spans.
func (r *Records) HasText(selector int, text []byte) bool {
	return len(r.net.Grammar.Selectors[selector].Text) == 0 || r.texts.Matches(table.TokenID(selector), text)
}

// Spans turns the first few of all the records so far, which must be final, into spans where they lie.
// It works backwards, since the end of a late machine tells the colours within it.
func (r *Records) Spans(records []Record, final int, text []byte) []output.Span {
	meanings, cases := r.meanings.View(), caseStack{current: unknownCase, outer: make([]int32, 0, 32)}
	for _, record := range slices.Backward(records[final:]) {
		if record.Style >= firstMeaning {
			cases.pass(&meanings[record.Style-firstMeaning])
		}
	}
	first := final
	for _, record := range slices.Backward(records[:final]) {
		if record.Style >= firstMeaning {
			m, held := &meanings[record.Style-firstMeaning], cases.current
			if len(m.late) > 0 {
				held = cases.pass(m)
			}
			record.Style = m.style
			if len(m.colours) > 0 {
				record.Style = r.styleOf(&m.colours[min(int(max(held, 0)), len(m.colours)-1)], text[record.Start:record.End])
			}
		}
		records[first-1] = record
		first -= int(store.Bit(record.Style != 0) & store.Bit(record.End > record.Start))
	}
	return records[first:final:final]
}

// Marks appends the marks of some records.
func (r *Records) Marks(marks []output.Mark, records []Record) []output.Mark {
	if len(r.net.Grammar.Embeds) == 0 {
		return marks
	}
	meanings := r.meanings.View()
	for _, record := range records {
		if record.Style < firstMeaning {
			continue
		}
		for _, mark := range meanings[record.Style-firstMeaning].marks {
			mark.Start, mark.End = record.Start, record.End
			marks = append(marks, mark)
		}
	}
	return marks
}
