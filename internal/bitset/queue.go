package bitset

// A Queue is a work list that holds each number at most once at a time.
type Queue[T ~int | ~int32] struct {
	list    []T
	waiting []bool
}

// Push adds a number, unless it is waiting already.
func (q *Queue[T]) Push(n T) {
	for int(n) >= len(q.waiting) {
		q.waiting = append(q.waiting, false)
	}
	if !q.waiting[n] {
		q.waiting[n] = true
		q.list = append(q.list, n)
	}
}

// Drain yields the numbers in order, those pushed meanwhile included.
func (q *Queue[T]) Drain(yield func(T) bool) {
	for len(q.list) > 0 {
		n := q.list[0]
		q.list, q.waiting[n] = q.list[1:], false
		if !yield(n) {
			return
		}
	}
}
