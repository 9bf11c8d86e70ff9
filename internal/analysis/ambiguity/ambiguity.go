// Package ambiguity finds the texts that have two parses, and judges the operators that rank them.
//
// Two parses first part at some decision, by two of its options. For each such
// pair that lookahead does not tell apart, both parses are followed in step over
// the same tokens. If they can never reach the same stack, there is no such text.
// If they do, the text is written out and parsed both ways before it is believed.
package ambiguity

import (
	"context"
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/flat"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/ll"
	"gzl/internal/analysis/lr"
	"gzl/internal/analysis/sample"
	"gzl/parser"
)

// maxReported is as many ambiguities as an author can use at once.
const maxReported = 50

// Findings are the verdicts on a grammar.
type Findings struct {
	Diagnostics []diag.Diagnostic // ambiguous, unproven, ineffective-operator and never-taken

	// Examples returns the ambiguities that operators rank. It goes on with the searches, so call it at most once.
	Examples func() []Resolution
}

type checker struct {
	Findings
	ctx     context.Context
	net     *flat.Net
	classes *ll.Analysis
	runtime *parser.Grammar
	texts   *sample.Sampler
	proof   *lr.Proof

	thorough bool // a ranked question gets as long a proof as any other

	walker       walker
	fine, coarse *summaries // the second steps over brackets, if the grammar has any
	deep         *summaries // for proofs that look into brackets, which must not spend the budget of the coarse ones
	steps        int
	tried        failures

	loop      []int32        // by state; see findLoops
	grows     map[int32]bool // the loops that add to the tree, and do not only test predicates
	twinsOf   map[graph.StateID][]graph.StateID
	settled   map[graph.StateID]bool // by LR(1)
	operators map[diag.Span]*operator
	blamed    map[cause]bool
	endless   map[*graph.Option]bool // options on a reported loop that reads nothing
	ambiguous int
	resolved  []Resolution
}

// Check judges a grammar. If ctx is cancelled the findings are worthless.
func Check(ctx context.Context, net *flat.Net, classes *ll.Analysis, runtime *parser.Grammar, texts *sample.Sampler, thorough bool) Findings {
	c := &checker{
		ctx: ctx, net: net, classes: classes, runtime: runtime, texts: texts, proof: lr.Prove(ctx, net), thorough: thorough,
		walker: walker{net: net}, fine: newSummaries(net, nil),
		twinsOf: map[graph.StateID][]graph.StateID{}, operators: map[diag.Span]*operator{},
		settled: map[graph.StateID]bool{}, blamed: map[cause]bool{}, endless: map[*graph.Option]bool{},
	}
	c.coarse = c.fine
	if brackets := net.Brackets(); brackets != nil {
		c.coarse, c.deep = newSummaries(net, brackets), newSummaries(net, brackets)
	}
	c.findLoops()
	var cyclic, unranked, ranked []question
	var unasked *question
	for q := range c.questions {
		if len(cyclic)+len(unranked)+len(ranked) == maxQuestions {
			unasked = &q
			break
		}
		switch {
		case q.cyclic:
			cyclic = append(cyclic, q)
		case q.ranked:
			ranked = append(ranked, q)
		default:
			unranked = append(unranked, q)
		}
	}
	open := c.findAmbiguities(append(cyclic, unranked...))
	var postponed []question
	if unasked == nil {
		postponed = c.judgeOperators(ranked, open)
	} else if c.ambiguous == 0 {
		c.Diagnostics = append(c.Diagnostics, c.tooManyQuestions(*unasked))
	}
	c.findNeverTaken()
	c.Examples = func() []Resolution { return c.findExamples(ranked, postponed) }
	return c.Findings
}

