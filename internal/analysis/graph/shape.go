package graph

import (
	"slices"

	"gzl/internal/analysis/grammar"
)

// A shape is the position automaton of one rule (Glushkov 1961), whatever its scope.
type shape struct {
	first     *fan
	positions map[*grammar.Expr]*position // one for each occurrence that can be reached
	order     []*grammar.Expr             // the keys of positions, as they were reached
}

// A position is the point after an occurrence.
type position struct {
	next    *fan
	alt     *grammar.Expr
	leading bool // only predicates need have come so far
	last    bool // only predicates need follow
}

func newShape(rule *grammar.Rule, budget *int) *shape {
	w, entry := wire(rule.Body)
	s := &shape{first: spread(entry, budget), positions: map[*grammar.Expr]*position{}}
	fans := map[*junction]*fan{}
	s.meet(s.first, w)
	for i := 0; i < len(s.order) && *budget >= 0; i++ {
		term := s.order[i]
		next := w.after[term]
		if fans[next] == nil {
			fans[next] = spread(next, budget)
			s.meet(fans[next], w)
		}
		s.positions[term].next = fans[next]
	}
	if *budget < 0 {
		return nil
	}
	s.skim(s.first, (*grammar.Expr).IsPredicate, func(term *grammar.Expr) {
		s.positions[term].leading = term.IsPredicate()
	})
	for term, p := range s.positions {
		p.last = term.Op == grammar.RuleRef && s.canEnd(p.next, (*grammar.Expr).IsPredicate)
	}
	return s
}

func (s *shape) meet(f *fan, w *wiring) {
	for _, term := range f.targets {
		if term.Op != grammar.Alternative && s.positions[term] == nil {
			s.positions[term] = &position{alt: w.within[term]}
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
			if next := s.positions[term].next; pass(term) && !seen[next] {
				seen[next] = true
				fans = append(fans, next)
			}
		}
	}
	return slices.ContainsFunc(fans, (*fan).ends)
}

// canEnd reports whether the node can end after from with only occurrences that pass accepts.
func (s *shape) canEnd(from *fan, pass func(*grammar.Expr) bool) bool {
	return s.skim(from, pass, func(*grammar.Expr) {})
}

// trim returns the shape of the paths that reach an end by usable occurrences. usableFirst further narrows the first child.
func (s *shape) trim(usable, usableFirst func(*grammar.Expr) bool) *shape {
	live := map[*grammar.Expr]bool{}
	isLive := func(term *grammar.Expr) bool { return term.Op == grammar.Alternative || live[term] }
	for changed := true; changed; {
		changed = false
		for _, term := range slices.Backward(s.order) {
			if !live[term] && usable(term) && slices.ContainsFunc(s.positions[term].next.targets, isLive) {
				live[term], changed = true, true
			}
		}
	}
	out := &shape{first: s.first.filter(isLive).filter(usableFirst), positions: map[*grammar.Expr]*position{}}
	fans := map[*fan]*fan{}
	for work := slices.Clone(out.first.targets); len(work) > 0; work = work[1:] {
		term := work[0]
		if term.Op == grammar.Alternative || out.positions[term] != nil {
			continue
		}
		p := *s.positions[term]
		if fans[p.next] == nil {
			fans[p.next] = p.next.filter(isLive)
			work = append(work, fans[p.next].targets...)
		}
		p.next = fans[p.next]
		out.positions[term] = &p
		out.order = append(out.order, term)
	}
	return out
}
