package grammar

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
)

// MaxFiles is how many files one grammar may consist of. It ends a chain of
// imports that a symbolic link makes endless; real grammars have a handful.
const MaxFiles = 256

// Load reads the grammar at name with everything that it imports. The error is set
// only if that file cannot be read. With error diagnostics the Grammar is partial:
// its Syntax, Symbols and Mentions hold, but it must not be compiled.
func Load(fsys fs.FS, name string) (*Grammar, []diag.Diagnostic, error) {
	root, err := read(fsys, name)
	if err != nil {
		return nil, nil, err
	}
	g, found := resolve(fsys, root)
	return g, found, nil
}

// FromText resolves a grammar that imports nothing. Its file is called grammar.gzl.
func FromText(text string) (*Grammar, []diag.Diagnostic) {
	return resolve(nil, &diag.File{Path: "grammar.gzl", Text: text})
}

// ImportPath returns the path of the file that an @import names.
func ImportPath(s *syntax.Import) string {
	return path.Join(path.Dir(s.Span.File.Path), s.Path.Text)
}

// read stops just past the size limit, which parsing then reports.
func read(fsys fs.FS, name string) (*diag.File, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(file, syntax.MaxFileSize+1))
	return &diag.File{Path: name, Text: string(text)}, errors.Join(err, file.Close())
}

// readImport refuses pipes and devices, which could block for ever.
func readImport(fsys fs.FS, name string) (*diag.File, error) {
	if fsys == nil || !fs.ValidPath(name) {
		return nil, fs.ErrNotExist
	}
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	return read(fsys, name)
}

// load parses a file and, once each, the files that it imports.
func (r *resolver) load(fsys fs.FS, source *diag.File) {
	file, found := syntax.Parse(source)
	r.Files, r.Syntax = append(r.Files, source), append(r.Syntax, file)
	r.found = append(r.found, found...)
	r.broken = r.broken || file.Broken
	r.partial = r.partial || file.Broken && len(file.Tokens) == 0 ||
		slices.ContainsFunc(found, func(d diag.Diagnostic) bool { return d.Code == diag.Limit })
	for s := range only[*syntax.Import](file.Statements) {
		if s.Path.Present() {
			r.loadImport(fsys, s)
		}
	}
	r.statements = append(r.statements, file.Statements...)
}

func (r *resolver) loadImport(fsys fs.FS, s *syntax.Import) {
	name := ImportPath(s)
	if slices.ContainsFunc(r.Files, func(f *diag.File) bool { return f.Path == name }) {
		return
	}
	if len(r.Files) == MaxFiles {
		r.report(diag.Limit, s.Path.Span, "this grammar has more than %d files", MaxFiles)
		r.broken, r.partial = true, true
		return
	}
	source, err := readImport(fsys, name)
	if err == nil {
		r.load(fsys, source)
		return
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	r.report(diag.Undefined, s.Path.Span, "cannot import %s: %v", syntax.Quote(s.Path.Text), err).Help =
		"the path is relative to this file's folder, with / between its parts"
	r.Missing = append(r.Missing, name)
	r.broken, r.partial = true, true
}
