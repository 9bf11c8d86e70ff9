package graph

import (
	"slices"

	"gzl/internal/analysis/grammar"
)

// A shape is the position automaton of one rule (Glushkov 1961), whatever its scope.
type shape struct {
	first  *fan
	places map[*grammar.Expr]*place // one for each occurrence that can be reached
	order  []*grammar.Expr          // the keys of places, as they were reached
}

// A place is the point after an occurrence.
type place struct {
	next    *fan
	alt     *grammar.Expr
	leading bool // only predicates need have come so far
	last    bool // only predicates need follow
}

func newShape(rule *grammar.Rule, budget *int) *shape {
	w, entry := wire(rule.Body)
	s := &shape{first: spread(entry, budget), places: map[*grammar.Expr]*place{}}
	fans := map[*junction]*fan{}
	s.meet(s.first, w)
	for i := 0; i < len(s.order) && *budget >= 0; i++ {
		term := s.order[i]
		next := w.after[term]
		if fans[next] == nil {
			fans[next] = spread(next, budget)
			s.meet(fans[next], w)
		}
		s.places[term].next = fans[next]
	}
	if *budget < 0 {
		return nil
	}
	s.skim(s.first, (*grammar.Expr).IsPredicate, func(term *grammar.Expr) {
		s.places[term].leading = term.IsPredicate()
	})
	for term, p := range s.places {
		p.last = term.Op == grammar.RuleRef && s.skim(p.next, (*grammar.Expr).IsPredicate, func(*grammar.Expr) {})
	}
	return s
}

func (s *shape) meet(f *fan, w *wiring) {
	for _, term := range f.targets {
		if term.Op != grammar.Alternative && s.places[term] == nil {
			s.places[term] = &place{alt: w.within[term]}
			s.order = append(s.order, term)
		}
	}
}

// skim visits the occurrences that can come after from, passing over those that
// pass accepts, and reports whether the node can end in that way.
func (s *shape) skim(from *fan, pass func(*grammar.Expr) bool, visit func(*grammar.Expr)) (ends bool) {
	fans, seen := []*fan{from}, map[*fan]bool{from: true}
	for i := 0; i < len(fans); i++ {
		for _, term := range fans[i].targets {
			if term.Op == grammar.Alternative {
				continue
			}
			visit(term)
			if next := s.places[term].next; pass(term) && !seen[next] {
				seen[next] = true
				fans = append(fans, next)
			}
		}
	}
	return slices.ContainsFunc(fans, (*fan).ends)
}
