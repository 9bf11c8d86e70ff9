package workspace

import (
	"net/url"
	"path"
	"strings"

	"gzl/internal/grammartest"
	"gzl/internal/registry"
)

// Kind says which features serve a document.
type Kind uint8

// The kinds of document.
const (
	SampleFile  Kind = iota // any other, whether a grammar claims it or not
	GrammarFile             // .gzl
	TestFile                // .gzltest
)

// Storage says where a document is kept.
type Storage uint8

// The places where a document may be kept.
const (
	OnDisk    Storage = iota
	Unsaved           // a new buffer with no file yet
	Elsewhere         // such as the old side of a diff
)

// GrammarLanguage is the bundled language of .gzl files, and their language id.
const GrammarLanguage = "gzl"

// Identity is the part of a document that never changes.
type Identity struct {
	URI        string // as the editor spells it
	Key        string // the same for every spelling
	Path, Real string
	Storage    Storage
	LanguageID string
}

// Kind returns the kind of the document.
func (id Identity) Kind() Kind {
	switch {
	case registry.HasExt(id.Path, grammartest.Extension):
		return TestFile
	case registry.HasExt(id.Path, registry.SourceExt) || id.LanguageID == GrammarLanguage:
		return GrammarFile
	}
	return SampleFile
}

// virtualRoot starts the path of a document that is not on disk. No file's name has a zero byte.
const virtualRoot = "\x00"

// VirtualPath returns a path that no file has, for the document that a store keeps under a name.
func VirtualPath(store, name string) string {
	return path.Join(virtualRoot+url.QueryEscape(store), name)
}

// onDisk returns the file of which a virtual path is another version, and any other
// path as it is. So the old side of a diff takes its imports from the working copy.
func onDisk(name string) string {
	if strings.HasPrefix(name, virtualRoot) {
		_, name, _ = strings.Cut(name, "/")
	}
	return name
}
