package parser

import (
	"slices"

	"gzl/internal/table"
	"gzl/parser/internal/store"
)

// EventKind says what an Event is, and which of its fields count.
type EventKind uint8

// The kinds of event.
const (
	Open    EventKind = iota // Rule, Slot
	Close                    // Rule, Label, Alternative
	Wrap                     // Rule: a new node takes the place and slot of the one just closed, which becomes its first child, in Slot
	Token                    // Token, Slot; empty if it was inserted
	Trivia                   // Token; a byte order mark is token 0
	Missing                  // Token, Slot: inserted by a repair
	Skipped                  // text that a repair deleted

	beginRegion // Slot holds the paint outside it
	endRegion   // Token is the next one
)

// An Event is a step in the tree. Hidden rules have events too; a Builder splices them.
type Event struct {
	Kind        EventKind
	Trivia      bool // on Open: the node is a rule that stands as trivia
	Named       bool // Slot was written
	Alternative uint16
	Rule        RuleID
	Token       TokenID
	Slot, Label NameID
	Start, End  uint32
}

// A script is the events of one action, without their positions.
type script struct {
	events []Event
	kind   scriptKind

	// The trivia before a token goes between the children of the innermost node
	// that holds both its neighbours: just before events[gap].
	gap int
	// The events from here on lie at the token's end.
	after int
}

type scriptKind uint8

const (
	stepsScript   scriptKind = iota // closes nodes before a pop
	tokenScript                     // takes a token
	endScript                       // ends the input or a trivia rule
	triviaScript                    // one leaf in a gap
	nestScript                      // a trivia rule's records follow, up to their endScript
	missingScript                   // the next token of this kind comes from a repair
)

type scripts struct {
	scriptList  []script
	scriptIndex store.Table[StyleID]
	eventSlab   store.Slab[Event]
}

func (e *engine) scriptAt(record StyleID) *script { return &e.scriptList[record-scriptBit] }

func (e *engine) internScript(s *script) StyleID {
	if len(s.events) == 0 && s.kind == stepsScript {
		return 0
	}
	key := store.Key(s.kind)
	for _, ev := range s.events {
		key = key.With(store.Pair(ev.Rule, ev.Token)).With(store.Pair(ev.Slot, uint32(ev.Alternative)<<8|uint32(ev.Kind)))
	}
	id, ok := e.scriptIndex.Find(key, func(id StyleID) bool {
		known := e.scriptAt(id)
		return known.kind == s.kind && slices.Equal(known.events, s.events)
	})
	if !ok {
		id = e.scriptIndex.Add(key, scriptBit+StyleID(len(e.scriptList)))
		e.scriptList = store.Append(e.scriptList, script{e.eventSlab.Clone(s.events), s.kind, s.gap, s.after})
	}
	return id
}

func (e *engine) leafScript(leaf Event) StyleID {
	return e.internScript(&script{events: []Event{leaf}, kind: triviaScript})
}

// step adds the event of an option that reads nothing.
func (s *script) step(f *frame, at *table.State, o *table.Option) {
	switch o.Kind {
	case table.Open:
		s.events = append(s.events, Event{Kind: Open, Rule: RuleID(o.Symbol), Slot: f.slot, Named: f.named})
	case table.Wrap:
		s.events = append(s.events, Event{Kind: Wrap, Rule: RuleID(o.Symbol), Slot: o.Slot, Named: o.Named})
	case table.Close:
		s.events = append(s.events, Event{Kind: Close, Rule: at.Rule, Label: o.Slot, Alternative: uint16(o.Symbol)})
	default:
	}
}

// TriviaPlace returns where a token's trivia goes among the events since the
// token before it: just before the outermost node that opens there and holds the token.
func TriviaPlace(events []Event) int {
	gap := len(events)
	closed, wrapped := 0, false
	for i, before := range slices.Backward(events) {
		switch {
		case before.Kind == Close:
			closed++
		case before.Kind == Wrap && closed == 0:
			wrapped = true // the node begins where its first child does
		case before.Kind == Wrap:
			closed--
		case closed > 0:
			if closed--; closed == 0 && wrapped {
				gap, wrapped = i, false
			}
		default:
			gap = i
		}
	}
	return gap
}

func (s *script) leaf(ev Event) {
	s.gap = TriviaPlace(s.events)
	s.events = append(s.events, ev)
	s.kind, s.after = tokenScript, len(s.events)
}

func (s *script) end() { s.kind, s.gap, s.after = endScript, len(s.events), len(s.events) }

// endsGroup reports whether all the records up to one can be expanded without those that follow.
func (e *engine) endsGroup(records []Span) int {
	for i := len(records); i > 0; i-- {
		switch e.scriptAt(records[i-1].Style).kind {
		case tokenScript:
			return i
		case endScript:
			i = e.nestStart(records[:i-1]) + 1
		default:
		}
	}
	return 0
}

// nestStart returns the index of the nestScript that is open after some records, or 0.
func (e *engine) nestStart(records []Span) int {
	depth := 0
	for i, r := range slices.Backward(records) {
		switch kind := e.scriptAt(r.Style).kind; {
		case kind == endScript:
			depth++
		case kind == nestScript && depth == 0:
			return i
		case kind == nestScript:
			depth--
		}
	}
	return 0
}

// expand appends the events of some records, the first of which follows a token
// that ended at last. It returns the records after the endScript, if there is one.
func (e *engine) expand(events []Event, records []Span, last uint32, held *[]Event) ([]Event, []Span) {
	gap := len(*held)
	missing := TokenID(table.None)
	for len(records) > 0 {
		r := records[0]
		records = records[1:]
		switch s := e.scriptAt(r.Style); s.kind {
		case stepsScript:
			events = appendAt(events, s.events, last)
		case triviaScript:
			*held = appendAt(*held, s.events, r.Start)
			(*held)[len(*held)-1].End = r.End
		case missingScript:
			missing = s.events[0].Token
		case nestScript:
			// The rule's events are made at the end of the output, then moved to wait with the other trivia.
			from := len(events)
			if events, records = e.expand(events, records, r.Start, held); from < len(events) {
				events[from].Trivia = true
			}
			events, *held = events[:from], append(*held, events[from:]...)
		default:
			events = appendAt(events, s.events[:s.gap], last)
			if len(*held) > gap {
				events, *held = append(events, (*held)[gap:]...), (*held)[:gap]
			}
			if s.kind == endScript {
				return events, records
			}
			events = appendAt(events, s.events[s.gap:s.after], r.Start)
			leaf := &events[len(events)-1]
			if leaf.End, last = r.End, r.End; leaf.Token == missing {
				leaf.Kind, missing = Missing, table.None
			}
			events = appendAt(events, s.events[s.after:], last)
		}
	}
	events, *held = append(events, (*held)[gap:]...), (*held)[:gap]
	return events, nil
}

func appendAt(events, list []Event, at uint32) []Event {
	for i := range list {
		events = append(events, list[i])
		ev := &events[len(events)-1]
		ev.Start, ev.End = at, at
	}
	return events
}
