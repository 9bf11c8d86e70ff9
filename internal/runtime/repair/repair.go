// Package repair finds how to go on after a syntax error, and words the error.
//
// A repair is the cheapest run of insertions and deletions after which the parse
// goes on, and among those the one that gets furthest, as in CPCT+ (Diekmann and
// Tratt, 2020). It may begin a few tokens before the error. The search only
// saves the parser, restores it, and tries each candidate on it.
package repair

import (
	"bytes"
	"cmp"
	"slices"

	"gzl/internal/runtime/run"
)

// Backup is how far before an error, in bytes, a repair may begin. Output is
// final only once the parse is that far past all the text that it depended on.
const Backup = 200

const (
	maxChanges = 4
	maxParents = 24       // the unfinished candidates of one cost that are taken further
	nearTokens = 2        // a repair first looks this many tokens before the error,
	farTokens  = 24       // and then this many
	maxSkips   = 8        // tokens that a resync tries skipping first
	nearBytes  = 20       // a candidate must get this far past its error to succeed
	maxHorizon = 64 << 10 // how far candidates are followed while they differ
)

// Searching spends credit, which parsing earns back, so even random bytes take linear time.
// A unit is about a microsecond: one trial, unitBytes of its text, or unitSteps of its lookahead.
const (
	maxCredit      = 12_000
	minCredit      = 500
	bytesPerCredit = 1
	unitBytes      = 128
	unitSteps      = 16
)

type search struct {
	m       *run.Machine
	failure run.Failure
	from    run.Snapshot // where trials start
	origin  int          // where the text after from starts
	fixed   []run.Edit   // earlier repairs that from has not passed
	budget  int
	starved bool
}

