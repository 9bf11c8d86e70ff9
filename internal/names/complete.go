package names

import (
	"context"
	"slices"

	"gzl/internal/pieces"
	"gzl/internal/table"
)

// Complete returns at most so many of the declarations that a name in place of a range of f could mean,
// if their texts are wanted: the innermost first. It finds none where no use of a name can stand.
func (p Project) Complete(ctx context.Context, f *File, word Range, wanted func(string) bool, most int) ([]Name, error) {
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
	if !ok || n.Range() != (Range{Start: word.Start, End: word.Start + len(known)}) || n.Writes() && !n.rule().has(table.Assigns|table.Implicit) {
		return nil, nil
	}
	var found []Name
	seen := map[key]bool{}
	offer := func(s *scope, find func(key) (Name, bool)) (wantsMore bool) {
		for k := range s.declared {
			if len(found) == most {
				return false
			}
			if k.space != n.mention().space || !wanted(k.text) || seen[k] {
				continue
			}
			if d, ok := find(k); ok && d != n {
				seen[k], found = true, append(found, d)
			}
		}
		return true
	}
	n.inView(key{}, func(v view) bool { return offer(v.scope, n.lookUp) })
	folder := p.folderOf(f)
	for _, m := range p {
		if m.File != f {
			offer(&m.index.scopes[0], func(k key) (Name, bool) { return m.shown(k, folder) })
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
