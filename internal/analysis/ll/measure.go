package ll

import (
	"slices"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/scc"
)

// path returns the tokens that first led to a node.
func (n *node) path() []grammar.TokenID {
	var tokens []grammar.TokenID
	for ; n.parent != nil; n = n.parent {
		tokens = append(tokens, n.via)
	}
	slices.Reverse(tokens)
	return tokens
}

// rivals returns two options that are both alive at a node, if it can two that share a next token.
func (n *node) rivals() [2]int {
	for i, a := range n.sure {
		for j, b := range n.sure[:i] {
			if a != nil && b != nil && a.Meets(b) {
				return [2]int{j, i}
			}
		}
	}
	return [2]int{int(n.configs[0].option), int(n.configs[len(n.configs)-1].option)}
}

// successors numbers the nodes in the order that they were made.
func (b *builder) successors() (edges [][]int32, number map[*node]int32) {
	edges, number = make([][]int32, len(b.nodes)), map[*node]int32{}
	for i, n := range b.nodes {
		number[n] = int32(i)
	}
	for i, n := range b.nodes {
		for _, e := range n.edges {
			if e.to != nil {
				edges[i] = append(edges[i], number[e.to])
			}
		}
	}
	return edges, number
}

// measure returns the class of a finished automaton, and its longest undecided
// lookahead or the way into a loop.
func (b *builder) measure() (Class, []grammar.TokenID, [2]int) {
	edges, number := b.successors()
	component := scc.Components(edges)
	order := make([]int, len(b.nodes))
	for i, n := range b.nodes {
		for _, e := range n.edges {
			if e.to != nil && component[number[e.to]] == component[i] {
				return Class{Strategy: Cyclic}, append(n.path(), e.token), e.to.rivals()
			}
		}
		order[component[i]] = i
	}
	depth, deepest := make([]int, len(b.nodes)), make([]edge, len(b.nodes))
	for _, i := range order {
		for _, e := range b.nodes[i].edges {
			if e.to != nil && depth[number[e.to]] >= depth[i] {
				depth[i], deepest[i] = depth[number[e.to]]+1, e
			}
		}
	}
	var tokens []grammar.TokenID
	last := b.nodes[0]
	for e := deepest[0]; e.to != nil; e = deepest[number[last]] {
		tokens, last = append(tokens, e.token), e.to
	}
	return Class{K: depth[0] + 1}, tokens, last.rivals()
}
