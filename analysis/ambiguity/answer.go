package ambiguity

import (
	"slices"

	"gzl/analysis/grammar"
	"gzl/analysis/graph"
	"gzl/analysis/internal/flat"
)

// An answer is a proof that a question's options never read the same text, a witness that they do, or neither.
type answer struct {
	proven  bool
	witness *witness

	// With neither: an exact search tried every input of up to this many tokens, in so many steps.
	searched, steps int
	spoilt          bool // it found tokens with two parses, but no text that is read as them
}

func (a answer) open() bool { return !a.proven && a.witness == nil }

// walk follows a question's parses until they are confirmed to meet, cannot meet, or the budget is spent.
func (c *checker) walk(q question, repeats, budget int) answer {
	if c.exhausted() {
		return answer{}
	}
	w := &c.walker
	w.queue.reset()
	w.best, w.repeats, w.steps, w.summaries = map[pair]int32{}, repeats, 0, nil
	if repeats != flat.Exact {
		w.summaries = c.summaries
	}
	c.seed(w, q)
	var a answer
	for meetings := 0; meetings < maxMeetings && a.witness == nil; meetings++ {
		met, found := w.next(budget)
		if !found {
			break
		}
		a.witness, a.spoilt = c.confirm(q, met), true
	}
	a.proven = !a.spoilt && w.queue.len() == 0 && !c.exhausted()
	c.steps, a.steps = c.steps+w.steps, w.steps
	if w.queue.len() > 0 {
		// Priorities count the end of input, and not what leads to the decision within its rule.
		a.searched = max(w.queue.least()+c.net.Paths.LeadLength(q.state)-2, 0)
	}
	return a
}

func (c *checker) exhausted() bool { return c.steps >= grammarBudget || c.ctx.Err() != nil }

// answerQuickly tries the proof that suits real languages, and a short search.
func (c *checker) answerQuickly(q question) answer {
	a := c.walk(q, 1, proofBudget)
	if a.proven || a.witness != nil && q.ranked {
		return a
	}
	// A summary's text is the first that was found, so the search may do better.
	exact := c.walk(q, flat.Exact, shortSearch)
	if a.witness != nil && (exact.witness == nil || len(a.witness.tokens) < len(exact.witness.tokens)) {
		return a
	}
	return exact
}

// answerSlowly tries LR(1), a finer proof, and a long search.
func (c *checker) answerSlowly(q question) answer {
	level := c.net.Contexts[q.context].Level()
	split := len(c.net.ContextsOf(q.state)) > 1
	asked := func(a, b int, operand grammar.LevelID) bool {
		return [2]int{a, b} == q.options && (!split || operand == level)
	}
	if !slices.ContainsFunc(c.twins(q.state), func(s graph.StateID) bool { return !c.proof.Separates(s, asked) }) {
		return answer{proven: true}
	}
	if a := c.walk(q, deepRepeats, proofBudget); !a.open() {
		return a
	}
	return c.walk(q, flat.Exact, longSearch)
}
