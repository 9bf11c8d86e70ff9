package reference

import (
	"strings"
	"unicode"
)

// A Keyword is a literal with a letter in it, as it was read outside predicates.
type Keyword struct {
	Start, End int
	Text       string // as in the grammar
	Trivia     bool
}

func (r *reader) noteKeyword(t *token, at span, trivia bool) {
	if r.goal == anyPrefix || t == nil {
		return
	}
	r.Reading.Read = max(r.Reading.Read, at.end)
	if t.isLiteral() && at.start < at.end && strings.ContainsFunc(t.written.text, unicode.IsLetter) {
		r.Keywords = append(r.Keywords, Keyword{at.start, at.end, t.written.text, trivia})
	}
}
