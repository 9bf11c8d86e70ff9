// Package spare keeps buffers between uses. Most files are smaller than the
// buffers that they pass through, so making those anew would outweigh the parse.
package spare

import "sync"

// maxLength is the longest buffer that is kept. Only an unusual input needs more.
const maxLength = 256 << 10

// A Pool is safe for concurrent use. The zero Pool is empty.
type Pool[T any] struct{ pool sync.Pool }

// Get returns an empty list, with room if the pool has one.
func (p *Pool[T]) Get() []T {
	if list, ok := p.pool.Get().(*[]T); ok {
		return *list
	}
	return nil
}

// Put takes a list away from its owner.
func (p *Pool[T]) Put(owned *[]T) {
	if list := (*owned)[:0]; cap(list) > 0 && cap(list) <= maxLength {
		p.pool.Put(&list)
	}
	*owned = nil
}
