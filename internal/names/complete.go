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
	isUseIn := func(text pieces.Text, replaced Range) bool {
		var trial *File
		trial, err = f.lang.Update(ctx, f, pieces.Replace(text, replaced, []byte(known)), pieces.Unlimited)
		if err != nil {
			return false
		}
		var isName bool
		n, isName = trial.At(word.Start)
		return isName && n.Range() == Range{Start: word.Start, End: word.Start + len(known)} &&
			(!n.Writes() || n.rule().has(table.Assigns|table.Implicit))
	}
	isUse, beginsLine := isUseIn(f.Text(), word), isBlank(f.lineBefore(word.Start))
	if err != nil || isUse && (beginsLine || !n.File.list.Broken()) {
		return n, isUse, err
	}
	probe, start := f.list.Probe(ctx, word.Start)
	if isUse { // perhaps only thanks to a repair
		return n, probe == nil || !probe.Refuses(known), nil
	}

	// A repair may have skipped the name, or joined it to a broken line above. That text is dropped, and the line ends at the name.
	var dropped Range
	switch {
	case probe != nil && probe.Dropped.End > 0:
		dropped = Range{Start: start + probe.Dropped.Start, End: start + probe.Dropped.End}
	case beginsLine && f.list.Pieces[f.list.Index(word.Start-1)].Broken:
		dropped = f.lineAbove(word.Start)
	default:
		return n, false, nil
	}
	rest := Range{Start: word.Start, End: word.End + max(bytes.IndexAny(f.Text().Slice(word.End, word.End+maxLineBytes), "\r\n"), 0)}
	isUse = isUseIn(pieces.Replace(f.Text(), dropped, bytes.Repeat([]byte(" "), dropped.End-dropped.Start)), rest)
	return n, isUse, err
}

// lineAbove returns the last line before an offset that is not blank.
func (f *File) lineAbove(offset int) Range {
	before := f.Text().Slice(offset-maxLineBytes, offset)
	end := offset - len(before) + len(bytes.TrimRight(before, " \t\r\n"))
	return Range{Start: end - len(f.lineBefore(end)), End: end}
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
