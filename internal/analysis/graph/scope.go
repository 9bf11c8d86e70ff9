package graph

import (
	"fmt"
	"slices"

	"gzl/internal/analysis/grammar"
)

// scopes works out which trivia each node allows.
type scopes struct {
	list    []Scope
	ids     map[string]ScopeID
	allows  map[grammar.RuleID][]int
	stops   map[grammar.RuleID][]int
	entered map[node]ScopeID
}

// A node is a rule in the scope of its own children.
type node struct {
	rule  grammar.RuleID
	scope ScopeID
}

// newScopes also returns one Allow for each distinct trivium, in the order that scopes number them.
func newScopes(g *grammar.Grammar) (*scopes, []grammar.Allow) {
	s := &scopes{
		ids:     map[string]ScopeID{},
		allows:  map[grammar.RuleID][]int{},
		stops:   map[grammar.RuleID][]int{},
		entered: map[node]ScopeID{},
	}
	s.intern(nil)
	var trivia []grammar.Allow
	for _, allow := range g.Allows {
		at := slices.IndexFunc(trivia, func(a grammar.Allow) bool { return a.Token == allow.Token && a.Rule == allow.Rule })
		if at < 0 {
			at = len(trivia)
			trivia = append(trivia, allow)
		}
		for _, rule := range allow.In {
			s.allows[rule] = append(s.allows[rule], at)
		}
		for _, rule := range allow.Stop {
			s.stops[rule] = append(s.stops[rule], at)
		}
	}
	return s, trivia
}

// enter returns the node that rule makes as a child in the scope outer.
func (s *scopes) enter(rule grammar.RuleID, outer ScopeID) node {
	if s.allows[rule] == nil && s.stops[rule] == nil {
		return node{rule, outer}
	}
	inner, known := s.entered[node{rule, outer}]
	if !known {
		set := slices.DeleteFunc(slices.Clone(s.list[outer]), func(t int) bool { return slices.Contains(s.stops[rule], t) })
		set = append(set, s.allows[rule]...)
		slices.Sort(set)
		inner = s.intern(slices.Compact(set))
		s.entered[node{rule, outer}] = inner
	}
	return node{rule, inner}
}

func (s *scopes) intern(set Scope) ScopeID {
	key := fmt.Sprint(set)
	id, known := s.ids[key]
	if !known {
		id = ScopeID(len(s.list))
		s.ids[key] = id
		s.list = append(s.list, set)
	}
	return id
}
