package repair

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"gzl/internal/runtime/network"
	"gzl/internal/runtime/run"
	"gzl/internal/runtime/store"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
)

// changes returns the ways to extend a candidate by inserting or deleting one token, the likeliest first.
func (s *search) changes(parent candidate, tokens []seenToken) (list []candidate) {
	for i := range tokens {
		seen := &tokens[i]
		punctuation, others := s.insertions(seen)
		list = slices.Grow(list, len(punctuation)+len(others)+2)
		for _, e := range slices.Concat(punctuation, s.removals(seen), others) {
			list = s.addChange(list, parent, seen, e)
		}
	}
	return list
}

// replacements returns the ways to replace one of some tokens. Each counts as one change.
func (s *search) replacements(tokens []seenToken) (list []candidate) {
	for i := range tokens {
		if seen := &tokens[i]; seen.End > seen.Start {
			punctuation, others := s.insertions(seen)
			list = slices.Grow(list, len(punctuation)+len(others))
			// A sign is likeliest to stand for its double, as = does for ==, and then for another that holds it.
			isUnlike := func(e run.Edit) int {
				sign, text := s.literal(e.Token), string(s.textOf(seen))
				return int(store.Bit(!strings.Contains(sign, text)) + store.Bit(sign != text+text))
			}
			slices.SortStableFunc(punctuation, func(a, b run.Edit) int { return isUnlike(a) - isUnlike(b) })
			for _, e := range append(punctuation, others...) {
				list = s.addChange(list, candidate{}, seen, deletion(seen.Start, seen.End), insertion(e.Token, seen.End))
			}
		}
	}
	return list
}

func (s *search) addChange(list []candidate, parent candidate, seen *seenToken, edits ...run.Edit) []candidate {
	last := edits[len(edits)-1]
	// A string may get back its opening quote, but is never made from nothing.
	opens := s.opensString(last, seen)
	if opens && len(parent.edits)+len(edits) > 1 {
		return list
	}
	if last.Kind == run.Insert && seen.Start < s.failure.Start && s.vocabulary.Encloses(seen.candidates) {
		return list // closings has these
	}
	c := candidate{edits: slices.Concat(parent.edits, edits), at: cmp.Or(parent.at, seen)}
	if opens {
		c.edits[0] = insertion(last.Token, seen.Start)
	}
	c.movesQuotes = opens || edits[0].Kind == run.Delete && s.hasQuote(s.m.In.Text[edits[0].Pos:edits[0].End])
	return append(list, c)
}

func insertion(token table.TokenID, pos int) run.Edit {
	return run.Edit{Kind: run.Insert, Pos: pos, End: pos, Token: token}
}

func deletion(start, end int) run.Edit { return run.Edit{Kind: run.Delete, Pos: start, End: end} }

func (s *search) opensString(e run.Edit, at *seenToken) bool {
	return e.Kind == run.Insert && s.vocabulary.Opens.Has(e.Token) && !s.vocabulary.Encloses(at.candidates)
}

// insertions returns an edit for each token that could stand in the place of one, the likeliest first.
func (s *search) insertions(seen *seenToken) (punctuation, others []run.Edit) {
	net := s.m.Tables.Net
	for _, t := range s.insertable(seen.candidates) {
		switch {
		case t == table.EOF:
		case net.Tokens[t].Text != "" && !net.Tokens[t].Word:
			punctuation = append(punctuation, insertion(t, seen.insertAt))
		default:
			others = append(others, insertion(t, seen.insertAt))
		}
	}
	return punctuation, others
}

// insertable returns the tokens for insertions. A search asks about the same few places again and again.
func (s *search) insertable(c *tables.Candidates) []table.TokenID {
	if tokens, ok := s.sorted[c]; ok {
		return tokens
	}
	net, set := s.m.Tables.Net, slices.Clone(c.Tokens)
	for _, fallback := range net.Layout.Fallbacks {
		for _, t := range net.Tokens[fallback].InsertBefore {
			if c.Tokens.Has(fallback) {
				set.Add(t) // it brings the fallback token with it
			}
		}
	}
	tokens := writable(net, set)
	s.vocabulary.SortByUse(tokens)
	if s.sorted == nil {
		s.sorted = map[*tables.Candidates][]table.TokenID{}
	}
	s.sorted[c] = tokens
	return tokens
}

