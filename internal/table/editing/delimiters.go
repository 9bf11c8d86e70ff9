package editing

import (
	"slices"
	"strings"
	"unicode"

	"gzl/internal/table"
)

// prose is text that a comment can hold, and that no marker or run of blanks can.
const prose = " some text"

// guessComments takes the shortest markers among the trivia and the tokens that are coloured as comments.
// It tries only the openers, and the beginnings of them, that are likely.
func (r *Rules) guessComments(g *table.Grammar, isLikely func(opener string) bool) {
	var tokens []table.TokenID
	for _, trivium := range g.Trivia {
		if trivium.Token == table.None {
			r.tryComment(ruleReader(g, g.Machines[trivium.Machine].Start, maxCalls), isLikely)
		} else {
			tokens = add(tokens, trivium.Token)
		}
	}
	for id, token := range g.Tokens {
		if token.Default != 0 && g.Styles[token.Default].Type == "comment" {
			tokens = add(tokens, table.TokenID(id))
		}
	}
	for _, id := range tokens {
		if token := g.Tokens[id]; token.Capture != nil && token.Recall != nil {
			r.tryDelimitedComment(g, token)
		} else {
			r.tryComment(tokenReader(g, id), isLikely)
		}
	}
}

// tryComment looks for a marker after which any text may follow, to the end of the line or to a second marker.
func (r *Rules) tryComment(comment reader, isLikely func(opener string) bool) {
	comment.walk(func(opener string, opened reader) bool {
		if !isLikely(opener) {
			return false
		}
		inside := opened.read(prose)
		if !inside.alive() {
			return true
		}
		if opener == "" || opener == "#!" {
			return false
		}
		if inside.complete || inside.read("\n").complete {
			if r.LineComment == "" || len(opener) < len(r.LineComment) {
				r.LineComment = opener
			}
		} else if closer, ok := inside.read(" ").ending(); ok {
			r.offerBlockComment(Pair{opener, closer})
		}
		return false
	})
}

// tryDelimitedComment spells a token like --[==[ ]==] with the shortest text that it can capture.
func (r *Rules) tryDelimitedComment(g *table.Grammar, token table.Token) {
	spell := func(parts ...table.Pattern) (string, bool) {
		var text strings.Builder
		for _, part := range parts {
			marker, ok := Spell(g, part)
			if !ok {
				return "", false
			}
			text.WriteString(marker)
		}
		return text.String(), text.Len() > 0
	}
	opener, opens := spell(token.Capture.Before, token.Capture.Group, token.Capture.After)
	closer, closes := spell(token.Recall.Before, token.Capture.Group, token.Recall.After)
	if opens && closes {
		r.offerBlockComment(Pair{opener, closer})
	}
}

func (r *Rules) offerBlockComment(markers Pair) {
	if r.BlockComment[0] == "" || len(markers[0]) < len(r.BlockComment[0]) {
		r.BlockComment = markers
	}
}

// IsQuoteMark reports whether a character is a quotation mark of any script.
func IsQuoteMark(c rune) bool { return c == '`' || unicode.Is(unicode.Quotation_Mark, c) }

// guessQuotes finds the quotation marks that open a token or a rule which another such mark ends.
func (r *Rules) guessQuotes(g *table.Grammar) {
	var readers []reader
	for id := range g.Tokens {
		readers = append(readers, tokenReader(g, table.TokenID(id)))
	}
	tokens := readers
	for _, machine := range g.Machines {
		readers = append(readers, ruleReader(g, machine.Start, 0))
	}
	for _, quoted := range readers {
		for _, mark := range slices.DeleteFunc(quoted.marks(), func(c rune) bool { return !IsQuoteMark(c) }) {
			inside := quoted.read(string(mark) + "x")
			closers := inside.marks()
			index := slices.IndexFunc(closers, func(c rune) bool { return IsQuoteMark(c) && inside.read(string(c)).complete })
			if index >= 0 && !startsName(tokens, mark) {
				r.Quotes = add(r.Quotes, Pair{string(mark), string(closers[index])})
			}
		}
	}
}

// startsName reports whether a mark also stands alone before a name, as in 'label. Closing it would be a nuisance.
func startsName(tokens []reader, mark rune) bool {
	return slices.ContainsFunc(tokens, func(token reader) bool {
		return slices.Contains(token.marks(), mark) && token.read(string(mark)+"x").complete && !token.read(string(mark)+prose).alive()
	})
}
