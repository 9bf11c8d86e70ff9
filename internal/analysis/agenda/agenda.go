// Package agenda is the priority queue of best-first searches.
package agenda

import "container/heap"

// A Queue hands out values cheapest first, and in the order added at equal cost.
type Queue[T any] struct {
	entries entries[T]
	added   int
}

// Add queues a value.
func (a *Queue[T]) Add(cost int, value T) {
	a.added++
	heap.Push(&a.entries, entry[T]{cost, a.added, value})
}

// Drain yields the values with their costs, those added meanwhile included.
func (a *Queue[T]) Drain(yield func(int, T) bool) {
	for len(a.entries) > 0 {
		if e := heap.Pop(&a.entries).(entry[T]); !yield(e.cost, e.value) {
			return
		}
	}
}

type entry[T any] struct {
	cost, order int
	value       T
}

type entries[T any] []entry[T]

func (e entries[T]) Len() int      { return len(e) }
func (e entries[T]) Swap(i, j int) { e[i], e[j] = e[j], e[i] }
func (e entries[T]) Less(i, j int) bool {
	return e[i].cost < e[j].cost || e[i].cost == e[j].cost && e[i].order < e[j].order
}
func (e *entries[T]) Push(x any) { *e = append(*e, x.(entry[T])) }
func (e *entries[T]) Pop() any {
	last := (*e)[len(*e)-1]
	*e = (*e)[:len(*e)-1]
	return last
}
