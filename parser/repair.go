package parser

import (
	"cmp"
	"slices"

	"gzl/parser/table"
)

// A repair is the cheapest run of insertions and deletions after which the parse
// goes on, and among those the one that gets furthest, as in CPCT+ (Diekmann and
// Tratt, 2020). It may begin a few tokens before the error. Each candidate is
// tried by the parser itself, from a snapshot.

const (
	maxEdits     = 4
	backupTokens = 4
	nearBytes    = 20       // a candidate must get this far past its error to succeed
	maxHorizon   = 64 << 10 // how far candidates are followed while they differ
	quietBytes   = 20       // an error this soon after a resync is part of the same

	// Searching spends credit, which parsing earns back, so even random bytes take
	// linear time. A unit is one trial or unitBytes of its text: about a microsecond.
	maxCredit      = 12_000
	minCredit      = 500
	bytesPerCredit = 2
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

// A footprint is a token on the way to an error, and what could have stood there.
type footprint struct {
	lexeme
	from int // where to insert before it
	site *site
}

func (p *Parser) note(w *walker) {
	step := footprint{w.next, w.pos, p.siteAt(w.automaton, w.row)}
	if step.site.tokens.has(p.stop) {
		return // a trivia rule ends here, and the text around it goes on
	}
	for _, seen := range slices.Backward(p.trail) {
		if seen.start > step.start || seen.lexeme == step.lexeme {
			return // a lookahead came by first, with more candidates
		}
		if seen.start < step.start {
			break
		}
	}
	if n := len(p.trail); n > 0 {
		switch last := p.trail[n-1]; {
		case last.column == p.noToken:
			step.from, p.trail = last.from, p.trail[:n-1]
		case last.end > last.start && last.column != columnOf(table.EOL) && last.end <= step.start:
			step.from = last.end
		}
	}
	p.trail = append(p.trail, step)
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
}

type search struct {
	*Parser
	from    snapshot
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
	given, quiet := s.budget, f.start < p.credit.quietUntil
	edits := []edit{s.resyncAfter(f.start)}
	if !quiet && s.budget >= minCredit {
		s.rewind()
		if found := s.cheapest(); found != nil {
			edits = found
		} else {
			edits = s.bestResync()
		}
		p.edits, p.trying = append(p.edits[:0], s.fixed...), false
		p.restore(&s.from)
	}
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
	p.edits = append(p.edits[:keep], edits...)
	if w.pending && w.pos >= edits[0].pos {
		w.pending, w.action = false, 0
	}
	clear(p.tested)
	return goOn
}

// resyncAfter returns the edit that resynchronises at pos. It never stops twice at one place.
func (s *search) resyncAfter(pos int) edit {
	e := edit{kind: resyncEdit, pos: pos, end: pos}
	if s.credit.resyncedAt > pos {
		e.end = s.credit.resyncedAt
	}
	return e
}

// rewind sets from to the last state that owes nothing to the text just before the failure.
func (s *search) rewind() {
	credit, text, final := s.credit, s.in.Text, s.in.Final
	s.restore(&s.base)
	if end := s.failure.start - backup; end > s.main.pos && len(s.fixed) == 0 {
		s.in.Text, s.in.Final = text[:end], false
		for s.main.until = noLimit; s.drive(&s.main) == paused; {
		}
		s.in.Text, s.in.Final, s.in.Starved = text, final, false
	}
	s.credit, s.trying = credit, true
	s.from = s.save()
}

// try parses with some edits, up to horizon bytes past the failure.
func (s *search) try(edits []edit, horizon int) candidate {
	w := &s.main
	s.edits = append(append(s.edits[:0], s.fixed...), edits...)
	s.restore(&s.from)
	w.until = s.failure.start + horizon
	if n := len(edits); n > 0 {
		w.until = max(w.until, edits[n-1].end+horizon/2)
	}
	c := candidate{edits: edits, reach: noLimit}
	switch s.drive(w) {
	case paused:
		if w.row != s.bottom || s.refill(w) {
			c.state = endState{w.pos, w.depth(), s.siteAt(w.automaton, w.row), w.indent}
		}
	case accepted:
		c.state.pos = noLimit
	case starved:
		s.starved, s.budget, c.reach = true, 0, 0
	default:
		f := &s.Parser.failure
		c.reach, c.state = f.start, endState{pos: f.start, site: f.site}
		if w.edit < len(s.edits) && s.edits[len(s.edits)-1].pos > f.start {
			c.reach = 0
		}
	}
	s.budget -= 1 + max(s.in.Reach-s.from.pos, 0)/unitBytes
	return c
}

// options returns the edits that could follow some others: at the token that
// then fails, and at up to back tokens before it.
func (s *search) options(after []edit, back int) [][]edit {
	s.tracing, s.trail = true, s.trail[:0]
	s.try(after, maxHorizon)
	s.tracing = false
	floor := s.from.pos
	if all := slices.Concat(s.fixed, after); len(all) > 0 {
		floor = max(floor, all[len(all)-1].end)
	}
	var options [][]edit
	add := func(e edit) { options = append(options, append(slices.Clone(after), e)) }
	trail := slices.Clone(s.trail[max(len(s.trail)-back-1, 0):])
	for _, step := range slices.Backward(trail) {
		if step.start < floor || s.starved {
			break
		}
		tokens := slices.DeleteFunc(step.site.tokens.list(), func(t TokenID) bool {
			return t == table.EOF || t == s.stop || slices.Contains(s.fallbacks, t)
		})
		s.sortByUse(tokens)
		// Punctuation is the likeliest to be missing, and the safest to write in.
		insert := func(punctuation bool) {
			for _, t := range tokens {
				if token := &s.tables.Tokens[t]; punctuation == (token.Text != "" && !token.Word) {
					at := max(step.from, floor)
					add(edit{kind: insertEdit, pos: at, end: at, token: t})
				}
			}
		}
		if step.column == s.noToken && step.end == step.start && step.start < len(s.in.Text) {
			step.end = s.junk(step.start).end
			s.starved = s.starved || s.in.Starved
		}
		insert(true)
		if step.end > step.start {
			add(edit{kind: deleteEdit, pos: step.start, end: step.end})
		} else if token := TokenID(step.column - 1); token == table.Indent || token == table.Dedent || slices.Contains(s.forced, token) {
			add(edit{kind: ignoreEdit, pos: step.start, end: step.start})
		}
		insert(false)
	}
	return options
}

// cheapest searches by cost, and returns nil if the budget runs out first.
func (s *search) cheapest() []edit {
	parents := []candidate{{}}
	var best candidate
	for cost := 1; cost <= maxEdits && len(parents) > 0; cost++ {
		var near, far []candidate
		for _, parent := range parents {
			if s.budget <= 0 {
				break
			}
			back := 0
			if cost == 1 {
				back = backupTokens
			} else if last := parent.edits[cost-2]; last.kind == deleteEdit && cost == 2 {
				back = 1 // to replace what was deleted
			}
			siblings := len(near)
			for _, edits := range s.options(parent.edits, back) {
				if s.budget <= 0 {
					break
				}
				switch c := s.try(edits, 4*nearBytes); {
				case c.reach >= max(s.failure.start, edits[cost-1].end)+nearBytes:
					far = addDistinct(far, 0, c)
				case c.reach >= edits[cost-1].end && (c.reach >= s.failure.start || edits[cost-1].kind == deleteEdit) && c.state.site != nil:
					near = addDistinct(near, siblings, c)
				}
			}
		}
		if len(far) > 0 {
			// One more edit is worth trying if the best so far soon fails again.
			c, again := s.furthest(far), best.edits != nil
			if c.reach > best.reach+2*nearBytes || !again {
				best = c
			}
			if again || best.reach == noLimit {
				break
			}
		} else if best.edits != nil {
			break
		}
		slices.SortStableFunc(near, func(a, b candidate) int { return cmp.Compare(b.promise(), a.promise()) })
		parents = near
	}
	return best.edits
}

// promise orders unfinished candidates: deletions, which have few rivals, and then by progress.
func (c candidate) promise() int {
	return c.reach + int(bit(c.edits[len(c.edits)-1].kind == deleteEdit))*backup
}

// addDistinct adds a candidate unless one from an index on ends in the same state.
func addDistinct(list []candidate, from int, c candidate) []candidate {
	if slices.ContainsFunc(list[from:], func(d candidate) bool { return d.state == c.state && d.reach == c.reach }) {
		return list
	}
	return append(list, c)
}

// furthest follows candidates for as long as several are alive and differ.
func (s *search) furthest(list []candidate) candidate {
	best := func() candidate {
		return slices.MaxFunc(list, func(a, b candidate) int { return cmp.Compare(a.reach, b.reach) })
	}
	for horizon := 32 * nearBytes; horizon <= maxHorizon && best().reach == noLimit; horizon *= 8 {
		alive := slices.DeleteFunc(list, func(c candidate) bool { return c.reach != noLimit })
		if list = alive; len(alive) == 1 && horizon > 32*nearBytes || s.budget <= 0 {
			break
		}
		list = nil
		for _, c := range alive {
			list = addDistinct(list, 0, s.try(c.edits, horizon))
		}
	}
	return best()
}

// bestResync returns the resync that gets furthest, skipping up to a few tokens first.
func (s *search) bestResync() []edit {
	e := s.resyncAfter(s.failure.start)
	best := candidate{edits: []edit{e}}
	for range 2 * backupTokens {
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
