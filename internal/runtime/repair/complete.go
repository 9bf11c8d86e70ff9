package repair

import (
	"bytes"
	"slices"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/run"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
)

const (
	maxCompletion = 10 // tokens
	maxLinesBack  = 3
	maxSeparators = 2
)

// completions returns the candidates that finish what was left unfinished. The likely ones do so at the end
// of a line, or supply an operand. The others insert several tokens within the line.
func (s *search) completions(tokens []seenToken) (likely, others []candidate) {
	if s.isDoubled(tokens) {
		likely = append(likely, candidate{edits: s.removals(&tokens[0])[:1], at: &tokens[0], movesQuotes: s.hasQuote(s.textOf(&tokens[0]))})
	}
	lines := 0
	for i := range tokens {
		seen := &tokens[i]
		endsLine := s.followsLine(seen)
		if !endsLine && i > 1 || lines == maxLinesBack || s.vocabulary.Encloses(seen.candidates) {
			continue
		}
		var within []candidate
		for _, edits := range s.endingsAt(nil, seen.insertAt, seen.insertAt) {
			c := candidate{edits: edits, at: seen, endsLine: endsLine}
			switch {
			case endsLine, i == 0 && len(edits) == 1 && s.m.Tables.Net.Tokens[edits[0].Token].Text == "":
				likely = append(likely, c)
			case len(edits) > 1:
				within = append(within, c)
			}
		}
		// Between an opener and its content is an unlikely place for whole constructs.
		if s.nest(nil, seen) != nil {
			others = append(within, others...)
		} else {
			others = append(others, within...)
		}
		if endsLine {
			likely = append(likely, s.withSeparators(candidate{at: seen}, seen.candidates, seen.insertAt)...)
			lines++
		}
	}
	return likely, others
}

// isDoubled reports whether the token that fails only repeats the one before it on its line.
func (s *search) isDoubled(tokens []seenToken) bool {
	return len(tokens) > 1 && tokens[1].Start < tokens[0].Start && tokens[0].Start < tokens[0].End &&
		!s.followsLine(&tokens[0]) && bytes.Equal(s.textOf(&tokens[0]), s.textOf(&tokens[1]))
}

// separators extends a candidate that has finished a line, and fails at once after it.
func (s *search) separators(c candidate) []candidate {
	end := c.edits[len(c.edits)-1].End
	if c.survives() || c.reach < end || c.end.Candidates == nil || c.reach != c.at.Start && len(bytes.TrimSpace(s.m.In.Text[end:c.reach])) > 0 {
		return nil
	}
	return s.withSeparators(c, c.end.Candidates, end)
}

// withSeparators extends a candidate by each of the likeliest punctuation among some tokens, other than brackets.
func (s *search) withSeparators(c candidate, among *tables.Candidates, pos int) (list []candidate) {
	punctuation, _ := s.insertions(&seenToken{candidates: among, insertAt: pos})
	for _, e := range punctuation {
		if len(list) < maxSeparators && s.isSeparator(e.Token) {
			list = append(list, candidate{edits: append(slices.Clone(c.edits), e), mistake: c.mistake, at: c.at, what: c.what})
		}
	}
	return list
}

// isSeparator reports whether a sign is no quote and no bracket, and does not end in one as "/>" does.
func (s *search) isSeparator(sign table.TokenID) bool {
	text := s.literal(sign)
	return s.nesting(text) == 0 && s.nesting(text[max(len(text)-1, 0):]) == 0 && !s.vocabulary.Opens.Has(sign)
}

// followsLine reports whether what is inserted before a token goes at the end of a line.
func (s *search) followsLine(seen *seenToken) bool {
	if from := s.early.origin; seen.Start == s.seen[0].Start && from < seen.Start && lex.HasBreak(s.m.In.Text[from:seen.Start]) {
		return true // it would, but for comments that a repair cannot go back over
	}
	return seen.Start == len(s.m.In.Text) || seen.token() == table.EOL || lex.HasBreak(s.m.In.Text[seen.insertAt:seen.Start+1]) ||
		slices.Contains(s.m.Tables.Net.Layout.Forced, seen.token())
}

// endingsAt finds the tokens that would soonest end the input at pos, after some edits.
// For each start of them, it returns those edits and its insertion at another position.
func (s *search) endingsAt(edits []run.Edit, pos, insertAt int) (list [][]run.Edit) {
	m, net := s.m, s.m.Tables.Net
	halt := candidate{edits: append(slices.Clone(edits), run.Edit{Kind: run.Halt, Pos: pos, End: pos})}
	if c := s.tryUntil(halt, pos); !c.survives() || m.EditsPassed() < len(m.Edits) {
		return nil
	}
	for _, token := range m.Ending(maxCompletion) {
		switch {
		case token == table.EOL || token == table.Indent || token == table.Dedent || token == table.EOF || s.vocabulary.Opens.Has(token):
			return list
		case net.HasText(token):
			edits = append(slices.Clone(edits), insertion(token, insertAt))
			list = append(list, edits)
		}
	}
	return list
}
