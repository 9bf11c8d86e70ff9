package network

import (
	"math/bits"
	"slices"

	"gzl/internal/table"
)

// A TokenSet has a bit for each token. A set is never changed once it is shared.
type TokenSet []uint64

// NewTokenSet returns an empty set.
func (n *Network) NewTokenSet() TokenSet { return make(TokenSet, n.SetWords()) }

// SetWords returns the length of a TokenSet.
func (n *Network) SetWords() int { return int(n.Stop/64 + 1) }

// Has reports whether the set holds t, which may be out of its range.
func (s TokenSet) Has(t table.TokenID) bool {
	return uint(t)/64 < uint(len(s)) && s[t/64]>>(t%64)&1 != 0
}

// Add adds a token.
func (s TokenSet) Add(t table.TokenID) { s[t/64] |= 1 << (t % 64) }

// Remove removes a token.
func (s TokenSet) Remove(t table.TokenID) { s[t/64] &^= 1 << (t % 64) }

// AddAll adds the tokens of another set.
func (s TokenSet) AddAll(other TokenSet) {
	for i, word := range other {
		s[i] |= word
	}
}

// Meets reports whether two sets have a token in common.
func (s TokenSet) Meets(other TokenSet) bool {
	for i, word := range other {
		if s[i]&word != 0 {
			return true
		}
	}
	return false
}

// CountCommon returns how many tokens two sets have in common.
func (s TokenSet) CountCommon(other TokenSet) (count int) {
	for i, word := range other {
		count += bits.OnesCount64(s[i] & word)
	}
	return count
}

// All yields the tokens in order.
func (s TokenSet) All(yield func(table.TokenID) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(table.TokenID(i*64 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}

// List returns the tokens in order.
func (s TokenSet) List() []table.TokenID { return slices.Collect(s.All) }
