package workbench

import (
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
)

// A Fold is a range of several lines that can be hidden.
type Fold struct {
	Span    diag.Span
	Comment bool
}

// Folds returns the statements, groups and runs of comments that span lines, in order of their starts.
func (v *View) Folds() []Fold {
	var folds []Fold
	for _, statement := range v.file.Statements {
		folds = append(folds, Fold{Span: statement.Head().Span})
		if rule, ok := statement.(*syntax.Rule); ok {
			rule.Body.Walk(func(e *syntax.Expr) {
				if e.Op == syntax.Group {
					folds = append(folds, Fold{Span: e.Span})
				}
			})
		}
	}
	running := false
	for i, t := range v.file.Tokens {
		alone := t.Kind == syntax.Comment && v.file.BreaksBefore(i) > 0
		if alone && running && v.file.BreaksBefore(i) == 1 {
			folds[len(folds)-1].Span.End = t.Span.End
		} else if t.Kind == syntax.Comment {
			folds = append(folds, Fold{t.Span, true})
		}
		running = alone
	}
	slices.SortStableFunc(folds, func(a, b Fold) int { return a.Span.Start - b.Span.Start })
	return slices.DeleteFunc(folds, func(f Fold) bool { return syntax.LineBreaks(f.Span.Text()) == 0 })
}
