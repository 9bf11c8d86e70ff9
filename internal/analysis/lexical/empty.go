package lexical

import (
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
)

// checkEmpty reports each token that can match nothing again and again.
func (c *checker) checkEmpty() {
	e := emptiness{checker: c, blank: c.newSet()}
	for _, t := range c.tokens {
		if t.Delimiter == nil && c.lexed(t) && (t.Kind == grammar.Regex && c.pattern(t).Matches("") || t.Kind == grammar.Literal && t.Text == "") {
			e.blank.Add(t.ID)
		}
	}
	if e.blank.Empty() {
		return
	}
	e.textless = c.paths.Rewrite(func(options []graph.Option) []graph.Option {
		for i, o := range options {
			if o.Kind == graph.Shift && e.blank.Has(o.Token) {
				options[i].Kind = graph.Open
			}
		}
		return options
	})
	for _, t := range c.tokens {
		if !e.blank.Has(t.ID) || c.ctx.Err() != nil {
			continue
		}
		d := diag.Diagnostic{Code: diag.EmptyToken, Span: t.Span, Example: new(""), Help: "make it match at least one character: write + for *, and put ? where it is used"}
		if loop, ok := e.findLoop(t.ID); ok {
			d.Message = t.Display + " can match nothing, again and again"
			d.Related = loop
		} else if c.trivia.Has(t.ID) {
			d.Message = t.Display + " is trivia, but can match nothing"
			d.Help = "make it match at least one character: write + for *"
		} else {
			continue
		}
		c.found = append(c.found, d)
	}
}

// emptiness knows the ways through the network that read no text.
type emptiness struct {
	*checker
	blank    facts.Tokens // the tokens that can match nothing
	textless *facts.Paths // of the network in which those read nothing
}

// from marks the states reached from s without text, within calls too.
func (e *emptiness) from(s graph.StateID) []bool {
	return reach(e.textless.Net, []graph.StateID{s}, func(_ graph.StateID, o *graph.Option, next []graph.StateID) []graph.StateID {
		if o.Kind == graph.Call {
			next = append(next, e.net.Machines[o.Machine].Start)
		}
		if o.Kind != graph.Return && e.textless.OptionLength(o) == 0 {
			next = append(next, o.To)
		}
		return next
	})
}

// findLoop looks for a use of the token, or of a rule that can be just that token,
// which can come round again without text. Trivia comes round by itself.
func (e *emptiness) findLoop(token grammar.TokenID) ([]diag.Related, bool) {
	seen := map[graph.MachineID]bool{}
	for queue := slices.Clone(e.paths.Shifts(token)); len(queue) > 0; queue = queue[1:] {
		edge := queue[0]
		o, m := e.paths.Option(edge), e.net.States[edge.From].Machine
		if e.from(o.To)[edge.From] {
			return e.relate(edge, "this can repeat without reading anything"), true
		}
		if seen[m] || e.textless.LeadLength(edge.From)+e.textless.RestLength(o.To) > 0 {
			continue
		}
		seen[m] = true
		if slices.Contains(e.net.Trivia, graph.Trivium{Token: grammar.NoToken, Machine: m}) {
			return e.relate(edge, "this can be the whole of a rule that is trivia"), true
		}
		queue = append(queue, e.paths.Callers(m)...)
	}
	return nil, false
}

func (c *checker) relate(edge facts.Edge, message string) []diag.Related {
	if term := c.paths.Option(edge).Term; term != nil {
		return []diag.Related{{Span: term.Span, Message: message}}
	}
	return nil
}
