package tables

import (
	"slices"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/output"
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

// A caseStack follows the late machines that are open while records are read backwards.
type caseStack struct {
	current int32
	outer   []int32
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

// ResolveLate returns how many records come before the first whose colour depends on a late machine that has not ended.
// It must be given all the records so far. The first few, which must be final, get their styles in place.
func (r *Records) ResolveLate(records []Record, text []byte, final int) (settled int) {
	meanings, cases := r.meanings.View(), caseStack{current: unknownCase, outer: make([]int32, 0, 32)}
	settled = len(records)
	for i := len(records) - 1; i >= 0; i-- {
		record := &records[i]
		if record.Style < firstMeaning {
			continue
		}
		m := &meanings[record.Style-firstMeaning]
		if len(m.late) > m.lateAfter {
			cases.undo(m.late[m.lateAfter:])
		}
		if len(m.colours) > 1 && uint(cases.current) >= uint(len(m.colours)) {
			settled = i
		} else if len(m.colours) > 1 && i < final {
			record.Style = r.styleOf(&m.colours[cases.current], text[record.Start:record.End])
		}
		if m.lateAfter > 0 {
			cases.undo(m.late[:m.lateAfter])
		}
	}
	return settled
}

func (r *Records) styleOf(c *colour, text []byte) table.StyleID {
	if c.texts == nil {
		return c.style
	}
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

// Spans turns final records into spans, in place. Late colours must have been resolved.
func (r *Records) Spans(records []Record, text []byte) []output.Span {
	meanings, n := r.meanings.View(), 0
	for _, record := range records {
		if record.Style >= firstMeaning {
			m := &meanings[record.Style-firstMeaning]
			record.Style = m.style
			if len(m.colours) > 0 {
				record.Style = r.styleOf(&m.colours[0], text[record.Start:record.End])
			}
		}
		records[n] = record
		if record.Style != 0 && record.End > record.Start {
			n++
		}
	}
	return records[:n]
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