// findAmbiguities reports the ambiguities, or if there are none what is unproven.
// It returns the questions that were not answered with a proof.
func (c *checker) findAmbiguities(questions []question) (unsettled []question) {
	var open []question
	for _, q := range questions {
		if c.ambiguous >= maxReported || c.ambiguous > 0 && c.exhausted() || c.isBlamed(q) {
			unsettled = append(unsettled, q)
		} else if a := c.answerQuickly(q); a.witness != nil {
			c.reportAmbiguous(q, a.witness)
			unsettled = append(unsettled, q)
		} else if !a.proven {
			open = append(open, q)
		}
	}
	var warnings []diag.Diagnostic
	for _, q := range open {
		// One ambiguity spoils the proofs around it, so the slow work waits until it is mended.
		if c.ambiguous > 0 || c.ctx.Err() != nil || c.isAssumed(q) || len(warnings) >= maxReported || len(warnings) > 0 && c.exhausted() {
			unsettled = append(unsettled, q)
			continue
		}
		a := c.answerSlowly(q)
		if a.proven {
			continue
		}
		unsettled = append(unsettled, q)
		if a.witness != nil {
			c.reportAmbiguous(q, a.witness)
		} else if span := c.fork(q).Span; !slices.ContainsFunc(warnings, func(d diag.Diagnostic) bool { return d.Span == span }) {
			warnings = append(warnings, c.unproven(q, a))
		}
	}
	if c.ambiguous == 0 {
		c.Diagnostics = append(c.Diagnostics, warnings...)
	}
	return unsettled
}

func (c *checker) fork(q question) graph.Fork {
	return c.net.Graph.Fork(q.state, q.options[0], q.options[1])
}

// isAssumed reports whether @assume names a rule that the question is about.
func (c *checker) isAssumed(q question) bool {
	rules, state := c.net.Graph.Grammar.Rules, &c.net.Graph.States[q.state]
	assumed := rules[state.Rule].Assumed
	for side := range q.options {
		if o := c.option(q, side); o.Kind == graph.Wrap || o.Kind == graph.Open {
			assumed = assumed || rules[o.Rule].Assumed
		}
	}
	return assumed
}

// A cause is something written that an ambiguity is blamed on, in every scope and expansion.
type cause struct {
	span diag.Span
	way  int // of a choice, from 1
}

func (c *checker) causes(q question) (causes []cause) {
	net := c.net.Graph
	if c.option(q, 1).Kind == graph.Return && !q.cyclic {
		return []cause{{span: net.Grammar.Rules[net.States[q.state].Rule].Whole}} // its operators lack levels
	}
	fork := c.fork(q)
	for side := range q.options {
		o := c.option(q, side)
		switch {
		case fork.Expr != nil && isChoice(fork.Expr):
			causes = append(causes, cause{fork.Span, fork.Ways[side] + 1})
		case fork.Expr != nil:
			causes = append(causes, cause{span: fork.Span})
		case o.Kind == graph.Open:
			causes = append(causes, cause{span: net.Grammar.Rules[o.Rule].Span})
		case o.Kind == graph.Wrap:
			causes = append(causes, cause{span: net.States[o.To].Alt.Span})
		}
	}
	return causes
}

func (c *checker) isBlamed(q question) bool {
	if len(c.blamed) == 0 {
		return false
	}
	c.steps += len(c.net.Graph.States[q.state].Options) // for finding the fork
	return slices.ContainsFunc(c.causes(q), func(cause cause) bool { return c.blamed[cause] })
}

// reportAmbiguous keeps quiet about an example that shows a fault which is already reported.
func (c *checker) reportAmbiguous(q question, w *witness) {
	q.cyclic = w.circles
	for _, cause := range c.causes(q) {
		c.blamed[cause] = true
	}
	onLoop := func(s *facts.Step) bool { return c.endless[s.Option] }
	if slices.ContainsFunc(w.lead(0), onLoop) || slices.ContainsFunc(w.lead(1), onLoop) ||
		slices.ContainsFunc(c.Diagnostics, func(d diag.Diagnostic) bool { return *d.Example == w.Text }) {
		return
	}
	for side, option := range q.options {
		if q.cyclic && c.loops(q.state, option) {
			c.endless[w.parses[side][w.parted].Option] = true
		}
	}
	c.ambiguous++
	c.Diagnostics = append(c.Diagnostics, c.explain(q, w))
}
