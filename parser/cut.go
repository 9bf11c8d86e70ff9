package parser

import "slices"

// backup is how far before an error, in bytes, a repair may begin. Output is
// final only once the parse is that far past all the text that it depended on.
const backup = 200

// An extent counts records, bytes and errors from the start of what is held.
type extent struct {
	records, bytes, errors int
}

// A snapshot is a state of the main walker that it can go back to.
type snapshot struct {
	cursor
	extent        // what was final before it
	under  *floor // the whole stack
	carry  []Span // the records after those
	reach  int
	credit credit
}

// A cutter divides the output into batches.
type cutter struct {
	target  int      // try to cut at the first token that ends here or later
	base    snapshot // no repair begins before it
	cut     snapshot // the end of the next batch, once the parse reaches safeAt
	hasCut  bool
	safeAt  int
	emitted extent

	triedMark int // the main walker's mark when a cut was last tried

	single   bool // make one batch, and cut it only at the target
	lowest   int  // the floors above this depth have been read
	examined int  // like in.Reach, with the text that repairs were tried on
}

func (e *engine) batchBytes() int {
	if e.traced {
		return eventBatchBytes
	}
	return spanBatchBytes
}

// boundary returns how many records and bytes are complete.
func (p *Parser) boundary() (records, length int) {
	w := &p.main
	records, length = len(w.out), w.pos
	if p.traced {
		if records, length = p.endsGroup(w.out), 0; records > 0 {
			length = int(w.out[records-1].End)
		}
	} else if i := slices.IndexFunc(w.out[w.mark:], waits); i >= 0 {
		records = w.mark + i
		length = int(w.out[records].Start)
	}
	if p.measures(w.at(w.row).mode) {
		length = min(length, p.lineStart(w.pos))
	}
	if w.pos < p.credit.quietUntil && p.credit.resyncedAt > 0 {
		length = min(length, p.credit.resyncedAt-1)
	}
	for records > 0 && int(w.out[records-1].End) > length {
		records--
		length = min(length, int(w.out[records].Start))
	}
	return records, length
}

func (p *Parser) save() snapshot {
	w := &p.main
	p.surface(w)
	p.freeze()
	records, length := p.boundary()
	return snapshot{w.cursor, extent{records, length, len(p.errors)}, w.under, slices.Clone(w.out[records:]), p.in.Reach, p.credit}
}

func (p *Parser) restore(s *snapshot) {
	w := &p.main
	p.examined = max(p.examined, p.in.Reach)
	w.cursor, w.action, w.under, w.stack, w.idle = s.cursor, 0, s.under, append(w.slots[:0:3], slot{row: p.bottom}), 0
	w.out, w.mark, p.errors = append(w.out[:s.records], s.carry...), s.records, p.errors[:s.errors]
	p.in.Reach, p.in.Starved, p.reread = s.reach, false, 0
	p.fitStack(w)
	clear(p.tested)
}

// aim sets where the main walker next pauses.
func (p *Parser) aim() {
	switch w := &p.main; {
	case w.edit < len(p.edits):
		w.until = noLimit // applying the last edit lowers it
	case len(p.edits) > 0:
		w.until = 0
	case p.hasCut:
		w.until = p.safeAt
	default:
		w.until = p.target
	}
}

// consider takes a cut if one is due, and reports whether it has emitted a batch.
func (p *Parser) consider(o outcome) bool {
	w := &p.main
	repaired := len(p.edits) > 0
	if repaired {
		if o != paused || w.edit < len(p.edits) {
			return false
		}
		p.edits, w.edit = p.edits[:0], 0
		p.base = p.save()
		clear(p.tested)
	}
	// Input that pauses is flushed, unless much is held and no token has come since the last try,
	// as in a long run of comments. Trying after each chunk would then take quadratic time.
	due, flushes := w.pos >= p.target, w.pos < readBytes || w.mark != p.triedMark
	if !p.hasCut && (o == paused && due || o == starved && !p.single && (due || flushes)) {
		p.triedMark = w.mark
		p.takeCut(repaired)
	}
	if !p.hasCut || w.pos < p.safeAt {
		return false
	}
	p.base, p.hasCut = p.cut, false
	p.emit(p.cut.records, p.cut.bytes, p.cut.errors)
	return true
}

func (p *Parser) takeCut(safe bool) {
	w := &p.main
	if !w.pending && (!p.late || p.traced || !p.inRegion(w.out)) {
		p.surface(w)
		if _, length := p.boundary(); length > 0 {
			p.cut, p.hasCut = p.save(), true
		}
	}
	if p.safeAt = 0; p.recovers && !safe {
		p.safeAt = p.in.Reach + backup
	}
	if !p.hasCut && w.pos >= p.target {
		p.target = w.pos + 1 + w.pos/16
	}
}

// discard drops the batch that was emitted, and moves every position back by its length.
func (p *Parser) discard() {
	gone, w := p.emitted, &p.main
	if gone == (extent{}) {
		return
	}
	w.out = w.out[:copy(w.out, w.out[gone.records:])]
	shiftSpans(w.out, gone.bytes)
	w.mark = max(w.mark-gone.records, 0)
	w.shift(gone.bytes)
	p.errors = slices.Delete(p.errors, 0, gone.errors)
	p.base.shift(gone.bytes)
	p.credit.shift(gone.bytes)
	p.rereadEnd, p.examined = max(p.rereadEnd-gone.bytes, 0), max(p.examined-gone.bytes, 0)
	p.emitted, p.target, w.idleAt = extent{}, p.batchBytes(), w.idleAt-gone.bytes
	clear(p.tested)
}

func (s *snapshot) shift(n int) {
	s.cursor.shift(n)
	s.credit.shift(n)
	shiftSpans(s.carry, n)
	s.extent, s.reach = extent{}, max(s.reach-n, 0)
}

func (c *cursor) shift(n int) {
	c.pos -= n
	if c.next.start, c.next.end = c.next.start-n, c.next.end-n; !c.pending {
		c.next = lexeme{}
	}
}

func shiftSpans(spans []Span, n int) {
	for i := range spans {
		spans[i].Start -= uint32(n)
		spans[i].End -= uint32(n)
	}
}
