// Package expect works out the lexer's candidates at a state of the network, for
// the LR and PEG parsers. Unlike a FIRST set, they say which trivia may come before each token.
package expect

import (
	"slices"
	"sync"

	"gzl/internal/analysis/graph"
	"gzl/internal/bitset"
	"gzl/internal/runtime/engine"
	"gzl/parser"
)

// A Set holds candidates. It has one block for each scope, and a block has two
// bits for each token: the second is for the token as written where no trivia is allowed.
type Set = bitset.Set[int]

// A Table remembers the candidates of states. It is safe for concurrent use.
type Table struct {
	net     *graph.Network
	runtime *parser.Grammar
	width   int // of a block, in words

	mu     sync.Mutex
	states map[graph.StateID]*start
}

// A start is how the rest of a machine can begin.
type start struct {
	candidates Set
	empty      bool // it can return before any token
}

// New returns an empty table.
func New(net *graph.Network, runtime *parser.Grammar) *Table {
	return &Table{net: net, runtime: runtime, width: bitset.Words(2 * len(net.Grammar.Tokens)), states: map[graph.StateID]*start{}}
}

// None returns a new set with no candidate.
func (t *Table) None() Set { return make(Set, t.width*len(t.net.Scopes)) }

// At returns what can come next at a state, given what follows its machine. The result must not be changed.
func (t *Table) At(state graph.StateID, follow Set) Set {
	t.mu.Lock()
	defer t.mu.Unlock()
	own := t.start(state)
	if own.empty {
		return own.candidates.Union(follow)
	}
	return own.candidates
}

// Prepare turns a set into what the lexer takes.
func (t *Table) Prepare(set Set) *engine.Candidates {
	var list []engine.Candidate
	for scope := range t.net.Scopes {
		for n := range set.Block(scope, t.width).All() {
			list = append(list, engine.Candidate{Token: parser.TokenID(n / 2), Bare: n%2 == 1, Scope: scope})
		}
	}
	return (*engine.Grammar)(t.runtime).Candidates(list)
}

func (t *Table) start(from graph.StateID) *start {
	if known := t.states[from]; known != nil {
		return known
	}
	found := &start{candidates: t.None()}
	t.states[from] = found
	for queue, i := []graph.StateID{from}, 0; i < len(queue); i++ {
		state := &t.net.States[queue[i]]
		block := found.candidates.Block(int(state.Scope), t.width)
		for _, o := range state.Options {
			passes := true
			switch o.Kind {
			case graph.Return:
				found.empty, passes = true, false
			case graph.Shift:
				block.Add(2*int(o.Token) + 1 - min(len(t.net.Scopes[state.Scope]), 1))
				passes = false
			case graph.Call:
				// The gap before a callee's first token belongs to the caller.
				callee := t.start(t.net.Machines[o.Machine].Start)
				for inner := range slices.Chunk(callee.candidates, t.width) {
					block.AddAll(inner)
				}
				passes = callee.empty
			}
			if passes && !slices.Contains(queue, o.To) {
				queue = append(queue, o.To)
			}
		}
	}
	return found
}
