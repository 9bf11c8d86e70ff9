// Package tokenset holds sets of one grammar's tokens.
package tokenset

import (
	"iter"
	"math/bits"
	"slices"

	"gzl/internal/analysis/grammar"
)

// A Set has a bit for each token. Sets that are combined must be of one grammar.
type Set []uint64

// New returns an empty set for a grammar.
func New(g *grammar.Grammar) Set { return make(Set, len(g.Tokens)/64+1) }

// Has reports whether t is in the set.
func (s Set) Has(t grammar.TokenID) bool { return s[t>>6]&(1<<(t&63)) != 0 }

// Add puts t in the set.
func (s Set) Add(t grammar.TokenID) { s[t>>6] |= 1 << (t & 63) }

// Remove takes t out of the set.
func (s Set) Remove(t grammar.TokenID) { s[t>>6] &^= 1 << (t & 63) }

// Empty reports whether the set has no token.
func (s Set) Empty() bool { return !s.Meets(s) }

// AddAll adds the tokens of other, and reports whether any was new.
func (s Set) AddAll(other Set) (grew bool) { return s.AddCommon(other, other) }

// AddCommon adds the tokens that are in both a and b, and reports whether any was new.
func (s Set) AddCommon(a, b Set) (grew bool) {
	for i := range s {
		word := a[i] & b[i]
		grew = grew || word&^s[i] != 0
		s[i] |= word
	}
	return grew
}

// Meets reports whether the sets share a token.
func (s Set) Meets(other Set) bool { return s.MeetsBoth(other, other) }

// MeetsBoth reports whether the three sets share a token.
func (s Set) MeetsBoth(a, b Set) bool {
	for i, word := range s {
		if word&a[i]&b[i] != 0 {
			return true
		}
	}
	return false
}

// Within reports whether other has every token of s.
func (s Set) Within(other Set) bool {
	for i, word := range s {
		if word&^other[i] != 0 {
			return false
		}
	}
	return true
}

// Union returns the tokens of either set. It may return one of them.
func (s Set) Union(other Set) Set {
	if s.Within(other) {
		return other
	}
	both := slices.Clone(s)
	both.AddAll(other)
	return both
}

// Common returns the tokens of both sets. It may return s.
func (s Set) Common(other Set) Set {
	if s.Within(other) {
		return s
	}
	both := make(Set, len(s))
	both.AddCommon(s, other)
	return both
}

// All yields the tokens in order.
func (s Set) All() iter.Seq[grammar.TokenID] {
	return func(yield func(grammar.TokenID) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(grammar.TokenID(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
