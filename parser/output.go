package parser

import "gzl/internal/runtime/output"

// Output selects what batches carry.
type Output = output.Form

// The kinds of output.
const (
	Spans  = output.Spans
	Events = output.Events
)

// A Batch covers the next stretch of input. The texts of all batches join to
// the whole input, and no token is cut. It is valid only during the sink's call.
type Batch struct {
	Offset int64 // of Text in the input
	Text   []byte
	Spans  []Span  // ordered, not overlapping and not empty; relative to Text
	Events []Event // relative to Text
	Errors []*Error

	// Guests are the events of embedded languages, which run a little ahead of Events.
	// Their colours are among Spans, and their errors among Errors.
	Guests []GuestEvent
}

// A GuestEvent is a step in the tree of an embedded language. The numbers in its Event are those of its own Grammar.
type GuestEvent struct {
	Event
	Grammar  *Grammar
	Depth    int    // 1 for a guest of the input's own language, 2 for a guest of that one, and so on
	Region   int    // the events of one tree have one number
	From, To int64  // its place in the input; the Event's own Start and End mean nothing
	Text     []byte // of a leaf, without the host's text that lies within it, such as the prefixes of lines
}

// A Span gives a Style to the bytes from Start up to End.
type Span = output.Span

// An Event is a step in the tree, over the bytes from Start up to End. Its Kind says which of the
// fields Rule, Token, Slot, Label and Alternative count. Named says that the Slot was written in the
// grammar, and Trivia that an Open is of a rule that stands as trivia. Hidden rules have events too; a Builder splices them.
type Event = output.Event

// EventKind says what an Event is.
type EventKind = output.EventKind

// The kinds of event, each with its fields.
const (
	Open    = output.Open    // Rule, Slot
	Close   = output.Close   // Rule, Label, Alternative
	Wrap    = output.Wrap    // Rule: a new node takes the place and slot of the one just closed, which becomes its first child, in Slot
	Token   = output.Token   // Token, Slot; empty if it was inserted
	Trivia  = output.Trivia  // Token; a byte order mark is token 0, and the blanks of a block's prefix are $align
	Missing = output.Missing // Token, Slot: inserted by a repair
	Skipped = output.Skipped // text that a repair deleted
)

// An Error is a syntax error or, if Limit is set, a passed cap. It has a Message, the bytes from Start up to End, a Line and
// a Column that count lines and characters from 1, and the tokens that were Expected. Repaired says that inserting and
// deleting tokens was enough to go on, and Repair holds those edits if they can be written out.
type Error = output.Error

// An Edit replaces the bytes from Start up to End with Text.
type Edit = output.Edit
