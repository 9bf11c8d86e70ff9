// Package network holds a compiled grammar with the facts about it that the whole runtime needs. All of it is immutable.
package network

import (
	"slices"

	"gzl/internal/runtime/output"
	"gzl/internal/table"
)

// A Network is a valid compiled grammar, ready to run.
type Network struct {
	Grammar *table.Grammar
	Tokens  []table.Token
	States  []table.State   // those of the grammar, then a stop state for each scope and one that returns
	Stop    table.TokenID   // ends a predicate or a trivia rule, as EOF ends the input
	Styles  []table.StyleID // by the grammar's own number for a style: its number in spans
	Awaited []table.TokenID // the tokens that a selector asks for as the next
	Late    bool            // some machine is Late

	// Trivia that are in the same scopes form a class, and each class is a bit.
	TriviaClass []uint64 // by trivium
	ScopeTrivia []uint64 // by scope

	// BlankLineClass is in every scope that has any trivia. It is 0 if no bit is left for it.
	BlankLineClass uint64

	Layout    Layout
	canonical []table.StateID
	final     []bool
	groups    []TokenSet // of competing tokens
	bare      TokenSet   // written where no trivia is allowed
	twoWays   TokenSet
}

// New checks a grammar and prepares it. It keeps g.
func New(g *table.Grammar) (*Network, error) {
	if err := table.Validate(g); err != nil {
		return nil, err
	}
	n := &Network{Grammar: g, Tokens: g.Tokens, Stop: table.TokenID(len(g.Tokens))}
	n.addStopStates()
	n.findCanonicalStates()
	n.classifyTrivia()
	n.classifyTokens()
	n.Styles = numberStyles(g)
	for _, s := range g.Selectors {
		if s.Next != table.None && !slices.Contains(n.Awaited, s.Next) {
			n.Awaited = append(n.Awaited, s.Next)
		}
	}
	n.Late = slices.ContainsFunc(g.Machines, func(m table.Machine) bool { return m.Late })
	return n, nil
}

// numberStyles gives the styles of a grammar their numbers in spans. Those of its private guests get theirs
// now too, so that a list of the styles that is taken before parsing has them.
func numberStyles(g *table.Grammar) (ids []table.StyleID) {
	for _, s := range g.Styles {
		ids = append(ids, output.StyleID(s))
	}
	for _, guest := range g.Guests {
		numberStyles(guest)
	}
	return ids
}

func (n *Network) addStopStates() {
	g := n.Grammar
	done := table.StateID(len(g.States) + len(g.Scopes))
	n.States = append(make([]table.State, 0, done+1), g.States...)
	for scope := range g.Scopes {
		n.States = append(n.States, table.State{
			Rule: table.None, Scope: table.ScopeID(scope),
			Options: []table.Option{{Kind: table.Shift, Symbol: int32(n.Stop), To: done}},
		})
	}
	n.States = append(n.States, table.State{Rule: table.None, Options: []table.Option{{Kind: table.Return}}})
}

// maxChain bounds a chain of forced steps. A real one is as long as a cycle of left-recursive rules; a damaged file's may not end.
const maxChain = 256

func (n *Network) findCanonicalStates() {
	n.canonical = make([]table.StateID, len(n.States))
	n.final = make([]bool, len(n.States))
	for id := range n.States {
		s := table.StateID(id)
		for range maxChain {
			options := n.States[s].Options
			if len(options) != 1 || !ShapesTree(options[0].Kind) {
				break
			}
			s = options[0].To
		}
		options := n.States[s].Options
		n.canonical[id] = s
		n.final[id] = len(options) == 1 && options[0].Kind == table.Return
	}
}

