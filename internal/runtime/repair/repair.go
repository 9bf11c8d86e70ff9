// Package repair finds how to go on after a syntax error, and words the error.
//
// It first tries what people do wrong: they leave a string or a line unfinished, misspell a keyword, or
// write a construct that the grammar lacks. Beside those it tries the cheapest runs of insertions and
// deletions, as in CPCT+ (Diekmann and Tratt, 2020). The repair is the likeliest that gets far enough, and it
// may begin before the error. The search only saves the parser, restores it, and tries each candidate on it.
package repair

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"gzl/internal/runtime/run"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
)

// Backup is how far before an error, in bytes, a repair may begin, except at a doubt. Output is
// final only once the parse is that far past all the text that it depended on.
const Backup = 200

// Searching spends credit, and each byte that is parsed earns a unit back, so any input takes linear time.
// A unit is one trial, unitBytes of its text, or unitSteps of its lookahead: a microsecond or two.
const (
	maxCredit = 12_000
	minCredit = 500
	unitBytes = 128
	unitSteps = 16

	// Each error also costs this much, so that text in quite another language earns nothing.
	errorCost = 48
	// An error at a byte that no text has costs this much, so that neither does a binary file.
	binaryCost = 2000
	// So does one that has a zero byte within this many bytes.
	binaryBytes = 32
)

// UnreadDebt is the credit that a parse lacks at its start if nobody will read its errors. A short fragment then
// gets no search, whereas a long text does, since a resync there may leave the rest of it to be parsed again.
const UnreadDebt = 2 << 10

type search struct {
	m          *run.Machine
	vocabulary *tables.Vocabulary
	failure    run.Failure
	fixed      []run.Edit                             // earlier repairs that the starts have not passed
	early      start                                  // no repair begins before it
	late       start                                  // spares a trial the text before its edits
	seen       []seenToken                            // from early to the failure
	quote      []seenToken                            // the token just before early, if that opens a string
	sorted     map[*tables.Candidates][]table.TokenID // see insertable
	invented   candidate                              // an opener for the closer that fails, though the indentation shows none
	budget     int
	starved    bool
}

// Repair finds edits for a machine's failure, and leaves it to go through them from a point that replaces
// base, before which no repair begins. It returns Paused if the parse can go on, and else Starved or Limited.
// If nobody will read the error, it tries no doubts, and searches only with full credit.
func Repair(m *run.Machine, base *run.Snapshot, unread bool) run.Outcome {
	m.In.Touch(m.Failure.Start + binaryBytes)
	if m.In.Starved {
		return run.Starved
	}
	s := search{m: m, vocabulary: m.Tables.Vocabulary(), fixed: slices.Clone(m.Edits), failure: m.Failure}
	steps, quiet, fee := m.Stats.Steps, s.isQuiet() || unread && s.creditAt(s.failure.Start) < maxCredit, s.fee()
	doubted, ok := s.doubted(base, quiet || unread)
	if !ok {
		return run.Starved
	}
	best, spent, isMended := s.tryDoubts(base, doubted)
	if !isMended {
		// Where batches happen to be cut must not affect a later repair, so that begins here too.
		s.early = s.rewind(base, s.failure.Start-Backup)
		if m.InQuotes() && m.Pos() > base.Pos() {
			s.rewindToQuote(base)
		}
		s.late = s.early
		best = candidate{edits: []run.Edit{s.resyncAfter(s.failure.Start)}}
	}
	// Credit counts only up to the start: the text after it may be parsed again.
	now := max(s.early.origin, min(s.failure.Start, s.early.origin+2*Backup))
	given := s.creditAt(now)
	s.budget = given - spent
	if !isMended && !quiet && !s.starved && given >= minCredit && (fee == errorCost || given == maxCredit) {
		best = s.orInvented(s.find())
	}
	if !quiet && !unread && !s.starved {
		best.edits[0].Error = s.report(best)
	}
	m.Edits, m.Trying = append(m.Edits[:0], s.fixed...), false
	m.Restore(&s.early.Snapshot)
	m.Stats.Steps = steps
	starved := s.starved
	if !starved || s.quote == nil && doubted == nil {
		*base = s.early.Snapshot
	}
	if starved {
		return run.Starved
	}
	spent = given - s.budget
	m.Recovery.FullCreditAt = min(max(m.Recovery.FullCreditAt, now)+spent+fee, now+max(maxCredit, spent))
	m.Stats.Steps += (1 + spent) * unitSteps
	if m.Stats.Steps > m.Limits.Steps {
		return m.Limit("the parse takes more than the limit of %d steps", m.Limits.Steps)
	}
	return adopt(m, best.edits)
}

func (s *search) creditAt(pos int) int { return maxCredit - max(s.m.Recovery.FullCreditAt-pos, 0) }

// adopt gives a machine the edits of a repair.
func adopt(m *run.Machine, edits []run.Edit) run.Outcome {
	// A lookahead may fail before edits that an earlier one needed; the new ones replace those.
	keep := len(m.Edits)
	for keep > m.EditsPassed() && m.Edits[keep-1].Pos > edits[0].Pos {
		keep--
	}
	m.Edits = append(m.Edits[:keep], edits...)
	if repeatsItself(m.Edits) {
		return m.Limit("the grammar cannot go on after an error near here")
	}
	m.EditsChanged(edits[0].Pos)
	return run.Paused
}

// fee returns what the failure costs in credit, besides any search.
func (s *search) fee() int {
	text := s.m.In.Text[s.failure.Start:min(s.failure.Start+binaryBytes, len(s.m.In.Text))]
	r, size := utf8.DecodeRune(text)
	if size == 1 && (r == utf8.RuneError || r < '\t' || '\r' < r && r < ' ') || bytes.IndexByte(text, 0) >= 0 {
		return binaryCost
	}
	return errorCost
}

// isQuiet reports whether the failure follows the last resync closely on the same line, and so is part of that error.
func (s *search) isQuiet() bool {
	r, at := s.m.Recovery, s.failure.Start
	from := r.ResyncedAt - 1
	return at < r.QuietUntil && 0 <= from && from <= at && bytes.IndexByte(s.m.In.Text[from:at], '\n') < 0
}

// maxRepeats bounds the resyncs at one place. A damaged grammar can fail there again before it takes any.
const maxRepeats = 8

func repeatsItself(edits []run.Edit) bool {
	n := len(edits)
	return n > maxRepeats && !slices.ContainsFunc(edits[n-maxRepeats:], func(e run.Edit) bool {
		return e.Kind != run.Resync || e.Pos != edits[n-1].Pos || e.End != edits[n-1].End
	})
}

// resyncAfter returns the edit that resynchronises at pos. It never stops twice at one place.
func (s *search) resyncAfter(pos int) run.Edit {
	return run.Edit{Kind: run.Resync, Pos: pos, End: max(pos, s.m.Recovery.ResyncedAt)}
}
