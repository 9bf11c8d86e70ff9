package names

import "hash/maphash"

// A filter is a set of keys that may seem to hold others too. It spares most pieces a search for a name.
type filter [16]uint64

var seed = maphash.MakeSeed()

func (f *filter) add(k key) {
	bit := maphash.String(seed, k.text) % uint64(64*len(f))
	f[bit/64] |= 1 << (bit % 64)
}

func (f *filter) meets(other *filter) bool {
	for i := range f {
		if f[i]&other[i] != 0 {
			return true
		}
	}
	return false
}
