package flat

import (
	"slices"

	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/bitset"
)

// A GuardID names what the predicates passed so far say about the tokens to
// come. It may let through more than they would, and never less.
type GuardID int32

// The guards that every Net has.
const (
	Open       GuardID = 0  // says nothing
	Impossible GuardID = -1 // no text gets through
)

// Break is what is known of a line break before the next token.
type Break uint8

// The states of knowledge. Two that contradict each other add up to Broken|Unbroken.
const (
	Broken Break = 1 << iota
	Unbroken
)

// A Guard is a set of conditions.
type Guard struct {
	Allow facts.Tokens // the next token is one of these
	Break Break

	conditions []*condition
}

type guardTable struct {
	guards     []*Guard
	guardID    map[string]GuardID
	passed     map[[2]int]GuardID
	predicates map[predicateKey]*condition // the "&" of each pair
	refusals   map[string]*condition
	conditions int
	candidates []facts.Tokens // by state: its first tokens, were every predicate to hold
	tight      []bool         // by state; see findTight
	fronts     facts.Tokens   // see findFronts
	passedOver facts.Tokens   // see findPassed
	spelling   *spelling
	followers  map[grammar.TokenID]facts.Tokens
}

// initGuards works out what each Test allows, and narrows each state's First by that.
func (n *Net) initGuards() {
	n.guardTable = guardTable{
		guards:     []*Guard{{Allow: n.all}},
		guardID:    map[string]GuardID{"": Open},
		passed:     map[[2]int]GuardID{},
		predicates: map[predicateKey]*condition{},
		refusals:   map[string]*condition{},
		followers:  map[grammar.TokenID]facts.Tokens{},
	}
	var tests []Move
	for _, state := range n.States {
		n.candidates = append(n.candidates, state.First)
		for _, m := range state.Moves {
			if m.Kind == graph.Test {
				tests = append(tests, m)
			}
		}
	}
	if len(tests) > 0 {
		n.spelling = newSpelling(n.Graph.Grammar)
		inPredicates := n.predicateStates()
		n.findPassed(inPredicates)
		n.findTight(inPredicates)
		n.findFronts(inPredicates)
		for _, test := range tests {
			n.predicate(test)
		}
		n.findFirsts(func(m Move) facts.Tokens { return n.predicate(m).allow })
	}
}

// HasPredicates reports whether there is any Test.
func (n *Net) HasPredicates() bool { return len(n.predicates) > 0 }

// Guard returns a guard, which must not be changed.
func (n *Net) Guard(id GuardID) *Guard { return n.guards[id] }

// Pass returns the guard after a Test.
func (n *Net) Pass(id GuardID, test Move) GuardID {
	added := n.predicate(test)
	next, known := n.passed[[2]int{int(id), added.id}]
	if !known {
		next = n.guardOf(append(slices.Clone(n.guards[id].conditions), added))
		n.passed[[2]int{int(id), added.id}] = next
	}
	return next
}

// PassOption returns the guard after an option that is a Test.
func (n *Net) PassOption(id GuardID, test *graph.Option) GuardID { return n.Pass(id, n.move(test)) }

// Allows returns the tokens that can come next where a Test holds: on the same line, and after a line break.
func (n *Net) Allows(test *graph.Option) (sameLine, afterBreak facts.Tokens) {
	c := n.predicate(n.move(test))
	sameLine, afterBreak = slices.Clone(c.allow), c.allow
	for token := range c.refused[1].All() {
		sameLine.Remove(token)
	}
	switch c.broken {
	case Broken:
		sameLine = n.none
	case Unbroken:
		afterBreak = n.none
	}
	return sameLine, afterBreak
}

// EndsBefore returns those of some tokens before which a stack may end with nothing read.
// After `list !","` that is any but the comma.
func (n *Net) EndsBefore(id StackID, tokens facts.Tokens) facts.Tokens {
	if !n.stacks[id].Empty {
		return n.none
	}
	for ; id != Bottom && !n.stacks[id].SurelyEmpty; id = n.stacks[id].Below {
		tokens = tokens.Common(n.endsBefore(n.stacks[id].Top))
	}
	return tokens
}

// endsBefore may hold more tokens than it should, and never fewer.
func (n *Net) endsBefore(id StateID) facts.Tokens {
	state := n.States[id]
	if state.before != nil {
		return state.before
	}
	state.before = n.all // also if it is met again on the way
	if state.SurelyEmpty || state.Ends || state.members != nil {
		return n.all
	}
	before := facts.NewTokens(n.Graph.Grammar)
	_, moves := state.Shifts()
	for _, m := range moves {
		if m.Kind == graph.Test {
			before.AddCommon(n.predicate(m).allow, n.endsBefore(m.To))
		} else if n.States[m.Callee].Empty {
			before.AddAll(n.endsBefore(m.To))
		}
	}
	state.before = before
	return before
}

