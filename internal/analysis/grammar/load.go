package grammar

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
)

// MaxFiles is how many files one grammar may consist of, with its guests. It ends a
// chain of imports that a symbolic link makes endless; real grammars have a handful.
const MaxFiles = 256

// BundledRoot starts the path of each file of a bundled grammar.
const BundledRoot = "gzl:/"

// IsBundled reports whether a path is that of a bundled grammar, which is no file that an editor can open or change.
func IsBundled(path string) bool { return strings.HasPrefix(path, BundledRoot) }

// A loader reads the files of a grammar and of its private guests.
type loader struct {
	fsys, bundled fs.FS
	files         int
	hosts         []string // the root files being resolved, outermost first
}

// Load reads the grammar at name with everything that it imports. bundled, which may be
// nil, holds NAME/NAME.gzl for each "gzl:NAME". The error is set only if the file at name
// cannot be read. With error diagnostics the Grammar is partial: its Syntax, Symbols and
// Mentions hold, but it must not be compiled.
func Load(fsys, bundled fs.FS, name string) (*Grammar, []diag.Diagnostic, error) {
	root, err := read(fsys, name)
	if err != nil {
		return nil, nil, err
	}
	g, found := resolve(&loader{fsys: fsys, bundled: bundled}, root)
	return g, found, nil
}

// FromText resolves a grammar that imports nothing. Its file is called grammar.gzl.
func FromText(text string) (*Grammar, []diag.Diagnostic) {
	return resolve(&loader{}, &diag.File{Path: "grammar.gzl", Text: text})
}

// ImportPath returns the path of the file that an @import names.
func ImportPath(s *syntax.Import) string { return FilePath(s.Path) }

// FilePath returns the path of the file that a literal in an @import or an @embed names.
func FilePath(literal syntax.Token) string {
	if name, ok := strings.CutPrefix(literal.Text, "gzl:"); ok {
		return BundledRoot + name + "/" + name + ".gzl"
	}
	return path.Join(path.Dir(literal.Span.File.Path), literal.Text)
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
func (l *loader) readImport(name string) (*diag.File, error) {
	fsys := l.fsys
	inner, isBundled := strings.CutPrefix(name, BundledRoot)
	if isBundled {
		fsys = l.bundled
	}
	if fsys == nil || !fs.ValidPath(inner) {
		return nil, fs.ErrNotExist
	}
	info, err := fs.Stat(fsys, inner)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	file, err := read(fsys, inner)
	if err == nil {
		file.Path = name
	}
	return file, err
}

// load parses a file and, once each, the files that it imports.
func (r *resolver) load(source *diag.File) {
	file, found := syntax.Parse(source)
	r.loader.files++
	r.Files = append(r.Files, source)
	r.Syntax = append(r.Syntax, file)
	r.found = append(r.found, found...)
	r.broken = r.broken || file.Broken
	r.partial = r.partial || file.Broken && len(file.Tokens) == 0 ||
		slices.ContainsFunc(found, func(d diag.Diagnostic) bool { return d.Code == diag.Limit })
	for s := range only[*syntax.Import](file.Statements) {
		if s.Path.Present() {
			r.loadImport(s)
		}
	}
	r.statements = append(r.statements, file.Statements...)
}

func (r *resolver) loadImport(s *syntax.Import) {
	name, importer := ImportPath(s), s.Span.File.Path
	r.imports[importer] = append(r.imports[importer], name)
	if slices.ContainsFunc(r.Files, func(f *diag.File) bool { return f.Path == name }) {
		return
	}
	if source := r.open(s.Path, "import"); source != nil {
		r.load(source)
	} else {
		r.broken, r.partial = true, true
	}
}

// open reads the file that a literal names, or reports why it cannot and returns nil.
func (r *resolver) open(literal syntax.Token, verb string) *diag.File {
	if r.loader.files >= MaxFiles {
		r.report(diag.Limit, literal.Span, "this grammar has more than %d files", MaxFiles)
		return nil
	}
	name := FilePath(literal)
	source, err := r.loader.readImport(name)
	if err == nil {
		return source
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	d := r.report(diag.Undefined, literal.Span, "cannot %s %s: %v", verb, syntax.Quote(literal.Text), err)
	if IsBundled(name) {
		d.Help = "gzl languages lists the bundled grammars"
	} else {
		d.Help = "the path is relative to this file's folder, with / between its parts"
		r.Missing = append(r.Missing, name)
	}
	return nil
}

// isImportedBy reports whether a chain of imports leads from one file to another.
func (r *resolver) isImportedBy(file, importer *diag.File) bool {
	reached := []string{importer.Path}
	for i := 0; i < len(reached); i++ {
		for _, name := range r.imports[reached[i]] {
			if !slices.Contains(reached, name) {
				reached = append(reached, name)
			}
		}
	}
	return slices.Contains(reached[1:], file.Path)
}
