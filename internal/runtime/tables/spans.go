package tables

import (
	"slices"

	"gzl/internal/runtime/output"
	"gzl/internal/runtime/store"
)

// Patch settles the records that were waiting for the next token, which is the awaited one of that number, from 1. With 0 it is none of them.
func (r *Records) Patch(records []Record, awaited uint16) {
	for i := range records {
		if code := records[i].Style; code >= firstMeaning {
			next := r.meaning(code).next
			if len(next) > 0 {
				records[i].Style = next[min(int(awaited-1), len(next)-1)]
			}
		}
	}
}

// Waits reports whether a record's colour depends on the next token.
func (r *Records) Waits(record Record) bool {
	return record.Style >= firstMeaning && len(r.meaning(record.Style).next) > 0
}

// Spans turns the first few of all the records so far, which must be final, into spans where they lie.
// It works backwards, since the end of a late machine tells the colours within it.
func (r *Records) Spans(records []Record, final int, text []byte) []output.Span {
	meanings, cases := r.meanings.View(), caseStack{current: unknownCase}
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
				c := &m.colours[min(int(max(held, 0)), len(m.colours)-1)]
				record.Style = c.style
				if c.texts != nil {
					record.Style = r.styleByText(c, text[record.Start:record.End])
				}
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
