// Package scc finds strongly connected components (Tarjan 1972).
package scc

// Components numbers the nodes of a graph, given as each node's successors. Two
// nodes share a number when each reaches the other, and no edge leads to a higher number.
func Components(edges [][]int32) []int32 {
	const open = -1
	component := make([]int32, len(edges))
	reached := make([]int32, len(edges)) // when, from 1
	var stack []int32
	var clock, count int32
	var visit func(node int32) int32
	visit = func(node int32) int32 {
		clock++
		reached[node], component[node] = clock, open
		low, base := clock, len(stack)
		stack = append(stack, node)
		for _, next := range edges[node] {
			if reached[next] == 0 {
				low = min(low, visit(next))
			} else if component[next] == open {
				low = min(low, reached[next])
			}
		}
		if low == reached[node] {
			for _, member := range stack[base:] {
				component[member] = count
			}
			stack = stack[:base]
			count++
		}
		return low
	}
	for node := range edges {
		if reached[node] == 0 {
			visit(int32(node))
		}
	}
	return component
}
