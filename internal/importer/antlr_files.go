package importer

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"gzl/analysis/diag"
)

// maxFiles bounds the files of one grammar. Real ones have a handful.
const maxFiles = 256

// followANTLR adds the files that these import or take their tokens from. They come depth first,
// as ANTLR merges them: of two rules with one name, the earlier overrides the other.
func (d *draft) followANTLR(given []node, beside func(*diag.File, string) (*diag.File, error)) (files []node, faults []diag.Diagnostic, err error) {
	f := &follower{draft: d, given: given, beside: beside, asked: map[string]bool{}}
	roots := slices.DeleteFunc(slices.Clone(given), func(file node) bool {
		return slices.ContainsFunc(given, func(other node) bool {
			return slices.ContainsFunc(dependencies(other), func(n node) bool { return grammarName(n) == file.one("name").text() })
		})
	})
	if len(roots) == 0 {
		roots = given[:1]
	}
	for _, file := range roots {
		f.add(file)
	}
	return f.found, f.faults, f.err
}

// A follower gathers the files of one grammar, up to the first that has faults or cannot be read.
type follower struct {
	*draft
	given  []node
	beside func(*diag.File, string) (*diag.File, error)
	asked  map[string]bool

	found  []node
	faults []diag.Diagnostic
	err    error
}

func (f *follower) add(file node) {
	f.found, f.asked[file.one("name").text()] = append(f.found, file), true
	for _, n := range dependencies(file) {
		if f.asked[grammarName(n)] || f.err != nil || len(f.faults) > 0 {
			continue
		}
		f.asked[grammarName(n)] = true
		if root := f.find(n); root.present() {
			f.add(root)
		}
	}
}

// find returns the file that a dependency names, if there is one.
func (f *follower) find(n node) (root node) {
	name := grammarName(n)
	if at := slices.IndexFunc(f.given, func(file node) bool { return file.one("name").text() == name }); at >= 0 {
		return f.given[at]
	}
	var file *diag.File
	err := fs.ErrNotExist
	if f.beside != nil && len(f.found) < maxFiles {
		file, err = f.beside(n.file, name+".g4")
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		f.lose(n.span(), "%s.g4 is not beside this file; name it too", name)
	case err != nil:
		f.err = err
	default:
		root, f.faults, f.err = f.parse(ANTLR, file)
	}
	return root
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

// grammarName reads a dependency. A tokenVocab may be quoted, and then have the folder of the generated files before it.
func grammarName(n node) string {
	name := strings.Trim(n.text(), "'")
	return name[strings.LastIndexAny(name, `/\`)+1:]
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
		return strings.Trim(value.text(), "'") == "true"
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
