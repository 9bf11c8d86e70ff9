package lexical

import (
	"fmt"
	"regexp/syntax"
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/pattern"
)

// checkRunaway warns of a token that no character can stop, unless it is meant to end the input.
func (c *checker) checkRunaway(t *grammar.Token, endless func(pattern.State) bool) {
	p := c.pattern(t)
	product := pattern.Join(1, p)
	head, ok := product.Search(pattern.Origin, func(at pattern.Tuple) bool { return endless(at[0]) })
	if !ok || !c.trivia.Has(t.ID) && c.endsInput(t.ID) {
		return
	}
	const lines = "a\nb"
	text := head + lines
	if at := p.Run(pattern.Start, text); !p.Accepts(at) {
		tail, _ := product.Search(pattern.Tuple{at}, func(at pattern.Tuple) bool { return p.Accepts(at[0]) })
		text += tail
	}
	c.found = append(c.found, diag.Diagnostic{
		Code:    diag.GreedyToken,
		Span:    t.Span,
		Message: t.Display + " can run to the end of the file",
		Notes:   []string{fmt.Sprintf("nothing stops it after %q, so this is one token: %q", head, text)},
		Help:    `"." matches a line break too; write [^\n]* to stop at the end of the line, or .*? to stop at the first match of what follows`,
		Example: &text,
	})
}

// endsInput reports whether no text is ever expected after a token.
func (c *checker) endsInput(token grammar.TokenID) bool {
	var after []graph.StateID
	for _, e := range c.paths.Shifts(token) {
		after = append(after, c.paths.Option(e).To)
	}
	ends := true
	reach(c.net, after, func(s graph.StateID, o *graph.Option, next []graph.StateID) []graph.StateID {
		switch o.Kind {
		case graph.Return:
			for _, e := range c.paths.Callers(c.net.States[s].Machine) {
				next = append(next, c.paths.Option(e).To)
			}
			ends = ends && !slices.Contains(c.net.Trivia, graph.Trivium{Token: grammar.NoToken, Machine: c.net.States[s].Machine})
			return next
		case graph.Shift:
			ends = ends && o.Token == grammar.EOF
		case graph.Call:
			ends = ends && c.paths.First(o.Machine).Empty()
		}
		return append(next, o.To)
	})
	return ends
}

// checkSwallowing warns of trivia that takes in a token which is expected where it may stand.
func (c *checker) checkSwallowing() {
	expected := c.expectedByScope()
	for _, trivium := range c.tokens {
		if trivium.Kind != grammar.Regex || trivium.Delimiter != nil || !c.lexed(trivium) {
			continue
		}
		after := c.newSet()
		for i, scope := range c.net.Scopes {
			if c.triviaStarts(scope).Has(trivium.ID) {
				after.AddAll(expected[i])
			}
		}
		for _, t := range c.tokens {
			if after.Has(t.ID) && t != trivium && c.ctx.Err() == nil && c.checkSwallowed(trivium, t) {
				break
			}
		}
	}
}

// triviaStarts returns the tokens that can begin the trivia of a scope.
func (c *checker) triviaStarts(scope graph.Scope) facts.Tokens {
	set := c.newSet()
	for _, i := range scope {
		if t := c.net.Trivia[i]; t.Token != grammar.NoToken {
			set.Add(t.Token)
		} else {
			set.AddAll(c.paths.First(t.Machine))
		}
	}
	return set
}

func (c *checker) checkSwallowed(trivium, t *grammar.Token) bool {
	text, ok := c.swallows(trivium, t)
	if !ok {
		return false
	}
	d := diag.Diagnostic{
		Code:    diag.GreedyToken,
		Span:    trivium.Span,
		Message: fmt.Sprintf("the trivia %s can swallow an expected %s", trivium.Display, t.Display),
		Notes:   []string{fmt.Sprintf("the longest match wins, so all of this is trivia: %q", text)},
		Help:    fmt.Sprintf(`leave the text of %s out of %s, as /[ \t]+/ leaves out line breaks, or allow it in fewer rules`, t.Display, trivium.Display),
		Example: &text,
	}
	if edges := c.paths.Shifts(t.ID); len(edges) == 1 {
		d.Related = c.relate(edges[0], "expected here")
	}
	c.found = append(c.found, d)
	return true
}

// swallows finds a text of the trivium in which t is lost: one that begins with a text of
// both, or that is trivia and then t's line break. A comment that merely holds t is neither.
func (c *checker) swallows(trivium, t *grammar.Token) (string, bool) {
	outer := c.pattern(trivium)
	var inner *pattern.Pattern
	switch {
	case t.ID == grammar.EOL:
		inner = pattern.New(&syntax.Regexp{Op: syntax.OpLiteral, Rune: []rune{'\n'}})
	case !c.lexed(t) || t.Delimiter != nil:
		return "", false
	case t.Kind == grammar.Literal && !t.Fold && t.Text != "\n" && !outer.Matches(t.Text):
		return "", false
	default:
		inner = c.pattern(t)
	}
	lost := func(at pattern.Tuple) bool { return outer.Accepts(at[0]) && !inner.Accepts(at[1]) }
	product := pattern.Join(1, outer, inner)
	if inner.Matches("\n") {
		before, ok := product.Search(pattern.Origin, func(at pattern.Tuple) bool {
			return lost(at) && lost(pattern.Tuple{outer.Step(at[0], '\n'), inner.Step(at[1], '\n')})
		})
		if ok {
			return before + "\n", true
		}
	}
	if slices.Contains(t.Beats, trivium.ID) {
		return "", false
	}
	head, tail, ok := product.SearchPast(func(at pattern.Tuple) bool { return outer.Accepts(at[0]) && inner.Accepts(at[1]) }, lost)
	return head + tail, ok
}
