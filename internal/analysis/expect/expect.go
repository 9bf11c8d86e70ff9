// Package expect gives the LR and PEG parsers the lexer's candidates at a state of the network.
// It sorts the FIRST sets of package facts by the trivia that may come before them.
package expect

import (
	"slices"
	"sync"

	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/graph"
	"gzl/internal/bitset"
	"gzl/internal/runtime/engine"
	"gzl/parser"
)

// A Set holds candidates. It has two blocks of tokens for each scope. The second
// is for the bare ones: those that are written where no trivia is allowed.
type Set = facts.Tokens

// A Table remembers the candidates of states. It is safe for concurrent use.
type Table struct {
	paths       *facts.Paths
	runtime     *parser.Grammar
	width       int            // of a block, in words
	plain, bare []facts.Tokens // by machine: the two parts of its FIRST set

	mu     sync.Mutex
	states map[graph.StateID]Set
}

// New returns an empty table.
func New(paths *facts.Paths, runtime *parser.Grammar) *Table {
	t := &Table{paths: paths, runtime: runtime, width: bitset.Words(len(paths.Net.Grammar.Tokens)), states: map[graph.StateID]Set{}}
	t.plain = paths.FirstWhere(func(s graph.StateID) bool { return !t.isBare(s) })
	t.bare = paths.FirstWhere(t.isBare)
	return t
}

func (t *Table) isBare(s graph.StateID) bool {
	net := t.paths.Net
	return len(net.Scopes[net.States[s].Scope]) == 0
}

func (t *Table) blocks(set Set, scope int) (plain, bare facts.Tokens) {
	return set.Block(2*scope, t.width), set.Block(2*scope+1, t.width)
}

// None returns a new set with no candidate.
func (t *Table) None() Set { return make(Set, 2*t.width*len(t.paths.Net.Scopes)) }

// At returns what can come next at a state, given what follows its machine. The result must not be changed.
func (t *Table) At(state graph.StateID, follow Set) Set {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.states[state] == nil {
		t.states[state] = t.within(state)
	}
	if t.paths.RestLength(state) == 0 {
		return t.states[state].Union(follow)
	}
	return t.states[state]
}

// Prepare turns a set into what the lexer takes.
func (t *Table) Prepare(set Set) *engine.Candidates {
	var list []engine.Candidate
	for scope := range t.paths.Net.Scopes {
		plain, bare := t.blocks(set, scope)
		for token := range plain.All() {
			list = append(list, engine.Candidate{Token: parser.TokenID(token), Scope: scope})
		}
		for token := range bare.All() {
			list = append(list, engine.Candidate{Token: parser.TokenID(token), Scope: scope, Bare: true})
		}
	}
	return (*engine.Grammar)(t.runtime).Candidates(list)
}

// within returns what can come next at a state before its machine returns.
func (t *Table) within(from graph.StateID) Set {
	found := t.None()
	for queue, i := []graph.StateID{from}, 0; i < len(queue); i++ {
		state := &t.paths.Net.States[queue[i]]
		plain, bare := t.blocks(found, int(state.Scope))
		for _, o := range state.Options {
			switch {
			case o.Kind == graph.Shift && t.isBare(queue[i]):
				bare.Add(o.Token)
			case o.Kind == graph.Shift:
				plain.Add(o.Token)
			case o.Kind == graph.Call:
				// The gap before a callee's first token belongs to the caller.
				plain.AddAll(t.plain[o.Machine])
				bare.AddAll(t.bare[o.Machine])
			}
			if o.Kind != graph.Return && t.paths.OptionLength(&o) == 0 && !slices.Contains(queue, o.To) {
				queue = append(queue, o.To)
			}
		}
	}
	return found
}
