package lexical

import (
	"gzl/analysis/diag"
	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
)

// checkIndents reports each written $indent that no text can give. It is an
// error if the grammar has no input without one of them.
func (c *checker) checkIndents() {
	readable, unreadable := map[diag.Span]bool{}, []diag.Diagnostic{}
	for _, e := range c.paths.Shifts(grammar.Indent) {
		span := c.paths.Option(e).Term.Span
		if readable[span] {
			continue
		}
		startsLine, hasTrivia := c.gapBefore(e.From)
		d := diag.Diagnostic{Code: diag.NeverTaken, Span: span}
		switch {
		case !startsLine:
			d.Message, d.Help = "this $indent can never be read: no $eol comes before it", "end the line before it with $eol"
		case !hasTrivia:
			d.Message = "this $indent can never be read: no trivia is allowed before it, and indentation is trivia"
			d.Help = "@allow spaces in the rule that holds the $eol before it"
		default:
			readable[span] = true
			continue
		}
		unreadable = append(unreadable, d)
	}
	if len(unreadable) == 0 {
		return
	}
	without := c.paths.Without(func(o graph.Option) bool { return o.Token == grammar.Indent && !readable[o.Term.Span] })
	reported := map[diag.Span]bool{}
	for _, d := range unreadable {
		if without.RestLength(c.net.Start) == facts.Endless {
			d.Code = diag.Unproductive
		}
		if !readable[d.Span] && !reported[d.Span] {
			reported[d.Span], c.found = true, append(c.found, d)
		}
	}
}

// gapBefore reports whether a line might start before a state's next token, and whether trivia might stand there.
func (c *checker) gapBefore(from graph.StateID) (startsLine, hasTrivia bool) {
	last, seen := c.newSet(), map[graph.StateID]bool{}
	for work := []graph.StateID{from}; len(work) > 0; work = work[1:] {
		at := work[0]
		if seen[at] {
			continue
		}
		seen[at] = true
		state := &c.net.States[at]
		isStart := c.net.Machines[state.Machine].Start == at
		if isStart && len(c.paths.Callers(state.Machine)) == 0 { // of the input, trivia or a predicate
			startsLine, hasTrivia = true, hasTrivia || len(c.net.Scopes[state.Scope]) > 0 || at != c.net.Start
		} else if isStart {
			for _, e := range c.paths.Callers(state.Machine) {
				work = append(work, e.From)
			}
		}
		for _, e := range c.paths.Into(at) {
			o := c.paths.Option(e)
			switch o.Kind {
			case graph.Shift:
				last.Add(o.Token)
			case graph.Call:
				last.AddAll(c.paths.Last(o.Machine))
			}
			if o.Term != nil && o.Kind != graph.Test && o.Kind != graph.Close {
				hasTrivia = hasTrivia || len(c.net.Scopes[state.Scope]) > 0
			}
			if c.paths.OptionLength(o) == 0 {
				work = append(work, e.From)
			}
		}
	}
	for id := range last.All() {
		// What came before an empty token is not followed further.
		if t := c.tokens[id]; id != grammar.EOL && (t.Regex == nil || c.pattern(t).Matches("")) {
			return true, len(c.net.Trivia) > 0
		}
	}
	return startsLine || last.Has(grammar.EOL), hasTrivia
}
