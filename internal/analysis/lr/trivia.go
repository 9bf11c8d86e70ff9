package lr

import (
	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/runtime/output"
	"gzl/parser"
)

// A nesting is a rule as a child of a node with some scope.
type nesting struct {
	outer graph.ScopeID
	rule  grammar.RuleID
}

// innerScopes returns the scope of each node, given its parent's.
func innerScopes(net *graph.Network) map[nesting]graph.ScopeID {
	inner := map[nesting]graph.ScopeID{}
	for _, state := range net.States {
		for _, o := range state.Options {
			switch o.Kind {
			case graph.Call:
				inner[nesting{state.Scope, o.Rule}] = net.States[net.Machines[o.Machine].Start].Scope
			case graph.Close:
				for _, wrap := range net.States[o.To].Options {
					if wrap.Kind == graph.Wrap {
						inner[nesting{net.States[wrap.To].Scope, state.Rule}] = state.Scope
					}
				}
			}
		}
	}
	return inner
}

// strayTrivia returns the first trivia that its node does not allow.
func (p *Parser) strayTrivia(events []parser.Event) (parser.Event, bool) {
	scopes := []graph.ScopeID{p.net.States[p.net.Start].Scope}
	var trivia output.TriviaReader
	for i, event := range events {
		scope := scopes[len(scopes)-1]
		inTrivia, begins := trivia.Read(event)
		switch {
		case begins:
			if stray, found := facts.Stray(p.net, scope, events[i:i+1]); found {
				return stray, true
			}
		case inTrivia:
		case event.Kind == parser.Open: // the LR parser's own nodes are never wrapped
			scopes = append(scopes, p.scopes[nesting{scope, grammar.RuleID(event.Rule)}])
		case event.Kind == parser.Close:
			scopes = scopes[:len(scopes)-1]
		}
	}
	return parser.Event{}, false
}
