package peg

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync"

	"gzl/internal/analysis/graph"
	"gzl/parser"
)

// An opening is how the rest of a machine can begin.
type opening struct {
	tokens []parser.Candidate // sorted
	empty  bool               // it can return before any token
}

func (o *opening) has(token parser.TokenID) bool {
	_, found := slices.BinarySearchFunc(o.tokens, token, func(c parser.Candidate, t parser.TokenID) int { return cmp.Compare(c.Token, t) })
	return found
}

// A follow is the set of tokens that can come next on one path. Equal sets are one pointer.
type follow struct {
	list       []parser.Candidate
	candidates *parser.Candidates
	within     sync.Map // graph.StateID to *follow: what can come next there, if this follows the machine
}

// after returns what can come next at a state, given what follows its machine.
func (p *Parser) after(state graph.StateID, outer *follow) *follow {
	if known, ok := outer.within.Load(state); ok {
		return known.(*follow)
	}
	own := p.open(state)
	if own.empty {
		own.tokens = sorted(append(own.tokens, outer.list...))
	}
	f := p.intern(own.tokens)
	outer.within.Store(state, f)
	return f
}

func (p *Parser) intern(list []parser.Candidate) *follow {
	var key []byte
	for _, c := range list {
		key = binary.AppendUvarint(key, order(c))
	}
	known, ok := p.follows.Load(string(key))
	if !ok {
		known, _ = p.follows.LoadOrStore(string(key), &follow{list: list, candidates: p.runtime.Candidates(list)})
	}
	return known.(*follow)
}

func order(c parser.Candidate) uint64 {
	n := uint64(c.Token)<<32 | uint64(c.Scope)<<1
	if c.Bare {
		n++
	}
	return n
}

func sorted(list []parser.Candidate) []parser.Candidate {
	slices.SortFunc(list, func(a, b parser.Candidate) int { return cmp.Compare(order(a), order(b)) })
	return slices.Compact(list)
}

// opening returns how a machine can begin. No machine begins with a call of itself.
func (p *Parser) opening(m graph.MachineID) *opening {
	o := p.openings[m].Load()
	if o == nil {
		o = new(p.open(p.net.Machines[m].Start))
		p.openings[m].Store(o)
	}
	return o
}

func (p *Parser) open(from graph.StateID) opening {
	var found opening
	seen := map[graph.StateID]bool{}
	for queue := []graph.StateID{from}; len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		state := &p.net.States[queue[0]]
		for _, o := range state.Options {
			switch o.Kind {
			case graph.Return:
				found.empty = true
			case graph.Shift:
				found.tokens = append(found.tokens, parser.Candidate{Token: parser.TokenID(o.Token), Scope: int(state.Scope), Bare: state.Scope == 0})
			case graph.Call:
				callee := p.opening(o.Machine)
				for _, c := range callee.tokens {
					c.Scope = int(state.Scope)
					found.tokens = append(found.tokens, c)
				}
				if callee.empty {
					queue = append(queue, o.To)
				}
			default:
				queue = append(queue, o.To)
			}
		}
	}
	found.tokens = sorted(found.tokens)
	return found
}
