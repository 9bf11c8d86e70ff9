package automaton

import (
	"slices"

	"gzl/internal/bitset"
)

// A Kind says why a conflict exists.
type Kind string

// The kinds of conflict.
const (
	Ambiguity Kind = "ambiguity" // one input has a parse through each of two actions
	Lookahead Kind = "lookahead" // no input has, so later tokens would decide
	Merge     Kind = "merge"     // canonical LR(1) does not have it
	Undecided Kind = "undecided" // one of the first two, but neither was shown
)

// A Conflict is a token on which a state has several actions.
type Conflict struct {
	State   StateID
	Token   Symbol
	Actions []Action
	Explanation
}

// An Explanation shows a conflict.
type Explanation struct {
	Kind Kind

	// Examples holds, for an Ambiguity, one input with two parses. Otherwise it holds
	// an input that needs each action, as far as one was found.
	Examples []Example
	Readings []string // for an Ambiguity, the two groupings of the part that differs
}

// The budgets of explanation, in configurations tried.
const (
	// stepsPerSearch finds the ambiguities of programming languages that are
	// a few dozen tokens long, in some tens of milliseconds.
	stepsPerSearch = 30_000
	// MaxExplainSteps serves hundreds of hard conflicts or many thousands of easy ones.
	MaxExplainSteps = 10_000_000
)

// An Explainer finds the causes of conflicts, and inputs that show them.
type Explainer struct {
	g      *Grammar
	budget *Budget
	exact  *Automaton // IELR(1), which acts as canonical LR(1) does

	routes    []route // by core
	lookahead [][]Set // by core and reduction, as in LALR(1)
	anything  Set
	real      map[fork]bool // the forks that exact has too

	explained map[fork]Explanation
	hard      map[[2]Action]bool // undecided once, so other tokens and states get a short search
	examples  map[fork][]Example
	shifted   map[coreAnd][]*Core
	reduced   map[coreAnd][]*Core
}

// Explainer prepares to explain the automata of b. Once budget runs out, conflicts are Undecided and have no examples.
func (b *Builder) Explainer(budget *Budget) (*Explainer, error) {
	exact, err := b.Build(IELR)
	if err != nil {
		return nil, err
	}
	e := &Explainer{
		g: b.g, budget: budget, exact: exact,
		routes:    findRoutes(b.g, b.cores),
		lookahead: make([][]Set, len(b.cores)),
		anything:  bitset.New[int](b.g.Tokens),
		real:      map[fork]bool{},
		explained: map[fork]Explanation{},
		hard:      map[[2]Action]bool{},
		examples:  map[fork][]Example{},
		shifted:   map[coreAnd][]*Core{},
		reduced:   map[coreAnd][]*Core{},
	}
	for _, d := range b.lalr {
		e.lookahead[d.core.id] = b.lookaheads(d)
	}
	for token := range b.g.Tokens {
		e.anything.Add(token)
	}
	for _, s := range exact.States {
		for _, token := range s.Conflicts {
			for _, f := range s.forks(token) {
				e.real[f] = true
			}
		}
	}
	return e, nil
}

// maxRivals bounds the actions of one conflict that are tried in pairs.
const maxRivals = 32

func (s *State) forks(token Symbol) []fork {
	var forks []fork
	actions := s.Actions(token)
	for j, b := range actions[:min(len(actions), maxRivals)] {
		for _, a := range actions[:j] {
			forks = append(forks, fork{s.Core, token, [2]Action{a, b}})
		}
	}
	return forks
}

// Conflict explains the conflict of a state on a token.
func (e *Explainer) Conflict(a *Automaton, id StateID, token Symbol) Conflict {
	s := a.States[id]
	c := Conflict{State: id, Token: token, Actions: s.Actions(token), Explanation: Explanation{Kind: Merge}}
	for _, f := range s.forks(token) {
		if !e.real[f] {
			continue
		}
		found := e.explain(f)
		if found.Kind == Ambiguity {
			c.Explanation = found
			return c
		}
		if c.Kind != Undecided {
			c.Kind = found.Kind
		}
	}
	if len(c.Actions) > maxRivals {
		c.Kind = Undecided
	}
	for _, action := range c.Actions {
		c.Examples = append(c.Examples, e.needing(s.Core, token, action)...)
	}
	return c
}

