package pieces

import (
	"context"
	"slices"

	"gzl/internal/runtime/engine"
	"gzl/internal/spare"
	"gzl/internal/table"
	"gzl/parser"
)

// stepBytes is the usual distance between checkpoints. A step holds at most one cut, and an edit parses two to four.
const stepBytes = 512

var buffers spare.Pool[parser.Event]

// An update parses in steps from the start of one piece, until it meets an old piece or the end.
type update[T any] struct {
	*Cutter[T]
	list  *List[T]
	rest  []Piece[T] // the old pieces whose text is unchanged
	shift int        // how far they have moved

	// The piece that is being read.
	start int
	entry
	events []parser.Event
	reach  int

	errors []int          // where those not yet given to a piece start
	stack  []parser.Event // the Open of each node that is open
	tight  int            // how many of those cannot be divided
}

func (u *update[T]) run(ctx context.Context, budget int) (*List[T], error) {
	u.events, u.stack = append(buffers.Get(), u.open...), slices.Clone(u.open)
	defer func() { buffers.Put(&u.events) }()
	text := u.list.Text
	step, at, begins := entry{from: u.from, until: u.until}, u.start-u.back, true
	for step.from != nil {
		if u.list.Parsed > budget {
			return nil, ErrBudget
		}
		meets := !begins && u.aim(&step, at)
		var cut *cut
		stretch, err := step.from.Parse(ctx, text[at:], true, step.until, func(b *engine.Batch, _ []engine.Mark) {
			if begins {
				u.add(b.Events[u.skip:], at, false)
			} else {
				cut = u.add(b.Events, at, true)
			}
		})
		if err != nil {
			return nil, err
		}
		u.list.Parsed += stretch.Length
		u.reach = max(u.reach, at+stretch.Reach)
		for _, e := range stretch.Errors {
			if where := at + int(e.Start); !begins || where >= u.start || len(u.list.Pieces) == 0 {
				u.errors = append(u.errors, where)
			}
		}
		if cut != nil {
			step.back, step.skip, step.open = u.start+cut.offset-at, cut.skip, cut.open
			u.finish(cut)
			if meets && step.skip == u.rest[0].skip && slices.Equal(step.open, u.rest[0].open) {
				for _, p := range u.rest {
					u.list.Pieces = append(u.list.Pieces, Piece[T]{p.Start + u.shift, p.Body})
				}
				return u.list, nil
			}
			u.entry, u.reach = step, at+stretch.Reach
		}
		step, at, begins = entry{from: stretch.End}, at+stretch.Length, false
	}
	u.finish(&cut{index: len(u.events), offset: len(text) - u.start, next: table.EOF})
	return u.list, nil
}

// aim says where a step stops: at an old piece's checkpoint if one is near. It reports whether the step starts at one.
func (u *update[T]) aim(step *entry, at int) bool {
	step.until = stepBytes
	for ; len(u.rest) > 0; u.rest = u.rest[1:] {
		old := u.rest[0]
		distance := old.Start - old.back + u.shift - at
		if distance > 0 {
			if distance <= 2*stepBytes {
				step.until = distance + old.from.Ahead()
			}
			return false
		}
		if distance < 0 {
			continue
		}
		// A stretch with no end is reused only from an equal state.
		if _, equal := (engine.Stretch{Start: old.from}).Reuse(step.from); equal {
			step.until = old.until
			return true
		}
	}
	return false
}

// A cut is the end of the piece that is being read.
type cut struct {
	index, offset int // in the piece's events and text
	skip          int // the index in the step's events
	open          []parser.Event
	next          parser.TokenID
}

// add takes the events of a step that starts at an offset, and if asked, finds the first cut among them.
func (u *update[T]) add(events []parser.Event, at int, wantsCut bool) (found *cut) {
	rules := u.grammar.Table().Rules
	isTight := func(open *parser.Event, depth int) bool {
		return open.Kind == parser.Wrap || open.Trivia || !u.loose[open.Rule] || depth > 0 && !rules[open.Rule].Hidden
	}
	first, move := len(u.events), uint32(at-u.start)
	u.events = append(u.events, events...)
	for i := range events {
		ev := &u.events[first+i]
		ev.Start += move
		ev.End += move
		mayEnd := ev.Kind == parser.Token
		switch last := len(u.stack) - 1; {
		case ev.Kind == parser.Open, ev.Kind == parser.Wrap:
			u.stack = append(u.stack, parser.Event{Kind: ev.Kind, Trivia: ev.Trivia, Rule: ev.Rule, Slot: ev.Slot, Named: ev.Named})
			if isTight(ev, last+1) {
				u.tight++
			}
		case ev.Kind == parser.Close && last >= 0:
			if isTight(&u.stack[last], last) {
				u.tight--
			}
			mayEnd, u.stack = !u.stack[last].Trivia, u.stack[:last]
		}
		if !wantsCut || !mayEnd || u.tight > 0 || len(u.stack) == 0 || ev.End == 0 || i+1 < len(events) && events[i+1].Kind == parser.Wrap {
			continue
		}
		wantsCut = false
		if next, ok := nextToken(events[i+1:]); ok {
			found = &cut{first + i + 1, int(ev.End), i + 1, slices.Clone(u.stack), next}
		}
	}
	return found
}

// nextToken returns the first token that is no part of trivia.
func nextToken(events []parser.Event) (parser.TokenID, bool) {
	trivia := 0 // the depth within it
	for _, ev := range events {
		switch {
		case ev.Kind == parser.Open && (ev.Trivia || trivia > 0), ev.Kind == parser.Wrap && trivia > 0:
			trivia++
		case ev.Kind == parser.Close && trivia > 0:
			trivia--
		case trivia == 0 && (ev.Kind == parser.Token || ev.Kind == parser.Missing):
			return ev.Token, true
		}
	}
	return 0, false
}

// finish adds the piece that ends at a cut, and begins the next.
func (u *update[T]) finish(c *cut) {
	end := u.start + c.offset
	own := len(u.errors)
	if c.open != nil {
		own, _ = slices.BinarySearch(u.errors, end)
	}
	value := u.analyse(Input{u.list.Text[u.start:end], u.events[:c.index], c.next})
	u.list.Pieces = append(u.list.Pieces, Piece[T]{u.start, &Body[T]{value, c.offset, own > 0, u.entry, u.reach - u.start}})
	for i := c.index; i < len(u.events); i++ {
		u.events[i].Start -= uint32(c.offset)
		u.events[i].End -= uint32(c.offset)
	}
	u.start, u.errors, u.events = end, u.errors[own:], slices.Replace(u.events, 0, c.index, c.open...)
}
