package repair

import (
	"bytes"
	"slices"
	"strings"

	"gzl/internal/runtime/run"
	"gzl/internal/runtime/store"
	"gzl/internal/table"
	"gzl/internal/table/editing"
)

// literal returns the text of a token, if that is fixed.
func (s *search) literal(token table.TokenID) string { return s.vocabulary.Spelling(token) }

// pairs reports whether one text opens a bracket or a block that another closes. The pair of { and } serves for ${ too.
func (s *search) pairs(opener, closer string) bool {
	return slices.ContainsFunc(s.vocabulary.Pairs(), func(p editing.Pair) bool { return p[1] == closer && opensAs(opener, p) })
}

func opensAs(text string, p editing.Pair) bool {
	return text == p[0] || strings.HasSuffix(text, p[0]) && !strings.ContainsFunc(text, isWordRune)
}

// openBefore returns the brackets and blocks that were seen to open before a position and not to close, the innermost last.
func (s *search) openBefore(pos int) (open []*seenToken) {
	for i := range s.seen {
		if seen := &s.seen[i]; seen.Start < pos {
			open = s.nest(open, seen)
		}
	}
	return open
}

// nest updates a list of open brackets and blocks for one more token.
func (s *search) nest(open []*seenToken, seen *seenToken) []*seenToken {
	text := s.literal(seen.token())
	switch {
	case text == "":
	case len(open) > 0 && s.pairs(s.literal(open[len(open)-1].token()), text):
		return open[:len(open)-1]
	case s.nesting(text) > 0:
		return append(open, seen)
	}
	return open
}

// A lack is what a candidate that only inserts finds to be missing.
type lack struct {
	text        string     // its first closer that matches nothing it inserts, or else its first keyword
	closers     int        // how many such closers it has
	isAlone     bool       // nothing else is inserted
	endsCapture bool       // the text is instead all that repeats a capture, as an end tag does
	opener      *seenToken // what the first closes, if that opened not long before
}

func (s *search) lackOf(c candidate) (l lack) {
	if c.mistake != wrongTokens || slices.ContainsFunc(c.edits, func(e run.Edit) bool { return e.Kind != run.Insert }) {
		return l
	}
	if i := slices.IndexFunc(c.edits, func(e run.Edit) bool { return s.m.Tables.Net.Tokens[e.Token].Recall != nil }); i >= 0 {
		return lack{text: s.written(c.edits[:min(i+2, len(c.edits))]), endsCapture: true}
	}
	if first, last := s.literal(c.edits[0].Token), s.literal(c.edits[len(c.edits)-1].Token); len(first) > 1 && s.pairs(first[:1], last) {
		return l // it closes its own opener, as "</" and ">" do
	}
	depth := 0
	for _, e := range c.edits {
		text := s.literal(e.Token)
		depth += s.nesting(text)
		if depth < 0 && l.closers == 0 || l.text == "" && depth == 0 && isName(text) {
			l.text = text
		}
		if depth < 0 {
			depth = 0
			l.closers++
		}
	}
	l.isAlone = len(c.edits) == 1
	if open := s.openBefore(c.edits[0].Pos); l.closers > 0 && len(open) > 0 && s.pairs(s.literal(open[len(open)-1].token()), l.text) {
		l.opener = open[len(open)-1]
	}
	return l
}

// nesting returns 1 for a text that opens a bracket or a block, -1 for one that closes it, and else 0.
func (s *search) nesting(text string) int { return nesting(s.vocabulary.Pairs(), text) }

func nesting(pairs []editing.Pair, text string) int {
	for _, p := range pairs {
		if text == p[1] {
			return -1
		}
		if opensAs(text, p) {
			return 1
		}
	}
	return 0
}