func (n *Network) classifyTrivia() {
	g := n.Grammar
	classes, count := g.TriviaClasses()
	n.BlankLineClass = 1 << count
	for _, class := range classes {
		n.TriviaClass = append(n.TriviaClass, 1<<class)
	}
	n.ScopeTrivia = make([]uint64, len(g.Scopes))
	for id, scope := range g.Scopes {
		for _, trivium := range scope {
			n.ScopeTrivia[id] |= n.TriviaClass[trivium] | n.BlankLineClass
		}
	}
}

func (n *Network) classifyTokens() {
	bare, spaced := n.NewTokenSet(), n.NewTokenSet()
	for _, s := range n.Grammar.States {
		for _, o := range s.Options {
			switch {
			case o.Kind != table.Shift:
			case s.Scope == 0:
				bare.Add(table.TokenID(o.Symbol))
			default:
				spaced.Add(table.TokenID(o.Symbol))
			}
		}
	}
	n.bare, n.twoWays = bare, n.NewTokenSet()
	for t := range bare.All() {
		if spaced.Has(t) && n.Tokens[t].Word {
			n.twoWays.Add(t)
		}
	}
	for _, group := range n.Grammar.Competitors {
		set := n.NewTokenSet()
		for _, t := range group {
			set.Add(t)
		}
		n.groups = append(n.groups, set)
	}
	spaced.AddAll(bare)
	n.Layout = newLayout(n, spaced)
}

// ShapesTree reports whether an option only begins or ends a node.
func ShapesTree(k table.Kind) bool { return k == table.Open || k == table.Close || k == table.Wrap }

// StopState returns a state that reads Stop after the trivia of a scope.
func (n *Network) StopState(scope table.ScopeID) table.StateID {
	return table.StateID(len(n.Grammar.States)) + table.StateID(scope)
}

// Canonical returns where the forced steps of s that only shape the tree lead.
func (n *Network) Canonical(s table.StateID) table.StateID { return n.canonical[s] }

// Final reports whether all that is left at s is to close nodes and return.
func (n *Network) Final(s table.StateID) bool { return n.final[s] }

// Loops reports whether s is where a left-recursive machine either returns or
// goes round again. Two such frames in a row accept no more than one.
func (n *Network) Loops(s table.StateID) bool {
	options := n.States[s].Options
	return len(options) > 1 && slices.ContainsFunc(options, func(o table.Option) bool { return o.Kind == table.Return })
}

// Allows reports whether a scope allows some classes of trivia.
func (n *Network) Allows(scope table.ScopeID, trivia uint64) bool {
	return trivia&^n.ScopeTrivia[scope] == 0
}

// ReadsBare reports whether a word may somewhere be the front of a longer one.
func (n *Network) ReadsBare(t table.TokenID) bool { return len(n.Grammar.Trivia) == 0 || n.bare.Has(t) }

// ReadsTwoWays reports whether a word is written both where it may be the front of a longer one and where it may not.
func (n *Network) ReadsTwoWays(t table.TokenID) bool { return n.twoWays.Has(t) }

// WithCompetitors returns some candidates together with the tokens that compete with them.
func (n *Network) WithCompetitors(tokens TokenSet) TokenSet {
	if len(n.groups) == 0 {
		return tokens
	}
	all := slices.Clone(tokens)
	for _, group := range n.groups {
		if group.Meets(tokens) {
			all.AddAll(group)
		}
	}
	return all
}

// RuleHidden reports whether a rule's children stand in its place in a tree. It is false for no rule.
func (n *Network) RuleHidden(r table.RuleID) bool {
	return r != table.None && n.Grammar.Rules[r].Hidden
}

// StatesOf lists the states of the machine that starts at a state.
func (n *Network) StatesOf(start table.StateID) []table.StateID {
	states, seen := []table.StateID{start}, map[table.StateID]bool{start: true}
	for i := 0; i < len(states); i++ {
		for _, o := range n.States[states[i]].Options {
			if o.Kind != table.Return && !seen[o.To] {
				seen[o.To] = true
				states = append(states, o.To)
			}
		}
	}
	return states
}
