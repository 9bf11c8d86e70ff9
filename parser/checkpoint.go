package parser

import "slices"

// A Checkpoint is a saved state of a recovering parse that makes Spans. It is
// immutable and small: checkpoints share their stacks.
type Checkpoint struct {
	engine *engine
	phase  phase
	state  snapshot
}

// A Stretch is the result of parsing from one Checkpoint to the next. Its
// offsets, those of its errors too, count from its own start; the errors have no Line or Column.
type Stretch struct {
	Length int
	Errors []*Error
	Reach  int // it depends on no byte from here on; past the text if it depends on where that ends
	Start  *Checkpoint
	End    *Checkpoint // nil at the end of input

	read int // how many floors of Start it depends on
}

// Begin returns the Checkpoint at the start of an input.
func (g *Grammar) Begin() *Checkpoint { return &Checkpoint{engine: g.pin(Spans)} }

// Ahead returns how far past the start of its Stretch the parser is at c. To
// meet an earlier Checkpoint, parse until its place plus this.
func (c *Checkpoint) Ahead() int { return c.state.pos }

// Parse goes on from c through text, which starts where c's Stretch does, and
// stops at about the first token that ends at until or later. It passes that
// text and its spans to use. If text is too short to tell, and not final, it reports false.
func (c *Checkpoint) Parse(text []byte, final bool, until int, use func([]byte, []Span)) (Stretch, bool) {
	e := c.engine
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.editor == nil {
		e.editor = newParser(e, Options{Recover: true}, func(*Batch) error { return nil })
	}
	p := e.editor
	defer func() { p.in.Text, p.batch.Text, p.whole, p.main.text = nil, nil, nil, nil }()
	p.resume(c, text, final, until)
	if c.phase == passing && until < len(text) {
		p.in.Text, p.in.Final = text[:until], false
	}
	ready, err := p.advance()
	if !ready {
		return Stretch{}, false
	}
	use(p.batch.Text, p.batch.Spans)
	s := Stretch{Length: len(p.batch.Text), Errors: p.batch.Errors, Start: c, read: c.state.under.height() - p.lowest}
	s.Reach = max(p.examined, p.in.Reach+s.Length, s.Length+1)
	for _, e := range s.Errors {
		e.Line, e.Column = 0, 0
	}
	if err == nil {
		s.End = &Checkpoint{engine: e, phase: p.phase}
		if p.phase == parsing {
			s.End.state = p.base
			s.End.state.shift(s.Length)
		}
	}
	return s, true
}

func (p *Parser) resume(c *Checkpoint, text []byte, final bool, until int) {
	p.in.Reset(text, final)
	p.phase, p.offset, p.whole, p.counted, p.utf16, p.rereadEnd = c.phase, 0, text, 0, false, 0
	p.cutter = cutter{target: until, base: c.state, single: true, lowest: c.state.under.height()}
	p.base.carry = slices.Clone(c.state.carry)
	p.edits, p.credit = p.edits[:0], c.state.credit
	p.restore(&p.base)
}

// Reuse reports whether parsing the same text from start would give this
// Stretch again, and returns it with its checkpoints brought up to date. Only
// the frames that it read need be the same, so a bracket opened far above does not matter.
func (s Stretch) Reuse(start *Checkpoint) (Stretch, bool) {
	if start == s.Start {
		return s, true
	}
	was, now := &s.Start.state, &start.state
	if start.engine != s.Start.engine || start.phase != s.Start.phase || was.row != now.row || was.pos != now.pos ||
		was.ended != now.ended || was.credit != now.credit ||
		!was.indent.equal(now.indent) || !slices.Equal(was.carry, now.carry) {
		return s, false
	}
	old, fresh := was.under, now.under
	for range s.read {
		if fresh == nil || old.slot != fresh.slot {
			return s, false
		}
		old, fresh = old.below, fresh.below
	}
	if old.same(fresh) {
		s.Start = start
		return s, true
	}
	// Near the cap on depth, the same frames at another depth need not parse alike.
	if s.End == nil || s.End.phase != parsing || max(old.height(), fresh.height())+s.Reach > defaultMaxDepth {
		return s, false
	}
	end := *s.End
	end.state.under = end.state.under.moved(old.height(), fresh)
	s.Start, s.End = start, &end
	return s, true
}

func (f *floor) same(other *floor) bool {
	for ; f != other; f, other = f.below, other.below {
		if f.height() != other.height() || f.slot != other.slot {
			return false
		}
	}
	return true
}

// moved returns the floors of f above a depth, set on another base.
func (f *floor) moved(depth int, base *floor) *floor {
	if f.height() <= depth {
		return base
	}
	return new(f.below.moved(depth, base).with(f.slot))
}
