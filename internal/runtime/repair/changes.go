package repair

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gzl/internal/runtime/run"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
)

// withinText returns the places before the punctuation that an unclosed string ends with, as in `f("a);`.
func (s *search) withinText(tokens []seenToken) (inner []seenToken) {
	t := s.m.Tables
	if len(tokens) < 2 || !allowsNoTrivia(tokens[0].candidates) || len(t.Net.Grammar.Trivia) == 0 {
		return nil
	}
	text := tokens[1]
	for at := text.End - 1; at > text.Start && len(inner) < maxSkips; at-- {
		if c := rune(s.m.In.Text[at]); c >= utf8.RuneSelf || unicode.IsLetter(c) || unicode.IsDigit(c) {
			break
		}
		inner = append(inner, seenToken{run.Lexeme{Start: at, End: at, Column: t.Columns.NoToken}, tokens[0].candidates, at})
	}
	return inner
}

// insertions returns an edit for each token that could stand in the place of one, the likeliest first.
func (s *search) insertions(seen seenToken, at int) (punctuation, others []run.Edit) {
	net := s.m.Tables.Net
	set := slices.Clone(seen.candidates.Tokens)
	for _, fallback := range net.Layout.Fallbacks {
		for _, t := range net.Tokens[fallback].InsertBefore {
			if seen.candidates.Tokens.Has(fallback) {
				set.Add(t) // it brings the fallback token with it
			}
		}
	}
	tokens := writable(net, set)
	s.m.Tables.Vocabulary().SortByUse(tokens)
	for _, t := range tokens {
		e := run.Edit{Kind: run.Insert, Pos: at, End: at, Token: t}
		switch {
		case t == table.EOF:
		case net.Tokens[t].Text != "" && !net.Tokens[t].Word:
			punctuation = append(punctuation, e)
		default:
			others = append(others, e)
		}
	}
	return punctuation, others
}

// maxRun bounds the tokens that one deletion takes.
const maxRun = 32

// runs returns deletions of several tokens in a row on one line, as a stray paste needs.
func (s *search) runs(tokens []seenToken) (runs [][]run.Edit) {
	text := s.m.In.Text
	for _, token := range tokens {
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
				runs = append(runs, []run.Edit{{Kind: run.Delete, Pos: token.Start, End: end}})
			}
		}
	}
	return runs
}

// A stray one of these makes one token of what were several, so it may be deleted alone.
const quotes = "\"'`/"

// removals returns the ways to do without a token.
func (s *search) removals(seen seenToken) (edits []run.Edit) {
	if seen.End > seen.Start {
		edits = append(edits, run.Edit{Kind: run.Delete, Pos: seen.Start, End: seen.End})
	} else if token := tables.TokenAt(seen.Column); s.m.Tables.Net.Layout.Imposed(token) {
		ignore := run.Edit{Kind: run.Ignore, Pos: seen.Start, End: seen.Start, Token: token}
		edits = append(edits, ignore)
		if s.failure.Reason != "" {
			ignore.Adopts = true
			edits = append(edits, ignore)
		}
	}
	if seen.End > seen.Start+1 && strings.IndexByte(quotes, s.m.In.Text[seen.Start]) >= 0 {
		edits = append(edits, run.Edit{Kind: run.Delete, Pos: seen.Start, End: seen.Start + 1})
	}
	return edits
}

// changes returns the ways to extend some edits by one token, the likeliest
// first. A replacement counts as one change.
func (s *search) changes(after []run.Edit, tokens []seenToken) [][]run.Edit {
	var plain, replacing [][]run.Edit
	for _, seen := range tokens {
		removals := s.removals(seen)
		punctuation, others := s.insertions(seen, seen.insertAt)
		for _, e := range slices.Concat(punctuation, removals, others) {
			plain = append(plain, append(slices.Clip(after), e))
		}
		if seen.End > seen.Start && len(after) == 0 {
			for _, e := range slices.Concat(s.insertions(seen, seen.End)) {
				replacing = append(replacing, []run.Edit{removals[0], e})
			}
		}
	}
	return append(plain, replacing...)
}
