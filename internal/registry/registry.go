// Package registry finds grammars and says which one claims a file. The command
// line and the server share it.
//
// Every path here is a path in [Files]; [FSPath] and [OSPath] convert.
package registry

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"gzl/analysis/diag"
	"gzl/grammars"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/syntax"
	"gzl/internal/table"
	"gzl/parser"
)

// The extensions of a grammar's source and of a compiled grammar.
const (
	SourceExt   = ".gzl"
	CompiledExt = ".gzc"
)

// A package holds its compiled grammars in PackageFolder, and one for Neovim is a folder whose name ends with PluginExt.
const (
	PackageFolder = "gzl-grammars"
	PluginExt     = ".nvim"
)

// MaxGrammarFile is as much of a .gzl or .gzc file as is read. It lies far above
// the front end's limit, so the message about a huge grammar is the front end's.
const MaxGrammarFile = 64 << 20

// IsGrammar reports whether a file is named like a grammar, compiled or not.
func IsGrammar(name string) bool {
	return HasExt(name, SourceExt) || HasExt(name, CompiledExt)
}

// HasExt reports whether a file's name ends with an extension, in any case.
func HasExt(name, ext string) bool { return strings.EqualFold(path.Ext(name), ext) }

// Origin says where a grammar was found.
type Origin uint8

// The origins, in order of precedence.
const (
	Workspace Origin = iota
	User
	Packaged // by gzl package, and installed in an editor
	Bundled
)

func (o Origin) String() string { return [...]string{"workspace", "user", "package", "bundled"}[o] }

// An Entry is a grammar with what its @language says.
type Entry struct {
	parser.Language
	Path   string // of the .gzl or .gzc file; empty if it is bundled
	Origin Origin
}

// Read reads a grammar's @language without compiling it. The entry has no Name
// if there is none. Faults elsewhere in the grammar do not matter.
func Read(name string, origin Origin) (Entry, error) {
	entry := Entry{Path: name, Origin: origin}
	data, err := ReadGrammar(name)
	if err != nil {
		return entry, err
	}
	if !IsCompiled(name, data) {
		entry.Language = Declared(&diag.File{Path: name, Text: string(data)})
	} else if entry.Language, err = parser.LoadLanguage(data); err != nil {
		return entry, fmt.Errorf("%s: %w", OSPath(name), err)
	}
	return entry, nil
}

// ReadGrammar returns the bytes of a .gzl or .gzc file on disk, up to MaxGrammarFile.
func ReadGrammar(name string) ([]byte, error) {
	file, err := Files(nil).Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, MaxGrammarFile))
}

// IsCompiled reports whether a file should be loaded as a compiled grammar: because it
// starts like one, whatever its name, or else because it is named like one.
func IsCompiled(name string, data []byte) bool {
	return table.HasMagic(data) || HasExt(name, CompiledExt)
}

// Declared returns what a grammar file says of its language, less what is not valid.
func Declared(file *diag.File) (language parser.Language) {
	if !strings.Contains(file.Text, "@language") {
		return language
	}
	tree, _ := syntax.Parse(file)
	for _, statement := range tree.Statements {
		switch written := statement.(type) {
		case *syntax.Language:
			if language.Name == "" {
				language.Name, language.Globs = written.Name.Text, validGlobs(written)
			}
		case *syntax.Alias:
			for _, name := range written.Names {
				language.Aliases = append(language.Aliases, name.Text)
			}
		case *syntax.FirstLine:
			g, _ := grammar.FromText(file.Text) // only the front end turns the notation's regex into RE2's
			language.FirstLine = g.Language.FirstLine
		}
	}
	return language
}

func validGlobs(written *syntax.Language) (globs []string) {
	for _, glob := range written.Globs {
		if glob.Text != "" && doublestar.ValidatePattern(glob.Text) {
			globs = append(globs, glob.Text)
		}
	}
	return globs
}

// hasFolder reports whether the entry's globs with a "/" start from its own folder, and not from any.
func (e Entry) hasFolder() bool { return e.Path != "" && e.Origin != Packaged }

// Anchors splits each glob into the folder that it starts from and the rest.
// The folder is empty for a glob that matches anywhere.
func (e Entry) Anchors() []Anchor {
	var list []Anchor
	for _, glob := range e.Globs {
		if !e.hasFolder() || !strings.Contains(glob, "/") {
			list = append(list, Anchor{Glob: "**/" + strings.TrimPrefix(glob, "**/")})
			continue
		}
		dir, rest := e.anchor(glob)
		list = append(list, Anchor{dir, rest})
	}
	return list
}

// An Anchor is a glob for paths relative to Dir, or for whole paths if Dir is empty.
type Anchor struct{ Dir, Glob string }

// anchor keeps the folder out of the glob, because its name may hold a "[" or a "*".
func (e Entry) anchor(glob string) (dir, rest string) {
	dir, rest = path.Dir(e.Path), path.Clean(strings.TrimPrefix(glob, "/"))
	for strings.HasPrefix(rest, "../") {
		dir, rest = path.Dir(dir), rest[len("../"):]
	}
	return dir, rest
}

// A Set is a list of languages in order of precedence.
type Set []Entry

// NewSet orders entries by origin and then by path, and drops those that register nothing.
func NewSet(entries ...Entry) Set {
	set := slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return e.Name == "" })
	slices.SortStableFunc(set, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Origin, b.Origin), cmp.Compare(a.Path, b.Path))
	})
	return slices.CompactFunc(set, func(a, b Entry) bool { return a.Path != "" && a.Path == b.Path })
}

// BundledSet returns the languages that are built in. Callers must not change it.
var BundledSet = sync.OnceValue(func() Set {
	var set Set
	for _, name := range grammars.Names() {
		if language, err := grammars.Language(name); err == nil {
			set = append(set, Entry{Language: language, Origin: Bundled})
		}
	}
	return set
})

// A Conflict is a glob that another grammar of the same origin claims too.
type Conflict struct {
	Glob  string // as written
	Other Entry
}

// Conflicts returns the globs of e that others in the set claim with equal right,
// each with the first of those.
func (s Set) Conflicts(e Entry) []Conflict {
	var list []Conflict
	for i, anchor := range e.Anchors() {
		for _, other := range s {
			if other.Origin == e.Origin && other.Path != e.Path && slices.Contains(other.Anchors(), anchor) {
				list = append(list, Conflict{e.Globs[i], other})
				break
			}
		}
	}
	return list
}