// byIndentation returns the candidates that close a bracket or a block where the indentation shows that it ended.
// The parse fails only later, once a closer meant for an outer one has been taken.
func (s *search) byIndentation() (list []candidate) {
	var open []*seenToken
	lastEnd := 0
	for i := max(len(s.seen)-Backup, 0); i < len(s.seen); i++ {
		seen := &s.seen[i]
		if seen.End == seen.Start {
			continue
		}
		first, own := s.nextLine(s.lineStart(seen.Start))
		if len(open) > 0 && first == seen.Start && lastEnd >= s.earliest(nil) && len(list) < maxLinesBack {
			opener := open[len(open)-1]
			indent := s.indentationAt(opener.Start)
			for t := range seen.candidates.Tokens.All() {
				if (own < indent || own == indent && t != seen.token()) && s.pairs(s.literal(opener.token()), s.literal(t)) {
					list = append(list, candidate{edits: []run.Edit{insertion(t, lastEnd)}, at: seen})
				}
			}
		}
		open, lastEnd = s.nest(open, seen), seen.End
	}
	return list
}

// leavesBlock reports whether the indentation of the line that fails ends a bracket or a block that is still open.
func (s *search) leavesBlock() bool {
	return slices.ContainsFunc(s.byIndentation(), func(c candidate) bool { return c.at.Start >= s.lineStart(s.failure.Start) })
}

// A fit is how the brackets of a repaired line go with the indentation.
type fit uint8

const (
	agrees fit = iota
	unknownFit
	disagrees
	invents // it inserts an opener that nothing seems to close
)

// fit judges a candidate that survives. A wrong bracket or quote shows only much later, so without this every rival would have to be followed that far.
func (s *search) fit(c candidate) fit {
	if c.end.pos > len(s.m.In.Text) {
		return agrees
	}
	if s.endsInString(c) && !c.end.stuck {
		c = s.tryUntil(c, s.lineEnd(c.end.pos, maxLineBytes)) // the trial may just have paused in a later string
	}
	if !c.survives() || s.endsInString(c) || s.maySwapQuotes(c) {
		return unknownFit
	}
	first := c.edits[0].Pos
	editedEnd := s.lineEnd(c.edits[len(c.edits)-1].End, maxLineBytes)
	failedEnd := s.lineEnd(max(editedEnd, s.failure.Start), maxLineBytes)
	before := slices.IndexFunc(s.seen, func(t seenToken) bool { return t.Start >= first })
	if before < 0 {
		before = len(s.seen)
	}
	after := slices.DeleteFunc(s.observe(func() { c = s.tryUntil(c, failedEnd) }), func(t seenToken) bool { return t.Start < first })
	if !c.survives() {
		return unknownFit // it closes a string far back, and its first trial ended before the failure
	}
	inserted := 0
	for _, e := range c.edits {
		if e.Kind == run.Insert {
			inserted += s.nesting(s.literal(e.Token))
		}
	}
	worst := s.fitOfLine(s.lineStart(first), editedEnd, inserted, s.seen[:before], after)
	if failedEnd > editedEnd {
		worst = max(worst, s.fitOfLine(s.lineStart(s.failure.Start), failedEnd, 0, after))
	}
	if inserted == 0 && c.edits[0].Kind == run.Insert && s.leavesBlock() {
		worst = max(worst, unknownFit)
	}
	if worst == invents && s.invented.edits == nil && s.pairs(s.insertedOpener(c.edits), string(s.textOf(&s.seen[len(s.seen)-1]))) {
		s.invented = c
	}
	return worst
}

// fitOfLine judges a line by those of some tokens that are on it, and by how many more openers than closers are inserted there.
func (s *search) fitOfLine(start, end, inserted int, tokens ...[]seenToken) fit {
	depth, endsInOpener, isLeading := inserted, false, true
	for _, list := range tokens {
		for _, t := range list {
			if start <= t.Start && t.Start < min(t.End, end) {
				step := s.nesting(s.literal(t.token()))
				isLeading, endsInOpener = isLeading && step < 0, step > 0
				depth += step * int(store.Bit(!isLeading))
			}
		}
	}
	_, next := s.nextLine(end)
	headsBlock := next > s.indentationAt(start)
	switch {
	case depth == 0, depth == 1 && (headsBlock || endsInOpener), depth > 1 && headsBlock && inserted <= 0:
		return agrees
	case inserted > 0:
		return invents
	case depth == -1:
		return unknownFit
	}
	return disagrees
}

