package parser

import "slices"

// A floor is a slot of the stack that saved states share. A walker pushes on
// its own slice, and takes floors one at a time as it pops below that.
type floor struct {
	slot
	below *floor
	depth int
}

func (f *floor) height() int {
	if f == nil {
		return 0
	}
	return f.depth
}

func (f *floor) with(s slot) floor { return floor{s, f, f.height() + 1} }

func (w *walker) depth() int { return len(w.stack) - 1 + w.under.height() }

// read notes that the parse has depended on a floor.
func (p *Parser) read(f *floor) { p.lowest = min(p.lowest, f.depth-1) }

// floorBlock is how many floors are allocated together. It is small, since one that is in use keeps them all.
const floorBlock = 8

// freeze turns the main walker's own slots into floors.
func (p *Parser) freeze() {
	w := &p.main
	var block []floor
	for i, s := range w.stack[1:] {
		if f := w.under; f != nil && f.row == s.row && p.counts(s.row) {
			p.read(f)
			w.under, s.repeats = f.below, s.repeats+f.repeats+1
		}
		if len(block) == 0 {
			block = make([]floor, min(len(w.stack)-1-i, floorBlock))
		}
		block[0] = w.under.with(s)
		w.under, block = &block[0], block[1:]
	}
	w.stack = w.stack[:1]
	p.fitStack(w)
}

// counts reports whether repeats of a place are counted, not stacked.
func (e *engine) counts(row rowID) bool {
	return !slices.ContainsFunc(e.parse.at(row).segment.frames, func(f frame) bool { return !e.final(f.state) })
}

// refill moves a walker that has popped its last slot to the floor beneath.
func (p *Parser) refill(w *walker) bool {
	f := w.under
	if w.stack = append(w.stack[:0], slot{row: p.bottom}); f == nil {
		return false
	}
	p.read(f)
	w.row, w.under = f.row, f.below
	if f.repeats > 0 {
		w.stack = append(w.stack, slot{f.row, f.repeats - 1})
	}
	return true
}

// pop moves a walker to the place beneath its own.
func (p *Parser) pop(w *walker) bool {
	w.row = w.popSlot()
	return p.surface(w)
}

// surface refills a walker if it has popped its last slot, and reports whether it is then at a real place.
func (p *Parser) surface(w *walker) bool { return w.row != p.bottom || p.refill(w) }

// fitStack gives a walker room up to the greatest depth so far, so that the hot
// loop stops at each new peak and needs no check of its own.
func (p *Parser) fitStack(w *walker) {
	p.stats.Depth = max(p.stats.Depth, w.depth())
	room := p.stats.Depth - w.under.height() + 3
	if room > len(w.slots) {
		w.slots = make([]slot, 2*room)
	}
	if len(w.stack) > 0 && &w.stack[0] != &w.slots[0] {
		copy(w.slots, w.stack)
	}
	w.stack = w.slots[:len(w.stack):room]
}

// peekAt returns the next place on the real stack that a lookahead has not read.
func (p *Parser) peekAt(w *walker) (rowID, bool) {
	if own := w.owner.stack; w.peeked < len(own)-1 {
		w.peeked++
		return own[len(own)-w.peeked].row, true
	}
	f := w.beneath
	if f == nil {
		return 0, false
	}
	p.read(f)
	w.beneath = f.below
	return f.row, true
}
