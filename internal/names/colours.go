package names

import (
	"iter"
	"slices"

	"gzl/internal/pieces"
	"gzl/parser"
)

// A Colour is the style that a name has from its declaration.
type Colour struct {
	Range
	Style parser.StyleID
}

// Colours yields those of the names that touch a range of bytes, in order.
func (f *File) Colours(start, end int) iter.Seq[Colour] {
	return func(yield func(Colour) bool) {
		for n := range f.within(start, end) {
			if style := n.Style(); style != 0 && !yield(Colour{n.Range(), style}) {
				return
			}
		}
	}
}

// Recoloured returns where the colours differ from those of an earlier version: from the first difference
// when the texts are laid side by side at their starts, to the last when they are at their ends.
// If there is none, Start is the length of the text, or End is 0.
func (f *File) Recoloured(old *File) Range {
	was, now := differing(old, f)
	changed := Range{Start: len(f.Text())}
	if len(now)+len(was) == 0 {
		return changed
	}
	a, b := slices.Collect(old.Colours(extent(was))), slices.Collect(f.Colours(extent(now)))
	shift := len(f.Text()) - len(old.Text())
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
		f.widenByGlobals(old, was, now, &changed)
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

// widenByGlobals adds the names in unchanged pieces whose colour a change in the file's scope has changed.
func (f *File) widenByGlobals(old *File, was, now []pieces.Piece[*part], changed *Range) {
	var mask filter
	keys := map[key]bool{}
	for _, m := range slices.Concat(globalsOf(was), globalsOf(now)) {
		keys[m.key] = true
		mask.add(m.key)
	}
	for i, p := range f.list.Pieces {
		before := i
		if i >= len(old.list.Pieces) || old.list.Pieces[i].Body != p.Body {
			before += len(old.list.Pieces) - len(f.list.Pieces)
		}
		if before < 0 || old.list.Pieces[before].Body != p.Body || !p.Value.free.meets(&mask) {
			continue
		}
		for id := range p.Value.mentions {
			n, m := Name{f, int32(i), int32(id)}, &p.Value.mentions[id]
			if m.target == unbound && keys[m.key] && n.Style() != (Name{old, int32(before), int32(id)}).Style() {
				changed.Start, changed.End = min(changed.Start, n.Range().Start), max(changed.End, n.Range().End)
			}
		}
	}
}
