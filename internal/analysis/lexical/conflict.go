package lexical

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/pattern"
)

// shownTokens is how many of the last tokens of a prefix a message shows.
const shownTokens = 12

// An overlap is two tokens that nothing ranks, with a text that both match.
type overlap struct {
	a, b *grammar.Token
	text string
}

// checkConflicts reports tokens that can tie: each once, however many it ties with.
func (c *checker) checkConflicts() {
	scopes := make([]facts.Tokens, len(c.net.Scopes))
	for i, scope := range c.net.Scopes {
		scopes[i] = c.triviaStarts(scope)
	}
	overlaps, reported := c.overlaps(), c.newSet()
	search := newPrefixSearch(c, len(overlaps))
	for _, o := range overlaps {
		if reported.Has(o.b.ID) || c.ctx.Err() != nil {
			continue
		}
		if slices.ContainsFunc(scopes, func(s facts.Tokens) bool { return s.Has(o.a.ID) && s.Has(o.b.ID) }) {
			c.reportConflict(o.a, o.b, o.text, "both can begin trivia in the same place")
			reported.Add(o.b.ID)
		} else if prefix, ok := search.commonPrefix(o.a.ID, o.b.ID); ok {
			c.reportConflict(o.a, o.b, o.text, "both can come "+c.describe(prefix))
			reported.Add(o.b.ID)
		}
	}
}

func (c *checker) overlaps() (found []overlap) {
	earlier := map[string][]*grammar.Token{} // literals by their text in one case, and regexes under ""
	for _, b := range c.tokens {
		if !c.lexed(b) || c.ctx.Err() != nil {
			continue
		}
		key := strings.ToLower(strings.ToUpper(b.Text))
		for _, a := range earlier[key] {
			if text, ok := c.tie(a, b); ok {
				found = append(found, overlap{a, b, text})
			}
		}
		earlier[key] = append(earlier[key], b)
	}
	return found
}

// tie returns a text that both tokens match, if no rule of the lexer ranks them.
func (c *checker) tie(a, b *grammar.Token) (string, bool) {
	switch {
	case a.Kind != b.Kind, (a.Delimiter == nil) != (b.Delimiter == nil):
		return "", false
	case slices.Contains(a.Beats, b.ID), slices.Contains(b.Beats, a.ID):
		return "", false
	case a.Kind == grammar.Literal:
		return a.Text, a.Fold == b.Fold && (a.Text == b.Text || a.Fold && strings.EqualFold(a.Text, b.Text))
	}
	pa, pb := c.pattern(a), c.pattern(b)
	both := func(at pattern.Tuple) bool { return pa.Accepts(at[0]) && pb.Accepts(at[1]) }
	if !pattern.CanMatchAlike(pa, pb) {
		return "", both(pattern.Origin)
	}
	text, ok := pattern.Join(2, pa, pb).Search(pattern.Origin, both)
	if reserved := slices.Concat(a.Reserved, b.Reserved); ok && len(reserved) > 0 {
		words := &syntax.Regexp{Op: syntax.OpAlternate}
		for _, word := range reserved {
			words.Sub = append(words.Sub, c.tokens[word].Regex)
		}
		if refused := pattern.New(words, false); refused.Matches(text) {
			text, ok = pattern.Join(2, pa, pb, refused).Search(pattern.Origin, func(at pattern.Tuple) bool {
				return both(at) && !refused.Accepts(at[2])
			})
		}
	}
	return text, ok || both(pattern.Origin)
}

func (c *checker) describe(prefix []grammar.TokenID) string {
	if len(prefix) == 0 {
		return "first"
	}
	words := []string{"after"}
	if len(prefix) > shownTokens {
		words, prefix = append(words, "..."), prefix[len(prefix)-shownTokens:]
	}
	for _, t := range prefix {
		words = append(words, c.tokens[t].Display)
	}
	return strings.Join(words, " ")
}

func (c *checker) reportConflict(a, b *grammar.Token, text, where string) {
	d := diag.Diagnostic{
		Code:    diag.TokenConflict,
		Span:    b.Span,
		Message: fmt.Sprintf("%s and %s both match %q", a.Display, b.Display, text),
		Notes:   []string{where},
		Help:    "change one of them, or give both a name and rank them with @prefer",
		Related: []diag.Related{{Span: a.Span, Message: a.Display + " is defined here"}},
		Example: &text,
	}
	if nameable(a) && nameable(b) {
		c.suggestRanks(&d, a, b)
	}
	c.found = append(c.found, d)
}

// suggestRanks offers each order that settles only ties. @prefer beats length too,
// so preferring a number to a dimension would read "1px" as "1".
func (c *checker) suggestRanks(d *diag.Diagnostic, a, b *grammar.Token) {
	var cuts []string
	for _, order := range [][2]*grammar.Token{{a, b}, {b, a}} {
		winner, loser := order[0], order[1]
		prefer := fmt.Sprintf("@prefer %s > %s;", winner.Display, loser.Display)
		if head, tail, ok := c.cut(winner, loser); ok {
			cuts = append(cuts, fmt.Sprintf("%s would cut %q after %q", prefer, head+tail, head))
			continue
		}
		if d.Fixes == nil {
			d.Help = fmt.Sprintf("change one of them, or write %s so that %s wins whenever both match", prefer, winner.Display)
		}
		d.Fixes = append(d.Fixes, c.rank(winner, loser))
	}
	if d.Fixes == nil {
		d.Help = "change one of them: " + strings.Join(cuts, ", and ")
	}
}

// cut finds a text of the loser of which the winner matches only a head.
func (c *checker) cut(winner, loser *grammar.Token) (head, tail string, ok bool) {
	long, short := c.pattern(loser), c.pattern(winner)
	return pattern.Join(1, long, short).SearchPast(
		func(at pattern.Tuple) bool { return short.Accepts(at[1]) },
		func(at pattern.Tuple) bool { return long.Accepts(at[0]) && !short.Accepts(at[1]) },
	)
}

// nameable reports whether a directive can refer to a token.
func nameable(t *grammar.Token) bool { return t.Name != "" || t.Kind == grammar.Literal }

// rank returns the fix that adds an @prefer at the end of the root file.
func (c *checker) rank(winner, loser *grammar.Token) diag.Fix {
	file := c.net.Grammar.Files[0]
	lineEnd := "\n"
	if strings.Contains(file.Text, "\r\n") {
		lineEnd = "\r\n"
	}
	line := fmt.Sprintf("@prefer %s > %s;%s", winner.Display, loser.Display, lineEnd)
	if !strings.HasSuffix(file.Text, "\n") {
		line = lineEnd + line
	}
	return diag.Fix{
		Title: fmt.Sprintf("Let %s win over %s", winner.Display, loser.Display),
		Edits: []diag.Edit{{Span: diag.Span{File: file, Start: len(file.Text), End: len(file.Text)}, Text: line}},
	}
}
