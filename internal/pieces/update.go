package pieces

import (
	"context"
	"slices"

	"gzl/internal/runtime/engine"
	"gzl/internal/runtime/output"
	"gzl/internal/spare"
	"gzl/internal/table"
	"gzl/parser"
)

const (
	// stepBytes is the usual distance between checkpoints. A step holds at most one cut, and an edit parses two to four.
	stepBytes = 512

	// longSteps is the length, in steps, from which a piece may end deeper in the tree than it began. So only long nodes are divided.
	longSteps = 3

	// A piece's tree repeats the nodes around it. These keep that cheap: no cut has more open nodes, or a longer ending.
	maxDepth  = 400
	maxEnding = 1000

	// maxHeldEvents bounds those that wait to be analysed. The pieces beyond are parsed a second time.
	maxHeldEvents = 256 << 10
)

var buffers spare.Pool[parser.Event]

// An update parses in steps from the start of one piece, until it meets an old piece or the end.
// It then analyses the new pieces from last to first, since a node's end says what it is.
type update[T any] struct {
	list   *List[T]
	budget int
	rest   []Piece[T] // the old pieces whose text is unchanged
	shift  int        // how far they have moved

	// The piece that is being read.
	start int
	entry
	first int // of its events
	reach int

	events []parser.Event // those of the held pieces, and then its own
	held   []Range        // where the events of the first few new pieces lie
	errors []int          // where those not yet given to a piece start
	nodes  output.OpenNodes
}

func (u *update[T]) run(ctx context.Context) (*List[T], error) {
	u.events, u.nodes.Stack = buffers.Get(), slices.Clone(u.open)
	defer func() { buffers.Put(&u.events) }()
	firstNew := len(u.list.Pieces)
	if err := u.cut(ctx); err != nil {
		return nil, err
	}
	if err := u.analyse(ctx, firstNew); err != nil {
		return nil, err
	}
	for _, p := range u.rest {
		u.list.Pieces = append(u.list.Pieces, Piece[T]{p.Start + u.shift, p.Body})
	}
	return u.list, nil
}

// cut adds the new pieces, without their values. It leaves in rest those that follow them.
func (u *update[T]) cut(ctx context.Context) error {
	text := u.list.Text
	step, at, begins := entry{from: u.from, until: u.until, regions: u.regions}, u.start-u.back, true
	for step.from != nil {
		if u.list.Parsed > u.budget {
			return ErrBudget
		}
		meets := !begins && u.setStop(&step, at)
		added, regions := len(u.events), step.regions
		stretch, err := parseStep(ctx, step.from, text, at, step.until, func(b *engine.Batch, marks []engine.Mark) {
			u.events, regions = append(u.events, b.Events...), regions+regionsOpened(marks)
		})
		if err != nil {
			return err
		}
		if begins {
			u.events = slices.Delete(u.events, added, added+u.skip)
		}
		move(u.events[added:], at-u.start)
		u.list.Parsed += stretch.Length
		u.reach = max(u.reach, at+stretch.Reach)
		for _, e := range stretch.Errors {
			if where := at + int(e.Start); !begins || where >= u.start || len(u.list.Pieces) == 0 {
				u.errors = append(u.errors, where)
			}
		}
		step.skip, step.open = u.findCut(u.events[added:])
		end := added + step.skip
		if step.skip > 0 && !begins && (meets || len(step.open) <= max(len(u.open), 1) || int(u.events[end-1].End) >= longSteps*u.list.cutter.step) {
			u.finish(end, int(u.events[end-1].End), nextToken(u.events[end:], table.EOF))
			if meets && step.skip == u.rest[0].skip && step.regions == u.rest[0].regions && slices.Equal(step.open, u.rest[0].open) {
				return nil
			}
			step.back = u.start - at
			u.entry, u.reach = step, at+stretch.Reach
		}
		step, at, begins = entry{from: stretch.End, regions: regions}, at+stretch.Length, false
	}
	u.finish(len(u.events), text.Len()-u.start, endOfText)
	u.rest = nil
	return nil
}

// regionsOpened returns how many more regions some marks open than they close.
func regionsOpened(marks []engine.Mark) (n int) {
	for _, mark := range marks {
		switch mark.Kind {
		case output.OpenRegion:
			n++
		case output.CloseRegion:
			n--
		}
	}
	return n
}

