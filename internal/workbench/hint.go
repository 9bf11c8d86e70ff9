package workbench

import (
	"cmp"
	"slices"

	"gzl/internal/analysis/ll"
	"gzl/internal/lists"
)

// Hints returns the decisions that start in a range and cost more than LL(1), in order. Where
// several start at one place, as in the expansions of a rule, it returns the costliest.
func (v *View) Hints(start, end int) []ll.Decision {
	if v.Report == nil {
		return nil
	}
	cheapest := ll.Class{Strategy: ll.Fixed, K: 1}
	hints := lists.Filter(v.Report.Decisions, func(d ll.Decision) bool {
		return d.Span.File == v.File() && start <= d.Span.Start && d.Span.Start <= end && d.Class.Compare(cheapest) > 0
	})
	slices.SortStableFunc(hints, func(a, b ll.Decision) int { return cmp.Or(a.Span.Start-b.Span.Start, b.Class.Compare(a.Class)) })
	return slices.CompactFunc(hints, func(a, b ll.Decision) bool { return a.Span.Start == b.Span.Start })
}

// HintLabel returns the text of a decision's inlay hint. Its brackets are
// none of the notation's, so that "nested" does not read as the name of a rule.
func HintLabel(d ll.Decision) string { return "‹" + d.Class.String() + "›" }
