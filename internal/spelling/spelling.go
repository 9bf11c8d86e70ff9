// Package spelling finds the word that a mistyped or shortened one was meant to be.
package spelling

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxLength keeps the quadratic comparison cheap; nobody types a longer name by hand.
const maxLength = 64

// Closest returns the candidate nearest to word, or "" if none is a likely slip.
// Ties go to the first in byte order, so the order of candidates does not matter.
func Closest(word string, candidates iter.Seq[string]) string {
	typed := []rune(strings.ToLower(word))
	if len(typed) > maxLength {
		return ""
	}
	best, least := "", (len(typed)+1)/3
	for candidate := range candidates {
		other := []rune(strings.ToLower(candidate))
		if candidate == word || len(other) > len(typed)+least || len(other) < len(typed)-least {
			continue
		}
		if d := distance(typed, other); d < least || d == least && (best == "" || candidate < best) {
			best, least = candidate, d
		}
	}
	return best
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			replace := old[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}

// Abbreviates reports whether a name has all the characters of a query, in order and in any case.
func Abbreviates(query, name string) bool {
	for _, wanted := range query {
		wanted = unicode.ToLower(wanted)
		i := strings.IndexFunc(name, func(r rune) bool { return unicode.ToLower(r) == wanted })
		if i < 0 {
			return false
		}
		_, size := utf8.DecodeRuneInString(name[i:])
		name = name[i+size:]
	}
	return true
}
