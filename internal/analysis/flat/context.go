package flat

import (
	"slices"

	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/bitset"
)

// A ContextID stands for an unknown stack. Root is the empty one.
type ContextID int32

// Root is the context of the machine that reads the whole input.
const Root ContextID = 0

// A Context is a set of stacks that a machine can be called with.
type Context struct {
	Machine graph.MachineID
	Operand *grammar.Expr // the Alternative whose level all these calls are operands at, or nil
	Callers []Caller
	Follow  facts.Tokens
	Length  int // the fewest tokens that an input has around such a call
	Nearest int // the caller that achieves it
}

// Level returns the level at which the calls are operands.
func (c *Context) Level() grammar.LevelID {
	if c.Operand == nil {
		return grammar.NoLevel
	}
	return c.Operand.Level
}

// A Caller is a frame, and the stacks that it can lie on.
type Caller struct {
	Frame   StateID
	Context ContextID
	Site    facts.Edge // the Call with the shortest lead of those that push this frame
}

type operand struct {
	machine graph.MachineID
	alt     *grammar.Expr
}

type contextTable struct {
	whole     map[graph.MachineID]ContextID // all of a machine's calls
	byOperand map[operand]ContextID
	operands  map[graph.MachineID][]ContextID
	calls     map[graph.MachineID][]facts.Edge // made by a machine
	linked    map[[3]int32]int
}

// Reached reports whether the start rule leads to a machine other than through trivia or a predicate.
func (n *Net) Reached(m graph.MachineID) bool {
	_, reached := n.whole[n.model[m]]
	return reached
}

// ContextsOf splits the stacks that a decision is reached with, so that its ranks are the same within each part.
func (n *Net) ContextsOf(s graph.StateID) []ContextID {
	state := &n.Graph.States[s]
	isRankedCorner := state.Options[len(state.Options)-1].Kind == graph.Return || state.Options[0].Kind == graph.Wrap && len(state.Ranks) > 0
	if isRankedCorner && slices.ContainsFunc(state.Options, hasLevel) {
		return n.operands[state.Machine]
	}
	return []ContextID{n.whole[state.Machine]}
}

func hasLevel(o graph.Option) bool { return o.Level != grammar.NoLevel }

func (n *Net) findContexts() {
	n.contextTable = contextTable{
		whole: map[graph.MachineID]ContextID{}, byOperand: map[operand]ContextID{},
		operands: map[graph.MachineID][]ContextID{}, calls: map[graph.MachineID][]facts.Edge{},
		linked: map[[3]int32]int{},
	}
	n.whole[0] = n.addContext(operand{})
	for id := ContextID(0); int(id) < len(n.Contexts); id++ {
		m := n.Contexts[id].Machine
		n.scan(m)
		for _, site := range n.calls[m] {
			callee := n.model[n.Paths.Option(site).Machine]
			if _, known := n.whole[callee]; !known {
				n.whole[callee] = n.addContext(operand{machine: callee})
			}
			n.link(n.whole[callee], site, id)
		}
	}
	slices.Sort(n.Decisions)
	if len(n.Graph.Grammar.Levels) > 0 {
		n.findOperands()
	}
	n.measureContexts()
}

// scan notes a machine's decisions and Calls.
func (n *Net) scan(m graph.MachineID) {
	seen := map[*graph.Option]bool{}
	for i, state := range n.statesOf(m) {
		s := n.Graph.Machines[m].Start + graph.StateID(i)
		if len(state.Options) == 0 || seen[&state.Options[0]] {
			continue
		}
		seen[&state.Options[0]] = true
		if len(state.Options) > 1 {
			n.Decisions = append(n.Decisions, s)
		}
		for at, o := range state.Options {
			if o.Kind == graph.Call {
				n.calls[m] = append(n.calls[m], facts.Edge{From: s, Option: at})
			}
		}
	}
}

