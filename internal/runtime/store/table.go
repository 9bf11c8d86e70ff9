// Package store holds what the runtime works out on demand. A first parse makes
// tens of thousands of small entries and frees none, and with Go's maps and
// allocator it takes half as long again.
package store

import "math/bits"

// A Key is a pair of numbers, or a hash of more. It is never all ones.
type Key uint64

// Pair returns the key that stands for two numbers and no others.
func Pair[A, B ~int32 | ~uint32](a A, b B) Key { return Key(uint32(a))<<32 | Key(uint32(b)) }

// spread is 2^64 over the golden ratio.
const spread = 0x9e3779b97f4a7c15

// With returns a hash of k and one more value.
func (k Key) With(value Key) Key {
	high, low := bits.Mul64(uint64(k^value)+spread, spread)
	return Key(high^low) >> 1
}

// Hash returns a hash of k and a list.
func Hash[T ~int32 | ~uint32 | ~uint64](k Key, list []T) Key {
	for _, n := range list {
		k = k.With(Key(n))
	}
	return k.With(Key(len(list)))
}

// A Table is an open-addressed hash table. The zero Table is empty.
type Table[V any] struct {
	slots []slot[V]
	count int
}

type slot[V any] struct {
	mark  Key // the key plus one, or 0
	value V
}

// Len returns how many values were added.
func (t *Table[V]) Len() int { return t.count }

// home returns where the search for a mark starts among some slots.
func home(mark Key, slots int) int { return int(uint64(mark)*spread>>32) & (slots - 1) }

// Get returns the value for a key that is not a hash.
func (t *Table[V]) Get(key Key) (V, bool) { return t.Find(key, nil) }

// Find returns the value for a hash that same accepts.
func (t *Table[V]) Find(key Key, same func(V) bool) (value V, ok bool) {
	if t.count == 0 {
		return value, false
	}
	for i := home(key+1, len(t.slots)); t.slots[i].mark != 0; i = (i + 1) & (len(t.slots) - 1) {
		if s := &t.slots[i]; s.mark == key+1 && (same == nil || same(s.value)) {
			return s.value, true
		}
	}
	return value, false
}

// Add adds a value that Get or Find did not find, and returns it.
func (t *Table[V]) Add(key Key, value V) V {
	t.count++
	if 3*t.count > 2*len(t.slots) {
		old := t.slots
		size := max(2*len(old), 64)
		t.slots = touch(make([]slot[V], size), size)
		for _, s := range old {
			if s.mark != 0 {
				t.put(s)
			}
		}
	}
	t.put(slot[V]{key + 1, value})
	return value
}

func (t *Table[V]) put(s slot[V]) {
	i := home(s.mark, len(t.slots))
	for t.slots[i].mark != 0 {
		i = (i + 1) & (len(t.slots) - 1)
	}
	t.slots[i] = s
}

// Bit returns 1 for true and 0 for false.
func Bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
