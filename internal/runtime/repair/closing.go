package repair

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/network"
	"gzl/internal/runtime/run"
	"gzl/internal/runtime/store"
	"gzl/internal/table"
	"gzl/internal/table/editing"
)

// A string or a comment that is not closed may be closed at one of these places.
const (
	maxStopsInLine  = 24
	maxClosingLines = 120
	maxLineBytes    = 400
)

// closings returns the candidates that close a string or a comment. The weak ones close
// something that starts like an operator, as a regex does, and so need not have been meant.
// The tokens from the index near on are close to the mistake.
func (s *search) closings(near int) (strong, weak []candidate) {
	earliest, last := s.earliest(nil), len(s.seen)-1
	for i := last; i >= 0 && s.seen[i].Start >= earliest && len(strong) < 2*maxClosingLines; i-- {
		seen := &s.seen[i]
		if s.vocabulary.Encloses(seen.candidates) {
			end := i + 1
			for i > 0 && s.seen[i-1].Start >= earliest && s.vocabulary.Encloses(s.seen[i-1].candidates) {
				i--
			}
			if end >= near || lex.HasBreak(s.m.In.Text[s.seen[i].Start:s.seen[end-1].End]) {
				strong = append(strong, s.withRestOfLine(s.closeRule(i, end))...)
			}
			continue
		}
		if seen.End > seen.Start && (i+farTokens > near+1 || lex.HasBreak(s.textOf(seen))) {
			list := s.closeToken(seen, i >= near)
			if len(list) > 0 && (list[0].what == "string" || list[0].what == "comment") {
				strong = append(strong, s.withRestOfLine(list)...)
			} else {
				weak = append(weak, list...)
			}
		}
		gap := earliest
		if i > 0 {
			gap = max(gap, s.seen[i-1].End)
		}
		strong = append(strong, s.closeComments(gap, seen)...)
	}
	// A closing quote with a suffix is less likely than one without.
	hasSuffix := func(c candidate) int {
		return int(store.Bit(c.what == "string" && strings.ContainsFunc(c.edits[len(c.edits)-1].Text, isWordRune)))
	}
	slices.SortStableFunc(strong, func(a, b candidate) int { return hasSuffix(a) - hasSuffix(b) })
	return strong, weak
}

// withRestOfLine adds to the ways of closing one string those that also finish its line, as when that is still being typed.
func (s *search) withRestOfLine(list []candidate) []candidate {
	for _, c := range list {
		end := c.edits[len(c.edits)-1].End
		if len(bytes.TrimSpace(s.m.In.Text[end:s.lineEnd(end, maxLineBytes)])) > 0 || c.what != "string" {
			continue
		}
		c.endsLine = true
		list = append(list, c)
		for _, c.edits = range s.endingsAt(c.edits, end, end) {
			list = append(list, c)
		}
		break
	}
	return list
}

// closeComments closes the comments from a position up to a token that hold the start of another, and so may have taken its end.
func (s *search) closeComments(pos int, next *seenToken) (list []candidate) {
	for len(bytes.TrimSpace(s.m.In.Text[min(pos, next.Start):next.Start])) > 0 && !s.starved {
		comment := &seenToken{Lexeme: run.Lexeme{Start: pos, End: s.looseEnd(pos), Column: s.m.Tables.Columns.NoToken}, candidates: next.candidates}
		if text := s.textOf(comment); len(text) > openerBytes && text[0] > ' ' && lex.HasBreak(text) && bytes.Contains(text[1:], text[:openerBytes]) {
			list = append(list, s.closeToken(comment, true)...)
		}
		pos = comment.End
	}
	return list
}

// closeRule closes a string that is a rule, after one of the tokens from first up to end or within it.
func (s *search) closeRule(first, end int) (list []candidate) {
	net, inside := s.m.Tables.Net, s.seen[first:end]
	c := candidate{mistake: unclosedText, at: &inside[0]}
	if first > 0 && s.vocabulary.Opens.Has(s.seen[first-1].token()) {
		c.at = &s.seen[first-1]
	}
	limit := inside[len(inside)-1].Start
	for closer := range s.vocabulary.Closes.All() {
		if !inside[0].candidates.Tokens.Has(closer) {
			continue
		}
		text, _ := editing.Spell(net.Grammar, net.Tokens[closer].Pattern)
		c.what = s.kindOfText(c.at.token(), text)
		for _, stop := range s.stops(inside[0].Start, limit) {
			if net.Tokens[closer].NotAfter != nil && s.lineEnd(stop, 1) != stop {
				continue // it cannot stand just anywhere, and most likely takes a line of its own
			}
			closing := insertion(closer, stop)
			closing.Text = text
			c.edits = []run.Edit{closing}
			i, atStart := slices.BinarySearchFunc(inside, stop, func(t seenToken, pos int) int { return t.Start - pos })
			if !atStart {
				if i == 0 || !net.HasText(inside[i-1].token()) || !s.m.Tables.Lexer.Matches(inside[i-1].token(), s.m.In.Text[inside[i-1].Start:stop]) {
					continue
				}
				c.edits = []run.Edit{{Kind: run.Take, Pos: inside[i-1].Start, End: stop, Token: inside[i-1].token()}, closing}
			}
			list = append(list, c)
		}
	}
	return list
}

