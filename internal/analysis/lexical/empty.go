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
	e.findFinishing()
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
	finishes []bool       // by state: its machine can return from it
}

func (e *emptiness) passes(o *graph.Option) bool {
	switch o.Kind {
	case graph.Shift:
		return e.blank.Has(o.Token)
	case graph.Call:
		return e.finishes[e.net.Machines[o.Machine].Start]
	default:
		return o.Kind != graph.Return
	}
}

func (e *emptiness) findFinishing() {
	e.finishes = make([]bool, len(e.net.States))
	var queue []graph.StateID
	for m := range e.net.Machines {
		queue = append(queue, e.paths.Returns(graph.MachineID(m))...)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		if e.finishes[s] {
			continue
		}
		e.finishes[s] = true
		edges := e.paths.Into(s)
		if m := e.net.States[s].Machine; e.net.Machines[m].Start == s {
			edges = slices.Concat(edges, e.paths.Callers(m))
		}
		for _, edge := range edges {
			if o := e.paths.Option(edge); e.passes(o) && e.finishes[o.To] {
				queue = append(queue, edge.From)
			}
		}
	}
}

// from marks the states reached from s without text; with descend, within calls too.
func (e *emptiness) from(s graph.StateID, descend bool) []bool {
	return e.reach([]graph.StateID{s}, func(_ graph.StateID, o *graph.Option, next []graph.StateID) []graph.StateID {
		if descend && o.Kind == graph.Call {
			next = append(next, e.net.Machines[o.Machine].Start)
		}
		if e.passes(o) {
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
		if e.from(o.To, true)[edge.From] {
			return e.relate(edge, "this can repeat without reading anything"), true
		}
		if seen[m] || !e.finishes[o.To] || !e.from(e.net.Machines[m].Start, false)[edge.From] {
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
