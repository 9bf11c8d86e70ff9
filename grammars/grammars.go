// Package grammars holds the bundled languages, already compiled.
package grammars

import (
	"embed"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"

	"gzl/internal/lazy"
	"gzl/parser"
)

//go:generate go run gzl/internal/dev/gzcgen *

//go:embed */*.gz[cl]
var files embed.FS

var loaded lazy.Map[string, *parser.Grammar]

// Names lists the bundled languages in order.
func Names() []string {
	names, _ := fs.Glob(files, "*/*.gzc") // only a bad pattern is an error
	for i, name := range names {
		names[i] = path.Dir(name)
	}
	return names
}

// Load returns a bundled language's grammar, whose guests are the other bundled languages. Every call gives the same one.
func Load(name string) (*parser.Grammar, error) {
	if _, err := fs.Stat(files, name+"/"+name+".gzc"); err != nil {
		return nil, unknown(name)
	}
	return load(name)
}

func unknown(name string) error { return fmt.Errorf("no bundled language is called %q", name) }

func load(name string) (*parser.Grammar, error) {
	return loaded.Get(name, func() (*parser.Grammar, error) { return loadOnce(name) })
}

func loadOnce(name string) (*parser.Grammar, error) {
	data, err := read(name, ".gzc")
	if err != nil {
		return nil, err
	}
	g, err := parser.Load(data)
	if err != nil {
		return nil, err
	}
	return g.WithGuests(Guest), nil
}

// Guest returns the bundled language that has a name or an alias, in any case, or nil. It suits Grammar.WithGuests.
func Guest(name string) *parser.Grammar {
	found, ok := byAnyName()[strings.ToLower(name)]
	if !ok {
		return nil
	}
	g, _ := load(found) // a test loads each one
	return g
}

var byAnyName = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for _, name := range Names() {
		language, _ := Language(name)
		for _, alias := range append(language.Aliases, name) {
			names[strings.ToLower(alias)] = name
		}
	}
	return names
})

// Language returns a bundled language's name and globs without loading its tables.
func Language(name string) (parser.Language, error) {
	file, err := files.Open(name + "/" + name + ".gzc")
	if err != nil {
		return parser.Language{}, unknown(name)
	}
	start, err := io.ReadAll(io.LimitReader(file, maxHeader))
	if err != nil {
		return parser.Language{}, err
	}
	return parser.LoadLanguage(start)
}

// maxHeader is as much of a compiled grammar as Language reads, since every command asks it about every language.
const maxHeader = 1024

// Source returns the text of a bundled language's grammar.
func Source(name string) (string, error) {
	data, err := read(name, ".gzl")
	return string(data), err
}

// Files returns the files of all bundled languages, and the path of one's grammar among them.
// A grammar that imports another is compiled from these.
func Files(name string) (fsys fs.FS, path string) {
	return files, name + "/" + name + ".gzl"
}

func read(name, extension string) ([]byte, error) {
	data, err := files.ReadFile(name + "/" + name + extension)
	if err != nil {
		return nil, unknown(name)
	}
	return data, nil
}
