package engine

import (
	"context"
	"slices"

	"gzl/internal/runtime/output"
)

// A Checkpoint is a saved state of a parse, and of the guests that are open there.
// It is immutable and small: checkpoints share their stacks.
type Checkpoint struct {
	grammar *Grammar // nil if guests are left out
	host    point
	regions []region // that are open, outermost first
	setting setting
	depth   int  // how many hosts this parse is a guest of
	strict  bool // the parse stops at an error
}

// A Stretch is the result of parsing from one Checkpoint to the next. Its
// offsets, those of its errors too, count from its own start; the errors have no Line or Column.
type Stretch struct {
	Length int
	Errors []*output.Error
	Reach  int // it depends on no byte from here on; past the text if it depends on where that ends
	Start  *Checkpoint
	End    *Checkpoint // nil at the end of input

	read reading // of Start
}

// A Mark shows where text is handed to another language.
type Mark = output.Mark

// Begin returns the Checkpoint at the start of an input. Spans take in the colours of guests; events are the host's alone.
func (g *Grammar) Begin(form output.Form) *Checkpoint {
	if form == output.Events {
		return &Checkpoint{host: point{tables: g.Tables(form)}}
	}
	return g.begin(form, 0)
}

func (g *Grammar) begin(form output.Form, depth int) *Checkpoint {
	c, t := g.begun[form].Load(), g.Tables(form)
	if c == nil || c.host.tables != t || c.depth != depth {
		c = &Checkpoint{grammar: g, host: point{tables: t}, depth: depth}
		g.begun[form].Store(c)
	}
	return c
}

// Strict returns a checkpoint whose parses repair no errors. They need not read ahead, so they can stop anywhere in a short text.
func (c *Checkpoint) Strict() *Checkpoint {
	strict := *c
	strict.strict = true
	return &strict
}

// Spent reports whether the checkpoint's tables have been given up, so that it is better to begin again.
func (c *Checkpoint) Spent() bool { return c.host.tables.Spent() }

// Ahead returns how far past the start of its Stretch the parser is at c. To
// meet an earlier Checkpoint, parse until its place plus this.
func (c *Checkpoint) Ahead() int { return c.host.state.Pos() }

// Parse goes on from c, with recovery, through text, which starts where c's Stretch does. It stops at about the first token that ends
// at until or later. It passes that text and its output to use, for which they stay valid only during the call.
// The error is ErrShortText, if text is too short to tell and not final, or that of ctx.
func (c *Checkpoint) Parse(ctx context.Context, text []byte, final bool, until int, use func(*Batch, []Mark)) (Stretch, error) {
	r := request{Options: &Options{Recover: !c.strict, Context: ctx}, text: text, final: final, until: until}
	return c.parse(r, func(s *step) { use(&s.batch, s.marks) })
}

func (c *Checkpoint) parse(r request, use func(*step)) (Stretch, error) {
	host, err := c.host.parse(r)
	if err != nil {
		return Stretch{}, err
	}
	defer host.release()
	end := Checkpoint{grammar: c.grammar, setting: c.setting, depth: c.depth, strict: c.strict}
	var read reading
	if c.grammar != nil && len(host.marks)+len(c.regions) > 0 {
		h := hosting{request: r, from: c, step: &host, spans: host.guestSpans[:0]}
		if err := h.addGuests(&end); err != nil {
			return Stretch{}, err
		}
		read.guests = h.read
	}
	use(&host)
	read.places = c.host.state.Depth() - host.machine.Lowest
	s := Stretch{Length: host.length, Errors: host.batch.Errors, Reach: host.reach, Start: c, read: read}
	if host.end != nil {
		end.host = *host.end
		s.End = new(end)
	}
	return s, nil
}

// A reading says how much of a Checkpoint a Stretch depends on.
type reading struct {
	places int             // of the host's stack
	guests []regionReading // by open region; none stands for all of each
}

type regionReading struct {
	places int  // of the guest's stack
	goesOn bool // the region is still open at the end, at the same index
}

// compare is State.Compare for checkpoints.
func (c *Checkpoint) compare(other *Checkpoint, read reading) (alike, equal bool) {
	if len(c.regions) != len(other.regions) || !c.setting.equal(&other.setting) {
		return false, false
	}
	alike, equal = c.host.compare(&other.host, read.places)
	for i, r := range c.regions {
		if !alike || !r.sameOutput(other.regions[i]) {
			return false, false
		}
		if guest := other.regions[i].guest; guest != r.guest {
			var same bool
			if read.guests == nil {
				_, same = r.guest.compare(guest, reading{})
				alike = same
			} else {
				alike, same = r.guest.compare(guest, reading{places: read.guests[i].places})
			}
			equal = equal && same
		}
	}
	return alike, equal
}

// Reuse reports whether parsing the same text from start would give this
// Stretch again, and returns it with its checkpoints brought up to date. Only
// the frames that it read need be the same, so a bracket opened far above does not matter.
func (s Stretch) Reuse(start *Checkpoint) (Stretch, bool) {
	if start == s.Start {
		return s, true
	}
	alike, equal := s.Start.compare(start, s.read)
	if equal {
		s.Start = start
		return s, true
	}
	if !alike {
		return s, false
	}
	end := s.End.rebased(s.Start, start, s.read.places, s.Reach)
	if end == nil {
		return s, false
	}
	end.regions = slices.Clone(end.regions)
	for i, read := range s.read.guests {
		was, now := s.Start.regions[i].guest, start.regions[i].guest
		if was == now {
			continue
		}
		if !read.goesOn || end.regions[i].guest == nil {
			return s, false
		}
		end.regions[i].guest = end.regions[i].guest.rebased(was, now, read.places, s.Reach)
		if end.regions[i].guest == nil {
			return s, false
		}
	}
	s.Start, s.End = start, end
	return s, true
}

// rebased is State.Rebase for the host of a checkpoint, which was reached through so many bytes. It returns nil if that is not safe.
func (c *Checkpoint) rebased(from, onto *Checkpoint, places, bytes int) *Checkpoint {
	was, now := &from.host.state, &onto.host.state
	// Near the cap on depth, the same frames at another depth need not parse alike.
	if c == nil || c.host.phase != parsing || max(was.Depth(), now.Depth())+bytes > defaultMaxDepth {
		return nil
	}
	moved := *c
	moved.host.state.Rebase(was, now, places)
	return &moved
}
