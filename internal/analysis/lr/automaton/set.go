package automaton

import (
	"encoding/binary"
	"math/bits"
)

// A Set holds small numbers, usually tokens. Sets that meet in one operation have the same size.
type Set []uint64

// NewSet returns an empty set for the numbers below size.
func NewSet(size int) Set { return make(Set, words(size)) }

// NewSets returns count empty sets in one block of memory.
func NewSets(count, size int) []Set {
	n := words(size)
	block, sets := make(Set, count*n), make([]Set, count)
	for i := range sets {
		sets[i] = block[i*n : (i+1)*n : (i+1)*n]
	}
	return sets
}

func words(size int) int { return (size + 63) / 64 }

// Add puts n in the set.
func (s Set) Add(n int) { s[n>>6] |= 1 << (n & 63) }

// Remove takes n out of the set.
func (s Set) Remove(n int) { s[n>>6] &^= 1 << (n & 63) }

// Has reports whether n is in the set.
func (s Set) Has(n int) bool { return s[n>>6]&(1<<(n&63)) != 0 }

// Union adds the members of other, and reports whether any was new.
func (s Set) Union(other Set) bool {
	var fresh uint64
	for i, word := range other {
		fresh |= word &^ s[i]
		s[i] |= word
	}
	return fresh != 0
}

// Intersect keeps only the members of other.
func (s Set) Intersect(other Set) {
	for i, word := range other {
		s[i] &= word
	}
}

// Meets reports whether the sets have a member in common.
func (s Set) Meets(other Set) bool {
	for i, word := range other {
		if s[i]&word != 0 {
			return true
		}
	}
	return false
}

// Empty reports whether the set has no member.
func (s Set) Empty() bool { return !s.Meets(s) }

// All yields the members in order.
func (s Set) All(yield func(int) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(i<<6 + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

// AppendKey appends bytes that identify the set, for use in a map's key.
func (s Set) AppendKey(key []byte) []byte {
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

// A queue is a work list that holds each number at most once at a time.
type queue[T ~int | ~int32] struct {
	list    []T
	waiting []bool
}

func (q *queue[T]) push(n T) {
	for int(n) >= len(q.waiting) {
		q.waiting = append(q.waiting, false)
	}
	if !q.waiting[n] {
		q.waiting[n] = true
		q.list = append(q.list, n)
	}
}

// drain yields the numbers in order, those pushed meanwhile included.
func (q *queue[T]) drain(yield func(T) bool) {
	for len(q.list) > 0 {
		n := q.list[0]
		q.list, q.waiting[n] = q.list[1:], false
		if !yield(n) {
			return
		}
	}
}
