package names

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"golang.org/x/text/unicode/norm"

	"gzl/internal/pieces"
	"gzl/internal/runtime/engine"
	"gzl/internal/spelling"
	"gzl/internal/table"
)

// Complete returns at most so many of the declarations that a name in place of a word of f could mean, and that the word's
// text up to an offset abbreviates: the innermost first. It finds none where no use of a name can stand.
func (p Project) Complete(ctx context.Context, f *File, word Range, offset, most int) ([]Name, error) {
	readings, err := p.readings(ctx, f, word)
	if err != nil {
		return nil, err
	}
	typed, folder := f.lang.decomposed(f.lang.fold(string(f.Text().Slice(word.Start, offset)))), p.folderOf(f)
	var found []Name
	seen := map[key]bool{}
	for _, r := range readings {
		offer := func(v view, find func(key) (Name, bool)) (wantsMore bool) {
			for _, id := range v.firsts {
				if len(found) == most {
					return false
				}
				first := v.name(id)
				k := first.mention().key
				if k.space != r.use.mention().space || slices.Contains(r.misfits, first.declaration().shape) ||
					!spelling.Abbreviates(typed, f.lang.decomposed(k.text)) || seen[k] {
					continue
				}
				if d, ok := find(k); ok && d != r.use {
					seen[k], found = true, append(found, d)
				}
			}
			return true
		}
		r.use.searchScopes(key{}, func(v view) bool { return offer(v, r.use.lookUp) })
		for _, m := range p {
			if m.File != f {
				offer(view{&m.index.scopes[0], m.File, none}, func(k key) (Name, bool) { return m.exported(k, folder) })
			}
		}
	}
	return found, nil
}

// decomposed parts the letters of a normalized name from their marks, so that the e that is typed first begins é.
func (l *Language) decomposed(text string) string {
	if l.table.Naming.Normalize {
		return norm.NFD.String(text)
	}
	return text
}

// A reading is one way in which names are looked up at a place.
type reading struct {
	use     Name    // a placeholder, in a file of its own
	misfits []shape // those that are known to be read otherwise, or to be no use
}

// readings tries each placeholder in place of a word.
func (p Project) readings(ctx context.Context, f *File, word Range) (list []reading, err error) {
	probeAt := sync.OnceValues(func() (*engine.Probe, int) { return f.list.Probe(ctx, word.Start) })
	var tried []shape
	for _, known := range p.placeholders() {
		use, isUse, err := f.placeholderUse(ctx, word, known.Text(), probeAt)
		if err != nil {
			return nil, err
		}
		isNew := isUse
		for i, r := range list {
			if isUse && r.use.rule().looksUpLike(use.rule()) {
				isNew = false
			} else {
				list[i].misfits = append(r.misfits, known.declaration().shape)
			}
		}
		if isNew {
			use.File.indexAfter(f)
			list = append(list, reading{use, slices.Clone(tried)})
		}
		tried = append(tried, known.declaration().shape)
	}
	return list, nil
}

func (r *rule) looksUpLike(other *rule) bool {
	return r.Role == other.Role && r.As == other.As && r.In == other.In
}

// placeholderUse reads a file again, with no index, and with a known name in place of a word. It reports false if that is no use.
func (f *File) placeholderUse(ctx context.Context, word Range, known string, probeAt func() (*engine.Probe, int)) (n Name, ok bool, err error) {
	isUseIn := func(text pieces.Text, replaced Range) bool {
		var trial *File
		trial, err = f.lang.cut(ctx, f, pieces.Replace(text, replaced, []byte(known)), pieces.Unlimited)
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
	probe, start := probeAt()
	if isUse { // perhaps only thanks to a repair
		return n, probe == nil || !probe.Refuses(known), nil
	}

	// A repair may have skipped the name, or joined it to a broken line above. That text is dropped, and the line ends at the name.
	var dropped Range
	switch {
	case probe != nil && probe.Dropped.End > 0:
		dropped = Range{Start: start + probe.Dropped.Start, End: start + probe.Dropped.End}
	case beginsLine && f.list.BrokenIn(Range{Start: f.lineAbove(word.Start).Start, End: word.End + maxLineBytes}):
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
