package network

import (
	"gzl/internal/bitset"
	"gzl/internal/table"
)

// A TokenSet has a bit for each token. A set is never changed once it is shared.
type TokenSet = bitset.Set[table.TokenID]

// NewTokenSet returns an empty set.
func (n *Network) NewTokenSet() TokenSet { return make(TokenSet, n.SetWords()) }

// SetWords returns the length of a TokenSet.
func (n *Network) SetWords() int { return bitset.Words(int(n.Stop) + 1) }
