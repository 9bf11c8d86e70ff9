package parser

import (
	"bytes"
	"cmp"
	"slices"
)

// A repair is the cheapest run of insertions and deletions after which the parse
// goes on, and among those the one that gets furthest, as in CPCT+ (Diekmann and
// Tratt, 2020). It may begin a few tokens before the error. Each candidate is
// tried by the parser itself, from a snapshot.

const (
	maxChanges = 4
	maxParents = 24       // the unfinished candidates of one cost that are taken further
	nearTokens = 2        // a repair first looks this many tokens before the error,
	farTokens  = 24       // and then this many
	maxSkips   = 8        // tokens that a resync tries skipping first
	nearBytes  = 20       // a candidate must get this far past its error to succeed
	maxHorizon = 64 << 10 // how far candidates are followed while they differ
	trialSlack = 1 << 10  // how far a trial may read past its horizon; a string that it opens could take the whole file
	quietBytes = 20       // an error this soon after a resync is part of the same

	// Searching spends credit, which parsing earns back, so even random bytes take
	// linear time. A unit is one trial or unitBytes of its text: about a microsecond.
	maxCredit      = 12_000
	minCredit      = 500
	bytesPerCredit = 1
	unitBytes      = 128
)

// credit is the part of recovery that outlasts a repair. Each field is a position, or 0 once it has passed.
type credit struct {
	fullAt     int
	quietUntil int
	resyncedAt int // 1 + where the last resync went on
}

func (c *credit) shift(n int) {
	*c = credit{max(c.fullAt-n, 0), max(c.quietUntil-n, 0), max(c.resyncedAt-n, 0)}
}

type recovery struct {
	edits      []edit
	errors     []*Error
	credit     credit
	trying     bool // the main walker is on a trial
	tracing    bool // every token goes through the scanner, and into trail
	trail      []footprint
	junkRecord [1]Span
}

// A candidate is some edits, and how the parse fares after them.
type candidate struct {
	edits []edit
	reach int      // where it fails, or noLimit
	state endState // where it fails or pauses
}

type endState struct {
	pos, depth int
	site       *site
	indent     *indentation
	stuck      bool // on a token or a choice that runs far past the horizon
}

func (e endState) inString() bool { return e.stuck || e.site != nil && e.site.follow.scopes == 0 }

type search struct {
	*Parser
	from    snapshot
	origin  int    // where the text after from starts
	fixed   []edit // earlier repairs that from has not passed
	failure failure
	budget  int
	starved bool
}

// repair finds edits for the failure, and leaves the main walker to go through them.
func (p *Parser) repair() outcome {
	f, w := p.failure, &p.main
	p.hasCut = false
	s := search{Parser: p, fixed: slices.Clone(p.edits), failure: f}
	s.budget = maxCredit - max(p.credit.fullAt-f.start, 0)/bytesPerCredit
	given, quiet := s.budget, p.quiet(f.start)
	edits := []edit{s.resyncAfter(f.start)}
	s.rewind(&p.base, f.start-backup)
	base := s.from
	if !quiet && s.budget >= minCredit {
		if edits = s.cheapest(); edits == nil {
			edits = s.bestResync()
		}
	}
	// Where batches happen to be cut must not affect a later repair, so that begins here too.
	p.edits, p.trying, p.base = append(p.edits[:0], s.fixed...), false, base
	p.restore(&p.base)
	if !quiet && !s.starved {
		edits[0].err = p.report(f, edits)
	}
	if s.starved || p.in.Starved {
		return starved
	}
	p.credit.fullAt = max(p.credit.fullAt, f.start) + (given-s.budget)*bytesPerCredit
	// A lookahead may fail before edits that an earlier one needed; the new ones replace those.
	keep := len(p.edits)
	for keep > w.edit && p.edits[keep-1].pos > edits[0].pos {
		keep--
	}
	if p.edits = append(p.edits[:keep], edits...); p.repeatsItself() {
		return p.limit(w, "the grammar cannot go on after an error near here")
	}
	if w.pending && w.pos >= edits[0].pos {
		w.pending, w.action = false, 0
	}
	clear(p.tested)
	return goOn
}

// maxRepeats bounds the resyncs at one place. A damaged grammar can fail there again before it takes any.
const maxRepeats = 8

func (p *Parser) repeatsItself() bool {
	n := len(p.edits)
	return n > maxRepeats && !slices.ContainsFunc(p.edits[n-maxRepeats:], func(e edit) bool {
		return e.kind != resyncEdit || e.pos != p.edits[n-1].pos || e.end != p.edits[n-1].end
	})
}

