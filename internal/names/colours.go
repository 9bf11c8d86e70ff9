package names

import (
	"iter"

	"gzl/internal/pieces"
	"gzl/internal/runtime/output"
	"gzl/parser"
)

// A Colour is the style that a name has from its declaration.
type Colour struct {
	Range
	Style parser.StyleID
}

func (c Colour) moved(by int) Colour {
	return Colour{Range{Start: c.Start + by, End: c.End + by}, c.Style}
}

// Over returns the style of a name that syntax alone gives another. A variable that is called stays a function.
func (c Colour) Over(syntactic parser.StyleID) parser.StyleID {
	styles := output.Styles()
	if kind := styles[c.Style].Type; styles[syntactic].Type == "function" && (kind == "variable" || kind == "parameter") {
		return syntactic
	}
	return c.Style
}

// A Colouring is the colours that names give a text. The zero Colouring has none.
type Colouring struct {
	file *File
	text pieces.Text

	// If the file is an earlier version, only the names in the two ends of the text that are still the same count.
	stale          bool
	prefix, suffix int
}

// Colouring returns the colours of the file's text.
func (f *File) Colouring() Colouring {
	return Colouring{file: f, text: f.Text(), prefix: f.Text().Len(), suffix: f.Text().Len()}
}

// ColouringOf returns the colours that an edit has left, with no parsing. The File may be nil.
func (f *File) ColouringOf(edited pieces.Text) Colouring {
	if f == nil {
		return Colouring{}
	}
	prefix, suffix := pieces.Unchanged(f.Text(), edited)
	return Colouring{f, edited, true, prefix, suffix}
}

// IsZero reports whether this is the zero Colouring.
func (c Colouring) IsZero() bool { return c.file == nil }

// Within yields the colours of the names that touch a range of bytes, in order.
func (c Colouring) Within(start, end int) iter.Seq[Colour] {
	if !c.stale {
		return c.file.colours(start, end)
	}
	return func(yield func(Colour) bool) {
		for colour := range c.file.colours(start, min(end, c.prefix)) {
			if colour.End <= c.prefix && !yield(colour) {
				return
			}
		}
		shift, kept := c.text.Len()-c.file.Text().Len(), c.file.Text().Len()-c.suffix
		for colour := range c.file.colours(max(start-shift, kept), end-shift) {
			if colour.Start >= kept && !yield(colour.moved(shift)) {
				return
			}
		}
	}
}

// Since returns the range of a text, of some length, outside which names have the colours that they had in an
// earlier version, though an edit may have moved them. If no colour has changed, Start is the length, or End is 0.
func (c Colouring) Since(old Colouring, length int) Range {
	switch {
	case c.file == nil && old.file == nil:
		return Range{Start: length, End: 0}
	case c.file != nil && old.file != nil && !c.stale && !old.stale:
		return c.file.recoloured(old.file)
	case c.file != old.file:
		return Range{Start: 0, End: length}
	}
	// A name that an edit has cut into has lost its colour.
	start, kept := min(c.prefix, old.prefix), c.file.Text().Len()-min(c.suffix, old.suffix)
	if n, ok := c.file.At(start); ok {
		start = n.Range().Start
	}
	if n, ok := c.file.At(kept); ok {
		kept = n.Range().End
	}
	return Range{Start: start, End: kept + length - c.file.Text().Len()}
}

// colours yields those of the names that touch a range of bytes, in order.
func (f *File) colours(start, end int) iter.Seq[Colour] {
	return func(yield func(Colour) bool) {
		for n := range f.within(start, end) {
			if style := n.Style(); style != 0 && !yield(Colour{n.Range(), style}) {
				return
			}
		}
	}
}
