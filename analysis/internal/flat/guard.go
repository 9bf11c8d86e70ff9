package flat

import (
	"fmt"
	"slices"

	"gzl/analysis/grammar"
	"gzl/analysis/graph"
	"gzl/analysis/internal/tokenset"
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
	Allow tokenset.Set // the next token is one of these
	Break Break

	conditions []*condition
}

// A condition is a predicate, or what is left of one after some tokens.
type condition struct {
	id       int
	key      predicateKey // of a whole predicate
	allow    tokenset.Set
	broken   Break
	unbroken tokenset.Set // tokens that are refused unless a line break comes first; may be nil
	then     map[grammar.TokenID]*condition
}

type predicateKey struct {
	op     grammar.Op
	term   StateID
	negate bool
}

type guardTable struct {
	guards     []*Guard
	guardID    map[string]GuardID
	passed     map[[2]int]GuardID
	predicates map[predicateKey]*condition
	conditions int
	spelling   *spelling
}

// initGuards works out the condition of each Test, and reports whether there is any.
func (n *Net) initGuards() bool {
	n.guardTable = guardTable{
		guards:     []*Guard{{Allow: n.all}},
		guardID:    map[string]GuardID{"[]": Open},
		passed:     map[[2]int]GuardID{},
		predicates: map[predicateKey]*condition{},
	}
	for _, state := range n.States {
		for _, m := range state.Moves {
			if m.Kind == graph.Test && n.predicate(m) == nil {
				n.predicates[keyOf(m)] = n.newPredicate(keyOf(m))
			}
		}
	}
	return len(n.predicates) > 0
}

func keyOf(test Move) predicateKey { return predicateKey{test.Term.Op, test.Callee, test.Term.Negate} }

func (n *Net) predicate(test Move) *condition { return n.predicates[keyOf(test)] }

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

// Shift returns the guard after a token.
func (n *Net) Shift(id GuardID, token grammar.TokenID) GuardID {
	if id == Open {
		return Open
	}
	if !n.guards[id].Allow.Has(token) {
		return Impossible
	}
	var left []*condition
	for _, c := range n.guards[id].conditions {
		if next := c.then[token]; next != nil {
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
	var ids []int
	for _, c := range conditions {
		ids = append(ids, c.id)
	}
	key := fmt.Sprint(ids)
	id, known := n.guardID[key]
	if !known {
		id = Impossible
		if g := n.combine(conditions); g != nil {
			id, n.guards = GuardID(len(n.guards)), append(n.guards, g)
		}
		n.guardID[key] = id
	}
	return id
}

// combine returns nil if the conditions contradict each other.
func (n *Net) combine(conditions []*condition) *Guard {
	g := &Guard{Allow: slices.Clone(n.all), conditions: conditions}
	for _, c := range conditions {
		g.Allow, g.Break = g.Allow.Common(c.allow), g.Break|c.broken
		opposite := n.predicates[predicateKey{c.key.op, c.key.term, !c.key.negate}]
		if opposite != nil && slices.Contains(conditions, opposite) {
			return nil
		}
	}
	for _, c := range conditions {
		if g.Break == Unbroken {
			for token := range c.unbroken.All() {
				g.Allow.Remove(token)
			}
		}
	}
	return g
}
