package ide

import (
	"context"
	"slices"
	"unicode"

	"gzl/highlight"
	"gzl/parser"
)

// Bounds on the search for a hidden token: the length of a sign, and how far past it its error may be.
const (
	maxSignBytes  = 4
	maxErrorBytes = 200
)

// HiddenToken looks for a syntax error that comes from reading the sign at an offset as one token, as `>>` is in `f<A<B>>()`.
// If parting the sign cures the error, it returns where to part it.
func HiddenToken(ctx context.Context, doc *highlight.Document, offset int) (split int, ok bool) {
	errors, _ := doc.Errors(ctx)
	if !slices.ContainsFunc(errors, func(e *parser.Error) bool {
		return offset-maxSignBytes <= int(e.Start) && int(e.Start) < offset+maxErrorBytes
	}) {
		return 0, false
	}
	text := doc.Text()
	isSign := func(at int) bool {
		return 0 <= at && at < len(text) && text[at] < unicode.MaxASCII && (unicode.IsPunct(rune(text[at])) || unicode.IsSymbol(rune(text[at])))
	}
	for _, split := range []int{offset + 1, offset, offset + 2, offset - 1} {
		if !isSign(split-1) || !isSign(split) {
			continue
		}
		parted := doc.Snapshot()
		parted.Edit(split, split, []byte(" "))
		if left, err := parted.Errors(ctx); err == nil && len(left) < len(errors) {
			return split, true
		}
	}
	return 0, false
}
