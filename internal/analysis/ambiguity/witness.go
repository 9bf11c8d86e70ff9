package ambiguity

import (
	"math/rand/v2"
	"slices"
	"strings"

	"gzl/internal/analysis/flat"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
)

// A witness is a whole input with two parses that first part at a question's decision.
type witness struct {
	*reading
	parses [2][]*step
	parted int // the index of the step at which they do
}

// A draft is an example as tokens, with the places of the calls that are open at its decision.
type draft struct {
	tokens  []grammar.TokenID
	callers []*flat.Caller // outermost first
	offsets []int          // of each call, then of the decision
	ways    [2][]int
}

// confirm turns a meeting into a witness. The walk may have widened stacks, and
// knows little of predicates and nothing of the lexer, so it can fail.
func (c *checker) confirm(q question, met item) *witness {
	rng := rand.New(rand.NewPCG(0, 0))
	var tried [][]grammar.TokenID
	for detours := range maxAttempts {
		d, ok := c.draft(q, met, detours, rng)
		if !ok || slices.ContainsFunc(tried, func(t []grammar.TokenID) bool { return slices.Equal(t, d.tokens) }) {
			continue
		}
		tried = append(tried, d.tokens)
		// Other surroundings cannot mend tokens that the rules themselves do not derive both ways.
		if c.parseBoth(q, d, bare(d.tokens)) == nil {
			return nil
		}
		if w := c.writeOut(q, d); w != nil {
			return w
		}
	}
	return nil
}

// writeOut looks for a text that is read as the draft's tokens, and that both parses allow.
func (c *checker) writeOut(q question, d draft) (found *witness) {
	c.texts.RenderUntil(d.tokens, func(text string) bool {
		w, stray := c.tryText(q, d, text)
		if len(stray) > 0 {
			w, stray = c.tryText(q, d, w.without(stray))
		}
		if len(stray) == 0 {
			found = w
		}
		return found != nil || c.exhausted()
	})
	return found
}

// tryText also returns the tokens before which one of the parses does not allow the text's trivia.
func (c *checker) tryText(q question, d draft, text string) (w *witness, stray []int) {
	c.steps += attemptCost
	var r *reading
	if c.lexerSuffices(q) {
		r = c.relex(text, d.tokens)
	} else {
		r = read(c.net.Graph, c.runtime, text, d.tokens)
	}
	if r == nil {
		return nil, nil
	}
	if w = c.parseBoth(q, d, r); w == nil {
		return nil, nil
	}
	return w, append(r.strayTrivia(w.parses[0]), r.strayTrivia(w.parses[1])...)
}

// draft surrounds a meeting's tokens with the shortest input, but for some random detours.
func (c *checker) draft(q question, met item, detours int, rng *rand.Rand) (d draft, ok bool) {
	if int(met.length+c.net.Stack(met.stacks[0]).Length)+c.net.Contexts[met.context].Length > maxExample {
		return d, false
	}
	after := met.trail.replay(nil, &d)
	inner, outer, before := (detours+1)/2, detours/2, detours
	for _, frame := range c.net.Frames(met.stacks[0]) {
		after = c.net.Complete(after, frame, &inner, rng)
	}
	for at := met.context; at != flat.Root; {
		context := c.net.Contexts[at]
		caller := &context.Callers[context.Nearest]
		if outer > 0 && len(context.Callers) > 1 {
			caller, outer = &context.Callers[rng.IntN(len(context.Callers))], outer-1
		}
		d.callers, after, at = append(d.callers, caller), c.net.Complete(after, caller.Frame, &inner, rng), caller.Context
		if len(after) > maxExample || c.net.Contexts[at].Length > maxExample {
			return d, false
		}
	}
	slices.Reverse(d.callers)
	for _, caller := range d.callers {
		d.tokens = c.net.Lead(d.tokens, caller.Site.From, &before, rng)
		d.offsets = append(d.offsets, len(d.tokens))
	}
	d.tokens = c.net.Lead(d.tokens, q.state, &before, rng)
	d.offsets, d.tokens = append(d.offsets, len(d.tokens)), append(d.tokens, after...)
	return d, len(d.tokens) <= maxExample
}

// replay appends a trail's tokens, and notes its callers, innermost first, and its ways.
func (t *trail) replay(tokens []grammar.TokenID, d *draft) []grammar.TokenID {
	if t == nil || len(tokens) > maxExample {
		return tokens
	}
	tokens = t.inner.replay(t.before.replay(tokens, d), d)
	switch {
	case t.ways != nil:
		d.ways = *t.ways
	case t.caller != nil:
		d.callers = append(d.callers, t.caller)
	case t.token != grammar.NoToken:
		tokens = append(tokens, t.token)
	}
	return tokens
}

// parseBoth derives a draft up to its decision, and from there to the end in both ways.
func (c *checker) parseBoth(q question, d draft, text *reading) *witness {
	net := c.net.Graph
	parser := deriver{net: net, text: text, ends: map[place][]*step{}}
	defer func() { c.steps += parser.steps / 4 }()
	last, machine := &step{to: place{state: net.Start}}, net.States[net.Start].Machine
	var frames []graph.StateID
	for i, caller := range d.callers {
		if last = parser.reach(last, place{c.net.In(machine, caller.Site.From), d.offsets[i]}); last == nil {
			return nil
		}
		call := &net.States[last.to.state].Options[caller.Site.Option]
		machine, frames = call.Machine, append(frames, call.To)
		last = &step{option: call, from: last.to, to: place{net.Machines[machine].Start, last.to.token}, before: last}
	}
	if last = parser.reach(last, place{c.net.In(machine, q.state), d.offsets[len(d.callers)]}); last == nil {
		return nil
	}
	w := &witness{reading: text, parted: len(unroll(nil, last))}
	for side, way := range d.ways {
		end := parser.finish(last, way, frames)
		if end == nil {
			return nil
		}
		w.parses[side] = unroll(nil, end)
	}
	return w
}

// An extent is a node of a parse: the tokens that it covers, and the alternative that it matched.
type extent struct {
	from, to int
	alt      *grammar.Expr
	rule     grammar.RuleID
}

// node returns the node that one parse is in once it has parted from the other.
func (w *witness) node(side int) extent {
	var starts []int
	closed, depth := 0, 0
	for i, s := range w.parses[side] {
		switch s.option.Kind {
		case graph.Open:
			starts = append(starts, s.from.token)
		case graph.Wrap:
			starts = append(starts, closed)
		}
		if i == w.parted {
			depth = len(starts)
		}
		if s.option.Kind == graph.Close {
			closed = starts[len(starts)-1]
			if len(starts) == depth {
				return extent{closed, s.from.token, s.option.Term, s.option.Rule}
			}
			starts = starts[:len(starts)-1]
		}
	}
	return extent{to: len(w.tokens) - 1, rule: grammar.NoRule}
}

// lead returns the steps of one parse from where they part, up to and with the next token.
func (w *witness) lead(side int) []*step {
	steps := w.parses[side][w.parted:]
	return steps[:slices.IndexFunc(steps, func(s *step) bool { return s.option.Kind == graph.Shift })+1]
}

// bracketed returns the text with brackets round a node, of a kind that stands out from its own.
func (w *witness) bracketed(e extent) string {
	start := w.tokens[e.from].start
	end := start
	if e.to > e.from {
		end = w.tokens[e.to-1].end
	}
	left, right := "[", "]"
	if strings.ContainsAny(w.text, "[]") {
		left, right = "«", "»"
	}
	return w.text[:start] + left + w.text[start:end] + right + w.text[end:]
}