// Repair finds edits for a machine's failure, and leaves it to go through them from a point that replaces
// base, before which no repair begins. It returns Paused if the parse can go on, and else Starved or Limited.
func Repair(m *run.Machine, base *run.Snapshot) run.Outcome {
	s := search{m: m, fixed: slices.Clone(m.Edits), failure: m.Failure}
	at := s.failure.Start
	s.budget = maxCredit - max(m.Recovery.FullCreditAt-at, 0)/bytesPerCredit
	given, quiet := s.budget, s.isQuiet()
	edits := []run.Edit{s.resyncAfter(at)}
	// Where batches happen to be cut must not affect a later repair, so that begins here too.
	s.rewind(base, at-Backup)
	*base = s.from
	if !quiet && s.budget >= minCredit {
		edits = s.cheapest()
		if edits == nil {
			edits = s.bestResync()
		}
	}
	m.Edits, m.Trying = append(m.Edits[:0], s.fixed...), false
	m.Restore(base)
	if !quiet && !s.starved {
		edits[0].Error = report(m, s.failure, edits)
	}
	if s.starved || m.In.Starved {
		return run.Starved
	}
	m.Recovery.FullCreditAt = max(m.Recovery.FullCreditAt, at) + (given-s.budget)*bytesPerCredit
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

// cheapest searches by cost, and returns nil if the budget runs out first. It
// tries one change close to the error. While the best so far soon fails again,
// it tries one further back, then deleting a run of tokens, and then more changes.
func (s *search) cheapest() []run.Edit {
	tokens := s.tokensToFailure(nil, farTokens)
	if len(tokens) == 0 {
		return nil
	}
	start, split := s.from, min(len(tokens), nearTokens+1)
	s.rewind(&start, tokens[split-1].insertAt)
	near, far := s.tryAll(s.changes(nil, slices.Concat(tokens[:1], s.withinText(tokens), tokens[1:split])), nil, nil)
	best := s.furthest(candidate{}, far)
	var deletion candidate // sought now, since looking further back may spend the whole budget
	if s.isUnsure(best) {
		_, far = s.tryAll(s.runs(tokens[:min(split, 2)]), nil, nil)
		deletion = s.furthest(best, far)
	}
	if s.isUnsure(best) && split < len(tokens) {
		s.rewind(&start, tokens[len(tokens)-1].insertAt)
		_, far = s.tryAll(s.changes(nil, tokens[split:]), nil, nil)
		best = s.furthest(best, far)
		if best.edits == nil || best.edits[0].Pos >= tokens[split-1].insertAt {
			s.rewind(&start, tokens[split-1].insertAt)
		}
	}
	if !best.survives() && deletion.survives() {
		return deletion.edits
	}
	for cost := 2; cost <= maxChanges && (best.edits == nil || cost == 2 && s.isUnsure(best)); cost++ {
		slices.SortStableFunc(near, func(a, b candidate) int { return cmp.Compare(b.reach, a.reach) })
		parents := near
		near, far = nil, nil
		for _, parent := range parents[:min(len(parents), maxParents)] {
			if s.budget > 0 {
				near, far = s.tryAll(s.changes(parent.edits, s.tokensToFailure(parent.edits, 0)), near, far)
			}
		}
		best = s.furthest(best, far)
	}
	return best.edits
}

// isUnsure reports whether a better repair is worth looking for. Among many errors, any will do.
func (s *search) isUnsure(best candidate) bool {
	return best.edits == nil || !best.survives() && s.budget > maxCredit/2
}

// passesLine reports whether a parse that fails at reach has got into a later line than pos.
func (s *search) passesLine(pos, reach int) bool {
	_, later, found := bytes.Cut(s.m.In.Text[pos:reach], []byte("\n"))
	return found && len(bytes.TrimSpace(later)) > 2
}

// tryAll adds to the candidates that fail near their last edit, and to those that get further.
func (s *search) tryAll(changes [][]run.Edit, near, far []candidate) (_, _ []candidate) {
	siblings := len(near)
	for _, edits := range changes {
		if s.budget <= 0 {
			break
		}
		done := max(s.failure.Start, edits[len(edits)-1].End)
		c := s.try(edits, 4*nearBytes)
		switch {
		case c.reach < done:
		case c.reach >= done+nearBytes || s.passesLine(done, c.reach):
			far = addDistinct(far, 0, c)
		case c.end.Candidates != nil:
			near = addDistinct(near, siblings, c)
		}
	}
	return near, far
}

// addDistinct adds a candidate unless one from an index on ends in the same state.
func addDistinct(list []candidate, from int, c candidate) []candidate {
	if slices.ContainsFunc(list[from:], func(d candidate) bool { return d.end == c.end && d.reach == c.reach }) {
		return list
	}
	return append(list, c)
}

// furthest follows candidates for as long as several are alive and differ. It
// returns the first that gets furthest, unless that is no further than a cheaper one.
func (s *search) furthest(cheaper candidate, list []candidate) candidate {
	var quoting []candidate
	list = slices.DeleteFunc(list, func(c candidate) bool {
		open := s.leavesStringOpen(c.edits)
		if open && c.survives() {
			quoting = append(quoting, c)
		}
		return open
	})
	for horizon, rivals := 32*nearBytes, 0; horizon <= maxHorizon && s.budget > 0; horizon, rivals = horizon*8, 1 {
		alive := slices.DeleteFunc(slices.Clone(list), func(c candidate) bool { return !c.survives() })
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
		if best.survives() || s.budget <= 0 {
			break
		}
		if c = s.try(c.edits, maxHorizon); c.survives() && !c.end.inString() {
			best = c
		}
	}
	return best
}

// bestResync returns the resync that gets furthest, skipping up to a few tokens first.
func (s *search) bestResync() []run.Edit {
	e := s.resyncAfter(s.failure.Start)
	best := candidate{edits: []run.Edit{e}, reach: s.failure.Start - nearBytes}
	for range maxSkips {
		if c := s.try([]run.Edit{e}, 32*nearBytes); c.reach > best.reach+nearBytes {
			best = c
		}
		if best.survives() || s.starved || e.End >= len(s.m.In.Text) {
			break
		}
		e.End = s.looseEnd(e.End)
	}
	return best.edits
}
