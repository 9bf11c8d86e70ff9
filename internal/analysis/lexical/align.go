package lexical

import (
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/table"
)

// checkAligns warns of a token that is always a candidate together with an
// $align that no predicate guards. The $align stands first, so the token is never read there.
func (c *checker) checkAligns() {
	at := slices.IndexFunc(c.tokens, func(t *grammar.Token) bool { return t.Layout == table.Align })
	if at < 0 {
		return
	}
	align := c.tokens[at].ID
	unguarded := c.paths.Without(func(o graph.Option) bool { return o.Kind == graph.Test })
	aligns := func(o graph.Option) bool {
		return o.Kind == graph.Shift && o.Token == align || o.Kind == graph.Call && unguarded.First(o.Machine).Has(align)
	}
	var hidden []diag.Span
	skip := map[diag.Span]bool{}
	for _, state := range c.net.States {
		rival := slices.ContainsFunc(state.Options, aligns)
		for _, o := range state.Options {
			switch {
			case o.Kind != graph.Shift || c.tokens[o.Token].Regex == nil:
			case rival:
				hidden = append(hidden, o.Term.Span)
			default:
				skip[o.Term.Span] = true
			}
		}
	}
	for _, span := range hidden {
		if !skip[span] {
			skip[span] = true
			c.found = append(c.found, diag.Diagnostic{
				Code: diag.NeverTaken, Span: span,
				Message: "this is never read: an $align can come here too, and always stands first",
				Help:    `put a predicate before the $align that says when its block starts, as in &(key ":") $align`,
			})
		}
	}
}
