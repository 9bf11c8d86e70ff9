package store

import "sync/atomic"

// A List only grows. One writer at a time adds to it, and anyone may read it without a lock.
//
// A reader works on a View. When the list outgrows its array it moves to another, so
// an old view lacks later items and later changes, but never holds a wrong value.
type List[T any] struct {
	items []T
	view  atomic.Pointer[[]T]
}

// Reserve makes room for n items. Room that is not used is never touched.
func (l *List[T]) Reserve(n int) {
	if n > cap(l.items) {
		l.items = append(make([]T, 0, n), l.items...)
		all := l.items[:n]
		l.view.Store(&all)
	}
}

// View returns the items, followed by zero values.
func (l *List[T]) View() []T { return *l.view.Load() }

// Len returns the number of items. Only the writer may call it.
func (l *List[T]) Len() int { return len(l.items) }

// Grow makes room for n more items.
func (l *List[T]) Grow(n int) {
	if len(l.items)+n > cap(l.items) {
		l.Reserve(2*len(l.items) + n)
	}
}

// Extend adds n zero values, and returns the index of the first.
func (l *List[T]) Extend(n int) int {
	first := len(l.items)
	l.Grow(n)
	l.items = l.items[:first+n]
	return first
}

// Add adds an item and returns its index. Readers must learn the index through an atomic store.
func (l *List[T]) Add(item T) int {
	i := l.Extend(1)
	l.items[i] = item
	return i
}

// Entry returns an item of a view that the writer changes by atomic stores, or 0 if the view is too old to have it.
func Entry(view []uint32, i uint32) uint32 {
	if uint(i) < uint(len(view)) {
		return atomic.LoadUint32(&view[i])
	}
	return 0
}