// resyncAfter returns the edit that resynchronises at pos. It never stops twice at one place.
func (s *search) resyncAfter(pos int) edit {
	e := edit{kind: resyncEdit, pos: pos, end: pos}
	if s.credit.resyncedAt > pos {
		e.end = s.credit.resyncedAt
	}
	return e
}

// rewind sets from to the last state, after start, that owes nothing to the text from end on.
func (s *search) rewind(start *snapshot, end int) {
	credit := s.credit
	s.edits, s.trying = append(s.edits[:0], s.fixed...), false
	s.restore(start)
	if end > s.main.pos && len(s.fixed) == 0 {
		s.main.until = noLimit
		s.driveWithin(end)
	}
	s.credit, s.trying = credit, true
	s.from = s.save()
	// How much of a run of blanks was read depends on the tables, and a trial's cost may not.
	s.origin = len(s.in.Text) - len(bytes.TrimLeft(s.in.Text[s.from.pos:], " \t\r\n"))
}

// driveWithin drives the main walker on the text before end. Wanting more of it counts as a pause.
func (s *search) driveWithin(end int) outcome {
	text, final := s.in.Text, s.in.Final
	if end = max(end, s.main.pos); end > len(text) {
		return s.drive(&s.main)
	}
	s.in.Text, s.in.Final = text[:end], false
	o := s.drive(&s.main)
	if s.in.Text, s.in.Final, s.in.Starved = text, final, false; o == starved {
		return paused
	}
	return o
}

// try parses with some edits, up to horizon bytes past the failure.
func (s *search) try(edits []edit, horizon int) candidate {
	until := s.failure.start + horizon
	if n := len(edits); n > 0 {
		until = max(until, edits[n-1].end+horizon/2)
	}
	return s.tryUntil(edits, until)
}

func (s *search) tryUntil(edits []edit, until int) candidate {
	w := &s.main
	s.edits = append(append(s.edits[:0], s.fixed...), edits...)
	s.restore(&s.from)
	if w.until = until; len(s.edits) > 0 {
		w.until = max(until, s.edits[len(s.edits)-1].end+1)
	}
	c := candidate{edits: edits, reach: noLimit}
	o := s.driveWithin(w.until + trialSlack)
	switch o {
	case paused:
		if s.surface(w) {
			c.state = endState{max(w.pos, w.until), w.depth(), s.siteAt(w.automaton, w.row), w.indent, w.pos < w.until}
		}
	case accepted:
		c.state.pos = len(s.in.Text) + 1
	case starved:
		s.starved, s.budget, c.reach = true, 0, 0
	default:
		f := &s.Parser.failure
		c.reach, c.state = f.start, endState{pos: f.start, site: f.site}
		if w.edit < len(s.edits) && s.edits[len(s.edits)-1].pos > f.start {
			c.reach = 0
		}
	}
	s.budget -= 1 + max(min(c.state.pos, until)+int(bit(c.state.stuck))*trialSlack-s.origin, 0)/unitBytes
	return c
}

// runsOn reports whether edits leave a string open at the end of the line.
// That would get far, by making the text mean nothing.
func (s *search) runsOn(edits []edit) bool {
	from := max(s.failure.start, edits[len(edits)-1].end)
	rest := s.in.Text[from:min(from+backup, len(s.in.Text))]
	end := bytes.IndexByte(rest, '\n')
	if s.in.Touch(from + backup); s.in.Starved {
		s.starved, s.budget = true, 0
	}
	if len(s.kit().atoms) == 0 {
		return false
	}
	if end < 0 {
		end = len(rest) // a line this long is minified
	}
	end = from + len(bytes.TrimRight(rest[:end], " \t\r"))
	s.tracing, s.trail = true, s.trail[:0]
	c := s.tryUntil(edits, end)
	s.tracing = false
	// A lookahead may have read past the end of the line, and failed there.
	i := slices.IndexFunc(s.trail, func(step footprint) bool { return step.end > end })
	return c.state.inString() || i >= 0 && s.trail[i].site.follow.scopes == 0
}

