package names

import (
	"bytes"
	"context"

	"gzl/internal/pieces"
	"gzl/internal/table"
)

// Complete returns at most so many of the declarations that a name in place of a range of f could mean,
// if their texts are wanted: the innermost first. It finds none where no use of a name can stand.
func (p Project) Complete(ctx context.Context, f *File, word Range, wanted func(string) bool, most int) ([]Name, error) {
	n, ok, err := p.placeholderUse(ctx, f, word)
	if !ok {
		return nil, err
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
	n.searchScopes(key{}, func(v view) bool { return offer(v.scope, n.lookUp) })
	folder := p.folderOf(f)
	for _, m := range p {
		if m.File != f {
			offer(&m.index.scopes[0], func(k key) (Name, bool) { return m.exported(k, folder) })
		}
	}
	return found, nil
}

// placeholderUse reads a file again with a known name in place of a range, which then has a scope and a namespace. It reports false if that is no use.
func (p Project) placeholderUse(ctx context.Context, f *File, word Range) (n Name, ok bool, err error) {
	known, ok := p.anyDeclared()
	if !ok {
		return n, false, nil
	}
	try := func(text pieces.Text) (isName bool) {
		var trial *File
		trial, err = f.lang.Update(ctx, f, text, pieces.Unlimited)
		if err != nil {
			return false
		}
		n, isName = trial.At(word.Start)
		return isName && n.Range() == Range{Start: word.Start, End: word.Start + len(known)}
	}
	ok = try(pieces.Replace(f.Text(), word, []byte(known)))
	if ok && n.File.list.Broken() && !isBlank(f.lineBefore(word.Start)) {
		// The name may parse only thanks to a repair. That is no fault at the start of a line, where the repair ends an unfinished line above.
		probe, _ := f.list.Probe(ctx, word.Start)
		ok = probe == nil || !probe.Refuses(known)
	} else if !ok && err == nil {
		// A repair may have skipped the name. The text is then mended as it is for keywords, and the line ends at the name.
		probe, start := f.list.Probe(ctx, word.Start)
		if probe == nil || probe.Dropped.End == 0 {
			return n, false, nil
		}
		dropped := Range{Start: start + probe.Dropped.Start, End: start + probe.Dropped.End}
		rest := Range{Start: word.Start, End: word.End + max(bytes.IndexAny(f.Text().Slice(word.End, word.End+maxLineBytes), "\r\n"), 0)}
		mended := pieces.Replace(f.Text(), dropped, bytes.Repeat([]byte(" "), dropped.End-dropped.Start))
		ok = try(pieces.Replace(mended, rest, []byte(known)))
	}
	return n, ok && (!n.Writes() || n.rule().has(table.Assigns|table.Implicit)), err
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
