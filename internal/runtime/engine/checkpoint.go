package engine

import (
	"context"
	"errors"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/output"
	"gzl/internal/runtime/run"
	"gzl/internal/runtime/tables"
)

// A Checkpoint is a saved state of a recovering parse. It is immutable and small: checkpoints share their stacks.
type Checkpoint struct {
	tables *tables.Tables
	phase  phase
	state  run.State
	before lex.Before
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

// ErrShortText says that a Stretch depends on text that it was not given.
var ErrShortText = errors.New("the parse needs more text")

// Begin returns the Checkpoint at the start of an input.
func (g *Grammar) Begin(form output.Form) *Checkpoint { return &Checkpoint{tables: g.Tables(form)} }

// Spent reports whether the checkpoint's tables have been given up, so that it is better to begin again.
func (c *Checkpoint) Spent() bool { return c.tables.Spent() }

// Ahead returns how far past the start of its Stretch the parser is at c. To
// meet an earlier Checkpoint, parse until its place plus this.
func (c *Checkpoint) Ahead() int { return c.state.Pos() }

// Parse goes on from c through text, which starts where c's Stretch does, and stops at about the first token that ends at until
// or later. It passes that text and its output to use, for which they stay valid only during the call.
// The error is ErrShortText, if text is too short to tell and not final, or that of ctx.
func (c *Checkpoint) Parse(ctx context.Context, text []byte, final bool, until int, use func(*Batch, []Mark)) (Stretch, error) {
	s := newSession(c.tables, &Options{Recover: true, Context: ctx})
	defer s.release()
	m := &s.machine
	if c.phase == passing && until < len(text) {
		text, final = text[:until], false
	}
	m.In.Reset(text, final, c.before)
	s.phase, s.cutter.target = c.phase, until
	if c.phase == parsing {
		s.cutter.base = m.Resume(&c.state)
	}
	ready, err := s.advance()
	if !ready {
		if err == nil {
			err = ErrShortText
		}
		return Stretch{}, err
	}
	use(&s.batch, s.marks)
	length := len(s.batch.Text)
	stretch := Stretch{Length: length, Errors: s.batch.Errors, Reach: max(m.Examined, m.In.Reach, length+1), Start: c, read: c.state.Depth() - m.Lowest}
	if err == nil {
		stretch.End = &Checkpoint{tables: c.tables, phase: s.phase}
		if s.phase == parsing {
			stretch.End.state, stretch.End.before = s.cutter.base.State, m.Before(length)
		}
	}
	return stretch, nil
}

// Reuse reports whether parsing the same text from start would give this
// Stretch again, and returns it with its checkpoints brought up to date. Only
// the frames that it read need be the same, so a bracket opened far above does not matter.
func (s Stretch) Reuse(start *Checkpoint) (Stretch, bool) {
	was := s.Start
	if start == was {
		return s, true
	}
	if start.tables != was.tables || start.phase != was.phase || start.before != was.before {
		return s, false
	}
	alike, equal := was.state.Compare(&start.state, s.read)
	if equal {
		s.Start = start
		return s, true
	}
	// Near the cap on depth, the same frames at another depth need not parse alike.
	if !alike || s.End == nil || s.End.phase != parsing || max(was.state.Depth(), start.state.Depth())+s.Reach > defaultMaxDepth {
		return s, false
	}
	end := *s.End
	end.state.Rebase(&was.state, &start.state, s.read)
	s.Start, s.End = start, &end
	return s, true
}
