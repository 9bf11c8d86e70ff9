package repair

import (
	"bytes"
	"cmp"
	"slices"

	"gzl/internal/runtime/run"
	"gzl/internal/runtime/store"
)

const (
	maxChanges = 3
	maxParents = 12       // the unfinished candidates of one cost that are taken further
	nearTokens = 3        // a repair first looks at this many tokens, up to the error,
	farTokens  = 24       // and then at this many
	maxSkips   = 8        // tokens that a resync tries skipping first
	nearBytes  = 20       // a candidate must get this far past its error to succeed
	maxHorizon = 64 << 10 // how far candidates are followed while they differ
)

// find returns the best repair, or else the best resync. While the best so far
// soon fails again, it goes on to repairs that are less likely or cost more to find.
func (s *search) find() candidate {
	s.seen = append(s.quote, s.tokensAfter(nil)...)
	tokens := s.editable(nil, s.seen, farTokens)
	if len(tokens) == 0 {
		return s.bestResync()
	}
	split := min(len(tokens), nearTokens)
	s.late = s.rewind(&s.early.Snapshot, tokens[split-1].insertAt)
	if c, ok := s.separatorBeforeLine(); ok {
		return c
	}
	if c, ok := s.strayAtFailure(tokens); ok {
		return c
	}
	strong, weak := s.closings(len(s.seen) - nearTokens)
	var longer []candidate
	best, near := s.firstConvincing(
		func() []candidate { return strong },
		func() []candidate { return slices.Concat(s.misspellings(tokens), s.byIndentation()) },
		func() (likely []candidate) {
			likely, longer = s.completions(tokens)
			return likely
		},
		func() []candidate { return s.changes(candidate{}, tokens[:1]) },
		func() []candidate { return s.changes(candidate{}, tokens[1:split]) },
		func() []candidate { return s.strayBrackets(tokens[split:]) },
		func() []candidate { return slices.Concat(s.replacements(tokens[:split]), weak) },
	)
	var far []candidate
	if !best.survives() {
		_, far = s.tryAll(longer, nil, nil)
		best = s.furthest(best, far)
	}
	// These are sought now, since the rest may spend the whole budget.
	construct, paste := s.bestConstruct(best), best
	if construct.edits != nil && s.startsConstruct() && (best.edits == nil || s.isOutdone(best, construct)) {
		return construct
	}
	if !best.survives() {
		_, far = s.tryAll(s.runs(tokens[:min(split, 2)]), nil, nil)
		paste = s.furthest(best, far)
	}
	if s.isUnsure(best) {
		best = s.furthest(best, s.changesFurtherBack(tokens[split:]))
		s.late = s.rewind(&s.early.Snapshot, tokens[split-1].insertAt)
	}
	if !best.survives() && paste.survives() {
		best = paste
	}
	best = s.severalChanges(best, near, construct.edits != nil)
	if best.edits != nil && !s.isOutdone(best, construct) {
		return best
	}
	if construct.survives() {
		return construct
	}
	if resync := s.bestResync(); construct.edits == nil || resync.reach-nearBytes > construct.reach {
		return resync
	}
	return construct
}

// orInvented gives the closer that fails an opener, unless some other edit mends the text. The closer may
// have followed the last thing that a text can hold, as a "return" at the top is in Lua, and then all the rest would fail.
func (s *search) orInvented(best candidate) candidate {
	mends := best.survives() && best.mistake != unknownConstruct && best.edits[0].Kind != run.Resync
	if !mends && s.invented.survives() {
		return s.invented
	}
	return best
}

// firstConvincing tries some lists of candidates, each drawn up only when it is needed. It stops at the first that gets far
// and agrees with the indentation, unless a likelier one may still prove right. Otherwise it returns the one that gets furthest.
func (s *search) firstConvincing(lists ...func() []candidate) (best candidate, near []candidate) {
	var far, alive, unlikely []candidate
	for _, list := range lists {
		for _, c := range list() {
			known := len(far)
			near, far = s.tryOne(c, near, far, 0)
			for _, c := range far[known:] {
				if c.survives() {
					c = s.try(c, 32*nearBytes)
				}
				fit := unknownFit
				if c.survives() {
					fit = s.fit(c)
				}
				switch {
				case fit == agrees && !slices.ContainsFunc(alive, candidate.survives):
					return c, near
				case fit == invents:
				case fit == disagrees:
					unlikely = addDistinct(unlikely, 0, c)
				default:
					alive = addDistinct(alive, 0, c)
				}
			}
		}
	}
	return s.furthest(candidate{}, append(alive, unlikely...)), near
}

// isUnsure reports whether a better repair is worth a long search. Among many errors, any will do.
func (s *search) isUnsure(best candidate) bool { return !best.survives() && s.budget > maxCredit/2 }

