package flat

import (
	"cmp"
	"slices"

	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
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

type outlineEdge struct {
	token, closer grammar.TokenID
	to            int
}

func compareLabels(a, b outlineEdge) int { return cmp.Or(int(a.token-b.token), int(a.closer-b.closer)) }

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
		slices.SortFunc(node.edges, func(a, b outlineEdge) int { return cmp.Or(compareLabels(a, b), a.to-b.to) })
		node.edges = slices.Compact(node.edges)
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
		case allow.Has(m.Token):
			node.next.Add(m.Token)
			for _, last := range o.over(m) {
				node.edges = append(node.edges, outlineEdge{m.Token, last.Token, o.numbers[config{last.To, at.call}]})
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
func (b *Brackets) Overlap(first, second StateID, start facts.Tokens) Overlap {
	g := b.net.Graph.Grammar
	b.steps = 0
	x, y := b.outline(first), b.outline(second)
	result := Overlap{Overhang: [2]facts.Tokens{facts.NewTokens(g), facts.NewTokens(g)}}
	seen := map[int][]bool{}
	for work, allow := [][2]int{{0, 0}}, start; len(work) > 0; work, allow = work[1:], b.net.all {
		p, q := x.node(work[0][0]), y.node(work[0][1])
		result.Together = result.Together || p.ends != nil && q.ends != nil
		if q.ends != nil {
			result.Overhang[0].AddCommon(p.next, q.ends)
		}
		if p.ends != nil {
			result.Overhang[1].AddCommon(q.next, p.ends)
		}
		b.steps += 1 + (len(p.edges)+len(q.edges))/16
		rest := q.edges
		for _, e := range p.edges {
			for len(rest) > 0 && compareLabels(rest[0], e) < 0 {
				rest = rest[1:]
			}
			for i := 0; i < len(rest) && compareLabels(rest[i], e) == 0 && allow.Has(e.token); i++ {
				if seen[e.to] == nil {
					seen[e.to] = make([]bool, len(y.configs))
				}
				if !seen[e.to][rest[i].to] {
					seen[e.to][rest[i].to], work = true, append(work, [2]int{e.to, rest[i].to})
				}
			}
		}
	}
	result.Steps = b.steps
	return result
}
