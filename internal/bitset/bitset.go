// Package bitset holds sets of small numbers, such as the tokens of a grammar.
package bitset

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
)

// A Set has a bit for each number. Sets that are combined must be of one size.
type Set[T ~int | ~int32] []uint64

// Words returns the length of a set for the numbers below size.
func Words(size int) int { return (size + 63) / 64 }

// New returns an empty set for the numbers below size.
func New[T ~int | ~int32](size int) Set[T] { return make(Set[T], Words(size)) }

// NewMany returns count empty sets in one block of memory.
func NewMany[T ~int | ~int32](count, size int) []Set[T] {
	all, sets := make(Set[T], count*Words(size)), make([]Set[T], count)
	for i := range sets {
		sets[i] = slices.Clip(all.Block(i, Words(size)))
	}
	return sets
}

// Block returns one of the sets, each of width words, that lie side by side in s.
func (s Set[T]) Block(i, width int) Set[T] { return s[i*width : (i+1)*width] }

// Has reports whether t is in the set. It may be out of its range.
func (s Set[T]) Has(t T) bool { return uint(t)/64 < uint(len(s)) && s[uint(t)/64]>>(t&63)&1 != 0 }

// Add puts t in the set.
func (s Set[T]) Add(t T) { s[t>>6] |= 1 << (t & 63) }

// Remove takes t out of the set.
func (s Set[T]) Remove(t T) { s[t>>6] &^= 1 << (t & 63) }

// Empty reports whether the set has no member.
func (s Set[T]) Empty() bool { return !s.Meets(s) }

// AddAll adds the members of other, and reports whether any was new.
func (s Set[T]) AddAll(other Set[T]) (grew bool) {
	var fresh uint64
	for i, word := range other {
		fresh |= word &^ s[i]
		s[i] |= word
	}
	return fresh != 0
}

// Intersect keeps only the members of other.
func (s Set[T]) Intersect(other Set[T]) {
	for i, word := range other {
		s[i] &= word
	}
}

// AddCommon adds the members that are in both a and b, and reports whether any was new.
func (s Set[T]) AddCommon(a, b Set[T]) (grew bool) {
	for i := range s {
		word := a[i] & b[i]
		grew = grew || word&^s[i] != 0
		s[i] |= word
	}
	return grew
}

// Meets reports whether the sets share a member. Either may be nil.
func (s Set[T]) Meets(other Set[T]) bool {
	for i := range min(len(s), len(other)) {
		if s[i]&other[i] != 0 {
			return true
		}
	}
	return false
}

// CountCommon returns how many members the sets share.
func (s Set[T]) CountCommon(other Set[T]) (count int) {
	for i, word := range other {
		count += bits.OnesCount64(s[i] & word)
	}
	return count
}

// MeetsBoth reports whether the three sets share a member.
func (s Set[T]) MeetsBoth(a, b Set[T]) bool {
	for i, word := range s {
		if word&a[i]&b[i] != 0 {
			return true
		}
	}
	return false
}

// Within reports whether other has every member of s.
func (s Set[T]) Within(other Set[T]) bool {
	for i, word := range s {
		if word&^other[i] != 0 {
			return false
		}
	}
	return true
}

// Union returns the members of either set. It may return one of them.
func (s Set[T]) Union(other Set[T]) Set[T] {
	if s.Within(other) {
		return other
	}
	both := slices.Clone(s)
	both.AddAll(other)
	return both
}

// Common returns the members of both sets. It may return s.
func (s Set[T]) Common(other Set[T]) Set[T] {
	if s.Within(other) {
		return s
	}
	both := make(Set[T], len(s))
	both.AddCommon(s, other)
	return both
}

// All yields the members in order.
func (s Set[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(T(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// List returns the members in order.
func (s Set[T]) List() []T { return slices.Collect(s.All()) }

// AppendKey appends bytes that identify the set, for use in a map's key.
func (s Set[T]) AppendKey(key []byte) []byte {
	for _, word := range s {
		key = binary.LittleEndian.AppendUint64(key, word)
	}
	return key
}

// AppendKey appends bytes that identify a list of numbers, for use in a map's key.
func AppendKey[T ~int | ~int32](key []byte, numbers ...T) []byte {
	key = binary.AppendUvarint(key, uint64(len(numbers)))
	for _, n := range numbers {
		key = binary.LittleEndian.AppendUint32(key, uint32(n))
	}
	return key
}
