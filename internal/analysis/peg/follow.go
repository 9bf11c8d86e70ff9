package peg

import (
	"sync"

	"gzl/internal/analysis/expect"
	"gzl/internal/analysis/graph"
	"gzl/internal/runtime/engine"
)

// A follow is the set of tokens that can come next on one path. Equal sets are one pointer.
type follow struct {
	set        expect.Set
	candidates *engine.Candidates
	within     sync.Map // graph.StateID to *follow: what can come next there, if this follows the machine
}

// after returns what can come next at a state, given what follows its machine.
func (p *Parser) after(state graph.StateID, outer *follow) *follow {
	known, ok := outer.within.Load(state)
	if !ok {
		known, _ = outer.within.LoadOrStore(state, p.intern(p.expected.At(state, outer.set)))
	}
	return known.(*follow)
}

func (p *Parser) intern(set expect.Set) *follow {
	key := string(set.AppendKey(nil))
	known, ok := p.follows.Load(key)
	if !ok {
		known, _ = p.follows.LoadOrStore(key, &follow{set: set, candidates: p.expected.Prepare(set)})
	}
	return known.(*follow)
}
