package repair

import (
	"bytes"
	"slices"

	"gzl/internal/runtime/run"
	"gzl/internal/runtime/store"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
)

// trialSlack is how far a trial may read past its horizon; a string that it opens could take the whole file.
const trialSlack = 1 << 10

// A candidate is some edits, and how the parse fares after them.
type candidate struct {
	edits []run.Edit
	reach int      // where it fails, or run.Unlimited
	end   endState // where it fails or pauses
}

func (c candidate) survives() bool { return c.reach == run.Unlimited }

type endState struct {
	run.Position
	pos   int
	stuck bool // on a token or a choice that runs far past the horizon
}

func (e endState) inString() bool {
	return e.stuck || e.Candidates != nil && allowsNoTrivia(e.Candidates)
}

func allowsNoTrivia(c *tables.Candidates) bool { return c.Follow.Trivia == 0 }

// rewind makes trials start as late as they can without depending on the text from end on.
// It gets there by parsing again from an earlier point.
func (s *search) rewind(earlier *run.Snapshot, end int) {
	m := s.m
	m.Edits, m.Trying = append(m.Edits[:0], s.fixed...), false
	m.Restore(earlier)
	if end > m.Pos() && len(s.fixed) == 0 {
		m.DriveWithin(run.Unlimited, end)
	}
	m.Trying = true
	s.from = m.Save()
	// How much of a run of blanks was read depends on the tables, and a trial's cost may not.
	s.origin = len(m.In.Text) - len(bytes.TrimLeft(m.In.Text[m.Pos():], " \t\r\n"))
}

// try parses with some edits, up to horizon bytes past the failure.
func (s *search) try(edits []run.Edit, horizon int) candidate {
	until := s.failure.Start + horizon
	if n := len(edits); n > 0 {
		until = max(until, edits[n-1].End+horizon/2)
	}
	return s.tryUntil(edits, until)
}

func (s *search) tryUntil(edits []run.Edit, until int) candidate {
	m := s.m
	m.Edits = append(append(m.Edits[:0], s.fixed...), edits...)
	m.Restore(&s.from)
	pause := until
	if n := len(m.Edits); n > 0 {
		pause = max(until, m.Edits[n-1].End+1)
	}
	c := candidate{edits: edits, reach: run.Unlimited}
	limits, steps := m.Limits, m.Stats.Steps
	m.Limits.Steps = min(limits.Steps, steps+max(s.budget, 0)*unitSteps)
	o := m.DriveWithin(pause, pause+trialSlack)
	m.Limits = limits
	switch o {
	case run.Paused:
		if position, ok := m.Position(); ok {
			c.end = endState{position, max(m.Pos(), pause), m.Pos() < pause}
		}
	case run.Accepted:
		c.end.pos = len(m.In.Text) + 1
	case run.Starved:
		s.starve()
		c.reach = 0
	case run.Limited:
		c.reach, s.budget = 0, min(s.budget, 0)
		return c
	default:
		at := m.Failure.Start
		c.reach, c.end = at, endState{Position: run.Position{Candidates: m.Failure.Candidates}, pos: at}
		if m.EditsPassed() < len(m.Edits) && m.Edits[len(m.Edits)-1].Pos > at {
			c.reach = 0
		}
	}
	read := min(c.end.pos, until) + int(store.Bit(c.end.stuck))*trialSlack - s.origin
	s.budget -= 1 + max(read, 0)/unitBytes + (m.Stats.Steps-steps)/unitSteps
	return c
}

// starve ends a search that needs more input.
func (s *search) starve() { s.starved, s.budget = true, 0 }

// touch notes that the search has examined a position.
func (s *search) touch(pos int) {
	s.m.In.Touch(pos)
	if s.m.In.Starved {
		s.starve()
	}
}

func (s *search) looseEnd(pos int) int {
	end := s.m.LooseEnd(pos)
	s.touch(pos)
	return end
}

// A seenToken is a token on the way to an error, and what could have stood there.
type seenToken struct {
	run.Lexeme
	candidates *tables.Candidates
	insertAt   int // where to insert before it
}

// observe runs a trial, and returns the tokens that it found.
func (s *search) observe(trial func()) (seen []seenToken) {
	m := s.m
	outer := m.Observer
	m.Observer = run.Observer{Token: func(l run.Lexeme, c *tables.Candidates) { seen = s.addSeen(seen, l, c) }}
	trial()
	m.Observer = outer
	return seen
}

func (s *search) addSeen(seen []seenToken, l run.Lexeme, c *tables.Candidates) []seenToken {
	if c.Tokens.Has(s.m.Tables.Net.Stop) {
		return seen // a trivia rule ends here, and the text around it goes on
	}
	for _, earlier := range slices.Backward(seen) {
		if earlier.Start > l.Start || earlier.Lexeme == l {
			return seen // a lookahead came by first, with more candidates
		}
		if earlier.Start < l.Start {
			break
		}
	}
	token := seenToken{l, c, l.Start}
	if n := len(seen); n > 0 {
		last := seen[n-1]
		if last.Column == s.m.Tables.Columns.NoToken {
			token.insertAt, seen = last.insertAt, seen[:n-1]
		} else if last.End > last.Start && last.Column != tables.ColumnOf(table.EOL) && last.End <= l.Start {
			token.insertAt = last.End
		}
	}
	return append(seen, token)
}

// tokensToFailure returns the token that fails after some edits, and then up to back tokens before it.
func (s *search) tokensToFailure(after []run.Edit, back int) (tokens []seenToken) {
	seen := s.observe(func() { s.try(after, maxHorizon) })
	earliest, edited := s.from.Pos(), slices.Concat(s.fixed, after)
	if len(edited) > 0 {
		earliest = max(earliest, edited[len(edited)-1].End)
	}
	for _, token := range slices.Backward(seen[max(len(seen)-back-1, 0):]) {
		if token.Start < earliest {
			break
		}
		if token.Column == s.m.Tables.Columns.NoToken && token.End == token.Start && token.Start < len(s.m.In.Text) {
			token.End = s.looseEnd(token.Start)
		}
		if len(edited) > 0 {
			token.insertAt = max(token.insertAt, earliest)
		}
		tokens = append(tokens, token)
	}
	return tokens
}

// leavesStringOpen reports whether edits leave a string open at the end of the line.
// That would get far, by making the text mean nothing.
func (s *search) leavesStringOpen(edits []run.Edit) bool {
	text := s.m.In.Text
	from := max(s.failure.Start, edits[len(edits)-1].End)
	s.touch(from + Backup)
	if len(s.m.Tables.Vocabulary().Atoms) == 0 {
		return false
	}
	// A line that is longer than this is minified.
	rest, _, _ := bytes.Cut(text[from:min(from+Backup, len(text))], []byte("\n"))
	end := from + len(bytes.TrimRight(rest, " \t\r"))
	var c candidate
	seen := s.observe(func() { c = s.tryUntil(edits, end) })
	// A lookahead may have read past the end of the line, and failed there.
	i := slices.IndexFunc(seen, func(token seenToken) bool { return token.End > end })
	return c.end.inString() || i >= 0 && allowsNoTrivia(seen[i].candidates)
}
