package flat

import (
	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/bitset"
)

// An outline is a finite automaton that matches all that a rule does, and more:
// it skips what is in brackets, and a call returns to any of its callers (Mohri
// and Nederhof 2001). Two outlines are compared in time that their sizes bound.
type outline struct {
	*Brackets
	entry   StateID
	returns map[call][]config
	numbers map[config]int
	configs []config
	nodes   []*outlineNode // by number; nil until it is needed
}

// A config, short for configuration, is a state within a call.
type config struct {
	state StateID
	call
}

// A call is of some entry. One that a token must still follow is kept apart, so
// that the middle of `a ? b : c` is not taken for its end.
type call struct {
	entry StateID
	inner bool
}

func (o *outline) enter(from config, m Move) config {
	return config{m.Callee, call{m.Callee, from.inner || !o.net.States[m.To].Empty}}
}

type outlineNode struct {
	edges []outlineEdge
	next  facts.Tokens
	ends  facts.Tokens // the tokens before which the rule can end here, or nil
}

// An outlineEdge reads any one of some tokens. If they open a bracket, it reads on to the closer.
type outlineEdge struct {
	tokens facts.Tokens
	closer grammar.TokenID // or grammar.NoToken
	to     int
}

func (n *outlineNode) connect(token, closer grammar.TokenID, to int) {
	i := len(n.edges) - 1
	for i >= 0 && (n.edges[i].to != to || n.edges[i].closer != closer) {
		i--
	}
	if i < 0 {
		i, n.edges = len(n.edges), append(n.edges, outlineEdge{make(facts.Tokens, len(n.next)), closer, to})
	}
	n.edges[i].tokens.Add(token)
	n.next.Add(token)
}

func (b *Brackets) outline(entry StateID) *outline {
	if o := b.outlines[entry]; o != nil {
		return o
	}
	o := &outline{Brackets: b, entry: entry, returns: map[call][]config{}, numbers: map[config]int{}}
	b.outlines[entry] = o
	reach := func(s config) {
		if _, known := o.numbers[s]; !known {
			o.numbers[s], o.configs = len(o.configs), append(o.configs, s)
		}
	}
	reach(config{entry, call{entry: entry}})
	for i := 0; i < len(o.configs); i++ {
		from := o.configs[i]
		for _, m := range b.net.States[from.state].Moves {
			for _, last := range b.over(m) {
				reach(config{last.To, from.call})
			}
			if m.Kind == graph.Call {
				callee := o.enter(from, m)
				reach(callee)
				o.returns[callee.call] = append(o.returns[callee.call], config{m.To, from.call})
			}
		}
	}
	o.nodes = make([]*outlineNode, len(o.configs))
	return o
}

// over returns a move, or if it opens a bracket, those that close it.
func (b *Brackets) over(m Move) []Move {
	if m.Kind == graph.Shift && b.Change(m.Token) > 0 {
		return b.Closes(m)
	}
	return []Move{m}
}

func (o *outline) node(number int) *outlineNode {
	if o.nodes[number] == nil {
		node := &outlineNode{next: facts.NewTokens(o.net.Graph.Grammar)}
		o.gather(node, o.configs[number], o.net.all, map[config]facts.Tokens{})
		o.nodes[number] = node
	}
	return o.nodes[number]
}

// gather adds the edges that can be reached with no token read, where predicates allow only some.
func (o *outline) gather(node *outlineNode, at config, allow facts.Tokens, seen map[config]facts.Tokens) {
	o.steps++
	if before := seen[at]; before != nil {
		if allow.Within(before) {
			return
		}
		allow = allow.Union(before)
	}
	seen[at] = allow
	state := o.net.States[at.state]
	for _, m := range state.Moves {
		switch {
		case m.Kind == graph.Test:
			o.gather(node, config{m.To, at.call}, allow.Common(o.net.predicate(m).allow), seen)
		case m.Kind == graph.Call:
			o.gather(node, o.enter(at, m), allow, seen)
		case !allow.Has(m.Token):
		case o.Change(m.Token) <= 0:
			node.connect(m.Token, grammar.NoToken, o.numbers[config{m.To, at.call}])
		default:
			for _, last := range o.Closes(m) {
				node.connect(m.Token, last.Token, o.numbers[config{last.To, at.call}])
			}
		}
	}
	if !state.Ends {
		return
	}
	for _, caller := range o.returns[at.call] {
		o.gather(node, caller, allow, seen)
	}
	if at.call == (call{entry: o.entry}) {
		if node.ends == nil {
			node.ends = facts.NewTokens(o.net.Graph.Grammar)
		}
		node.ends.AddAll(allow)
	}
}

// An Overlap bounds what can happen when two rules start on the same text.
type Overlap struct {
	Together bool            // they might end at the same token
	Overhang [2]facts.Tokens // what each might read next once the other has ended
	Steps    int             // that it took to find out
}

// Overlap compares the outlines of two entries, on the texts that start with one of the given tokens.
// It gives up after budget steps.
func (b *Brackets) Overlap(first, second StateID, start facts.Tokens, budget int) (_ Overlap, finished bool) {
	g := b.net.Graph.Grammar
	b.steps = 0
	x, y := b.outline(first), b.outline(second)
	result := Overlap{Overhang: [2]facts.Tokens{facts.NewTokens(g), facts.NewTokens(g)}}
	seen := make([]bitset.Set[int], len(x.configs))
	for work, allow := [][2]int{{0, 0}}, start; len(work) > 0 && b.steps <= budget; work, allow = work[1:], b.net.all {
		p, q := x.node(work[0][0]), y.node(work[0][1])
		result.Together = result.Together || p.ends != nil && q.ends != nil
		if q.ends != nil {
			result.Overhang[0].AddCommon(p.next, q.ends)
		}
		if p.ends != nil {
			result.Overhang[1].AddCommon(q.next, p.ends)
		}
		compared := len(p.edges)
		for _, e := range p.edges {
			if !e.tokens.MeetsBoth(q.next, allow) {
				continue
			}
			if seen[e.to] == nil {
				seen[e.to] = bitset.New[int](len(y.configs))
			}
			compared += len(q.edges)
			for _, f := range q.edges {
				if e.closer == f.closer && !seen[e.to].Has(f.to) && e.tokens.MeetsBoth(f.tokens, allow) {
					seen[e.to].Add(f.to)
					work = append(work, [2]int{e.to, f.to})
				}
			}
		}
		b.steps += 1 + compared*(4+len(allow))/256
	}
	result.Steps = b.steps
	return result, b.steps <= budget
}
