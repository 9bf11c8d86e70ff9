package facts

import (
	"cmp"
	"slices"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/runtime/output"
	"gzl/parser"
)

// A Gap is the place before a token.
type Gap struct {
	Scope graph.ScopeID // that of the innermost node that holds both neighbours

	// Predicates can ask for a line break, for no trivia, or for some.
	Break, Adjacent, Apart bool
}

// Join returns what is asked of two gaps with only an empty token between them.
func (g Gap) Join(next Gap) Gap {
	return Gap{cmp.Or(next.Scope, g.Scope), g.Break || next.Break, g.Adjacent || next.Adjacent, g.Apart || next.Apart}
}

// A Trail follows a derivation option by option, and notes its tokens and their gaps.
type Trail struct {
	Tokens []grammar.TokenID
	Gaps   []Gap // one for each token
	Depth  int   // of calls
	Tests  int   // predicates passed

	next   Gap
	lowest int // the least Depth since the last token
}

// Take adds one option of a state.
func (t *Trail) Take(state *graph.State, o *graph.Option) {
	if t.Depth <= t.lowest {
		t.lowest, t.next.Scope = t.Depth, state.Scope
	}
	switch o.Kind {
	case graph.Shift:
		t.Tokens, t.Gaps = append(t.Tokens, o.Token), append(t.Gaps, t.next)
		t.next, t.lowest = Gap{}, t.Depth
	case graph.Call:
		t.Depth++
	case graph.Return:
		t.Depth--
	case graph.Test:
		t.Tests++
		op, negate := o.Term.Op, o.Term.Negate
		t.next = t.next.Join(Gap{Break: op == grammar.AtBreak && !negate, Adjacent: op == grammar.Adjacent && !negate, Apart: op == grammar.Adjacent && negate})
	}
}

// Gaps returns the gap before each token of a derivation.
func Gaps(net *graph.Network, steps []*Step) []Gap {
	var t Trail
	for _, s := range steps {
		t.Take(&net.States[s.From.State], s.Option)
	}
	return t.Gaps
}

// Stray returns the first of a gap's trivia that its scope does not allow. The lexer skips
// trivia that any node which could hold the next token allows, and only a parse tells which node does.
func Stray(net *graph.Network, scope graph.ScopeID, trivia []parser.Event) (parser.Event, bool) {
	var reader output.TriviaReader
	for _, e := range trivia {
		matches := func(t graph.Trivium) bool {
			if t.Token == grammar.NoToken {
				return e.Kind == parser.Open && net.Machines[t.Machine].Rule == grammar.RuleID(e.Rule)
			}
			return e.Kind == parser.Trivia && t.Token == grammar.TokenID(e.Token)
		}
		if _, begins := reader.Read(e); begins {
			if i := slices.IndexFunc(net.Trivia, matches); i >= 0 && !slices.Contains(net.Scopes[scope], i) {
				return e, true
			}
		}
	}
	return parser.Event{}, false
}
