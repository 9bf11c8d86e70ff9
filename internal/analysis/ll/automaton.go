package ll

import (
	"slices"

	"gzl/internal/analysis/flat"
	"gzl/internal/analysis/grammar"
)

// maxDrawn is as many undecided states as a diagram can usefully show.
const maxDrawn = 40

// An Automaton shows how a decision reads ahead. It starts at States[0].
type Automaton struct {
	Options   []string // what each option of the decision does, in the author's words
	States    []AutomatonState
	Truncated bool // states were left out
}

// An AutomatonState has either edges or an outcome.
type AutomatonState struct {
	Edges   []Edge
	Options []int // still possible here; with no edges and several options, the real stack decides
}

// An Edge reads any one of some tokens.
type Edge struct {
	Tokens []grammar.TokenID
	To     int
}

// Automaton returns the lookahead of one of Decisions, for any caller.
func (a *Analysis) Automaton(d Decision) *Automaton {
	s, repeats := use{d.State, d.context}, flat.Exact
	if d.Class.Strategy >= Superset {
		repeats = 1
	}
	start, budget := a.start(s)
	b := a.builder(s, repeats, &budget)
	b.patient = true
	b.build(start)

	drawn := b.nodes[:min(len(b.nodes), maxDrawn)]
	out := &Automaton{States: make([]AutomatonState, len(drawn)), Truncated: budget <= 0 || len(drawn) < len(b.nodes)}
	for i := range b.options {
		out.Options = append(out.Options, describe(a.net.Graph, d.State, i))
	}
	outcomes := map[int]int{}
	for i, n := range drawn {
		for _, c := range n.configs {
			out.States[i].Options = append(out.States[i].Options, int(c.option))
		}
		out.States[i].Options = slices.Compact(out.States[i].Options)
		for _, e := range n.allEdges() {
			to := slices.Index(drawn, e.to)
			if e.to == nil {
				to = out.outcome(int(e.option), outcomes)
			}
			if to >= 0 {
				out.States[i].connect(e.token, to)
			}
		}
	}
	return out
}

// allEdges adds to a node's edges those for the tokens that only one option can read.
func (n *node) allEdges() []edge {
	edges := slices.Clone(n.edges)
	for option, tokens := range n.sure {
		for token := range tokens.All() {
			if !slices.ContainsFunc(edges, func(e edge) bool { return e.token == token }) {
				edges = append(edges, edge{token: token, option: int32(option)})
			}
		}
	}
	return edges
}

func (a *Automaton) outcome(option int, states map[int]int) int {
	if _, known := states[option]; !known {
		states[option] = len(a.States)
		a.States = append(a.States, AutomatonState{Options: []int{option}})
	}
	return states[option]
}

func (s *AutomatonState) connect(token grammar.TokenID, to int) {
	at := slices.IndexFunc(s.Edges, func(e Edge) bool { return e.To == to })
	if at < 0 {
		at, s.Edges = len(s.Edges), append(s.Edges, Edge{To: to})
	}
	if !slices.Contains(s.Edges[at].Tokens, token) {
		s.Edges[at].Tokens = append(s.Edges[at].Tokens, token)
	}
}
