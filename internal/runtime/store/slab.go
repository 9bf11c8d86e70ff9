package store

// A Slab hands out values from blocks, which are freed together. The zero Slab is ready.
type Slab[T any] struct {
	free []T
	size int
}

// maxBlock is the most values that a block is made for. Blocks start small, for small grammars.
const maxBlock = 512

// Make returns n zero values.
func (s *Slab[T]) Make(n int) []T {
	if n > len(s.free) {
		s.size = min(2*s.size+16, maxBlock)
		s.free = make([]T, max(n, s.size))
	}
	made := s.free[:n:n]
	s.free = s.free[n:]
	return made
}

// New returns a pointer to a copy of value.
func (s *Slab[T]) New(value T) *T {
	made := &s.Make(1)[0]
	*made = value
	return made
}

// Clone returns a copy of a list.
func (s *Slab[T]) Clone(list []T) []T { return append(s.Make(len(list))[:0], list...) }

// Extend adds n zero values to a list that is never shortened. It doubles the
// capacity, where append would copy a long list five times over.
func Extend[T any](list []T, n int) []T {
	if cap(list)-len(list) < n {
		list = append(make([]T, 0, 2*len(list)+n), list...)
	}
	return touch(list[:len(list)+n], n)
}

// touch writes the last n values of a list. Fresh memory that is read before it is written faults twice.
func touch[T any](list []T, n int) []T {
	clear(list[len(list)-n:])
	return list
}

// Append is append by way of Extend.
func Append[T any](list []T, value T) []T {
	list = Extend(list, 1)
	list[len(list)-1] = value
	return list
}