func (e *Explainer) explain(f fork) Explanation {
	if found, known := e.explained[f]; known {
		return found
	}
	found, steps := Explanation{Kind: Undecided}, stepsPerSearch
	if e.hard[f.actions] {
		steps /= 20
	}
	if e.apart(f, steps) {
		found.Kind = Lookahead
	} else if d, exhausted := e.meet(f, steps); exhausted {
		found.Kind = Lookahead
	} else if d != nil && !e.g.guarded(d) {
		found = Explanation{Ambiguity, []Example{e.example(d)}, []string{e.g.reading(d, 0), e.g.reading(d, 1)}}
	}
	e.explained[f], e.hard[f.actions] = found, e.hard[f.actions] || found.Kind == Undecided
	return found
}

// needing returns an input whose parse takes the action, if it finds one.
func (e *Explainer) needing(c *Core, token Symbol, action Action) []Example {
	f := fork{c, token, [2]Action{action, action}}
	examples, known := e.examples[f]
	if !known {
		if d, _ := e.meet(f, stepsPerSearch); d != nil {
			examples = []Example{e.example(d)}
		}
		e.examples[f] = examples
	}
	return examples
}

// A Change is a place where merging lets precedence decide what canonical LR(1)
// never asks it. No conflict is reported there, yet the input is parsed differently or refused.
type Change struct {
	State   StateID
	Token   Symbol
	Right   Action   // what canonical LR(1) does
	Instead []Action // what the merged state does; none if it refuses the token
	Example Example  // an input that needs Right
}

// A walk is a stack that two automata both reach.
type walk struct {
	merged, exact StateID
	below         *walk
}

// Changes compares an automaton with canonical LR(1), state by state.
func (e *Explainer) Changes(a *Automaton) []Change {
	var changes []Change
	reported, seen := map[[2]int32]bool{}, map[[2]StateID]bool{}
	walks := []*walk{{}}
	for i := 0; i < len(walks); i++ {
		w := walks[i]
		merged, exact := a.States[w.merged], e.exact.States[w.exact]
		for edge, to := range exact.Next {
			token := exact.Core.Edges[edge].Symbol
			pair, place := [2]StateID{merged.Next[edge], to}, [2]int32{int32(w.merged), int32(token)}
			switch {
			case pair[0] != NoState && to != NoState && !seen[pair]:
				seen[pair], walks = true, append(walks, &walk{pair[0], to, w})
			case pair[0] == NoState && !reported[place]:
				if change, found := e.change(merged, w, token); found {
					reported[place], changes = true, append(changes, change)
				}
			}
		}
	}
	return changes
}

// change looks at a token whose shift precedence took from the merged state. Only there can it differ silently.
func (e *Explainer) change(merged *State, w *walk, token Symbol) (Change, bool) {
	exact := e.exact.States[w.exact]
	right, instead := exact.Actions(token), merged.Actions(token)
	if slices.Contains(merged.Refused, token) {
		instead = nil
	}
	if slices.Contains(exact.Refused, token) || len(instead) > 1 || slices.Equal(right, instead) {
		return Change{}, false
	}
	change := Change{State: w.merged, Token: token, Right: right[0], Instead: instead}
	if change.Right != Shift {
		examples := e.needing(exact.Core, token, change.Right)
		if len(examples) > 0 {
			change.Example = examples[0]
		}
		return change, true
	}
	var stack []*Core
	for ; w != nil; w = w.below {
		stack = append(stack, e.exact.States[w.exact].Core)
	}
	slices.Reverse(stack)
	change.Example.Before = e.g.expand(nil, symbolsOf(stack))
	rest := e.g.finish(append(stack, exact.Core.after(token)))
	change.Example.After = e.g.expand(nil, append([]Symbol{token}, rest...))
	return change, true
}
