package lr

import (
	"slices"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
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

// strayTrivia returns the first trivia that its node does not allow. The lexer
// skips it if any node that the token could belong to does, and only the finished parse tells which that was.
func (p *Parser) strayTrivia(events []parser.Event) (parser.Event, bool) {
	scopes, within := []graph.ScopeID{p.net.States[p.net.Start].Scope}, 0 // within counts the open nodes of a trivia rule
	for _, event := range events {
		scope := scopes[len(scopes)-1]
		if within == 0 && (event.Kind == parser.Trivia || event.Trivia) {
			at := slices.IndexFunc(p.net.Trivia, func(t graph.Trivium) bool {
				if event.Kind == parser.Trivia {
					return t.Token == grammar.TokenID(event.Token)
				}
				return t.Token == grammar.NoToken && p.net.Machines[t.Machine].Rule == grammar.RuleID(event.Rule)
			})
			if at >= 0 && !slices.Contains(p.net.Scopes[scope], at) {
				return event, true
			}
		}
		switch opens := event.Kind == parser.Open || event.Kind == parser.Wrap; {
		case opens && (within > 0 || event.Trivia || event.Kind == parser.Wrap):
			within++
		case opens:
			scopes = append(scopes, p.scopes[nesting{scope, grammar.RuleID(event.Rule)}])
		case event.Kind == parser.Close && within > 0:
			within--
		case event.Kind == parser.Close:
			scopes = scopes[:len(scopes)-1]
		}
	}
	return parser.Event{}, false
}
