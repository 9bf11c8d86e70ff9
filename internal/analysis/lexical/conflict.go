package lexical

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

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
		} else if !c.canTieAsTokens(o.a.ID, o.b.ID) {
			continue
		} else if rivals := c.competitors[o.a.ID]; rivals != nil && rivals.Has(o.b.ID) {
			c.reportConflict(o.a, o.b, o.text, "@compete makes each a candidate wherever the other is")
			reported.Add(o.b.ID)
		} else if prefix, ok := search.commonPrefix(o.a.ID, o.b.ID); ok {
			c.reportConflict(o.a, o.b, o.text, "both can come "+c.describe(prefix))
			reported.Add(o.b.ID)
		}
	}
}

// canTieAsTokens reports whether a rule reads one of two tokens, and the other is no mere trivia, which would lose the tie.
func (c *checker) canTieAsTokens(a, b grammar.TokenID) bool {
	readsA, readsB := len(c.paths.Shifts(a)) > 0, len(c.paths.Shifts(b)) > 0
	return readsA && (readsB || !c.trivia.Has(b)) || readsB && !c.trivia.Has(a)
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
	case a.Kind != b.Kind, (a.Delimiter == nil) != (b.Delimiter == nil), (a.Recall == "") != (b.Recall == ""):
		return "", false
	case slices.Contains(a.Beats, b.ID), slices.Contains(b.Beats, a.ID), coversAll(a.NotAfter, b.NotAfter):
		return "", false
	case slices.Contains(a.Ties, b.ID), slices.Contains(b.Ties, a.ID):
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
		if refused := pattern.New(words); refused.Matches(text) {
			text, ok = pattern.Join(2, pa, pb, refused).Search(pattern.Origin, func(at pattern.Tuple) bool {
				return both(at) && !refused.Accepts(at[2])
			})
		}
	}
	return text, ok || both(pattern.Origin)
}

// coversAll reports whether every character is in one of two classes, given as sorted pairs of bounds.
func coversAll(a, b []rune) bool {
	ranges := slices.SortedFunc(slices.Chunk(slices.Concat(a, b), 2), slices.Compare)
	next := rune(0)
	for _, bounds := range ranges {
		if bounds[0] <= next {
			next = max(next, bounds[1]+1)
		}
	}
	return next > unicode.MaxRune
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
		Help:    "change one of them, or give both a name and rank them with @tie",
		Related: []diag.Related{{Span: a.Span, Message: a.Display + " is defined here"}},
		Example: &text,
	}
	if nameable(a) && nameable(b) {
		c.suggestRanks(&d, a, b)
	}
	c.found = append(c.found, d)
}

// suggestRanks offers both orders. The first lets each token be read, if any order does.
func (c *checker) suggestRanks(d *diag.Diagnostic, a, b *grammar.Token) {
	if c.exceeds(a, b) && !c.exceeds(b, a) {
		a, b = b, a
	}
	d.Help = fmt.Sprintf("change one of them, or write @tie %s > %s; so that %[1]s wins when both match the same text", a.Display, b.Display)
	d.Fixes = []diag.Fix{c.rank(a, b), c.rank(b, a)}
}

// exceeds reports whether a matches some text that b does not.
func (c *checker) exceeds(a, b *grammar.Token) bool {
	pa, pb := c.pattern(a), c.pattern(b)
	_, found := pattern.Join(1, pa, pb).Search(pattern.Origin, func(at pattern.Tuple) bool { return pa.Accepts(at[0]) && !pb.Accepts(at[1]) })
	return found
}

// nameable reports whether a directive can refer to a token.
func nameable(t *grammar.Token) bool { return t.Name != "" || t.Kind == grammar.Literal }

// rank returns the fix that adds a @tie at the end of the root file.
func (c *checker) rank(winner, loser *grammar.Token) diag.Fix {
	file := c.net.Grammar.Files[0]
	lineEnd := "\n"
	if strings.Contains(file.Text, "\r\n") {
		lineEnd = "\r\n"
	}
	line := fmt.Sprintf("@tie %s > %s;%s", winner.Display, loser.Display, lineEnd)
	if !strings.HasSuffix(file.Text, "\n") {
		line = lineEnd + line
	}
	return diag.Fix{
		Title: fmt.Sprintf("Let %s win over %s", winner.Display, loser.Display),
		Edits: []diag.Edit{{Span: diag.Span{File: file, Start: len(file.Text), End: len(file.Text)}, Text: line}},
	}
}
