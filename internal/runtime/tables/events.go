package tables

import (
	"slices"

	"gzl/internal/runtime/output"
	"gzl/internal/table"
)

// A script is the events of one action, without their positions.
type script struct {
	events []output.Event
	kind   scriptKind

	// The trivia before a token goes between the children of the innermost node
	// that holds both its neighbours: just before events[gap].
	gap int
	// The events from here on lie at the token's end.
	after int
}

type scriptKind uint8

const (
	closesNodes scriptKind = iota // before a pop
	takesToken
	endsInput        // or a trivia rule
	leafInGap        // trivia, or skipped text
	beginsTriviaRule // its records follow, up to their endsInput
	missingToken     // the next token of this kind comes from a repair
)

// addEvent adds the event of an option that reads nothing.
func (s *script) addEvent(f *Frame, at *table.State, o *table.Option) {
	switch o.Kind {
	case table.Open:
		s.events = append(s.events, output.Event{Kind: output.Open, Rule: table.RuleID(o.Symbol), Slot: f.slot, Named: f.named})
	case table.Wrap:
		s.events = append(s.events, output.Event{Kind: output.Wrap, Rule: table.RuleID(o.Symbol), Slot: o.Slot, Named: o.Named})
	case table.Close:
		s.events = append(s.events, output.Event{Kind: output.Close, Rule: at.Rule, Label: o.Slot, Alternative: uint16(o.Symbol)})
	default:
	}
}

func (s *script) addLeaf(leaf output.Event) {
	s.gap = output.TriviaIndex(s.events)
	s.events = append(s.events, leaf)
	s.kind, s.after = takesToken, len(s.events)
}

func (s *script) endInput() { s.kind, s.gap, s.after = endsInput, len(s.events), len(s.events) }

// Expandable returns how many records can become events without those that follow.
func (r *Records) Expandable(records []Record) int {
	meanings, depth := r.meanings.View(), 0
	for i, record := range slices.Backward(records) {
		switch meanings[record.Style-firstMeaning].kind {
		case endsInput:
			depth++
		case beginsTriviaRule:
			depth--
		case takesToken:
			if depth == 0 {
				return i + 1
			}
		default:
		}
	}
	return 0
}

// An Expander turns records into events. The zero value is ready, and keeps its buffer between uses.
type Expander struct {
	meanings []meaning
	held     []output.Event // trivia that waits for the next token to tell where it goes
}

// Expand appends the events of some records, the first of which follows a token that ended at last.
func (x *Expander) Expand(r *Records, events []output.Event, records []Record, last uint32) []output.Event {
	x.meanings = r.meanings.View()
	events, _ = x.expand(events, records, last)
	return events
}

// expand also returns the records after an endsInput, if there is one.
func (x *Expander) expand(events []output.Event, records []Record, last uint32) ([]output.Event, []Record) {
	heldBefore, missing := len(x.held), table.TokenID(table.None)
	for len(records) > 0 {
		r := records[0]
		records = records[1:]
		s := &x.meanings[r.Style-firstMeaning].script
		switch s.kind {
		case closesNodes:
			events = appendAt(events, s.events, last)
		case leafInGap:
			x.held = appendAt(x.held, s.events, r.Start)
			x.held[len(x.held)-1].End = r.End
		case missingToken:
			missing = s.events[0].Token
		case beginsTriviaRule:
			// The rule's events are made at the end of the output, then moved to wait with the other trivia.
			from := len(events)
			events, records = x.expand(events, records, r.Start)
			if from < len(events) {
				events[from].Trivia = true
			}
			x.held = append(x.held, events[from:]...)
			events = events[:from]
		default:
			events = x.release(appendAt(events, s.events[:s.gap], last), heldBefore)
			if s.kind == endsInput {
				return events, records
			}
			events = appendAt(events, s.events[s.gap:s.after], r.Start)
			leaf := &events[len(events)-1]
			leaf.End, last = r.End, r.End
			if leaf.Token == missing {
				leaf.Kind, missing = output.Missing, table.None
			}
			events = appendAt(events, s.events[s.after:], last)
		}
	}
	return x.release(events, heldBefore), nil
}

// release moves the held events from an index on to the output.
func (x *Expander) release(events []output.Event, from int) []output.Event {
	if len(x.held) > from {
		events = append(events, x.held[from:]...)
		x.held = x.held[:from]
	}
	return events
}

func appendAt(events, list []output.Event, at uint32) []output.Event {
	for i := range list {
		events = append(events, list[i])
		ev := &events[len(events)-1]
		ev.Start, ev.End = at, at
	}
	return events
}
