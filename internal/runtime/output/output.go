// Package output defines what a parse gives: spans, events and errors. Package parser exports them.
package output

import (
	"bytes"
	"fmt"
	"slices"

	"gzl/internal/table"
)

// Form selects what a parse gives.
type Form uint8

// The forms of output.
const (
	Spans Form = iota
	Events
)

// A Span is a coloured range of bytes.
type Span struct {
	Start, End uint32
	Style      table.StyleID
}

// EventKind says what an Event is, and which of its fields count.
type EventKind uint8

// The kinds of event.
const (
	Open    EventKind = iota // Rule, Slot
	Close                    // Rule, Label, Alternative
	Wrap                     // Rule: a new node takes the place and slot of the one just closed, which becomes its first child, in Slot
	Token                    // Token, Slot; empty if it was inserted
	Trivia                   // Token; a byte order mark is token 0, and the blanks of a block's prefix are $align
	Missing                  // Token, Slot: inserted by a repair
	Skipped                  // text that a repair deleted
)

// An Event is a step in the tree. Hidden rules have events too; a Builder splices them.
type Event struct {
	Kind        EventKind
	Trivia      bool // on Open: the node is a rule that stands as trivia
	Named       bool // Slot was written
	Alternative uint16
	Rule        table.RuleID
	Token       table.TokenID
	Slot, Label table.NameID
	Start, End  uint32
}

// TriviaIndex returns where a token's trivia goes among the events since the
// token before it: just before the outermost node that opens there and holds the token.
func TriviaIndex(events []Event) int {
	index := len(events)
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
			closed--
			if closed == 0 && wrapped {
				index, wrapped = i, false
			}
		default:
			index = i
		}
	}
	return index
}

// An Error is a syntax error or a passed cap.
type Error struct {
	Start, End   int64
	Line, Column int // from 1; columns count characters
	Message      string
	Expected     []table.TokenID
	Limit        bool   // a cap was passed
	Repaired     bool   // inserting and deleting tokens was enough to go on
	Repair       []Edit // text edits that apply the repair, if it can be written out

	pastAnchor int64
	hindsight  Hindsight
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// Move adds an offset to the error's positions.
func (e *Error) Move(offset int64) {
	MapRanges(e, func(start, end int64) (int64, int64) { return start + offset, end + offset })
}

// MapRanges changes each range of an error.
func MapRanges(e *Error, change func(start, end int64) (int64, int64)) {
	anchor, _ := change(Anchor(e), Anchor(e))
	e.Start, e.End = change(e.Start, e.End)
	SetAnchor(e, anchor)
	e.Repair = slices.Clone(e.Repair)
	for i, edit := range e.Repair {
		e.Repair[i].Start, e.Repair[i].End = change(edit.Start, edit.End)
	}
}

// Anchor returns where the parse reported an error: at the first edit of its repair. Errors come in that order.
func Anchor(e *Error) int64 { return e.Start - e.pastAnchor }

// SetAnchor sets that position.
func SetAnchor(e *Error, anchor int64) { e.pastAnchor = e.Start - anchor }

// A Hindsight may move an error back into the text before its anchor, which starts a line.
type Hindsight func(e *Error, before []byte)

// HindsightBytes is how far back that text goes.
const HindsightBytes = 64 << 10

// SetHindsight leaves the place of an error to whoever holds the text before it.
func SetHindsight(e *Error, h Hindsight) { e.hindsight = h }

// Settle gives an error its final place, no earlier than the anchor of the one before it. It may ask for a range of the input.
func Settle(e *Error, lastAnchor int64, text func(start, end int64) []byte) {
	hindsight, end := e.hindsight, Anchor(e)
	e.hindsight = nil
	start := max(lastAnchor, end-HindsightBytes)
	if hindsight == nil || start >= end {
		return
	}
	before := text(start, end)
	if start > 0 {
		_, before, _ = bytes.Cut(before, []byte("\n"))
	}
	hindsight(e, bytes.TrimPrefix(before, []byte("\xef\xbb\xbf")))
}

// An Edit replaces a range of the input.
type Edit struct {
	Start, End int64
	Text       string
}

// A Mark shows where text is handed to another language; see table.Embed.
type Mark struct {
	Kind       MarkKind
	Outer      bool  // it is not in a region of the innermost open node, but in the one that holds that node
	Embed      int32 // an index into the grammar's Embeds; unused by OpenRegion and CloseRegion
	Start, End uint32
}

// MarkKind says what a Mark is.
type MarkKind uint8

// The kinds of mark. Nodes with regions nest, and a mark belongs to the innermost open one, unless it is Outer.
const (
	NoMark      MarkKind = iota
	OpenRegion           // a node has come to its first child that an Embed names
	CloseRegion          // that node has ended; this comes just before the next token
	GuestText            // a token of the guest's input
	GuestName            // a token of the guest's name
	GuestToken           // a token that is a whole input by itself
	BranchStart          // an Embed's Branch token
	BranchEnd            // an Embed's BranchEnd token
)
