package flat

import (
	"fmt"
	"slices"

	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/table"
)

// A predicate reads the text with its own candidates, so it says something about
// the parser's tokens only as far as the two must agree on that text. An "&" is
// used for its first token, and a "!" for as long as its term surely matches.

// How much of the terms of "!" predicates is unfolded. Real ones name a few
// keywords or a short run of tokens; past these limits they are taken to hold.
const (
	maxConditions = 2000
	refusalSteps  = 4000
	refusalFrames = 6
)

// A condition is a predicate, or what is left of one after some tokens.
type condition struct {
	id       int
	opposite *condition
	allow    facts.Tokens
	broken   Break
	long     bool // it says more than allow and broken do

	// Of a "!": index 1 is for when no line break comes first, and adds to index 0.
	refused [2]facts.Tokens
	after   [2]map[grammar.TokenID][]StackID // what is left of its term
	then    [2]map[grammar.TokenID]*condition

	shallow *condition // cache for firstOnly
}

type predicateKey struct {
	op     grammar.Op
	term   StateID
	negate bool
}

func (n *Net) predicate(test Move) *condition {
	key := predicateKey{test.Term.Op, test.Callee, false}
	holds := n.predicates[key]
	if holds == nil {
		holds = n.newPredicate(key)
		key.negate = true
		holds.opposite = n.newPredicate(key)
		key.negate, holds.opposite.opposite = false, holds
		n.predicates[key] = holds
		holds.long = key.op == grammar.Adjacent || key.op == grammar.Ahead && n.candidates[key.term].Meets(holds.opposite.allow)
		holds.opposite.long = holds.long
	}
	if test.Term.Negate {
		return holds.opposite
	}
	return holds
}

func (n *Net) newCondition() *condition {
	n.conditions++
	return &condition{id: n.conditions, allow: slices.Clone(n.all)}
}

func (n *Net) newPredicate(key predicateKey) *condition {
	c, term := n.newCondition(), n.States[key.term]
	switch {
	case key.op == grammar.Adjacent && key.negate:
	case key.op == grammar.AtBreak && key.negate, key.op == grammar.Adjacent:
		c.broken = Unbroken
	case key.op == grammar.AtBreak:
		c.broken = Broken
	case key.op == grammar.AtEnd && key.negate:
		c.allow.Remove(grammar.EOF)
	case key.op == grammar.AtEnd:
		c.allow = slices.Clone(n.spelling.textless)
		c.allow.Add(grammar.EOF)
		c.allow.Add(grammar.EOL)
	case key.negate:
		n.refuse(c, []StackID{n.Push(key.term, Bottom)})
	case !term.Empty && !n.candidates[key.term].Meets(n.spelling.textless):
		c.allow = n.spelling.readAlike(n.candidates[key.term])
	}
	return c
}

// refuse makes c reject the runs of tokens that surely finish one of the stacks.
func (n *Net) refuse(c *condition, stacks []StackID) {
	g := n.Graph.Grammar
	for i := range c.after {
		c.refused[i], c.after[i], c.then[i] = facts.NewTokens(g), map[grammar.TokenID][]StackID{}, map[grammar.TokenID]*condition{}
	}
	candidates, steps := facts.NewTokens(g), refusalSteps
	for _, stack := range stacks {
		n.unfold(c, stack, n.all, 0, &steps)
		for _, frame := range n.Frames(stack) {
			candidates.AddAll(n.candidates[frame])
			if !n.States[frame].Empty {
				break
			}
		}
	}
	competing := facts.NewTokens(g)
	for token := range candidates.All() {
		competing.AddAll(n.spelling.competitors[token])
	}
	for i, after := range c.after {
		finishes := func(token grammar.TokenID) bool {
			return slices.ContainsFunc(slices.Concat(c.after[0][token], after[token]), func(id StackID) bool { return n.stacks[id].SurelyEmpty })
		}
		rivals := slices.DeleteFunc(candidates.Union(competing).List(), func(t grammar.TokenID) bool { return candidates.Has(t) && finishes(t) })
		for token := range candidates.All() {
			beats := func(rival grammar.TokenID) bool { return rival != token && n.spelling.canBeat(rival, token) }
			if n.spelling.textless.Has(token) || n.fronts.Has(token) || slices.ContainsFunc(rivals, beats) {
				delete(after, token)
			} else if finishes(token) {
				c.refused[i].Add(token)
			}
		}
	}
	for token := range c.refused[0].All() {
		c.allow.Remove(token)
	}
}

