package importer

import (
	"errors"
	"io/fs"
	"slices"

	"gzl/analysis/diag"
)

// maxFiles bounds the files of one grammar. Real ones have a handful.
const maxFiles = 256

// followANTLR adds the files that these import or take their tokens from. A file
// comes before those that it imports, since its own rules override theirs.
func (d *draft) followANTLR(given []node, beside func(*diag.File, string) (*diag.File, error)) (files []node, faults []diag.Diagnostic, err error) {
	called := func(name string) func(node) bool {
		return func(file node) bool { return file.one("name").text() == name }
	}
	for _, file := range given {
		named := func(other node) bool {
			return slices.ContainsFunc(dependencies(other), func(name node) bool { return called(name.text())(file) })
		}
		if !slices.ContainsFunc(given, named) {
			files = append(files, file)
		}
	}
	if len(files) == 0 {
		files = given[:1:1]
	}
	asked := map[string]bool{}
	for i := 0; i < len(files); i++ {
		for _, name := range dependencies(files[i]) {
			if asked[name.text()] || slices.ContainsFunc(files, called(name.text())) {
				continue
			}
			asked[name.text()] = true
			if at := slices.IndexFunc(given, called(name.text())); at >= 0 {
				files = append(files, given[at])
				continue
			}
			var file *diag.File
			err = fs.ErrNotExist
			if beside != nil && len(files) < maxFiles {
				file, err = beside(name.file, name.text()+".g4")
			}
			if errors.Is(err, fs.ErrNotExist) {
				d.lose(name.span(), "%s.g4 is not beside this file; name it too", name.text())
				continue
			} else if err != nil {
				return nil, nil, err
			}
			root, faults, err := d.parse(ANTLR, file)
			if err != nil || len(faults) > 0 {
				return nil, faults, err
			}
			files = append(files, root)
		}
	}
	return files, nil, nil
}

// dependencies returns the names of the grammars that a file needs.
func dependencies(file node) (names []node) {
	for _, statement := range file.all("import") {
		names = append(names, statement.all("name")...)
	}
	if vocabulary := optionOf(file, "tokenVocab"); vocabulary.present() && !file.one("lexer_rule").present() {
		names = append(names, vocabulary)
	}
	return names
}

// optionOf returns the value that a file or rule gives to an option.
func optionOf(n node, key string) node {
	for _, options := range n.all("options") {
		for _, option := range options.all("option") {
			if option.one("key").text() == key {
				return option.one("value")
			}
		}
	}
	return node{}
}

func ignoresCase(n node, otherwise bool) bool {
	if value := optionOf(n, "caseInsensitive"); value.present() {
		return value.text() == "true"
	}
	return otherwise
}

// foldsCase reports whether a file ignores case. For an imported one, ANTLR asks the file that imports it.
func foldsCase(file node, all []node) bool {
	name := file.one("name").text()
	for i, other := range all {
		if other.file == file.file {
			break
		}
		for _, statement := range other.all("import") {
			if slices.ContainsFunc(statement.all("name"), func(n node) bool { return n.text() == name }) {
				return foldsCase(other, all[:i])
			}
		}
	}
	return ignoresCase(file, false)
}
