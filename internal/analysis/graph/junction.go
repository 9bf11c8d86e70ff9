package graph

import (
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
)

// A junction is a point between two children of a node. It either names one
// target or forks. Junctions form no cycle, because a repeat may not be empty,
// and nil is the junction that leads nowhere.
type junction struct {
	target *grammar.Expr // an occurrence, or the Alternative that ends here
	expr   *grammar.Expr // the choice or repetition that forks
	ways   []*junction
	marks  []diag.Span // marks[i] ranks ways[i] over ways[i+1]; empty if the fork is unranked
}

// A wiring connects the occurrences of one rule.
type wiring struct {
	after       map[*grammar.Expr]*junction // where each occurrence leads
	within      map[*grammar.Expr]*grammar.Expr
	entries     map[passage]*junction
	repeats     map[passage]*junction
	unmatchable map[*grammar.Expr]bool
}

// A passage is an expression and where it leads if it matches no child.
type passage struct {
	expr *grammar.Expr
	next *junction
}

// wire connects a rule's body and returns the junction before its first child.
func wire(body *grammar.Expr) (*wiring, *junction) {
	w := &wiring{
		after:       map[*grammar.Expr]*junction{},
		within:      map[*grammar.Expr]*grammar.Expr{},
		entries:     map[passage]*junction{},
		repeats:     map[passage]*junction{},
		unmatchable: map[*grammar.Expr]bool{},
	}
	w.findUnmatchable(body)
	w.link(body, nil, nil)
	return w, w.enter(body, nil)
}

// findUnmatchable notes the expressions that match nothing at all.
func (w *wiring) findUnmatchable(e *grammar.Expr) bool {
	count := 0
	for _, kid := range e.Kids {
		if w.findUnmatchable(kid) {
			count++
		}
	}
	if e.Sep != nil {
		w.findUnmatchable(e.Sep)
	}
	unmatchable := false
	switch e.Op {
	case grammar.Choice, grammar.Priority:
		unmatchable = count == len(e.Kids)
	case grammar.Sequence, grammar.Plus, grammar.Alternative:
		unmatchable = count > 0
	}
	if unmatchable {
		w.unmatchable[e] = true
	}
	return unmatchable
}

// link records where each occurrence in e leads, given that e leads to next.
func (w *wiring) link(e *grammar.Expr, next *junction, alt *grammar.Expr) {
	switch e.Op {
	case grammar.Alternative:
		w.link(e.Kids[0], &junction{target: e}, e)
	case grammar.Sequence:
		for _, kid := range slices.Backward(e.Kids) {
			w.link(kid, next, alt)
			next = w.enter(kid, next)
		}
	case grammar.Choice, grammar.Priority, grammar.Optional:
		for _, kid := range e.Kids {
			w.link(kid, next, alt)
		}
	case grammar.Star, grammar.Plus:
		again := w.repeat(e, next)
		w.link(e.Kids[0], again, alt)
		if e.Sep != nil {
			w.link(e.Sep, w.enter(e.Kids[0], again), alt)
		}
	default:
		w.after[e], w.within[e] = next, alt
	}
}

// enter returns the junction before e, which goes on to next where e matches no child.
func (w *wiring) enter(e *grammar.Expr, next *junction) *junction {
	if w.unmatchable[e] {
		return nil
	}
	j, known := w.entries[passage{e, next}]
	if !known {
		j = w.newEntry(e, next)
		w.entries[passage{e, next}] = j
	}
	return j
}

func (w *wiring) newEntry(e *grammar.Expr, next *junction) *junction {
	switch e.Op {
	case grammar.Alternative:
		return w.enter(e.Kids[0], &junction{target: e})
	case grammar.Sequence:
		for _, kid := range slices.Backward(e.Kids) {
			next = w.enter(kid, next)
		}
		return next
	case grammar.Choice, grammar.Priority:
		fork := &junction{expr: e}
		for _, kid := range e.Kids {
			fork.ways = append(fork.ways, w.enter(kid, next))
		}
		if e.Op == grammar.Priority {
			fork.marks = make([]diag.Span, max(len(e.Kids)-1, 0))
			copy(fork.marks, e.Marks)
		}
		return fork
	case grammar.Optional:
		return takeOrLeave(e, w.enter(e.Kids[0], next), next)
	case grammar.Star:
		if e.Sep == nil {
			return w.repeat(e, next)
		}
		return takeOrLeave(e, w.enter(e.Kids[0], w.repeat(e, next)), next)
	case grammar.Plus:
		return w.enter(e.Kids[0], w.repeat(e, next))
	default:
		return &junction{target: e}
	}
}

// repeat returns the junction after one item of the loop e.
func (w *wiring) repeat(e *grammar.Expr, next *junction) *junction {
	j, known := w.repeats[passage{e, next}]
	if known {
		return j
	}
	take := w.enter(e.Kids[0], nil)
	if e.Sep != nil && !w.unmatchable[e.Kids[0]] {
		take = w.enter(e.Sep, take)
	}
	j = takeOrLeave(e, take, next)
	w.repeats[passage{e, next}] = j
	return j
}

func takeOrLeave(e *grammar.Expr, take, leave *junction) *junction {
	fork := &junction{expr: e, ways: []*junction{take, leave}}
	if e.Greed == grammar.Unmarked {
		return fork
	}
	fork.marks = []diag.Span{e.Span}
	if len(e.Marks) > 0 {
		fork.marks[0] = e.Marks[len(e.Marks)-1]
	}
	if e.Greed == grammar.NonGreedy {
		slices.Reverse(fork.ways)
	}
	return fork
}
