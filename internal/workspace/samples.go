package workspace

import (
	"path"
	"slices"
	"strings"

	"gzl/internal/names"
	"gzl/internal/registry"
)

// Names returns the language's rules for names, or nil if it has none.
func (l *Language) Names() *names.Language {
	l.namesOnce.Do(func() { l.names = names.Of(l.Parser) })
	return l.names
}

// Samples returns the open documents that have a language and are no grammar or test, in order of path.
func (w *Workspace) Samples() (list []Document) {
	w.locked(func() {
		for _, open := range w.documents {
			if open.Kind() == SampleFile && open.Language != nil {
				list = append(list, w.freeze(open))
			}
		}
	})
	slices.SortFunc(list, func(a, b Document) int { return strings.Compare(a.Key, b.Key) })
	return list
}

// folderOf returns the real path of the outermost workspace folder that holds a file, or else of the file's own folder.
func (s *Snapshot) folderOf(real string) string {
	folder := path.Dir(real)
	for _, f := range s.folders {
		if _, ok := registry.Within(f.Real, folder); ok {
			folder = f.Real
		}
	}
	return folder
}
