package names

import "hash/maphash"

// A filter is a Bloom filter of keys, with one hash. It spares most pieces a search for a name.
type filter [16]uint64

var seed = maphash.MakeSeed()

func bitOf(k key) uint64 { return maphash.String(seed, k.text) % uint64(64*len(filter{})) }

func (f *filter) add(k key) {
	bit := bitOf(k)
	f[bit/64] |= 1 << (bit % 64)
}

func (f *filter) has(bit uint64) bool { return f[bit/64]&(1<<(bit%64)) != 0 }