// findOperands makes a context for each machine and each alternative that it can be an operand of.
func (n *Net) findOperands() {
	wholes := len(n.Contexts)
	for id := ContextID(0); int(id) < len(n.Contexts); id++ {
		from := n.Contexts[id]
		for _, site := range n.calls[from.Machine] {
			o := n.Paths.Option(site)
			if o.Inherit == (int(id) < wholes) {
				continue
			}
			callee := operand{n.model[o.Machine], from.Operand}
			if hasLevel(*o) {
				callee.alt = n.Graph.States[o.To].Alt
			}
			if _, known := n.byOperand[callee]; !known {
				n.byOperand[callee] = n.addContext(callee)
				n.operands[callee.machine] = append(n.operands[callee.machine], n.byOperand[callee])
			}
			n.link(n.byOperand[callee], site, id)
		}
	}
}

func (n *Net) addContext(of operand) ContextID {
	n.Contexts = append(n.Contexts, &Context{
		Machine: of.machine, Operand: of.alt, Follow: facts.NewTokens(n.Graph.Grammar), Length: facts.Endless,
	})
	return ContextID(len(n.Contexts) - 1)
}

func (n *Net) link(callee ContextID, site facts.Edge, from ContextID) {
	c, frame := n.Contexts[callee], n.Of(n.Paths.Option(site).To)
	key := [3]int32{int32(callee), int32(frame), int32(from)}
	at, known := n.linked[key]
	if !known {
		n.linked[key] = len(c.Callers)
		c.Callers = append(c.Callers, Caller{frame, from, site})
	} else if n.awkwardness(site) < n.awkwardness(c.Callers[at].Site) {
		c.Callers[at].Site = site
	}
}

// awkwardness orders Calls as places for an example: the shortest lead first,
// and then one that is not behind an "&", which few texts get past.
func (n *Net) awkwardness(site facts.Edge) int {
	demands := func(e facts.Edge) bool {
		o := n.Paths.Option(e)
		return o.Kind == graph.Test && !o.Term.Negate
	}
	return 2*n.Paths.LeadLength(site.From) + int(bit(slices.ContainsFunc(n.Paths.Into(site.From), demands)))
}

// measureContexts fills in Follow, Length and Nearest.
func (n *Net) measureContexts() {
	type use struct {
		callee *Context
		id     ContextID
		caller int
	}
	uses := make([][]use, len(n.Contexts))
	var work bitset.Queue[ContextID]
	for id, c := range n.Contexts {
		work.Push(ContextID(id))
		for i, caller := range c.Callers {
			uses[caller.Context] = append(uses[caller.Context], use{c, ContextID(id), i})
			c.Follow.AddAll(n.States[caller.Frame].First)
		}
	}
	n.Contexts[Root].Length = 0
	for id := range work.Drain {
		from := n.Contexts[id]
		for _, u := range uses[id] {
			caller := u.callee.Callers[u.caller]
			frame := n.States[caller.Frame]
			changed := frame.Empty && u.callee.Follow.AddAll(from.Follow)
			if length := from.Length + n.Paths.LeadLength(caller.Site.From) + frame.Length; length < u.callee.Length {
				u.callee.Length, u.callee.Nearest, changed = length, u.caller, true
			}
			if changed {
				work.Push(u.id)
			}
		}
	}
}

// Next returns the tokens that can come next on a stack, in a context.
func (n *Net) Next(stack StackID, context ContextID) facts.Tokens {
	s := n.Stack(stack)
	if s.Empty {
		return s.First.Union(n.Contexts[context].Follow)
	}
	return s.First
}

// Starts returns each option of a decision as a stack, and the tokens that can come next on several of them.
func (n *Net) Starts(s graph.StateID, context ContextID) (stacks []StackID, contested facts.Tokens) {
	seen, contested := facts.NewTokens(n.Graph.Grammar), facts.NewTokens(n.Graph.Grammar)
	options := n.Graph.States[s].Options
	for i := range options {
		stacks = append(stacks, n.Push(n.Option(&options[i]), Bottom))
		next := n.Next(stacks[i], context)
		contested.AddCommon(seen, next)
		seen.AddAll(next)
	}
	return stacks, contested
}