// insertedOpener returns the first bracket or block that some edits open, or "".
func (s *search) insertedOpener(edits []run.Edit) string {
	for _, e := range edits {
		if text := s.literal(e.Token); e.Kind == run.Insert && s.nesting(text) > 0 {
			return text
		}
	}
	return ""
}

func (s *search) inventsOpener(c candidate) bool {
	return s.insertedOpener(c.edits) != "" && c.survives() && s.fit(c) == invents
}

// strayAtFailure returns the deletion of the token that fails, if that is a bracket before the end of a line which is right without it.
func (s *search) strayAtFailure(tokens []seenToken) (candidate, bool) {
	stray := &tokens[0]
	if text := string(s.textOf(stray)); s.nesting(text) == 0 || isName(text) || s.lineEnd(stray.End, 1) == stray.End {
		return candidate{}, false
	}
	c := s.try(candidate{edits: []run.Edit{deletion(stray.Start, stray.End)}, at: stray}, 32*nearBytes)
	return c, c.survives() && s.fit(c) == agrees
}

// separatorBeforeLine returns the insertion of a sign at the end of the line before the failure, if that lets a
// closer stand without an opener. The ")" after a shell's pattern fails when the case before it has lost its ";;".
func (s *search) separatorBeforeLine() (candidate, bool) {
	failed := &s.seen[len(s.seen)-1]
	first, _, ok := s.lineOfFailure()
	if text := string(s.textOf(failed)); !ok || s.nesting(text) >= 0 || isName(text) || first == len(s.seen)-1 || s.isOpenedFor(text) {
		return candidate{}, false
	}
	for first > 0 && s.seen[first-1].Start >= s.earliest(nil) && len(bytes.TrimSpace(s.textOf(&s.seen[first-1]))) == 0 {
		first--
	}
	at := s.editable(nil, s.seen[:first+1], 1)
	punctuation, _ := s.insertions(&at[0])
	for _, e := range punctuation {
		if s.isSeparator(e.Token) {
			c := s.try(candidate{edits: []run.Edit{e}, at: &at[0]}, 4*nearBytes)
			if c.survives() && !c.end.stuck || !c.survives() && c.reach > failed.Start && s.passesLine(failed.Start, c.reach) {
				return c, true
			}
		}
	}
	return candidate{}, false
}

// isOpenedFor reports whether a closer belongs to a bracket that was seen to open before the failure.
func (s *search) isOpenedFor(closer string) bool {
	return slices.ContainsFunc(s.openBefore(s.failure.Start), func(t *seenToken) bool { return s.pairs(s.literal(t.token()), closer) })
}

// strayBrackets returns the deletion of each bracket among some tokens.
func (s *search) strayBrackets(tokens []seenToken) (list []candidate) {
	for i, t := range tokens {
		if text := s.literal(t.token()); t.End > t.Start && s.nesting(text) != 0 && !isName(text) {
			list = append(list, candidate{edits: []run.Edit{deletion(t.Start, t.End)}, at: &tokens[i]})
		}
	}
	return list
}

// maySwapQuotes reports whether a candidate inserts or deletes a marker of text that can span lines.
func (s *search) maySwapQuotes(c candidate) bool {
	if c.mistake != unclosedText && !c.movesQuotes {
		return false
	}
	return slices.ContainsFunc(s.m.Tables.Spanning(), func(m editing.Markers) bool {
		return slices.ContainsFunc(c.edits, func(e run.Edit) bool {
			return e.Kind == run.Delete && bytes.Contains(s.m.In.Text[e.Pos:e.End], []byte(m.Pair[1])) || e.Kind != run.Delete && s.spelling(e) == m.Pair[1]
		})
	})
}

// lineStart returns the start of the line at a position, or that of the text which a repair may look at.
func (s *search) lineStart(pos int) int {
	known := min(max(s.early.Pos(), pos-maxLineBytes), pos)
	return known + bytes.LastIndexAny(s.m.In.Text[known:pos], "\r\n") + 1
}

func (s *search) indentationAt(pos int) int {
	_, indent := s.nextLine(s.lineStart(pos))
	return indent
}
