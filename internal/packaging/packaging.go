// Package packaging turns compiled grammars into a VS Code extension and a Neovim plugin. Neither holds a
// program: each gives its grammars to gzl's own extension or plugin, which must be installed too.
package packaging

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gzl/internal/registry"
	"gzl/internal/table"
)

// A Package is some languages to hand on. It takes its name from the first.
type Package struct {
	version, publisher string
	languages          []*table.Grammar
	guests             []*table.Grammar // they claim no files
}

// A File is a file of a package, by its path with forward slashes.
type File struct {
	Path string
	Data []byte
}

// A Finder returns the language with a name. It returns nil for one that is built into gzl, and so needs no copy.
type Finder func(name string) (*table.Grammar, error)

// New gathers languages with the guests that they name, and those guests' own.
func New(languages []*table.Grammar, version, publisher string, find Finder) (*Package, error) {
	if !matches(`\d+\.\d+\.\d+`, version) {
		return nil, fmt.Errorf("the version %q is not three numbers, like 1.0.0", version)
	}
	if !matches(`[A-Za-z0-9][A-Za-z0-9-]*`, publisher) {
		return nil, fmt.Errorf("the publisher %q is not a word of ASCII letters, digits and -", publisher)
	}
	p := &Package{version: version, publisher: publisher}
	for _, g := range languages {
		name := g.Language.Name
		switch {
		case !matches(`[A-Za-z0-9_]+`, name):
			return nil, fmt.Errorf("%q cannot name a file type; editors take only ASCII letters, digits and _", name)
		case name == "gzl" || name == "gzltest":
			return nil, fmt.Errorf("%q is a file type of gzl's own; give the language another name", name)
		case p.holds(name):
			return nil, fmt.Errorf("two of the languages are called %s", name)
		}
		p.languages = append(p.languages, g)
	}
	for _, g := range languages {
		if err := p.addGuests(g, find); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func matches(pattern, text string) bool {
	return regexp.MustCompile(`^(?:` + pattern + `)$`).MatchString(text)
}

// Name returns the name of the first language.
func (p *Package) Name() string { return p.languages[0].Language.Name }

func (p *Package) all() []*table.Grammar { return slices.Concat(p.languages, p.guests) }

// holds ignores case, as some file systems do.
func (p *Package) holds(name string) bool {
	return slices.ContainsFunc(p.all(), func(g *table.Grammar) bool { return strings.EqualFold(g.Language.Name, name) })
}

func (p *Package) addGuests(host *table.Grammar, find Finder) error {
	for _, private := range host.Guests {
		if err := p.addGuests(private, find); err != nil {
			return err
		}
	}
	for _, embed := range host.Embeds {
		if embed.Language == "" || p.holds(embed.Language) {
			continue
		}
		found, err := find(embed.Language)
		if err != nil {
			return err
		}
		if found == nil || p.holds(found.Language.Name) {
			continue
		}
		guest := *found
		guest.Language.Globs, guest.Language.FirstLine = nil, ""
		p.guests = append(p.guests, &guest)
		if err := p.addGuests(&guest, find); err != nil {
			return err
		}
	}
	return nil
}

func (p *Package) grammarFiles() []File {
	var files []File
	for _, g := range p.all() {
		files = append(files, File{registry.PackageFolder + "/" + g.Language.Name + ".gzc", table.Encode(g)})
	}
	return files
}

// plainClaims returns the globs that an editor can apply before the server answers: extensions, without their dot,
// and whole file names. gzl's extension and plugin give the file type to the files that the other claims match.
func plainClaims(language table.Language) (extensions, names []string) {
	const plain = `[\w.+-]+`
	for _, glob := range language.Globs {
		if matches(`\*\.`+plain, glob) {
			extensions = append(extensions, glob[len("*."):])
		} else if matches(plain, glob) {
			names = append(names, glob)
		}
	}
	return extensions, names
}

func (p *Package) summary() string {
	return "Colours, errors and editing for the language " + p.Name() + "."
}
