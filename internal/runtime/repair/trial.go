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

// A mistake is what a candidate supposes to be wrong.
type mistake uint8

const (
	wrongTokens mistake = iota
	misspeltKeyword
	unclosedText
	unknownConstruct
)

// A candidate is some edits, and how the parse fares after them.
type candidate struct {
	edits       []run.Edit
	mistake     mistake
	at          *seenToken // where the first edit is, or for unclosedText where that opens
	what        string     // the kind of unclosedText
	endsLine    bool       // its edits finish a line, perhaps but for a separator
	movesQuotes bool       // it inserts or deletes a quote, and so may turn code into a string

	reach int      // where it fails, or run.Unlimited
	end   endState // where it fails or pauses
}

func (c candidate) survives() bool { return c.reach == run.Unlimited }

type endState struct {
	run.Position
	pos   int
	stuck bool // on a token or a choice that runs far past the horizon
}

func (s *search) endsInString(c candidate) bool {
	return c.end.stuck || s.vocabulary.Encloses(c.end.Candidates)
}

// A start is a point from which trials can run.
type start struct {
	run.Snapshot
	origin  int // where the text after it starts
	depends int // on no text from here on
}

// rewind returns the latest start that does not depend on the text from end on.
// It gets there by parsing again from an earlier point.
func (s *search) rewind(earlier *run.Snapshot, end int) start {
	m := s.m
	m.Edits, m.Trying = append(m.Edits[:0], s.fixed...), false
	m.Restore(earlier)
	if end > m.Pos() && len(s.fixed) == 0 {
		m.DriveWithin(run.Unlimited, end)
	}
	m.Trying = true
	return s.startHere(end)
}

func (s *search) startHere(depends int) start {
	m := s.m
	// How much of a run of blanks was read depends on the tables, and a trial's cost may not.
	return start{m.Save(), len(m.In.Text) - len(bytes.TrimLeft(m.In.Text[m.Pos():], " \t\r\n")), depends}
}

// rewindToQuote moves the early start, which lies within a string, back to just after its opening. No batch ends between those.
func (s *search) rewindToQuote(base *run.Snapshot) {
	m, inside := s.m, s.early.Pos()
	var outside []seenToken
	outer := m.Observer
	m.Observer = run.Observer{Token: func(l run.Lexeme, c *tables.Candidates) {
		for len(outside) > 0 && outside[len(outside)-1].Start >= l.Start {
			outside = outside[:len(outside)-1] // a lookahead saw it
		}
		if l.Start < l.End && l.End <= inside && !m.Tables.InQuotes(c) {
			outside = append(outside, seenToken{l, c, l.Start})
		}
	}}
	m.Restore(base)
	m.DriveWithin(run.Unlimited, s.early.depends)
	m.Observer = outer
	m.Restore(base)
	if len(outside) > 0 {
		s.quote = outside[len(outside)-1:]
		m.Drive(s.quote[0].End)
	}
	s.early = s.startHere(m.Pos())
}

func (s *search) startFor(edits []run.Edit) *start {
	if len(edits) > 0 && edits[0].Pos >= s.late.depends {
		return &s.late
	}
	return &s.early
}

// goal returns the position that a candidate must get past. Text that is not closed may fail only at the end of the input.
func (s *search) goal(c candidate) int {
	end := c.edits[len(c.edits)-1].End
	if c.mistake == unclosedText {
		return max(end, min(s.failure.Start, end+trialSlack))
	}
	return max(end, s.failure.Start)
}

// try parses with a candidate's edits, up to horizon bytes past its goal.
func (s *search) try(c candidate, horizon int) candidate { return s.tryUntil(c, s.goal(c)+horizon) }

