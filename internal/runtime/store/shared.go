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

// A Cache maps keys to numbers. One writer at a time adds to it, and anyone may read it without a lock.
type Cache struct {
	slots atomic.Pointer[[]cacheSlot]
	count int
}

type cacheSlot struct {
	mark  atomic.Uint64 // the key plus one, or 0
	value uint32
}

// Len returns how many values were added. Only the writer may call it.
func (c *Cache) Len() int { return c.count }

// Clear forgets every value.
func (c *Cache) Clear() {
	c.slots.Store(nil)
	c.count = 0
}

// Get returns the value for a key.
func (c *Cache) Get(key Key) (uint32, bool) {
	slots := c.slots.Load()
	if slots == nil {
		return 0, false
	}
	slot, found := probe(*slots, key+1)
	if !found {
		return 0, false
	}
	return slot.value, true
}

// probe returns the slot that has a mark, or else the empty one where it belongs.
func probe(slots []cacheSlot, mark Key) (slot *cacheSlot, found bool) {
	for i := home(mark, len(slots)); ; i = (i + 1) & (len(slots) - 1) {
		switch Key(slots[i].mark.Load()) {
		case mark:
			return &slots[i], true
		case 0:
			return &slots[i], false
		}
	}
}

// Add adds a value unless the key has one, and returns it.
func (c *Cache) Add(key Key, value uint32) uint32 {
	var slots []cacheSlot
	if current := c.slots.Load(); current != nil {
		slots = *current
	}
	c.count++
	if isFull(c.count, len(slots)) {
		grown := make([]cacheSlot, max(2*len(slots), 64))
		for i := range slots {
			if mark := slots[i].mark.Load(); mark != 0 {
				put(grown, Key(mark), slots[i].value)
			}
		}
		c.slots.Store(&grown)
		slots = grown
	}
	put(slots, key+1, value)
	return value
}

func put(slots []cacheSlot, mark Key, value uint32) {
	if slot, found := probe(slots, mark); !found {
		slot.value = value
		slot.mark.Store(uint64(mark))
	}
}