// changesFurtherBack returns the single changes to some tokens that get past the failure.
func (s *search) changesFurtherBack(tokens []seenToken) (found []candidate) {
	s.late = s.early
	for _, group := range slices.Backward(slices.Collect(slices.Chunk(tokens, nearTokens))) {
		s.late = s.rewind(&s.late.Snapshot, group[len(group)-1].insertAt)
		_, far := s.tryAll(append(s.changes(candidate{}, group), s.replacements(group)...), nil, nil)
		found = append(far, found...)
	}
	return found
}

// severalChanges extends the candidates that fail again close to their one change, and returns the best of all.
func (s *search) severalChanges(best candidate, near []candidate, hasFallback bool) candidate {
	for cost := 2; cost <= maxChanges; cost++ {
		isNeeded := best.edits == nil && !hasFallback
		if !isNeeded && (cost > 2 || !s.isUnsure(best)) {
			break
		}
		slices.SortStableFunc(near, func(a, b candidate) int { return cmp.Compare(b.reach, a.reach) })
		parents := near[:min(len(near), maxParents)]
		var far []candidate
		near = nil
		for _, parent := range parents {
			if s.budget > 0 {
				failed := s.editable(parent.edits, s.tokensAfter(parent.edits), 1)
				near, far = s.tryAll(s.changes(parent, failed), near, far)
			}
		}
		best = s.furthest(best, far)
	}
	return best
}

// passesLine reports whether a parse that fails at reach has got into a later line than pos.
func (s *search) passesLine(pos, reach int) bool {
	_, later, found := bytes.Cut(s.m.In.Text[pos:reach], []byte("\n"))
	return found && len(bytes.TrimSpace(later)) > 2
}

// tryAll adds to the candidates that fail near their last edit, and to those that get further.
func (s *search) tryAll(list, near, far []candidate) (_, _ []candidate) {
	siblings := len(near)
	for _, c := range list {
		near, far = s.tryOne(c, near, far, siblings)
	}
	return near, far
}

// tryOne is tryAll for one candidate, whose siblings start at an index of near.
func (s *search) tryOne(c candidate, near, far []candidate, siblings int) (_, _ []candidate) {
	if s.budget <= 0 {
		return near, far
	}
	goal := s.goal(c)
	c = s.try(c, 4*nearBytes)
	if c.endsLine {
		_, far = s.tryAll(s.separators(c), nil, far)
	}
	switch {
	case c.reach < goal:
	case c.reach >= goal+nearBytes || s.passesLine(goal, c.reach):
		if !s.leavesStringOpen(c) {
			far = addDistinct(far, 0, c)
		}
	case c.end.Candidates != nil && c.mistake == wrongTokens && !c.movesQuotes:
		near = addDistinct(near, siblings, c)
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

// furthest follows candidates for as long as several are alive and differ, or one is within a string.
// It returns the first that gets furthest, unless that is no further than a cheaper one.
func (s *search) furthest(cheaper candidate, list []candidate) candidate {
	for horizon, rivals := 32*nearBytes, 0; horizon <= maxHorizon && s.budget > 0; horizon, rivals = horizon*8, 1 {
		alive := slices.DeleteFunc(slices.Clone(list), func(c candidate) bool { return !c.survives() })
		if len(alive) <= rivals && !slices.ContainsFunc(alive, s.endsInString) {
			break
		}
		list = nil
		for _, c := range alive {
			if s.budget > 0 {
				c = s.try(c, horizon)
			}
			list = addDistinct(list, 0, c)
		}
	}
	slices.SortStableFunc(list, func(a, b candidate) int { return cmp.Compare(store.Bit(s.isUntested(a)), store.Bit(s.isUntested(b))) })
	best := cheaper
	for _, c := range list {
		if c.reach > best.reach && (cheaper.edits == nil || c.reach-2*nearBytes > cheaper.reach) && !s.swapsCodeAndText(c) && !s.inventsOpener(c) {
			best = c
		}
	}
	return best
}

// isUntested reports whether a candidate may survive only because all that it has read is one token, one choice or free text.
func (s *search) isUntested(c candidate) bool {
	at := c.end.Candidates
	return c.survives() && (c.end.stuck || at != nil && at.Follow.Trivia == 0 && at.Tokens.Meets(s.vocabulary.Text))
}

// bestResync returns the resync that gets furthest, skipping up to a few tokens first.
func (s *search) bestResync() candidate {
	e := s.resyncAfter(s.failure.Start)
	best := candidate{edits: []run.Edit{e}, reach: s.failure.Start - nearBytes}
	for range maxSkips {
		if c := s.try(candidate{edits: []run.Edit{e}}, 32*nearBytes); c.reach > best.reach+nearBytes {
			best = c
		}
		if best.survives() || s.starved || e.End >= len(s.m.In.Text) {
			break
		}
		e.End = s.looseEnd(e.End)
	}
	return best
}
