package repair

import (
	"bytes"
	"slices"
	"strings"

	"gzl/internal/runtime/run"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
	"gzl/internal/table/editing"
)

// literal returns the text of a token, if that is fixed.
func (s *search) literal(token table.TokenID) string {
	if net := s.m.Tables.Net; net.HasText(token) {
		return net.Tokens[token].Text
	}
	return ""
}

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
	case slices.ContainsFunc(s.vocabulary.Pairs(), func(p editing.Pair) bool { return opensAs(text, p) }):
		return append(open, seen)
	}
	return open
}

// openerOf finds the bracket or block that a candidate closes, if it only inserts and that opened not long before.
func (s *search) openerOf(c candidate) (opener *seenToken, closer string) {
	if c.mistake != wrongTokens || slices.ContainsFunc(c.edits, func(e run.Edit) bool { return e.Kind != run.Insert }) {
		return nil, ""
	}
	open := s.openBefore(c.edits[0].Pos)
	if len(open) == 0 {
		return nil, ""
	}
	opener = open[len(open)-1]
	for _, e := range c.edits {
		closer = s.literal(e.Token)
		if s.pairs(s.literal(opener.token()), closer) {
			return opener, closer
		}
		if s.nest(nil, &seenToken{Lexeme: run.Lexeme{Column: tables.ColumnOf(e.Token)}}) != nil {
			break // what follows closes this one
		}
	}
	return nil, ""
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

// lineStart returns the start of the line at a position, or that of the text which a repair may look at.
func (s *search) lineStart(pos int) int {
	known := min(max(s.early.Pos(), pos-maxLineBytes), pos)
	return known + bytes.LastIndexAny(s.m.In.Text[known:pos], "\r\n") + 1
}

func (s *search) indentationAt(pos int) int {
	_, indent := s.nextLine(s.lineStart(pos))
	return indent
}
