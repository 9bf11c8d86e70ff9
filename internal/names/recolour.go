package names

import (
	"iter"
	"slices"

	"gzl/internal/pieces"
	"gzl/internal/table"
)

// A diff sets two versions of a file side by side. From the piece first on,
// count pieces of one stand for otherCount of the other. The rest are the same.
type diff struct {
	file, other              *File
	first, count, otherCount int32
}

func diffOf(file, other *File) diff {
	a, b := file.list.Pieces, other.list.Pieces
	first := int32(0)
	for len(a) > 0 && len(b) > 0 && a[0].Body == b[0].Body {
		a, b, first = a[1:], b[1:], first+1
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1].Body == b[len(b)-1].Body {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return diff{file, other, first, int32(len(a)), int32(len(b))}
}

func (d diff) reversed() diff { return diff{d.other, d.file, d.first, d.otherCount, d.count} }

// changed returns the file's pieces that the other version lacks.
func (d diff) changed() []pieces.Piece[*part] { return d.file.list.Pieces[d.first : d.first+d.count] }

// twin returns the same name in the other version, unless its piece has changed.
func (d diff) twin(n Name) (Name, bool) {
	twin := Name{d.other, n.piece, n.index}
	if n.piece >= d.first+d.count {
		twin.piece += d.otherCount - d.count
	}
	return twin, n.piece < d.first || n.piece >= d.first+d.count
}

// colours returns those of the changed pieces.
func (d diff) colours() []Colour {
	changed := d.changed()
	if len(changed) == 0 {
		return nil
	}
	last := changed[len(changed)-1]
	return slices.Collect(d.file.colours(changed[0].Start, last.Start+last.Length))
}

// recoloured is Colouring.Since for two versions that have both been read.
func (f *File) recoloured(old *File) Range {
	d := diffOf(f, old)
	changed, shift := Range{Start: f.Text().Len()}, f.Text().Len()-old.Text().Len()
	was, now := d.reversed().colours(), d.colours()
	same := 0
	for same < min(len(was), len(now)) && was[same] == now[same] {
		same++
	}
	for _, list := range [][]Colour{was[same:], now[same:]} {
		if len(list) > 0 {
			changed.Start = min(changed.Start, list[0].Start)
		}
	}
	for len(was) > 0 && len(now) > 0 && was[len(was)-1].moved(shift) == now[len(now)-1] {
		was, now = was[:len(was)-1], now[:len(now)-1]
	}
	if len(was) > 0 {
		changed.End = was[len(was)-1].End + shift
	}
	if len(now) > 0 {
		changed.End = max(changed.End, now[len(now)-1].End)
	}
	if f.index == old.index {
		return changed
	}
	compare := func(n, twin Name) {
		if n.Style() != twin.Style() {
			changed = Range{Start: min(changed.Start, n.Range().Start), End: max(changed.End, n.Range().End)}
		}
	}
	for n, twin := range d.affected() {
		compare(n, twin)
	}
	for twin, n := range d.reversed().affected() {
		compare(n, twin)
	}
	return changed
}

// A scopedKey is a name in a scope of the index.
type scopedKey struct {
	scope *scope
	key   key
}

// affected yields the names in unchanged pieces that may mean something else in the other version, each with its twin.
func (d diff) affected() iter.Seq2[Name, Name] {
	x, keys := d.file.index, map[scopedKey]bool{}
	for id := range int32(len(x.entries)) {
		n := d.file.entryName(id)
		if !d.keepsEntry(n) {
			keys[scopedKey{n.home().scope, n.mention().key}] = true
			x.addClosedKeys(keys, n.home().scope)
		}
	}
	for i, p := range d.changed() {
		for shared, id := range p.Value.shared[1:] {
			if node := &p.Value.scopes[id]; !node.earlier || !node.later {
				s := &x.scopes[x.scopeID(d.first+int32(i), int32(1+shared))]
				s.addKeys(keys)
				x.addClosedKeys(keys, s)
			}
		}
	}
	return func(yield func(Name, Name) bool) {
		for k := range keys {
			for n := range d.file.unboundIn(k.scope, k.key) {
				if twin, ok := d.twin(n); ok && !yield(n, twin) {
					return
				}
			}
		}
	}
}

// keepsEntry reports whether a deferred mention has the same effect in both versions.
func (d diff) keepsEntry(n Name) bool {
	twin, ok := d.twin(n)
	if !ok || n.entry().declares != twin.entry().declares {
		return false
	}
	if n.part().pendingDepth(n.index) != none && n.visibleFrom()-n.Range().Start != twin.visibleFrom()-twin.Range().Start {
		return false
	}
	// Scopes are numbered by their starts, so those after the change have all moved alike.
	scope := n.entry().scope
	if scope != 0 && n.home().firstPiece >= d.first {
		scope += int32(len(d.other.index.scopes) - len(d.file.index.scopes))
	}
	return scope == twin.entry().scope
}

// addKeys adds the names that a scope declares or rebinds.
func (s *scope) addKeys(keys map[scopedKey]bool) {
	for k := range s.declared {
		keys[scopedKey{s, k}] = true
	}
	for k := range s.rebound {
		keys[scopedKey{s, k}] = true
	}
}

// addClosedKeys adds the names of a closed scope around an optional one, which sees them only while it is empty.
func (x *index) addClosedKeys(keys map[scopedKey]bool, s *scope) {
	for s.traits&table.Optional != 0 && s.parent != 0 {
		s = &x.scopes[s.parent]
		if s.traits&table.Closed != 0 {
			s.addKeys(keys)
		}
	}
}
