package repair

import (
	"bytes"
	"slices"
	"strings"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/run"
	"gzl/internal/table/editing"
)

// A construct that the grammar lacks is passed over as a whole. The grammar cannot
// say where it ends, so the indentation does: it is a line with the deeper ones below it.

const (
	maxClauses = 16
	maxFillers = 3 // tokens with no fixed text that are tried in its place
)

// bestConstruct returns the best way to pass over the line of the failure, or what it heads. It
// returns none if a repair that was found is surely right. No fix is offered for such a candidate.
func (s *search) bestConstruct(repair candidate) candidate {
	first, indent, ok := s.lineOfFailure()
	if !ok || repair.survives() && !s.removesWord(repair) {
		return candidate{}
	}
	end := s.lineEnd(s.failure.Start, maxHorizon)
	blockEnd := s.blockEnd(end, indent)
	if repair.survives() && (blockEnd == end || s.tryUntil(repair, blockEnd+4*nearBytes).survives()) {
		return candidate{}
	}
	starts := []*seenToken{&s.seen[len(s.seen)-1]}
	if &s.seen[first] != starts[0] {
		starts = append(starts, &s.seen[first])
	}
	var best candidate
	if blockEnd > end {
		best = s.passOver(starts, first, end)
		if best.survives() {
			best = s.tryUntil(best, blockEnd+4*nearBytes)
		}
	}
	for range maxClauses {
		if best.survives() || s.budget <= 0 {
			break
		}
		longer := s.passOver(starts, first, blockEnd)
		if longer.reach > best.reach {
			best = longer
		}
		// A line that cannot even begin is one more clause, like an "else".
		next, nextIndent := s.nextLine(blockEnd)
		if nextIndent != indent || longer.reach != next || next == len(s.m.In.Text) {
			break
		}
		end = s.lineEnd(next, maxHorizon)
		blockEnd = s.blockEnd(end, indent)
	}
	return best
}

// startsConstruct reports whether the failure is at a keyword that begins a line which heads others. No small change mends that.
func (s *search) startsConstruct() bool {
	first, indent, _ := s.lineOfFailure()
	end := s.lineEnd(s.failure.Start, maxHorizon)
	return s.seen[first].Start == s.failure.Start && isKeyword(s.m.Tables.Net, string(s.textOf(&s.seen[len(s.seen)-1]))) && s.blockEnd(end, indent) > end
}

// passOver returns the deletion up to end that gets furthest, with something put in its place if need be.
func (s *search) passOver(starts []*seenToken, first, end int) candidate {
	var list []candidate
	add := func(from int, filler ...run.Edit) {
		if from < end && from >= s.earliest(nil) {
			list = append(list, candidate{edits: append([]run.Edit{deletion(from, end)}, filler...), mistake: unknownConstruct})
		}
	}
	for _, at := range starts {
		if s.vocabulary.Encloses(at.candidates) {
			continue
		}
		add(at.Start)
		_, words := s.insertions(at)
		words = slices.DeleteFunc(words, func(e run.Edit) bool { return s.m.Tables.Net.Tokens[e.Token].Word || s.opensString(e, at) })
		for _, e := range words[:min(len(words), maxFillers)] {
			add(at.Start, insertion(e.Token, end))
		}
		for _, filler := range s.endingsAt(nil, at.Start, end) {
			add(at.Start, filler...)
		}
	}
	// Without its line break, the line leaves no trace in the layout either.
	for _, before := range slices.Backward(s.seen[:first]) {
		if len(bytes.TrimSpace(s.textOf(&before))) > 0 {
			add(before.End)
			break
		}
	}
	var far []candidate
	for _, c := range list {
		if s.budget > 0 {
			c = s.try(c, 4*nearBytes)
		}
		if c.reach > end {
			far = addDistinct(far, 0, c)
		}
	}
	return s.furthest(candidate{}, far)
}