// setStop says where a step stops: at an old piece's checkpoint if one is near. It reports whether the
// step starts at one in the same state, from where the old pieces can be reused.
func (u *update[T]) setStop(step *entry, at int) bool {
	step.until = u.list.cutter.step
	for ; len(u.rest) > 0; u.rest = u.rest[1:] {
		old := u.rest[0]
		distance := old.Start - old.back + u.shift - at
		if distance > 0 {
			if distance <= 2*step.until {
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

// findCut updates the stack of open nodes with the events of a step. It returns the best place among them
// for a cut, which is the first with the fewest open nodes, and those nodes. The index is 0 if there is none.
func (u *update[T]) findCut(events []parser.Event) (index int, open []parser.Event) {
	fewest := maxDepth + 1
	for i := range events {
		ev := &events[i]
		u.nodes.Read(ev)
		mayEnd := ev.Kind == parser.Token || ev.Kind == parser.Close && !u.nodes.Closed.Trivia
		if mayEnd && len(u.nodes.Stack) < fewest && ev.End > 0 && u.mayCutBefore(events[i+1:]) {
			index, open, fewest = i+1, append(open[:0], u.nodes.Stack...), len(u.nodes.Stack)
		}
	}
	return index, slices.Clone(open)
}

// mayCutBefore reports whether a piece may start with some events: within the root, outside the nodes that a Tree leaves out, and before a token.
func (u *update[T]) mayCutBefore(events []parser.Event) bool {
	rules := u.list.cutter.grammar.Table().Rules
	return len(u.nodes.Stack) > 0 && len(events) > 0 && events[0].Kind != parser.Close && events[0].Kind != parser.Wrap &&
		!slices.ContainsFunc(u.nodes.Stack, func(open parser.Event) bool { return open.Trivia || rules[open.Rule].Before }) &&
		nextToken(events, table.None) != table.None
}

// finish adds the piece that ends at an index of the events, and begins the next.
func (u *update[T]) finish(end, length int, next table.TokenID) {
	errors := len(u.errors)
	if next != endOfText {
		errors, _ = slices.BinarySearch(u.errors, u.start+length)
	}
	l := syntax{entry: u.entry, Length: length, reach: u.reach - u.start, events: end - u.first, next: next}
	for _, at := range u.errors[:errors] {
		l.errors = append(l.errors, at-u.start)
	}
	l.noteEndings(u.events[u.first:end])
	u.list.Pieces = append(u.list.Pieces, Piece[T]{u.start, &Body[T]{syntax: l}})
	u.start, u.errors = u.start+length, u.errors[errors:]
	move(u.events[end:], -length)
	if u.first < maxHeldEvents {
		u.held, u.first = append(u.held, Range{u.first, end}), end
	} else {
		u.events = slices.Delete(u.events, u.first, end)
	}
}

// analyse gives values to the new pieces, and again to those before them whose open nodes now end otherwise.
func (u *update[T]) analyse(ctx context.Context, firstNew int) (err error) {
	list := u.list.Pieces
	var after *ending
	if len(u.rest) > 0 {
		after = u.rest[0].before
	}
	i := len(list) - 1
	for ; i >= firstNew || i >= 0 && !list[i].after.equal(after); i-- {
		p := Piece[T]{list[i].Start, &Body[T]{syntax: list[i].syntax}}
		p.setAfter(after)
		var events []parser.Event
		if n := i - firstNew; 0 <= n && n < len(u.held) {
			events = u.events[u.held[n].Start:u.held[n].End]
		}
		for ; p.before.len() > maxEnding; i-- {
			p.join(list[i-1])
			list[i].Body, events = nil, nil
		}
		if events == nil {
			u.list.Parsed += p.Length
			if u.list.Parsed > u.budget {
				return ErrBudget
			}
			events, err = p.parse(ctx, u.list.Text, p.Start)
			if err != nil {
				return err
			}
		}
		u.list.withTree(p, events, func(t *Tree) { p.Value = u.list.cutter.analyse(t) })
		list[i], after = p, p.before
	}
	joined := slices.DeleteFunc(list[i+1:], func(p Piece[T]) bool { return p.Body == nil })
	u.list.Pieces = list[:i+1+len(joined)]
	return nil
}

// join makes a piece take in the one before it.
func (p *Piece[T]) join(previous Piece[T]) {
	l := previous.syntax
	l.setAfter(p.before)
	l.reach = max(l.reach, l.Length+p.reach)
	for _, at := range p.errors {
		l.errors = append(slices.Clip(l.errors), l.Length+at)
	}
	l.Length, l.events = l.Length+p.Length, l.events+p.events
	l.next, l.after, l.kept = p.next, p.after, min(l.kept, p.kept)
	l.ownEndings = l.before.len() - l.after.outermost(l.kept).len()
	p.Start, p.syntax = previous.Start, l
}
