package names

import (
	"iter"
	"slices"

	"gzl/internal/pieces"
	"gzl/internal/runtime/output"
	"gzl/parser"
)

// A Colour is the style that a name has from its declaration.
type Colour struct {
	Range
	Style parser.StyleID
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
			if colour.Start >= kept && !yield(Colour{Range{Start: colour.Start + shift, End: colour.End + shift}, colour.Style}) {
				return
			}
		}
	}
}

// Since returns where the colours of a text of some length may differ from those of an earlier version: from the
// first difference when the texts are laid side by side at their starts, to the last when they are at their ends.
// If there is none, Start is the length, or End is 0.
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

// recoloured is Colouring.Since for two versions that have both been read.
func (f *File) recoloured(old *File) Range {
	was, now, first := f.changed(old)
	changed := Range{Start: f.Text().Len()}
	if len(now)+len(was) == 0 {
		return changed
	}
	a, b := slices.Collect(old.colours(extent(was))), slices.Collect(f.colours(extent(now)))
	shift := f.Text().Len() - old.Text().Len()
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	for _, list := range [][]Colour{a[same:], b[same:]} {
		if len(list) > 0 {
			changed.Start = min(changed.Start, list[0].Start)
		}
	}
	for ; len(a) > 0 && len(b) > 0; a, b = a[:len(a)-1], b[:len(b)-1] {
		if x, y := a[len(a)-1], b[len(b)-1]; x.Style != y.Style || x.Start+shift != y.Start || x.End+shift != y.End {
			break
		}
	}
	if len(a) > 0 {
		changed.End = a[len(a)-1].End + shift
	}
	if len(b) > 0 {
		changed.End = max(changed.End, b[len(b)-1].End)
	}
	if f.index != old.index {
		f.widenByIndex(old, first, len(was), len(now), &changed)
	}
	return changed
}

func extent(list []pieces.Piece[*part]) (start, end int) {
	if len(list) == 0 {
		return 0, -1
	}
	last := list[len(list)-1]
	return list[0].Start, last.Start + last.Length
}

// widenByIndex adds the names in unchanged pieces whose colour has changed with the index. From the
// piece first on, so many pieces of the earlier version have been replaced by so many of f.
func (f *File) widenByIndex(old *File, first, was, now int, changed *Range) {
	compare := func(n Name, other *File, count, otherCount int) {
		twin := Name{other, n.piece, n.index}
		if int(n.piece) >= first+count {
			twin.piece += int32(otherCount - count)
		} else if int(n.piece) >= first {
			return
		}
		if n.Style() == twin.Style() {
			return
		}
		if other == f {
			n = twin
		}
		changed.Start, changed.End = min(changed.Start, n.Range().Start), max(changed.End, n.Range().End)
	}
	for n := range old.affectedBy(first, was) {
		compare(n, f, was, now)
	}
	for n := range f.affectedBy(first, now) {
		compare(n, old, now, was)
	}
}

// affectedBy yields the mentions whose meaning may depend on some pieces: those of
// the names that the pieces defer or that are not yet visible before them, and of all the names in a scope that begins or ends in them.
func (f *File) affectedBy(first, count int) iter.Seq[Name] {
	type suspect struct {
		scope *scope
		key   key
	}
	suspects := map[suspect]bool{}
	for piece, p := range f.list.Pieces[:first] {
		for _, d := range p.Value.pending {
			n := Name{f, int32(piece), d.mention}
			if n.mention().deferred != none && n.visibleFrom() >= f.list.Pieces[first-1].Start {
				suspects[suspect{n.home().scope, n.mention().key}] = true
			}
		}
	}
	for piece := int32(first); piece < int32(first+count); piece++ {
		p := f.list.Pieces[piece].Value
		for _, id := range p.deferred {
			n := Name{f, piece, id}
			suspects[suspect{n.home().scope, n.mention().key}] = true
		}
		for shared := 1; shared < len(p.shared); shared++ {
			s := &f.index.scopes[f.index.scopeID(piece, int32(shared))]
			if s.firstPiece != piece && s.lastPiece != piece {
				continue
			}
			for k := range s.declared {
				suspects[suspect{s, k}] = true
			}
			for k := range s.rebound {
				suspects[suspect{s, k}] = true
			}
		}
	}
	return func(yield func(Name) bool) {
		for s := range suspects {
			for n := range f.unboundIn(s.scope, s.key) {
				if !yield(n) {
					return
				}
			}
		}
	}
}
