package pieces

import (
	"bytes"
	"slices"
)

// A Text is one version of a text. It never changes, and need not lie in one piece of memory, so an edit need not copy it.
type Text interface {
	Len() int
	// Slice returns a range of bytes, clamped to the text. The caller must not change them.
	Slice(start, end int) []byte
	// Shared returns how many bytes, at the start and at the end, are known without looking to be those of another version.
	Shared(other Text) (prefix, suffix int)
}

// Bytes is a Text in one piece of memory.
type Bytes []byte

// Len is that of [Text].
func (b Bytes) Len() int { return len(b) }

// Slice is that of [Text].
func (b Bytes) Slice(start, end int) []byte {
	end = max(min(end, len(b)), 0)
	return b[max(min(start, end), 0):end]
}

// Shared is that of [Text].
func (Bytes) Shared(Text) (prefix, suffix int) { return 0, 0 }

// Replace returns a text with a range replaced, which shares the rest.
func Replace(text Text, at Range, with []byte) Text { return &replaced{text, at, with} }

type replaced struct {
	base Text
	at   Range
	with Bytes
}

func (r *replaced) Len() int { return r.base.Len() + r.growth() }

func (r *replaced) growth() int { return len(r.with) - (r.at.End - r.at.Start) }

func (r *replaced) Slice(start, end int) []byte {
	return slices.Concat(
		r.base.Slice(start, min(end, r.at.Start)),
		r.with.Slice(start-r.at.Start, end-r.at.Start),
		r.base.Slice(max(start-r.growth(), r.at.End), end-r.growth()))
}

func (r *replaced) Shared(other Text) (prefix, suffix int) {
	prefix, suffix = r.base.Shared(other)
	if prefix == r.base.Len() && prefix == other.Len() {
		suffix = prefix
	}
	return min(prefix, r.at.Start), min(suffix, r.base.Len()-r.at.End)
}

// Unchanged returns how many bytes two versions share at their starts, and then at their ends.
func Unchanged(old, text Text) (prefix, suffix int) {
	prefix, suffix = text.Shared(old)
	suffix = min(suffix, old.Len()-prefix, text.Len()-prefix)
	a, b := old.Slice(prefix, old.Len()-suffix), text.Slice(prefix, text.Len()-suffix)
	more := commonPrefix(a, b)
	return prefix + more, suffix + commonSuffix(a[more:], b[more:])
}

// block is how many bytes are compared at once.
const block = 1 << 10

func commonPrefix(a, b []byte) (n int) {
	most := min(len(a), len(b))
	for n+block <= most && bytes.Equal(a[n:n+block], b[n:n+block]) {
		n += block
	}
	for n < most && a[n] == b[n] {
		n++
	}
	return n
}

func commonSuffix(a, b []byte) (n int) {
	most := min(len(a), len(b))
	a, b = a[len(a)-most:], b[len(b)-most:]
	for n+block <= most && bytes.Equal(a[most-n-block:most-n], b[most-n-block:most-n]) {
		n += block
	}
	for n < most && a[most-n-1] == b[most-n-1] {
		n++
	}
	return n
}