// cheapest searches by cost, and returns nil if the budget runs out first. It
// tries one change close to the error. While the best so far soon fails again,
// it tries one further back, then deleting a run of tokens, and then more changes.
func (s *search) cheapest() []edit {
	steps := s.footprints(nil, farTokens)
	if len(steps) == 0 {
		return nil
	}
	start, split := s.from, min(len(steps), nearTokens+1)
	s.rewind(&start, steps[split-1].from)
	near, far := s.tryAll(s.changes(nil, slices.Concat(steps[:1], s.withinText(steps), steps[1:split])), nil, nil)
	best := s.furthest(candidate{}, far)
	var run candidate // sought now, since looking further back may spend the whole budget
	if s.unsure(best) {
		_, far = s.tryAll(s.runs(steps[:min(split, 2)]), nil, nil)
		run = s.furthest(best, far)
	}
	if s.unsure(best) && split < len(steps) {
		s.rewind(&start, steps[len(steps)-1].from)
		_, far = s.tryAll(s.changes(nil, steps[split:]), nil, nil)
		if best = s.furthest(best, far); best.edits == nil || best.edits[0].pos >= steps[split-1].from {
			s.rewind(&start, steps[split-1].from)
		}
	}
	if best.reach != noLimit && run.reach == noLimit {
		return run.edits
	}
	for cost := 2; cost <= maxChanges && (best.edits == nil || cost == 2 && s.unsure(best)); cost++ {
		slices.SortStableFunc(near, func(a, b candidate) int { return cmp.Compare(b.reach, a.reach) })
		parents := near
		near, far = nil, nil
		for _, parent := range parents[:min(len(parents), maxParents)] {
			if s.budget > 0 {
				near, far = s.tryAll(s.changes(parent.edits, s.footprints(parent.edits, 0)), near, far)
			}
		}
		best = s.furthest(best, far)
	}
	return best.edits
}

// unsure reports whether a better repair is worth looking for. Among many errors, any will do.
func (s *search) unsure(best candidate) bool {
	return best.edits == nil || best.reach != noLimit && s.budget > maxCredit/2
}

// passesLine reports whether a parse that fails at reach has got into a later line than pos.
func (s *search) passesLine(pos, reach int) bool {
	_, later, found := bytes.Cut(s.in.Text[pos:reach], []byte("\n"))
	return found && len(bytes.TrimSpace(later)) > 2
}

// tryAll adds to the candidates that fail near their last edit, and to those that get further.
func (s *search) tryAll(changes [][]edit, near, far []candidate) (_, _ []candidate) {
	siblings := len(near)
	for _, edits := range changes {
		if s.budget <= 0 {
			break
		}
		done := max(s.failure.start, edits[len(edits)-1].end)
		switch c := s.try(edits, 4*nearBytes); {
		case c.reach < done:
		case c.reach >= done+nearBytes || s.passesLine(done, c.reach):
			far = addDistinct(far, 0, c)
		case c.state.site != nil:
			near = addDistinct(near, siblings, c)
		}
	}
	return near, far
}

// addDistinct adds a candidate unless one from an index on ends in the same state.
func addDistinct(list []candidate, from int, c candidate) []candidate {
	if slices.ContainsFunc(list[from:], func(d candidate) bool { return d.state == c.state && d.reach == c.reach }) {
		return list
	}
	return append(list, c)
}

// furthest follows candidates for as long as several are alive and differ. It
// returns the first that gets furthest, unless that is no further than a cheaper one.
func (s *search) furthest(cheaper candidate, list []candidate) candidate {
	var quoting []candidate
	list = slices.DeleteFunc(list, func(c candidate) bool {
		runsOn := s.runsOn(c.edits)
		if runsOn && c.reach == noLimit {
			quoting = append(quoting, c)
		}
		return runsOn
	})
	for horizon, rivals := 32*nearBytes, 0; horizon <= maxHorizon && s.budget > 0; horizon, rivals = horizon*8, 1 {
		alive := slices.DeleteFunc(slices.Clone(list), func(c candidate) bool { return c.reach != noLimit })
		if len(alive) <= rivals {
			break
		}
		list = nil
		for _, c := range alive {
			list = addDistinct(list, 0, s.try(c.edits, horizon))
		}
	}
	best := cheaper
	for _, c := range list {
		if c.reach > best.reach && (cheaper.edits == nil || c.reach-2*nearBytes > cheaper.reach) {
			best = c
		}
	}
	// Opening a string is right only if it closes, and all is well from there on.
	for _, c := range quoting {
		if best.reach != noLimit && s.budget > 0 {
			if c = s.try(c.edits, maxHorizon); c.reach == noLimit && !c.state.inString() {
				best = c
			}
		}
	}
	return best
}

// bestResync returns the resync that gets furthest, skipping up to a few tokens first.
func (s *search) bestResync() []edit {
	e := s.resyncAfter(s.failure.start)
	best := candidate{edits: []edit{e}, reach: s.failure.start - nearBytes}
	for range maxSkips {
		if c := s.try([]edit{e}, 32*nearBytes); c.reach > best.reach+nearBytes {
			best = c
		}
		if best.reach == noLimit || s.starved || e.end >= len(s.in.Text) {
			break
		}
		e.end = s.junk(e.end).end
		s.starved = s.starved || s.in.Starved
	}
	return best.edits
}
