package store

import "sync/atomic"

// A Cache is an open-addressed hash table. One writer at a time adds to it, and anyone may read it without a lock.
// The zero Cache is empty.
type Cache[V any] struct {
	slots atomic.Pointer[CacheView[V]]
	count int
}

// A CacheView is a Cache as it was at some time. An old one only lacks later values.
type CacheView[V any] []cacheSlot[V]

type cacheSlot[V any] struct {
	mark  atomic.Uint64 // the key plus one, or 0; it is stored last
	value V
}

// Len returns how many values were added. Only the writer may call it.
func (c *Cache[V]) Len() int { return c.count }

// Clear forgets every value.
func (c *Cache[V]) Clear() {
	c.slots.Store(nil)
	c.count = 0
}

// View returns the present values.
func (c *Cache[V]) View() CacheView[V] {
	if slots := c.slots.Load(); slots != nil {
		return *slots
	}
	return nil
}

// Find returns the value for a key, which never changes, or nil.
func (v CacheView[V]) Find(key Key) *V {
	for i := home(key+1, len(v)); uint(i) < uint(len(v)); i = (i + 1) & (len(v) - 1) {
		mark := Key(v[i].mark.Load())
		if mark == key+1 {
			return &v[i].value
		}
		if mark == 0 {
			break
		}
	}
	return nil
}

// Get returns the value for a key.
func (c *Cache[V]) Get(key Key) (value V, ok bool) {
	if found := c.View().Find(key); found != nil {
		return *found, true
	}
	return value, false
}

// Add adds a value unless the key has one, and returns the value that it then has.
func (c *Cache[V]) Add(key Key, value V) *V {
	slots := c.View()
	c.count++
	if 2*c.count > len(slots) {
		size := max(2*len(slots), 64)
		grown := CacheView[V](touch(make(CacheView[V], size), size))
		for i := range slots {
			if mark := slots[i].mark.Load(); mark != 0 {
				grown.put(Key(mark), slots[i].value)
			}
		}
		c.slots.Store(&grown)
		slots = grown
	}
	return slots.put(key+1, value)
}

func (v CacheView[V]) put(mark Key, value V) *V {
	i := home(mark, len(v))
	for v[i].mark.Load() != 0 && Key(v[i].mark.Load()) != mark {
		i = (i + 1) & (len(v) - 1)
	}
	if v[i].mark.Load() == 0 {
		v[i].value = value
		v[i].mark.Store(uint64(mark))
	}
	return &v[i].value
}
