package ambiguity

import (
	"math/rand/v2"
	"slices"
	"strings"

	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/flat"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/bitset"
)

// A witness is a whole input with two parses that first part at a question's decision.
type witness struct {
	*reading
	parses  [2][]*facts.Step
	parted  int  // the index of the step at which they do
	circles bool // one comes back to the decision with no token read
}

// A draft is an example as tokens, with the places of the calls that are open at its decision.
type draft struct {
	tokens  []grammar.TokenID
	callers []*flat.Caller // outermost first
	offsets []int          // of each call, then of the decision
	ways    [2][]int
}

func (d draft) key() string {
	key := bitset.AppendKey(nil, d.tokens...)
	for _, numbers := range [][]int{d.offsets, d.ways[0], d.ways[1]} {
		key = bitset.AppendKey(key, numbers...)
	}
	for _, caller := range d.callers {
		key = bitset.AppendKey(key, int(caller.Site.From), caller.Site.Option)
	}
	return string(key)
}

// failures are what was tried in vain for the latest question. Its walks tend to meet at the same texts.
type failures struct {
	question [4]int
	drafts   map[string]bool
	texts    int
}

// confirm turns a meeting into a witness. The walk may have widened stacks, and
// knows little of predicates and nothing of the lexer, so it can fail.
func (c *checker) confirm(q question, met item) *witness {
	if c.tried.drafts == nil || c.tried.question != q.id() {
		c.tried = failures{question: q.id(), drafts: map[string]bool{}}
	}
	rng := rand.New(rand.NewPCG(0, 0))
	for detours := range maxAttempts {
		d, ok := c.draft(q, met, detours, rng)
		key := d.key()
		if !ok || c.tried.drafts[key] || c.tried.texts >= maxTexts {
			continue
		}
		c.tried.drafts[key] = true
		// Other surroundings cannot mend tokens that the rules themselves do not derive both ways.
		if c.parseBoth(q, d, nil) == nil {
			return nil
		}
		if w := c.writeOut(q, d); w != nil {
			c.tried = failures{}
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
	read, steps := c.texts.Read(text, d.tokens)
	c.steps += attemptCost + steps*runtimeStepCost
	if read == nil && c.ambiguous > 0 {
		c.steps += 3 * steps * runtimeStepCost // the parser is slow on a grammar that is ambiguous all over, and one error is enough to go on with
	}
	c.tried.texts += 1 + steps/attemptCost
	if read == nil {
		return nil, nil
	}
	r := &reading{Reading: read, net: c.net.Graph, runtime: c.runtime, texts: c.texts}
	w = c.parseBoth(q, d, r)
	if r.lexer != nil {
		c.steps += r.lexer.Steps() * runtimeStepCost
		if r.lost || r.lexer.Limit() != nil {
			return nil, nil
		}
	}
	if w == nil {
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

// parseBoth derives a draft up to its decision, and from there to the end in both ways. With no text, every predicate holds.
func (c *checker) parseBoth(q question, d draft, text *reading) *witness {
	net, deriver := c.net.Graph, c.net.Paths.Derive(d.tokens)
	if text != nil {
		deriver.Holds = text.holds
	}
	defer func() { c.steps += deriver.Steps / 4 }()
	last, machine := &facts.Step{To: facts.Position{State: net.Start}}, net.States[net.Start].Machine
	reach := func(state graph.StateID, token int) bool {
		last = deriver.Reach(last, facts.Position{State: c.net.In(machine, state), Token: token})
		return last != nil
	}
	var frames []graph.StateID
	for i, caller := range d.callers {
		if !reach(caller.Site.From, d.offsets[i]) {
			return nil
		}
		call := &net.States[last.To.State].Options[caller.Site.Option]
		last, machine, frames = deriver.Enter(last, call), call.Machine, append(frames, call.To)
	}
	if !reach(q.state, d.offsets[len(d.callers)]) {
		return nil
	}
	w := &witness{reading: text, parted: len(last.Unroll(nil))}
	for side, way := range d.ways {
		if !q.cyclic || !c.loops(q.state, q.options[side]) {
			continue
		}
		// One parse is the other with a turn round the loop.
		if round := deriver.Circle(last, way); round != nil {
			if long, short := deriver.Finish(round, d.ways[1-side], frames), deriver.Finish(last, d.ways[1-side], frames); long != nil && short != nil {
				w.parses[side], w.parses[1-side], w.circles = long.Unroll(nil), short.Unroll(nil), true
				return w
			}
		}
	}
	if q.cyclic && q.ranked {
		return nil
	}
	for side, way := range d.ways {
		end := deriver.Finish(last, way, frames)
		if end == nil {
			return nil
		}
		w.parses[side] = end.Unroll(nil)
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
// Where that ends there, and only passes its operand's level on, it returns the node whose level that is.
func (w *witness) node(side int) extent {
	var calls []*facts.Step // those that are open at the parting
	for _, s := range w.parses[side][:w.parted] {
		switch s.Option.Kind {
		case graph.Call:
			calls = append(calls, s)
		case graph.Return:
			calls = calls[:len(calls)-1]
		}
	}
	node, parting := w.ancestor(side, 0), w.parses[side][w.parted]
	for up := 1; parting.Option.Kind == graph.Return && up < len(calls) && calls[len(calls)-up].Option.Inherit; up++ {
		parent := w.ancestor(side, up)
		if parent.to != parting.From.Token {
			break
		}
		node = parent
	}
	return node
}

// ancestor returns the node so many levels above the one that a parse is in once it has parted.
func (w *witness) ancestor(side, up int) extent {
	var starts []int
	closed, depth := 0, 0
	for i, s := range w.parses[side] {
		switch s.Option.Kind {
		case graph.Open:
			starts = append(starts, s.From.Token)
		case graph.Wrap:
			starts = append(starts, closed)
		}
		if i == w.parted {
			depth = len(starts) - up
		}
		if s.Option.Kind == graph.Close {
			closed = starts[len(starts)-1]
			if len(starts) == depth {
				return extent{closed, s.From.Token, s.Option.Term, s.Option.Rule}
			}
			starts = starts[:len(starts)-1]
		}
	}
	return extent{to: len(w.Tokens) - 1, rule: grammar.NoRule}
}

// lead returns the steps of one parse from where they part, up to and with the next token.
func (w *witness) lead(side int) []*facts.Step {
	steps := w.parses[side][w.parted:]
	return steps[:slices.IndexFunc(steps, func(s *facts.Step) bool { return s.Option.Kind == graph.Shift })+1]
}

// bracketed returns the text with brackets round a node, of a kind that stands out from its own.
func (w *witness) bracketed(e extent) string {
	start := w.Tokens[e.from].Start
	end := start
	if e.to > e.from {
		end = w.Tokens[e.to-1].End
	}
	left, right := "[", "]"
	if strings.ContainsAny(w.Text, "[]") {
		left, right = "«", "»"
	}
	return w.Text[:start] + left + w.Text[start:end] + right + w.Text[end:]
}
