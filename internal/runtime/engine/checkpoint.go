package engine

import (
	"context"
	"slices"

	"gzl/internal/runtime/output"
	"gzl/internal/runtime/run"
)

// A Checkpoint is a saved state of a parse, and of the guests that are open there.
// It is immutable and small: checkpoints share their stacks.
type Checkpoint struct {
	grammar  *Grammar // nil if guests are left out
	host     point
	regions  []region     // that are open, outermost first
	branches []*run.State // where each open set of branches began, outermost first
	depth    int          // how many hosts this parse is a guest of
}

// A Stretch is the result of parsing from one Checkpoint to the next. Its
// offsets, those of its errors too, count from its own start; the errors have no Line or Column.
type Stretch struct {
	Length int
	Errors []*output.Error
	Reach  int // it depends on no byte from here on; past the text if it depends on where that ends
	Start  *Checkpoint
	End    *Checkpoint // nil at the end of input

	read int // how many places of Start's stack it depends on
}

// A Mark shows where text is handed to another language.
type Mark = output.Mark

// Begin returns the Checkpoint at the start of an input. Spans take in the colours of guests; events are the host's alone.
func (g *Grammar) Begin(form output.Form) *Checkpoint {
	c := g.begin(form, 0)
	if form == output.Events {
		c.grammar = nil
	}
	return c
}

func (g *Grammar) begin(form output.Form, depth int) *Checkpoint {
	return &Checkpoint{grammar: g, host: point{tables: g.Tables(form)}, depth: depth}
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
	r := request{Options: &Options{Recover: true, Context: ctx}, text: text, final: final, until: until}
	return c.parse(r, func(s *step) { use(&s.batch, s.marks) })
}

func (c *Checkpoint) parse(r request, use func(*step)) (Stretch, error) {
	host, err := c.host.parse(r)
	if err != nil {
		return Stretch{}, err
	}
	defer host.release()
	end := Checkpoint{grammar: c.grammar, branches: c.branches, depth: c.depth}
	if c.grammar != nil && len(host.marks)+len(c.regions) > 0 {
		h := hosting{request: r, from: c, step: &host}
		if err := h.addGuests(&end); err != nil {
			return Stretch{}, err
		}
	}
	use(&host)
	s := Stretch{Length: host.length, Errors: host.batch.Errors, Reach: host.reach, Start: c, read: c.host.state.Depth() - host.machine.Lowest}
	if host.end != nil {
		end.host = *host.end
		s.End = &end
	}
	return s, nil
}

// compare is State.Compare for checkpoints. Their guests must be equal for them to be alike.
func (c *Checkpoint) compare(other *Checkpoint, top int) (alike, equal bool) {
	if !slices.EqualFunc(c.regions, other.regions, region.equal) || !slices.EqualFunc(c.branches, other.branches, sameState) {
		return false, false
	}
	return c.host.compare(&other.host, top)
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
	// Near the cap on depth, the same frames at another depth need not parse alike.
	was, now := &s.Start.host.state, &start.host.state
	if !alike || s.End == nil || s.End.host.phase != parsing || max(was.Depth(), now.Depth())+s.Reach > defaultMaxDepth {
		return s, false
	}
	end := *s.End
	end.host.state.Rebase(was, now, s.read)
	s.Start, s.End = start, &end
	return s, true
}