// closeToken reads the text at a token as a string or a comment that is one token, and lacks its end.
func (s *search) closeToken(seen *seenToken, isNear bool) (list []candidate) {
	t, text := s.m.Tables, s.m.In.Text
	add := func(token table.TokenID, closer string, from int, fits func(stop int) bool) {
		trivia := !seen.candidates.Tokens.Has(token)
		if trivia && !t.IsTrivia(seen.candidates, token) {
			return
		}
		// A whole token is in doubt only if it may have taken the quote that opens the next.
		limit := run.Unlimited
		if token == seen.token() {
			limit = seen.End - 1
			if !isNear && !lex.HasBreak(s.textOf(seen)) {
				return
			}
		}
		for _, stop := range s.stops(from, limit) {
			if fits(stop) {
				take := run.Edit{Kind: run.Take, Pos: seen.Start, End: stop, Token: token, Trivia: trivia, Text: closer}
				list = append(list, candidate{edits: []run.Edit{take}, mistake: unclosedText, at: seen, what: s.kindOfText(token, closer)})
			}
		}
	}
	first, _ := utf8.DecodeRune(text[seen.Start:])
	for _, e := range s.vocabulary.Enclosures {
		if !strings.ContainsRune(e.Starts, first) || !t.Lexer.GoesOn(e.Token, text[seen.Start:s.lineEnd(seen.Start, openerBytes)]) && e.Token != seen.token() {
			continue
		}
		add(e.Token, e.Closer, seen.Start+1, func(stop int) bool {
			s.budget -= (stop - seen.Start) / (4 * unitBytes)
			return t.Lexer.Matches(e.Token, append(slices.Clip(text[seen.Start:stop]), e.Closer...))
		})
	}
	if token, opening, closer, ok := s.delimitedAt(seen); ok {
		add(token, closer, opening, func(int) bool { return true })
	}
	return list
}

// openerBytes is enough of a token's text to tell most strings from other tokens that start alike.
const openerBytes = 2

// delimitedAt finds the opening of a delimited token where a token was seen, and spells its closing.
func (s *search) delimitedAt(seen *seenToken) (token table.TokenID, end int, closer string, ok bool) {
	t := s.m.Tables
	if t.Net.HasText(seen.token()) && t.Net.Tokens[seen.token()].Recall == nil {
		return 0, 0, "", false
	}
	matches := s.m.Matches(seen.Start, seen.candidates)
	s.touch(seen.Start)
	for _, match := range matches {
		if d := &t.Net.Tokens[match.Token]; d.Capture != nil && d.Recall != nil && match.End > end {
			token, end, ok = match.Token, match.End, true
			closer = s.m.SpellRecall(token, string(t.Lexer.Group(token, s.m.In.Text[seen.Start:end])))
		}
	}
	return token, end, closer, ok
}

// kindOfText names, for a message, the free text that begins with a token and ends with a marker.
func (s *search) kindOfText(first table.TokenID, closer string) string {
	g := s.m.Tables.Net.Grammar
	isTrivia := slices.ContainsFunc(s.m.Tables.Columns.TriviaStarts, func(starts network.TokenSet) bool { return starts.Has(first) })
	switch {
	case strings.ContainsFunc(closer, editing.IsQuoteMark):
		return "string"
	case isTrivia:
		return "comment"
	case s.m.Tables.Net.HasText(first) && !s.vocabulary.Opens.Has(first) && isName(g.Tokens[first].Display):
		return plainName(g.Tokens[first].Display)
	}
	return "text"
}

// stops returns where free text that starts at a position might have been meant to end, the likeliest first.
// Within its line that is the last place, unless a whole phrase would then be taken for text. After that come the ends of lines.
func (s *search) stops(from, limit int) (stops []int) {
	text := s.m.In.Text
	end := s.lineEnd(from, maxLineBytes)
	last := ' '
	for i, r := range string(text[from:min(end, max(limit, from))]) {
		if i > 0 && !unicode.IsSpace(last) && (!isWordRune(last) || !isWordRune(r)) {
			stops = append(stops, from+i)
		}
		last = r
	}
	stops = append(stops, from+len(bytes.TrimRight(text[from:min(end, max(limit, from))], " \t")))
	stops = slices.Compact(stops[max(len(stops)-maxStopsInLine, 0):])
	split := slices.IndexFunc(stops, func(stop int) bool { return len(bytes.Fields(text[stop:end])) < phraseWords })
	if split < 0 {
		split = len(stops)
	}
	early := slices.Clone(stops[:split])
	slices.Reverse(stops[split:])
	stops = append(early, stops[split:]...)
	if !slices.Contains(stops, from) {
		stops = append(stops, from)
	}
	for range maxClosingLines {
		if end >= min(len(text), limit) || s.starved {
			break
		}
		next := s.lineEnd(end+1, maxLineBytes)
		if next > limit {
			break
		}
		if next > end+1 {
			stops = append(stops, next)
		}
		end = next
	}
	return stops
}

// phraseWords is how many words, parted by blanks, are unlikely to parse as code by chance.
const phraseWords = 4

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '_' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}
