package repair

import (
	"bytes"
	"slices"
	"strings"

	"gzl/internal/runtime/run"
	"gzl/internal/runtime/tables"
	"gzl/internal/table/editing"
)

// A string or a comment that has lost its end takes that of a later one, and the text may then stay valid
// for long. So a line that looks like the start of one is in doubt: the parse holds back its output until
// it is far past that line, and a repair may begin there. Doubts are found in the text alone, at the speed
// of a search for one byte, and valid text has few.

// DoubtBytes is how long a doubt lasts.
const DoubtBytes = 32 << 10

// maxDoubts is how many of the latest doubts a repair tries.
const maxDoubts = 3

// Habits of writing that most languages share. They only decide where to doubt; the parser judges every repair.
const (
	escape            = `\`
	signsBeforeValues = "=,$"
	signsAfterValues  = ",;."
)

// A doubt is a line that seems to leave something open.
type doubt struct {
	line, lineEnd int
	marker        int    // where a later marker shows that
	closer        string // of an interpolation; "" for a string or a comment
}

// doubts returns those of the lines that follow a line break from one position up to another, in order.
// It reports false if it needs more text.
func doubts(m *run.Machine, from, to int) (list []doubt, ok bool) {
	d := doubter{tables: m.Tables, text: m.In.Text}
	if from > m.In.Origin || m.Offset > 0 || m.Resumed {
		i := bytes.IndexByte(d.text[from:max(from, to)], '\n')
		if i < 0 {
			return nil, true
		}
		from += i + 1
	}
	for _, markers := range m.Tables.Spanning() {
		list = d.find(list, markers, from, to)
	}
	slices.SortStableFunc(list, func(a, b doubt) int { return a.line - b.line })
	m.In.Reach = max(m.In.Reach, d.reach)
	return list, d.reach <= len(d.text) || m.In.Final
}

// FinalAt returns how far a parse must get before no repair can begin between two positions, as far as doubts go.
// It reports false if it needs more text.
func FinalAt(m *run.Machine, from, to int) (int, bool) {
	list, ok := doubts(m, from, to)
	if len(list) == 0 {
		return 0, ok
	}
	return list[len(list)-1].line + DoubtBytes, ok
}

type doubter struct {
	tables *tables.Tables
	text   []byte
	reach  int // like Input.Reach
}

// index finds a marker within some bytes of a position, or returns -1.
func (d *doubter) index(marker string, pos, within int) int {
	i := bytes.Index(d.text[pos:min(pos+within, len(d.text))], []byte(marker))
	if i < 0 {
		d.reach = max(d.reach, min(pos+within, len(d.text)+1))
		return -1
	}
	d.reach = max(d.reach, pos+i+len(marker)+1)
	return pos + i
}

// lineEnd returns the end of the line at a position, and reports false if that is far away.
func (d *doubter) lineEnd(pos int) (int, bool) {
	if end := d.index("\n", pos, maxLineBytes); end >= 0 {
		return end, true
	}
	return len(d.text), len(d.text) < pos+maxLineBytes
}

// find adds the doubts about one kind of string or comment, for the lines that start from one position up to another.
func (d *doubter) find(list []doubt, markers editing.Markers, from, to int) []doubt {
	end, isNear := d.lineEnd(to)
	if !isNear {
		end = to
	}
	for from < end {
		i := bytes.Index(d.text[from:end], []byte(markers.Pair[0]))
		if i < 0 {
			break
		}
		first := from + i
		line := from + bytes.LastIndexByte(d.text[from:first], '\n') + 1
		from = end
		if rest := bytes.IndexByte(d.text[first:end], '\n'); rest >= 0 {
			from = first + rest
		} else if !isNear {
			break
		}
		if from-line >= maxLineBytes {
			continue
		}
		found := doubt{line: line, lineEnd: from}
		switch {
		case markers.Interpolates:
			found.marker, found.closer = d.afterInterpolation(markers.Pair, line, first, from), markers.Pair[1]
		case markers.Pair[0] == markers.Pair[1]:
			found.marker = d.afterOddQuote(markers.Pair[0], line, from)
		default:
			found.marker = d.withinComment(markers.Pair, line, first)
		}
		if found.marker >= 0 {
			list = append(list, found)
		}
	}
	return list
}

// withinComment returns where a second comment seems to open within one that opens at a position, or -1.
func (d *doubter) withinComment(markers editing.Pair, line, first int) int {
	if first > line && !d.mayPrecedeOpener(d.text[first-1]) {
		return -1
	}
	inside := first + len(markers[0])
	end := d.index(markers[1], inside, DoubtBytes)
	if i := bytes.Index(d.text[inside:max(inside, end)], []byte(markers[0])); i >= 0 && d.mayPrecedeOpener(d.text[inside+i-1]) {
		return inside + i
	}
	return -1
}

// afterInterpolation returns the end of a line if that leaves an interpolation open, and the next line is no deeper. Otherwise it returns -1.
func (d *doubter) afterInterpolation(markers editing.Pair, line, first, end int) int {
	text, opener := d.text[first:end], markers[0][len(markers[0])-1:]
	if bytes.Count(text, []byte(opener)) <= bytes.Count(text, []byte(markers[1])) {
		return -1 // as nearly all lines do, which spares reading them
	}
	if end == len(d.text) || bytes.HasSuffix(bytes.TrimSpace(text), []byte(escape)) {
		return -1
	}
	_, indent := indentation(d.text[:end], line)
	next, nextIndent := indentation(d.text[:min(end+maxLineBytes, len(d.text))], end)
	d.reach = max(d.reach, next+1)
	if nextIndent > indent {
		return -1
	}
	open, _ := d.leftOpen(line, end)
	if len(open) == 0 {
		return -1
	}
	if last := open[len(open)-1]; last.isString && d.isClosedLater(last.Pair[0], end) {
		return -1
	}
	return end
}

// afterOddQuote returns where the next quote is, if a line leaves a string open and that quote seems to open another. Otherwise it returns -1.
func (d *doubter) afterOddQuote(quote string, line, end int) int {
	if countQuotes(d.text[line:end], quote)%2 == 0 {
		return -1 // as nearly all lines do, which spares reading them
	}
	open, firstQuote := d.leftOpen(line, end)
	if !slices.ContainsFunc(open, func(o opened) bool { return o.Pair[0] == quote }) || !d.looksLikeOpener(line, firstQuote, end) {
		return -1
	}
	// An interpolation over several lines leaves an odd quote on its first line and on its last.
	if !open[len(open)-1].isString && d.endsWithBracket(line, end) || d.endsInterpolation(line, end) {
		return -1
	}
	if next := d.nextQuote(quote, end); next >= 0 && d.seemsToOpen(quote, next) {
		return next
	}
	return -1
}

// countQuotes counts those that are not escaped.
func countQuotes(text []byte, quote string) (count int) {
	for {
		before, after, found := bytes.Cut(text, []byte(escape))
		count += bytes.Count(before, []byte(quote))
		if !found || len(after) == 0 {
			return count
		}
		text = after[1:]
	}
}

// endsWithBracket reports whether a line that is not blank ends by opening a bracket.
func (d *doubter) endsWithBracket(line, end int) bool {
	text := bytes.TrimSpace(d.text[line:end])
	return d.nesting(text[len(text)-1]) > 0
}

// endsInterpolation reports whether a line starts by closing an interpolation, perhaps after some brackets.
func (d *doubter) endsInterpolation(line, end int) bool {
	for text := d.text[line:end]; len(text) > 0 && (text[0] <= ' ' || d.nesting(text[0]) < 0); text = text[1:] {
		if slices.ContainsFunc(d.tables.Spanning(), func(m editing.Markers) bool { return m.Interpolates && startsWith(text, m.Pair[1]) }) {
			return true
		}
	}
	return false
}

// isClosedLater reports whether a string that is open at the end of a line seems meant to go on.
func (d *doubter) isClosedLater(quote string, end int) bool {
	next := d.nextQuote(quote, end)
	return next >= 0 && !d.seemsToOpen(quote, next)
}

// nextQuote returns the first quote after the end of a line that follows no backslash, or -1 if that is far away.
func (d *doubter) nextQuote(quote string, end int) int {
	next := d.index(quote, end, DoubtBytes)
	for next >= 0 && d.text[next-1] == escape[0] {
		next = d.index(quote, next+1, end+DoubtBytes-next-1)
	}
	return next
}

// seemsToOpen reports whether a quote opens a string, by how it stands or by the quotes after it on its line.
func (d *doubter) seemsToOpen(quote string, pos int) bool {
	line := bytes.LastIndexByte(d.text[:pos], '\n') + 1
	end, isNear := d.lineEnd(pos)
	return isNear && (d.looksLikeOpener(line, quoteAt{quote, pos}, end) || bytes.Count(d.text[pos:end], []byte(quote))%2 == 0)
}

// looksLikeOpener reports whether the first quote of a line stands as one that opens a string does.
func (d *doubter) looksLikeOpener(line int, q quoteAt, end int) bool {
	before, after := d.text[line:q.pos], d.text[q.pos+len(q.text):end]
	if len(bytes.TrimSpace(before)) == 0 {
		return len(after) > 1 && after[0] > ' ' && strings.IndexByte(signsAfterValues, after[0]) < 0 && d.nesting(after[0]) >= 0
	}
	if len(q.text) > 1 && len(bytes.TrimSpace(after)) == 0 {
		before = bytes.TrimSpace(before) // a blank often parts long text from its closing quotes
	}
	return d.mayPrecedeOpener(before[len(before)-1])
}

func (d *doubter) mayPrecedeOpener(b byte) bool {
	return b <= ' ' || strings.IndexByte(signsBeforeValues, b) >= 0 || d.nesting(b) > 0
}

// nesting returns 1 for a character that opens a bracket of the grammar, -1 for one that closes it, and else 0.
func (d *doubter) nesting(b byte) int {
	if isWordRune(rune(b)) {
		return 0
	}
	return nesting(d.tables.Pairs(), string(rune(b)))
}

// doubted returns the doubts at which a repair of the failure may begin. It reports false if it needs more text.
func (s *search) doubted(base *run.Snapshot, quiet bool) ([]doubt, bool) {
	end := s.failure.Start
	if quiet || len(s.fixed) > 0 || end < base.Pos() {
		return nil, true
	}
	list, ok := doubts(s.m, base.Pos(), end)
	list = slices.DeleteFunc(list, func(d doubt) bool { return d.line+DoubtBytes <= s.failure.Start })
	if len(list) == 0 {
		return nil, ok
	}
	return list[max(len(list)-maxDoubts, 0):], ok
}

// tryDoubts looks for a repair at each of some doubts, the last first, and leaves some credit for other repairs. It also returns what it spent.
func (s *search) tryDoubts(base *run.Snapshot, list []doubt) (best candidate, spent int, ok bool) {
	for _, d := range slices.Backward(list) {
		given := s.creditAt(d.line) - maxCredit/4 - spent
		if given < minCredit || ok || s.starved {
			break
		}
		s.budget = given
		best, ok = s.closeDoubted(base, d)
		spent += given - s.budget
	}
	return best, spent, ok
}

// closeDoubted returns the candidate that closes a string or a comment on a line in doubt, if the parse then gets well past the failure.
func (s *search) closeDoubted(base *run.Snapshot, d doubt) (best candidate, ok bool) {
	s.early = s.rewind(base, d.line)
	s.late = s.early
	s.seen = nil
	for horizon := nearBytes; horizon < DoubtBytes && s.budget > 0 && (s.seen == nil || s.seen[len(s.seen)-1].End <= d.marker); horizon *= 8 {
		s.seen = s.observe(func() { s.tryUntil(candidate{}, d.marker+horizon) })
	}
	first := slices.IndexFunc(s.seen, func(t seenToken) bool { return t.End > d.line })
	last := slices.IndexFunc(s.seen, func(t seenToken) bool { return t.End > d.marker })
	if last < 0 {
		return candidate{}, false
	}
	s.seen = s.seen[:last+1]
	list, _ := s.closings(first)
	list = slices.DeleteFunc(list, func(c candidate) bool {
		return c.at.Start < d.line || c.at.Start >= d.lineEnd || c.edits[0].Pos > d.marker
	})
	if d.closer != "" {
		list = s.closeOnLine(d, first)
	}
	goal := max(s.failure.Start, d.marker) + 32*nearBytes
	for i := 0; i < len(list) && s.budget > 0; i++ {
		c := s.tryUntil(list[i], goal)
		if c.endsLine {
			list = slices.Insert(list, i+1, s.separators(c)...)
		}
		if c.survives() && s.furthest(candidate{}, []candidate{c}).reach > goal {
			return c, true
		}
		if c.reach > best.reach && !c.survives() {
			best = c
		}
	}
	// If the input ends within a string, some quote is surely wrong. The line may have a second mistake.
	endsInString := s.failure.Start == len(s.m.In.Text) && s.vocabulary.Encloses(s.failure.Candidates)
	return best, endsInString && best.what == "string" && best.reach > d.marker && !s.swapsCodeAndText(best)
}

// closeOnLine returns the insertions of a doubt's closer before each token of its line, from an index on, the last first.
func (s *search) closeOnLine(d doubt, first int) (list []candidate) {
	for i := len(s.seen) - 1; i > first; i-- {
		seen := &s.seen[i]
		for t := range seen.candidates.Tokens.All() {
			if s.literal(t) == d.closer && s.seen[i-1].End <= d.lineEnd && seen.insertAt >= s.earliest(nil) {
				list = append(list, candidate{edits: []run.Edit{insertion(t, seen.insertAt)}, at: seen})
			}
		}
	}
	return list
}
