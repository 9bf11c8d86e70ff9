package tables

import (
	"maps"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
)

// A levelFlow tells which calls need to carry a level. The others drop it, so that
// `e` and `e "=" e` begin with equal calls and can be joined.
type levelFlow struct {
	net      *graph.Network
	operands []levelSet // by machine: the levels at which it can run
	wraps    []levelSet // by machine: the levels of its Wraps, and of the machines that inherit from it
}

type levelSet map[grammar.LevelID]bool

// add reports whether the set grew.
func (s levelSet) add(other levelSet) bool {
	size := len(s)
	maps.Copy(s, other)
	return len(s) > size
}

func newLevelFlow(net *graph.Network) *levelFlow {
	f := &levelFlow{net: net}
	for range net.Machines {
		f.operands = append(f.operands, levelSet{})
		f.wraps = append(f.wraps, levelSet{})
	}
	var heirs [][2]graph.MachineID
	for _, s := range net.States {
		for _, o := range s.Options {
			switch {
			case o.Inherit:
				heirs = append(heirs, [2]graph.MachineID{s.Machine, o.Machine})
			case o.Level == grammar.NoLevel:
			case o.Kind == graph.Wrap:
				f.wraps[s.Machine][o.Level] = true
			case o.Kind == graph.Call:
				f.operands[o.Machine][o.Level] = true
			}
		}
	}
	for changed := true; changed; {
		changed = false
		for _, pair := range heirs {
			caller, callee := pair[0], pair[1]
			changed = f.operands[callee].add(f.operands[caller]) || changed
			changed = f.wraps[caller].add(f.wraps[callee]) || changed
		}
	}
	return f
}

// matter reports whether the level of a call can make its callee finish where it would otherwise go on.
func (f *levelFlow) matter(caller graph.MachineID, call *graph.Option) bool {
	operands := levelSet{call.Level: true}
	if call.Inherit {
		operands = f.operands[caller]
	}
	for operand := range operands {
		for wrap := range f.wraps[call.Machine] {
			if f.net.Bind(wrap, operand) == graph.ReturnWins {
				return true
			}
		}
	}
	return false
}
