package lazy

import "sync"

// A Map works out the value for each key once, when it is first wanted. It is safe for concurrent use.
// The zero Map is empty.
type Map[K comparable, V any] struct{ entries sync.Map }

type entry[V any] struct {
	once  sync.Once
	value V
	err   error
}

// Get returns what build returned on the first call for a key. Other calls wait for that one.
func (m *Map[K, V]) Get(key K, build func() (V, error)) (V, error) {
	known, ok := m.entries.Load(key)
	if !ok {
		known, _ = m.entries.LoadOrStore(key, new(entry[V]))
	}
	e := known.(*entry[V])
	e.once.Do(func() { e.value, e.err = build() })
	return e.value, e.err
}

// Clear forgets every value.
func (m *Map[K, V]) Clear() { m.entries.Clear() }