// Shift returns the guard after a token.
func (n *Net) Shift(id GuardID, token grammar.TokenID) GuardID {
	if id == Open {
		return Open
	}
	if !n.guards[id].Allow.Has(token) {
		return Impossible
	}
	if n.spelling.unseen.Has(token) {
		return id
	}
	var left []*condition
	for _, c := range n.guards[id].conditions {
		if n.passedOver.Has(token) {
			left = append(left, n.firstOnly(c))
		} else if next := n.rest(c, token, int(bit(n.guards[id].Break == Unbroken))); next != nil {
			left = append(left, next)
		}
	}
	if left == nil {
		return Open
	}
	return n.guardOf(left)
}

func (n *Net) guardOf(conditions []*condition) GuardID {
	slices.SortFunc(conditions, func(a, b *condition) int { return a.id - b.id })
	conditions = slices.Compact(conditions)
	var key []byte
	for _, c := range conditions {
		key = bitset.AppendKey(key, c.id)
	}
	id, known := n.guardID[string(key)]
	if !known {
		id = Impossible
		if g := n.combine(conditions); g != nil {
			id, n.guards = GuardID(len(n.guards)), append(n.guards, g)
		}
		n.guardID[string(key)] = id
	}
	return id
}

// combine returns nil if the conditions contradict each other.
func (n *Net) combine(conditions []*condition) *Guard {
	g := &Guard{Allow: slices.Clone(n.all), conditions: conditions}
	for _, c := range conditions {
		g.Allow, g.Break = g.Allow.Common(c.allow), g.Break|c.broken
		if slices.Contains(conditions, c.opposite) {
			return nil
		}
	}
	for _, c := range conditions {
		if g.Break == Unbroken {
			for token := range c.refused[1].All() {
				g.Allow.Remove(token)
			}
		}
	}
	for token := range n.spelling.unseen.All() {
		if !g.Allow.Meets(n.following(token)) {
			g.Allow.Remove(token)
		}
	}
	return g
}

// following returns the tokens that can come after one.
func (n *Net) following(token grammar.TokenID) facts.Tokens {
	if n.followers[token] != nil {
		return n.followers[token]
	}
	after := facts.NewTokens(n.Graph.Grammar)
	for _, state := range n.Graph.States {
		for _, o := range state.Options {
			if o.Kind != graph.Shift || o.Token != token {
				continue
			}
			if context, reached := n.whole[state.Machine]; reached {
				after.AddAll(n.Next(n.Push(n.Of(o.To), Bottom), context))
			}
		}
	}
	n.followers[token] = after
	return after
}

// Relevant returns a guard less the conditions that cannot matter to two states
// that read the same tokens, so that more pairs of them are seen to be alike.
func (n *Net) Relevant(id GuardID, a, b StateID) GuardID {
	x, y := n.States[a], n.States[b]
	if id == Open || x.Empty || y.Empty {
		return id
	}
	common, tests := x.First.Common(y.First), x.tests || y.tests
	kept := slices.DeleteFunc(slices.Clone(n.guards[id].conditions), func(c *condition) bool {
		if !common.Within(c.allow) || tests && (c.broken != 0 || c.long) {
			return false
		}
		for token := range common.All() {
			if len(c.after[0][token])+len(c.after[1][token]) > 0 {
				return false
			}
		}
		return c.broken != Unbroken || len(n.guards[id].conditions) == 1
	})
	return n.guardOf(kept)
}

// Weaker reports whether guard a lets through all that guard b does.
func (n *Net) Weaker(a, b GuardID) bool {
	if a == Open || a == b {
		return true
	}
	x, y := n.guards[a], n.guards[b]
	return x.Break&^y.Break == 0 && y.Allow.Within(x.Allow) &&
		!slices.ContainsFunc(x.conditions, func(c *condition) bool { return c.long && !slices.Contains(y.conditions, c) })
}

// GuardAt returns what the predicates written just before a decision say.
func (n *Net) GuardAt(s graph.StateID) GuardID {
	guard, seen := Open, map[graph.StateID]bool{}
	for !seen[s] && n.HasPredicates() {
		seen[s] = true
		var edges []facts.Edge
		for _, twin := range n.Twins(s) {
			if n.Graph.States[twin].Machine == n.Graph.States[s].Machine {
				edges = append(edges, n.Paths.Into(twin)...)
			}
		}
		other := func(e facts.Edge) bool { return n.Paths.Option(e).Term != n.Paths.Option(edges[0]).Term }
		if len(edges) == 0 || n.Paths.Option(edges[0]).Kind != graph.Test || slices.ContainsFunc(edges, other) {
			break
		}
		if next := n.PassOption(guard, n.Paths.Option(edges[0])); next != Impossible {
			guard = next
		}
		if len(edges) > 1 {
			break
		}
		s = edges[0].From
	}
	return guard
}
