package ambiguity

import (
	"slices"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
)

// An answer is a proof that a question's options never read the same text, a witness that they do, or neither.
type answer struct {
	proven  bool
	witness *witness

	// With neither: an exact search tried every input of up to this many tokens, in so many steps.
	searched, steps int
	unconfirmed     bool // it found tokens with two parses, but no text that is read as them
}

func (a answer) open() bool { return !a.proven && a.witness == nil }

// A method is one way to walk: an exact search, or a proof of some precision.
type method struct {
	budget    int
	repeats   int        // flat.Exact for a search
	summaries *summaries // with the brackets to step over, if any
	depth     int32
	writable  bool // it keeps to tokens that can touch, and so proves nothing
	blind     bool // it ends at the first meeting, and writes no text for it
}

// walk follows a question's parses until they are confirmed to meet, cannot meet, or the budget is spent.
func (c *checker) walk(q question, m method) answer {
	if c.exhausted() {
		return answer{}
	}
	w := &c.walker
	w.queue.reset()
	w.best, w.repeats, w.steps, w.summaries = map[pair]int32{}, m.repeats, 0, m.summaries
	w.brackets, w.fuses = nil, nil
	if m.writable {
		w.fuses = c.texts.Fuses
	}
	if m.summaries != nil {
		w.brackets = m.summaries.brackets
	}
	c.seed(w, q, m.depth)
	var a answer
	for meetings := 0; meetings < maxMeetings && a.witness == nil; meetings++ {
		met, found := w.next(m.budget)
		if !found {
			break
		}
		a.unconfirmed = true
		if m.blind {
			break
		}
		a.witness = c.confirm(q, met)
	}
	a.proven = !a.unconfirmed && !m.writable && w.queue.len() == 0 && !c.exhausted()
	c.steps, a.steps = c.steps+w.steps, w.steps
	if w.queue.len() > 0 {
		// Priorities count the end of input, and not what leads to the decision within its rule.
		a.searched = max(w.queue.least()+c.net.Paths.LeadLength(q.state)-2, 0)
	}
	return a
}

func (c *checker) exhausted() bool { return c.steps >= grammarBudget || c.ctx.Err() != nil }

// answerQuickly tries a short search, and the proofs that suit real languages:
// one that steps over all that is in brackets, and one that looks a little way in.
func (c *checker) answerQuickly(q question) answer { return c.try(q, c.quickMethods(q)...) }

func (c *checker) quickMethods(q question) []method {
	methods := []method{{budget: shortSearch}, {budget: proofBudget, repeats: 1, summaries: c.coarse}}
	if c.coarse.spent && q.ranked && !c.thorough {
		methods[1].budget = shortSearch // with no summaries a long proof seldom ends, and little is at stake
	} else if c.coarse != c.fine {
		methods = append(methods, method{budget: proofBudget, repeats: 1, summaries: c.deep, depth: maxDepth})
	}
	return methods
}

// try returns the first answer that is not open, or else the last. What a blind method meets, no later one would rule out.
func (c *checker) try(q question, methods ...method) (a answer) {
	for _, m := range methods {
		a = c.walk(q, m)
		if !a.open() || m.blind && a.unconfirmed {
			break
		}
	}
	return a
}

// answerSlowly tries LR(1), a finer proof, and a long search.
func (c *checker) answerSlowly(q question) answer {
	if c.separatedByLR(q) {
		return answer{proven: true}
	}
	c.tried.texts = 0
	c.fine.spent = c.fine.spent || c.coarse.spent // the finer ones would cost still more
	a := c.try(q, method{budget: proofBudget, repeats: deepRepeats, summaries: c.fine}, method{budget: longSearch})
	if a.open() && a.unconfirmed {
		// The shortest runs of tokens may all be read as longer tokens, as "*" "*" is as "**".
		c.tried.texts = 0
		a.witness = c.walk(q, method{budget: proofBudget, writable: true}).witness
	}
	return a
}

// separatedByLR asks once about a whole decision, and only if that fails about the one pair.
func (c *checker) separatedByLR(q question) bool {
	twins := c.twins(q.state)
	if !q.ranked {
		settled, known := c.settled[q.state]
		if !known {
			settled = !slices.ContainsFunc(twins, func(s graph.StateID) bool { return !c.proof.Settles(s) })
			c.settled[q.state] = settled
		}
		if settled {
			return true
		}
	}
	level := c.net.Contexts[q.context].Level()
	split := len(c.net.ContextsOf(q.state)) > 1
	limit := c.steps + proofBudget // LR has budgets of its own, so it is asked even when the grammar's is spent
	asked := func(a, b int, operand grammar.LevelID) bool {
		c.steps++
		return [2]int{a, b} == q.options && (!split || operand == level)
	}
	return !slices.ContainsFunc(twins, func(s graph.StateID) bool { return c.steps > limit || !c.proof.Separates(s, asked) })
}
