package grammar

import (
	"slices"

	"gzl/analysis/diag"
)

func isNever(e *Expr) bool { return e.Op == Choice && len(e.Kids) == 0 }
func isEmpty(e *Expr) bool { return e.Op == Sequence && len(e.Kids) == 0 && !e.Unbound }

// dropNever removes whatever needs a $never, and reports the rules that cannot finish for another reason.
func (r *resolver) dropNever() {
	// A rule that would finish if $never matched something is itself $never.
	sound := r.finishing(true)
	if !r.broken {
		r.reportUnproductive(sound)
	}
	never := make([]bool, len(r.Rules))
	for again := true; again; { // a dropped rule can settle a "!", which drops more
		for _, rule := range r.Rules {
			rule.Body = simplify(rule.Body, never)
		}
		again = false
		for id, finishes := range r.finishing(false) {
			if !finishes && sound[id] && !never[id] {
				never[id], again = true, true
				r.Rules[id].Body = newExpr(Choice, r.Rules[id].Body.Span)
			}
		}
	}
	if r.Start != NoRule && never[r.Start] {
		start := r.Rules[r.Start]
		r.report(diag.Unproductive, start.Span, "the start rule %s matches nothing: every way through it needs $never", start.Name)
	}
}

// simplify returns e without the parts that need $never or a rule marked in never, which may be nil.
func simplify(e *Expr, never []bool) *Expr {
	for i, kid := range e.Kids {
		e.Kids[i] = simplify(kid, never)
	}
	if e.Sep != nil {
		e.Sep = simplify(e.Sep, never)
	}
	switch e.Op {
	case RuleRef:
		if never != nil && never[e.Rule] {
			return newExpr(Choice, e.Span)
		}
	case Sequence, Alternative:
		if slices.ContainsFunc(e.Kids, isNever) {
			return newExpr(Choice, e.Span)
		}
	case Choice, Priority:
		return simplifyChoice(e)
	case Optional, Star, Plus:
		return simplifyRepeat(e)
	case Ahead:
		return simplifyPredicate(e)
	}
	return e
}

func simplifyChoice(e *Expr) *Expr {
	var kids []*Expr
	var marks []diag.Span
	for i, kid := range e.Kids {
		if isNever(kid) {
			continue
		}
		if len(kids) > 0 {
			marks = append(marks, e.Marks[i-1])
		}
		kids = append(kids, kid)
	}
	switch len(kids) {
	case 0:
		return newExpr(Choice, e.Span)
	case 1:
		return kids[0]
	default:
		e.Kids, e.Marks = kids, marks
		return e
	}
}

func simplifyRepeat(e *Expr) *Expr {
	lone := e.Sep != nil && isNever(e.Sep)
	kid := e.Kids[0]
	switch {
	case e.Op == Plus && (lone || isNever(kid)):
		return kid
	case isNever(kid):
		return newExpr(Sequence, e.Span)
	case lone:
		e.Op, e.Sep = Optional, nil
	}
	return e
}

// simplifyPredicate settles a predicate over () or $never, and merges one over another.
func simplifyPredicate(e *Expr) *Expr {
	term := e.Kids[0]
	switch {
	case term.IsPredicate():
		term.Negate, term.Span = term.Negate != e.Negate, e.Span
		return term
	case !isNever(term) && !isEmpty(term):
		return e
	case isEmpty(term) == e.Negate:
		return newExpr(Choice, e.Span)
	default:
		return newExpr(Sequence, e.Span)
	}
}