// removals returns the ways to do without a token.
func (s *search) removals(seen *seenToken) (edits []run.Edit) {
	if seen.End > seen.Start {
		edits = append(edits, deletion(seen.Start, seen.End))
	} else if s.m.Tables.Net.Layout.Imposed(seen.token()) {
		ignore := run.Edit{Kind: run.Ignore, Pos: seen.Start, End: seen.Start, Token: seen.token()}
		edits = append(edits, ignore)
		if s.failure.Reason != "" {
			ignore.Adopts = true
			edits = append(edits, ignore)
		}
	}
	// A stray quote or bracket makes one token of what were several, so it may be deleted alone.
	text, isLoose := s.textOf(seen), seen.Column == s.m.Tables.Columns.NoToken
	if len(text) > 1 && (s.hasQuote(text[:1]) || isLoose && s.nesting(string(text[:1])) != 0) {
		edits = append(edits, deletion(seen.Start, seen.Start+1))
	}
	return edits
}

// hasQuote reports whether a text has a character that opens and closes some kind of string.
func (s *search) hasQuote(text []byte) bool {
	is := func(closer string) bool { return len(closer) == 1 && bytes.IndexByte(text, closer[0]) >= 0 }
	for t := range s.vocabulary.Closes.All() {
		if is(s.m.Tables.Net.Tokens[t].Text) {
			return true
		}
	}
	return slices.ContainsFunc(s.vocabulary.Enclosures, func(e tables.Enclosure) bool { return is(e.Closer) && strings.Contains(e.Starts, e.Closer) })
}

// maxRun bounds the tokens that one deletion takes.
const maxRun = 32

// runs returns deletions of several tokens in a row on one line, as a stray paste needs.
func (s *search) runs(tokens []seenToken) (runs []candidate) {
	text := s.m.In.Text
	for i, token := range tokens {
		end := token.End
		for range maxRun {
			s.touch(end)
			if token.End == token.Start || end == len(text) {
				break
			}
			next := s.looseEnd(end)
			if s.starved || bytes.IndexByte(text[end:next], '\n') >= 0 {
				break
			}
			end = next
			if text[end-1] > ' ' {
				runs = append(runs, candidate{edits: []run.Edit{deletion(token.Start, end)}, at: &tokens[i]})
			}
		}
	}
	return runs
}

// misspellings returns the replacement of each word by the keywords that it resembles.
func (s *search) misspellings(tokens []seenToken) (list []candidate) {
	net := s.m.Tables.Net
	for i := range tokens {
		seen := &tokens[i]
		if n := seen.End - seen.Start; n < 2 || n > maxQuoted || !utf8.Valid(s.textOf(seen)) {
			continue
		}
		word := string(s.textOf(seen))
		for t := range seen.candidates.Tokens.All() {
			if t == net.Stop || t == seen.token() || !net.Tokens[t].Word || !resembles(word, net.Tokens[t].Text) || isKeyword(net, word) {
				continue
			}
			keyword := insertion(t, seen.End)
			keyword.Text = net.Tokens[t].Text
			if net.Tokens[t].Fold && word == strings.ToUpper(word) {
				keyword.Text = strings.ToUpper(keyword.Text)
			}
			list = append(list, candidate{edits: []run.Edit{deletion(seen.Start, seen.End), keyword}, mistake: misspeltKeyword, at: seen})
		}
	}
	return list
}

func isKeyword(net *network.Network, word string) bool {
	return slices.ContainsFunc(net.Tokens, func(t table.Token) bool { return t.Word && t.Text == word })
}

// resembles reports whether a word is a keyword but for its case and one slip: a letter left out, added, changed or swapped with the next.
func resembles(word, keyword string) bool {
	if len(word) > len(keyword)+utf8.UTFMax || len(keyword) > len(word)+utf8.UTFMax {
		return false
	}
	a, b := []rune(strings.ToLower(word)), []rune(strings.ToLower(keyword))
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