func (s *search) tryUntil(c candidate, until int) candidate {
	m, from := s.m, s.startFor(c.edits)
	m.Edits = append(append(m.Edits[:0], s.fixed...), c.edits...)
	m.Restore(&from.Snapshot)
	pause := until
	if n := len(m.Edits); n > 0 {
		pause = max(until, m.Edits[n-1].End+1)
	}
	c.reach, c.end = run.Unlimited, endState{}
	limits, steps := m.Limits, m.Stats.Steps
	m.Limits.Steps = min(limits.Steps, steps+max(s.budget, minCredit)*unitSteps)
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
	read := min(c.end.pos, until) + int(store.Bit(c.end.stuck))*trialSlack - from.origin
	for i, e := range m.Edits[len(s.fixed):] {
		c.edits[i].Text = e.Text
		read -= e.End - e.Pos
	}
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

// lineEnd returns the position of the next line break, or of the end of the text, looking no further than limit bytes.
func (s *search) lineEnd(pos, limit int) int {
	text := s.m.In.Text
	end := min(pos+limit, len(text))
	if i := bytes.IndexAny(text[pos:end], "\r\n"); i >= 0 {
		end = pos + i
	}
	s.touch(end)
	return end
}

// A seenToken is a token on the way to an error, and what could have stood there.
type seenToken struct {
	run.Lexeme
	candidates *tables.Candidates
	insertAt   int // where to insert before it
}

func (t *seenToken) token() table.TokenID { return tables.TokenAt(t.Column) }

func (s *search) textOf(t *seenToken) []byte { return s.m.In.Text[t.Start:t.End] }

// observe runs a trial, and returns the tokens that it found.
func (s *search) observe(trial func()) (seen []seenToken) {
	m := s.m
	outer := m.Observer
	m.Observer = run.Observer{Token: func(l run.Lexeme, c *tables.Candidates) { seen = s.addSeen(seen, l, c) }}
	trial()
	m.Observer = outer
	s.budget -= len(seen) / unitSteps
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

// tokensAfter returns the tokens up to the one that fails after some edits.
func (s *search) tokensAfter(edits []run.Edit) []seenToken {
	seen := s.observe(func() { s.tryUntil(candidate{edits: edits}, s.failure.Start+maxHorizon) })
	if len(seen) > 0 {
		if last := &seen[len(seen)-1]; last.Column == s.m.Tables.Columns.NoToken && last.End == last.Start && last.Start < len(s.m.In.Text) {
			last.End = s.looseEnd(last.Start)
		}
	}
	return seen
}

// earliest returns where the next edit after some others may be.
func (s *search) earliest(after []run.Edit) int {
	if edited := slices.Concat(s.fixed, after); len(edited) > 0 {
		return max(s.early.Pos(), edited[len(edited)-1].End)
	}
	return s.early.Pos()
}

// editable returns the last few of the tokens that were seen after some edits, the last first.
func (s *search) editable(after []run.Edit, seen []seenToken, count int) (tokens []seenToken) {
	earliest := s.earliest(after)
	for _, token := range slices.Backward(seen[max(len(seen)-count, 0):]) {
		if token.Start < earliest {
			break
		}
		token.insertAt = max(token.insertAt, earliest)
		tokens = append(tokens, token)
	}
	return tokens
}

// leavesStringOpen reports whether a candidate leaves a string open at the end of the line.
// That would get far, by making the text mean nothing.
func (s *search) leavesStringOpen(c candidate) bool {
	if !c.movesQuotes && s.insertedOpener(c.edits[len(c.edits)-1:]) == "" {
		return false
	}
	// A line that is longer than this is minified.
	end := s.lineEnd(c.edits[len(c.edits)-1].End, Backup)
	seen := s.observe(func() { c = s.tryUntil(c, end) })
	// A lookahead may have read past the end of the line, and failed there.
	i := slices.IndexFunc(seen, func(token seenToken) bool { return token.End > end })
	if s.endsInString(c) || i < 0 || !c.movesQuotes {
		return s.endsInString(c)
	}
	return seen[i].Start < end && !s.vocabulary.Text.Has(seen[i].token()) || s.vocabulary.Encloses(seen[i].candidates)
}

// swapsCodeAndText reports whether a candidate that changes the quotes fails again soon after a string
// of several lines. It has then made that string of code, and fails on what was the text of the next.
func (s *search) swapsCodeAndText(c candidate) bool {
	if c.survives() || c.mistake != unclosedText && !c.movesQuotes {
		return false
	}
	end, reach := c.edits[len(c.edits)-1].End, c.reach
	seen := s.observe(func() { s.tryUntil(c, reach+1) })
	return slices.ContainsFunc(seen, func(t seenToken) bool {
		text := s.textOf(&t)
		return t.Start >= end && t.End+Backup > reach && bytes.Contains(bytes.TrimSpace(text), []byte("\n"))
	})
}