// lineOfFailure returns the index of the first token with text on the line that fails, and that line's indentation.
func (s *search) lineOfFailure() (first, indent int, ok bool) {
	lineStart := s.lineStart(s.failure.Start)
	first = slices.IndexFunc(s.seen, func(t seenToken) bool { return t.Start >= lineStart && t.End > t.Start })
	if first < 0 {
		first = len(s.seen) - 1
	}
	return first, s.indentationAt(lineStart), s.failure.Start < len(s.m.In.Text) && s.seen[first].Start >= s.earliest(nil)
}

// nextLine returns the first character from pos on that is not white space, and its indentation.
func (s *search) nextLine(pos int) (start, indent int) {
	start, indent = indentation(s.m.In.Text, pos)
	s.touch(start)
	return start, indent
}

func indentation(text []byte, pos int) (start, indent int) {
	for ; pos < len(text) && text[pos] <= ' '; pos++ {
		indent = lex.ColumnAfter(indent, text[pos])
		if text[pos] == '\n' || text[pos] == '\r' {
			indent = 0
		}
	}
	return pos, indent
}

// blockEnd returns the end of the lines that belong to one which ends at a position: those that
// are deeper, those at its own indentation that only open or close what is deeper, and all up to the closer of a bracket that ends it.
func (s *search) blockEnd(lineEnd, indent int) int {
	end, isOpen := lineEnd, false
	header := bytes.TrimSpace(s.m.In.Text[s.lineStart(lineEnd):lineEnd])
	awaitsCloser := slices.ContainsFunc(s.vocabulary.Pairs(), func(p editing.Pair) bool {
		return bytes.HasSuffix(header, []byte(p[0])) && !strings.ContainsFunc(p[0], isWordRune)
	})
	for end < lineEnd+maxHorizon {
		next, nextIndent := s.nextLine(end)
		if next == len(s.m.In.Text) || nextIndent < indent {
			return end
		}
		nextEnd := s.lineEnd(next, maxHorizon)
		if nextIndent == indent {
			line := bytes.TrimSpace(s.m.In.Text[next:nextEnd])
			belongs := slices.ContainsFunc(s.vocabulary.Pairs(), func(p editing.Pair) bool {
				return (isOpen || awaitsCloser) && startsWithToken(line, p[1]) || end == lineEnd && string(line) == p[0]
			})
			if !belongs && !awaitsCloser {
				return end
			}
			awaitsCloser = awaitsCloser && !belongs
		}
		end, isOpen = nextEnd, nextIndent > indent
	}
	return lineEnd
}

func startsWithToken(line []byte, token string) bool {
	rest, ok := bytes.CutPrefix(line, []byte(token))
	return ok && (len(rest) == 0 || !isWordRune(rune(rest[0])) || !isWordRune(rune(token[len(token)-1])))
}

// removesWord reports whether a repair deletes a word, or replaces it by one that it does not resemble.
func (s *search) removesWord(c candidate) bool {
	return c.mistake == wrongTokens && slices.ContainsFunc(c.edits, func(e run.Edit) bool {
		return e.Kind == run.Delete && bytes.ContainsFunc(s.m.In.Text[e.Pos:e.End], isWordRune)
	})
}

// isOutdone reports whether passing over a construct is better than a repair. It is if the repair soon fails
// again, or fails at a later clause of the construct. An error further down in its body is a second mistake.
func (s *search) isOutdone(repair, construct candidate) bool {
	if construct.edits == nil {
		return false
	}
	end := construct.edits[0].End
	if repair.survives() {
		repair = s.tryUntil(repair, end+4*nearBytes)
	}
	if repair.survives() || repair.reach >= construct.reach || repair.reach > end {
		return repair.reach < construct.reach && s.removesWord(repair)
	}
	return s.removesWord(repair) || len(repair.edits) > 1 && repair.mistake == wrongTokens || !s.passesLine(s.failure.Start, max(repair.reach, s.failure.Start))
}