// unfold follows a term up to its next token. The predicates on the way surely
// hold if that token is in sure, and if unbroken is 1, no line break comes first.
func (n *Net) unfold(c *condition, id StackID, sure facts.Tokens, unbroken int, steps *int) {
	if id == Bottom {
		c.refused[unbroken].AddAll(sure)
		return
	}
	*steps--
	if *steps < 0 {
		return
	}
	state, below := n.States[n.stacks[id].Top], n.stacks[id].Below
	for _, m := range state.Moves {
		switch {
		case m.Kind == graph.Shift:
			if sure.Has(m.Token) {
				c.after[unbroken][m.Token] = append(c.after[unbroken][m.Token], n.Push(m.To, below))
			}
		case m.Kind == graph.Call:
			n.unfold(c, n.Enter(m, below, Exact), sure, unbroken, steps)
		case m.Term.Op == grammar.AtBreak && m.Term.Negate:
			n.unfold(c, n.Push(m.To, below), sure, 1, steps)
		default:
			surer := slices.Clone(sure)
			for token := range n.predicate(m).opposite.allow.All() {
				surer.Remove(token)
			}
			if !surer.Empty() {
				n.unfold(c, n.Push(m.To, below), surer, unbroken, steps)
			}
		}
	}
	if state.Ends {
		n.unfold(c, below, sure, unbroken, steps)
	}
}

// firstOnly returns what a condition still says once a block has opened or closed before its first token.
// The predicate reads on with the old blocks and captures, so it may not agree with the parser on more.
func (n *Net) firstOnly(c *condition) *condition {
	if c.shallow == nil {
		c.shallow = n.newCondition()
		c.shallow.allow, c.shallow.broken, c.shallow.shallow = c.allow.Union(n.spelling.recalls), c.broken, c.shallow
	}
	return c.shallow
}

// rest returns what is left of a condition after a token, or nil.
func (n *Net) rest(c *condition, token grammar.TokenID, unbroken int) *condition {
	if len(c.after[0][token])+len(c.after[unbroken][token]) == 0 {
		return nil
	}
	next, known := c.then[unbroken][token]
	if known {
		return next
	}
	stacks := slices.Concat(c.after[0][token], c.after[unbroken][token])
	slices.Sort(stacks)
	stacks = slices.Compact(stacks)
	// Dropping only some would hide their candidates, which can beat those of the rest.
	lost := slices.ContainsFunc(stacks, func(id StackID) bool {
		frames := n.Frames(id)
		return len(frames) > refusalFrames || slices.ContainsFunc(frames, func(f StateID) bool { return n.tight[f] })
	})
	key := fmt.Sprint(stacks)
	next = n.refusals[key]
	if next == nil && !lost && n.conditions < maxConditions {
		next = n.newCondition()
		n.refusals[key], next.long = next, true
		n.refuse(next, stacks)
	}
	c.then[unbroken][token] = next
	return next
}

// predicateStates returns the states that the terms of predicates can come to.
func (n *Net) predicateStates() (states []graph.StateID) {
	seen := make([]bool, len(n.Graph.Machines))
	var visit func(graph.MachineID)
	visit = func(m graph.MachineID) {
		if seen[m] {
			return
		}
		seen[m] = true
		for i, state := range n.statesOf(m) {
			states = append(states, n.Graph.Machines[m].Start+graph.StateID(i))
			for _, o := range state.Options {
				if o.Kind == graph.Call {
					visit(o.Machine)
				}
			}
		}
	}
	for m, machine := range n.Graph.Machines {
		if machine.Rule != grammar.NoRule && n.Graph.Grammar.Rules[machine.Rule].Predicate {
			visit(graph.MachineID(m))
		}
	}
	return states
}

// findPassed lists the tokens of blocks that no predicate reads, and so all look past.
func (n *Net) findPassed(inPredicates []graph.StateID) {
	g := n.Graph.Grammar
	n.passedOver = facts.NewTokens(g)
	for _, t := range g.Tokens {
		if t.Layout == table.Align || t.Layout == table.Margin {
			n.passedOver.Add(t.ID)
		}
		if t.Layout != table.NoLayout {
			n.passedOver.Add(grammar.Dedent)
		}
	}
	for _, s := range inPredicates {
		for _, o := range n.Graph.States[s].Options {
			if o.Kind == graph.Shift {
				n.passedOver.Remove(o.Token)
			}
		}
	}
}

// findTight marks the states of predicates' terms that refuse some of the grammar's
// trivia. `!(">" ">")` there says nothing about two such tokens with a space between.
func (n *Net) findTight(inPredicates []graph.StateID) {
	n.tight = make([]bool, len(n.States))
	for _, s := range inPredicates {
		if len(n.Graph.Scopes[n.Graph.States[s].Scope]) < len(n.Graph.Trivia) {
			n.tight[n.Of(s)] = true
		}
	}
}

// findFronts lists the words that a predicate reads only whole, and a rule with no
// trivia also at the front of a longer word. There `!"ab"` holds, and "ab" comes next.
func (n *Net) findFronts(inPredicates []graph.StateID) {
	g := n.Graph.Grammar
	whole, bare := facts.NewTokens(g), facts.NewTokens(g)
	addWords := func(words facts.Tokens, state graph.State) {
		for _, o := range state.Options {
			if o.Kind == graph.Shift && g.Tokens[o.Token].IsWord() {
				words.Add(o.Token)
			}
		}
	}
	for _, s := range inPredicates {
		if state := n.Graph.States[s]; len(n.Graph.Scopes[state.Scope]) > 0 {
			addWords(whole, state)
		}
	}
	for _, state := range n.Graph.States {
		if len(n.Graph.Scopes[state.Scope]) == 0 {
			addWords(bare, state)
		}
	}
	n.fronts, n.spelling.bare = whole.Common(bare), bare
}
