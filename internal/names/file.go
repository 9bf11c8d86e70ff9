package names

import (
	"context"
	"iter"
	"slices"
	"sort"

	"gzl/internal/pieces"
	"gzl/internal/runtime/engine"
	"gzl/internal/table"
)

// A File is the names of one text. It never changes.
type File struct {
	lang *Language
	list *pieces.List[*part]

	// The globals of all pieces are numbered in order. An edit that leaves them as they were keeps the index.
	counts []int32 // by piece: how many come before it
	index  *index
}

type index struct{ declared map[key][]int32 }

// Read returns the names of a text, which it keeps. It fails only if ctx ends.
func (l *Language) Read(ctx context.Context, text []byte) (*File, error) {
	return l.Update(ctx, nil, text, pieces.Unlimited)
}

// Update is Read that reuses what it can of an earlier version, which may be nil.
// It fails with [pieces.ErrBudget] if it must parse more than budget bytes.
func (l *Language) Update(ctx context.Context, old *File, text []byte, budget int) (*File, error) {
	if old == nil || old.lang != l {
		old = &File{}
	}
	list, err := l.cutter.Update(ctx, old.list, text, budget)
	if err != nil {
		return nil, err
	}
	if list == old.list {
		return old, nil
	}
	f := &File{lang: l, list: list, counts: make([]int32, len(list.Pieces))}
	for i, p := range list.Pieces[:len(list.Pieces)-1] {
		f.counts[i+1] = f.counts[i] + int32(len(p.Value.globals))
	}
	if old.list != nil && sameGlobals(differing(old, f)) {
		f.index = old.index
	} else {
		f.buildIndex()
	}
	return f, nil
}

// differing returns the pieces of two files without those that they share at both ends.
func differing(old, f *File) (was, now []pieces.Piece[*part]) {
	was, now = old.list.Pieces, f.list.Pieces
	for len(was) > 0 && len(now) > 0 && was[0].Body == now[0].Body {
		was, now = was[1:], now[1:]
	}
	for len(was) > 0 && len(now) > 0 && was[len(was)-1].Body == now[len(now)-1].Body {
		was, now = was[:len(was)-1], now[:len(now)-1]
	}
	return was, now
}

func globalsOf(list []pieces.Piece[*part]) (all []*mention) {
	for _, p := range list {
		for _, id := range p.Value.globals {
			all = append(all, &p.Value.mentions[id])
		}
	}
	return all
}

func sameGlobals(was, now []pieces.Piece[*part]) bool {
	return slices.EqualFunc(globalsOf(was), globalsOf(now), func(a, b *mention) bool { return a.key == b.key && a.rule == b.rule })
}

func (f *File) buildIndex() {
	declared := make(map[key][]int32, f.counts[len(f.counts)-1])
	for i, m := range globalsOf(f.list.Pieces) {
		if earlier := declared[m.key]; len(earlier) == 0 || !f.lang.rules[m.rule].has(table.Assigns|table.Implicit) {
			declared[m.key] = append(earlier, int32(i))
		}
	}
	f.index = &index{declared}
}

// Text returns the file's text. The caller must not change it.
func (f *File) Text() []byte { return f.list.Text }

// Parsed returns how many bytes were parsed to make the File.
func (f *File) Parsed() int { return f.list.Parsed }

// CheckpointBefore is [pieces.List.CheckpointBefore].
func (f *File) CheckpointBefore(offset int) (*engine.Checkpoint, int) {
	return f.list.CheckpointBefore(offset)
}

// global returns a mention in the file's scope by its number.
func (f *File) global(number int32) Name {
	piece := sort.Search(len(f.counts), func(i int) bool { return f.counts[i] > number }) - 1
	return Name{f, int32(piece), f.list.Pieces[piece].Value.globals[number-f.counts[piece]]}
}

// lookUp returns the declaration in the file's scope that a name means at an offset.
func (f *File) lookUp(k key, at int) (Name, bool) {
	number := f.lang.visible(f.index.declared[k], at, func(number int32) (*mention, int) {
		n := f.global(number)
		return n.mention(), n.base()
	})
	if number == unbound {
		return Name{}, false
	}
	return f.global(number), true
}

// All yields every declaration and use, in order.
func (f *File) All() iter.Seq[Name] {
	return func(yield func(Name) bool) {
		for n := range f.within(0, len(f.Text())) {
			if !n.rule().has(table.Unsure) && !yield(n) {
				return
			}
		}
	}
}

// within yields the mentions that touch a range of bytes.
func (f *File) within(start, end int) iter.Seq[Name] {
	return func(yield func(Name) bool) {
		for piece := f.list.Index(start - 1); piece < len(f.list.Pieces); piece++ {
			p := f.list.Pieces[piece]
			list := p.Value.mentions
			for i := sort.Search(len(list), func(i int) bool { return p.Start+int(list[i].end) >= start }); i < len(list); i++ {
				if p.Start+int(list[i].start) > end || !yield(Name{f, int32(piece), int32(i)}) {
					return
				}
			}
		}
	}
}

// At returns the name that holds an offset, or else ends there.
func (f *File) At(offset int) (found Name, ok bool) {
	for n := range f.within(offset, offset) {
		if !n.rule().has(table.Unsure) {
			found, ok = n, true
		}
	}
	return found, ok
}

// Declarations yields the declarations, in order.
func (f *File) Declarations() iter.Seq[Name] {
	return func(yield func(Name) bool) {
		for piece, p := range f.list.Pieces {
			for _, id := range p.Value.declaring {
				if n := (Name{f, int32(piece), id}); n.Declares() && !yield(n) {
					return
				}
			}
		}
	}
}

// Outline yields the declarations other than parameters and local variables, in order.
func (f *File) Outline() iter.Seq[Name] {
	return func(yield func(Name) bool) {
		for d := range f.Declarations() {
			switch d.rule().kind.Type {
			case "", "parameter", "typeParameter":
				continue
			case "variable", "constant":
				if !d.isFixed() && !d.IsGlobal() {
					continue
				}
			}
			if !yield(d) {
				return
			}
		}
	}
}
