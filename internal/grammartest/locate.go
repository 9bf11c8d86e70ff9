package grammartest

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
)

// GrammarPath returns the path of the grammar that the suite tests. The suite's own path must lie in fsys.
func (s *Suite) GrammarPath(fsys fs.FS) (string, error) {
	folder, name := path.Dir(s.File.Path), strings.TrimSuffix(path.Base(s.File.Path), Extension)
	if s.grammar.File != nil {
		named := path.Join(folder, s.grammar.Text())
		if info, err := fs.Stat(fsys, named); err != nil || info.IsDir() {
			return "", fmt.Errorf("the grammar %q is not there", s.grammar.Text())
		}
		return named, nil
	}
	for stem := name; ; stem = strings.TrimSuffix(stem, path.Ext(stem)) {
		candidate := path.Join(folder, stem+".gzl")
		if _, err := fs.Stat(fsys, candidate); err == nil {
			return candidate, nil
		}
		if path.Ext(stem) == "" {
			break
		}
	}
	entries, err := fs.ReadDir(fsys, folder)
	if err != nil {
		return "", err
	}
	var found []string
	for _, entry := range entries {
		if path.Ext(entry.Name()) == ".gzl" && !entry.IsDir() {
			found = append(found, path.Join(folder, entry.Name()))
		}
	}
	if len(found) != 1 {
		return "", fmt.Errorf(`there is no %s.gzl beside this file; name the grammar on a first line "grammar: PATH"`, name)
	}
	return found[0], nil
}
