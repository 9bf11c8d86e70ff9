package grammartest

import (
	"cmp"
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/parser"
)

// An alternative is one of a rule's own, as a Close event names it.
type alternative struct {
	rule  parser.RuleID
	index int
}

// An Alternative is one of a rule's own, as it is written.
type Alternative struct {
	Rule  string
	Span  diag.Span
	taken bool
}

// Coverage counts the alternatives of a grammar that suites take.
type Coverage struct {
	written []*Alternative
	byEvent map[alternative]*Alternative
}

// NewCoverage lists the alternatives of the rules that can make a node.
func NewCoverage(g *grammar.Grammar) *Coverage {
	c := &Coverage{byEvent: map[alternative]*Alternative{}}
	bySpan := map[diag.Span]*Alternative{} // expansions of one rule share their spans
	pending := []grammar.RuleID{g.Start}
	for _, allow := range g.Allows {
		pending = append(pending, allow.Rule)
	}
	seen := map[grammar.RuleID]bool{grammar.NoRule: true}
	for ; len(pending) > 0; pending = pending[1:] {
		id := pending[0]
		if seen[id] {
			continue
		}
		seen[id] = true
		g.Rules[id].Body.Walk(func(e *grammar.Expr) {
			switch e.Op {
			case grammar.RuleRef:
				pending = append(pending, e.Rule)
			case grammar.Alternative:
				if bySpan[e.Span] == nil {
					bySpan[e.Span] = &Alternative{Rule: g.Rules[id].Name, Span: e.Span}
					c.written = append(c.written, bySpan[e.Span])
				}
				c.byEvent[alternative{parser.RuleID(id), e.Index}] = bySpan[e.Span]
			}
		})
	}
	slices.SortFunc(c.written, func(a, b *Alternative) int {
		return cmp.Or(cmp.Compare(a.Span.Path(), b.Span.Path()), cmp.Compare(a.Span.Start, b.Span.Start))
	})
	return c
}

func (c *Coverage) take(list []alternative) {
	if c == nil {
		return
	}
	for _, a := range list {
		if written := c.byEvent[a]; written != nil {
			written.taken = true
		}
	}
}

// Total returns the number of alternatives.
func (c *Coverage) Total() int { return len(c.written) }

// Untaken returns the alternatives that no input took, in written order.
func (c *Coverage) Untaken() []Alternative {
	var list []Alternative
	for _, a := range c.written {
		if !a.taken {
			list = append(list, *a)
		}
	}
	return list
}

// Percent returns the share of alternatives taken.
func (c *Coverage) Percent() float64 {
	return 100 * float64(c.Total()-len(c.Untaken())) / float64(max(1, c.Total()))
}
