package names

import (
	"context"
	"iter"
	"sort"
	"sync"

	"gzl/internal/pieces"
	"gzl/internal/table"
)

// A File is the names of one text. It never changes.
type File struct {
	lang  *Language
	list  *pieces.List[*part]
	index *index
	ends  sync.Map // from a declaration to where it becomes visible, if that is in a later piece
}

// Read returns the names of a text, which it keeps. It fails only if ctx ends.
func (l *Language) Read(ctx context.Context, text []byte) (*File, error) {
	return l.Update(ctx, nil, pieces.Bytes(text), pieces.Unlimited)
}

// Update is Read that reuses what it can of an earlier version, which may be nil.
// It fails with [pieces.ErrBudget] if it must parse more than budget bytes.
func (l *Language) Update(ctx context.Context, old *File, text pieces.Text, budget int) (*File, error) {
	if old == nil || old.lang != l {
		old = &File{}
	}
	f, err := l.cut(ctx, old, text, budget)
	if err == nil {
		f.indexAfter(old)
	}
	return f, err
}

// cut returns a File that has mentions, but no index to bind them yet.
func (l *Language) cut(ctx context.Context, old *File, text pieces.Text, budget int) (*File, error) {
	list, err := l.cutter.Update(ctx, old.list, text, budget)
	if err != nil {
		return nil, err
	}
	return &File{lang: l, list: list}, nil
}

func (f *File) indexAfter(old *File) {
	if old.list == nil || !f.takeIndexOf(old) {
		f.buildIndex()
	}
}

// Text returns the file's text.
func (f *File) Text() pieces.Text { return f.list.Text }

// Bytes returns all of the text, perhaps by copying it. The caller must not change it.
func (f *File) Bytes() []byte { return f.Text().Slice(0, f.Text().Len()) }

// Parsed returns how many bytes were parsed to make the File.
func (f *File) Parsed() int { return f.list.Parsed }

// Pieces returns how many the text is cut into.
func (f *File) Pieces() int { return len(f.list.Pieces) }

// Checkpoints returns those of the parse that the names were read from.
func (f *File) Checkpoints() pieces.Checkpoints { return f.list }

// unboundIn yields the mentions of a name that their pieces leave to the index, in the pieces that a scope of the index covers.
func (f *File) unboundIn(s *scope, k key) iter.Seq[Name] {
	return func(yield func(Name) bool) {
		bit := bitOf(k)
		for piece := s.firstPiece; piece <= s.lastPiece; piece++ {
			p := f.list.Pieces[piece].Value
			if !p.unbound.has(bit) {
				continue
			}
			for id := range p.mentions {
				if m := &p.mentions[id]; m.target == unbound && m.key == k && !yield(Name{f, piece, int32(id)}) {
					return
				}
			}
		}
	}
}

// All yields every declaration and use, in order.
func (f *File) All() iter.Seq[Name] {
	return func(yield func(Name) bool) {
		for n := range f.mentions() {
			if !n.rule().has(table.Unsure) && !yield(n) {
				return
			}
		}
	}
}

// mentions is All with those that are only perhaps uses.
func (f *File) mentions() iter.Seq[Name] { return f.within(0, f.Text().Len()) }

// within yields the mentions that touch a range of bytes.
func (f *File) within(start, end int) iter.Seq[Name] {
	return func(yield func(Name) bool) {
		for piece := f.list.Index(start - 1); piece < len(f.list.Pieces); piece++ {
			p := f.list.Pieces[piece]
			list := p.Value.mentions
			for i := sort.Search(len(list), func(i int) bool { return p.Start+int(list[i].End) >= start }); i < len(list); i++ {
				if p.Start+int(list[i].Start) > end || !yield(Name{f, int32(piece), int32(i)}) {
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
			for _, d := range p.Value.declarations {
				if n := (Name{f, int32(piece), d.mention}); n.Declares() && !yield(n) {
					return
				}
			}
		}
	}
}

// Outline yields the declarations other than parameters and local variables, in order.
func (f *File) Outline() iter.Seq[Name] {
	return func(yield func(Name) bool) {
		for piece, p := range f.list.Pieces {
			for _, id := range p.Value.listed {
				d := Name{f, int32(piece), id}
				if d.Declares() && (!d.rule().isVariable() || d.isFixed() || d.IsGlobal()) && !yield(d) {
					return
				}
			}
		}
	}
}

// mayBeListed rules out the names that are in no outline, whatever the other pieces hold.
func (n Name) mayBeListed() bool {
	m, r := n.mention(), n.rule()
	switch {
	case r.Role != table.Declare || r.kind.Type == "" || r.kind.Type == "parameter" || r.kind.Type == "typeParameter":
		return false
	case m.deferred != none:
		return true
	}
	return m.target == n.index && (!r.isVariable() || n.isFixed())
}

func (r *rule) isVariable() bool { return r.kind.Type == "variable" || r.kind.Type == "constant" }
