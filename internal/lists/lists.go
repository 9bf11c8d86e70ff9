// Package lists has the two operations on slices that the standard library lacks.
package lists

import "slices"

// Map converts every item of a list. The result is never nil.
func Map[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// Filter returns the items that are wanted, in a new list.
func Filter[T any](list []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !wanted(item) })
}
