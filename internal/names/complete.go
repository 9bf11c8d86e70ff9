package names

import (
	"context"
	"slices"

	"gzl/internal/pieces"
	"gzl/internal/table"
)

// Complete returns the declarations that a name in place of a range of f could mean, if their
// texts are wanted: the innermost first. It finds none where no use of a name can stand.
func (p Project) Complete(ctx context.Context, f *File, word Range, wanted func(string) bool) ([]Name, error) {
	// The text is read again with a known name in that place, which then has a scope and a namespace.
	known, ok := p.anyDeclared()
	if !ok {
		return nil, nil
	}
	text := slices.Concat(f.Text()[:word.Start], []byte(known), f.Text()[word.End:])
	trial, err := f.lang.Update(ctx, f, text, pieces.Unlimited)
	if err != nil {
		return nil, err
	}
	n, ok := trial.At(word.Start)
	if !ok || n.Range() != (Range{word.Start, word.Start + len(known)}) || n.Writes() && !n.rule().has(table.Assigns|table.Implicit) {
		return nil, nil
	}
	var found []Name
	seen := map[key]bool{}
	offer := func(k key, find func() (Name, bool)) {
		if k.space != n.mention().space || !wanted(k.text) || seen[k] {
			return
		}
		if d, ok := find(); ok && d != n {
			seen[k], found = true, append(found, d)
		}
	}
	n.part().inView(n.mention().scope, func(s *scope) bool {
		for k, list := range s.declared {
			offer(k, func() (Name, bool) {
				id := f.lang.visible(list, int(n.mention().start), n.part().get)
				return Name{trial, n.piece, id}, id != unbound
			})
		}
		return true
	})
	for k := range trial.index.declared {
		offer(k, func() (Name, bool) { return trial.lookUp(k, word.Start) })
	}
	folder := p.folderOf(f)
	for _, m := range p {
		if m.File == f {
			continue
		}
		for k := range m.index.declared {
			offer(k, func() (Name, bool) { return m.shown(k, folder) })
		}
	}
	return found, nil
}

func (p Project) anyDeclared() (string, bool) {
	for _, m := range p {
		for d := range m.Declarations() {
			if !d.rule().has(table.Member) {
				return d.Text(), true
			}
		}
	}
	return "", false
}
