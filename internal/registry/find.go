package registry

import (
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"gzl/internal/lazy"
	"gzl/parser"
)

// UserDir returns the system's path of the user's own folder of grammars, or "" if there is no home.
// $GZL_CONFIG_DIR overrides it.
func UserDir() string {
	if dir := os.Getenv("GZL_CONFIG_DIR"); dir != "" {
		return dir
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "gzl")
}

// With returns the set with the grammars that stand in dir or in a folder above it.
// It reads none that is known.
func (s Set) With(dir string, known func(real string) bool) Set {
	return NewSet(slices.Concat(s, readAll(slices.DeleteFunc(folders{}.above(dir), known), Workspace))...)
}

// folders remembers the real paths of the grammars that stand in each folder or above it, so that none is read twice.
type folders map[string][]string

func (known folders) above(dir string) []string {
	if _, ok := known[dir]; !ok {
		found := grammarsIn(dir, readDir(dir), nil)
		if dir != path.Dir(dir) {
			found = append(found, known.above(path.Dir(dir))...)
		}
		known[dir] = slices.Clip(found)
	}
	return known[dir]
}

// readAll leaves out what cannot be read, so one damaged file hides no other language.
func readAll(names []string, origin Origin) []Entry {
	var entries []Entry
	for _, name := range names {
		if entry, err := Read(name, origin); err == nil {
			entries = append(entries, entry)
		}
	}
	return entries
}

// A Finder looks up languages for a command, as the server would with the working
// folder as its workspace. It is safe for concurrent use.
type Finder struct {
	claims      lazy.Map[string, claim]  // by a file's name
	realFolders lazy.Map[string, string] // by folder

	// Warn, unless nil, hears of a scan that stopped at its limit, and of a compiled grammar that was passed over.
	Warn func(error)

	ctx       context.Context
	dir       string // real
	isProject bool

	mu      sync.Mutex // held while reading, and not while matching
	folders folders
	entries map[string]Entry // by path
	below   []string         // the grammars below dir
	scanned bool
	near    map[string]Set // by the grammars in and above a folder

	compiled lazy.Map[string, *parser.Grammar] // by path
	warned   sync.Map                          // the paths of those that were passed over
}

// NewFinder returns a Finder for a working folder.
func NewFinder(ctx context.Context, dir string) *Finder {
	return &Finder{ctx: ctx, dir: Real(dir), isProject: isProject(dir), folders: folders{}, near: map[string]Set{}}
}

// Claiming returns the language of a file, and the languages that it was chosen from.
func (f *Finder) Claiming(name string) (Entry, Set, bool) {
	c, _ := f.claims.Get(name, func() (claim, error) { return f.findClaim(name), nil })
	return c.entry, c.among, c.ok
}

type claim struct {
	entry Entry
	among Set
	ok    bool
}

func (f *Finder) findClaim(name string) claim {
	file := f.OnDisk(name)
	dir := path.Dir(file.Paths[len(file.Paths)-1])
	set := f.around(dir, f.isProject)
	claiming := func(s Set) (Entry, bool) { return s.Claiming(file) }
	entry, ok := f.choose(set, claiming)
	if !ok && !f.isProject {
		set = f.around(dir, true)
		entry, ok = f.choose(set, claiming)
	}
	return claim{entry, set, ok}
}

// choose passes over a compiled grammar that does not load, with a warning, if another language
// will do. If none will, it returns that grammar, so that loading it says what is wrong.
func (f *Finder) choose(set Set, pick func(Set) (Entry, bool)) (Entry, bool) {
	entry, ok := pick(set)
	if !ok || f.fault(entry) == nil {
		return entry, ok
	}
	others := slices.DeleteFunc(slices.Clone(set), func(e Entry) bool { return e.Path == entry.Path })
	next, ok := f.choose(others, pick)
	if !ok || f.fault(next) != nil {
		return entry, true
	}
	if _, warned := f.warned.LoadOrStore(entry.Path, true); !warned && f.Warn != nil {
		f.Warn(fmt.Errorf("%s is passed over: %w", OSPath(entry.Path), f.fault(entry)))
	}
	return next, true
}

// Compiled loads the compiled grammar of an entry, once. For any other entry it returns nil.
func (f *Finder) Compiled(entry Entry) (*parser.Grammar, error) {
	if !HasExt(entry.Path, CompiledExt) {
		return nil, nil
	}
	return f.compiled.Get(entry.Path, func() (*parser.Grammar, error) {
		data, err := ReadGrammar(entry.Path)
		if err != nil {
			return nil, err
		}
		return parser.Load(data)
	})
}

func (f *Finder) fault(entry Entry) error {
	_, err := f.Compiled(entry)
	return err
}

// isProject reports whether a folder is worth scanning before any file is known to need it.
// The home folder and those above it hold everything, and would take seconds.
func isProject(dir string) bool {
	home, _ := os.UserHomeDir()
	_, holdsHome := Within(dir, FSPath(home))
	return dir != path.Dir(dir) && (home == "" || !holdsHome)
}

// OnDisk returns a file by its path and its real path.
func (f *Finder) OnDisk(name string) File {
	return File{Paths: slices.Compact([]string{name, f.real(name)}), Start: func() []byte { return readStart(name) }}
}

// real is Real, but it resolves each folder once.
func (f *Finder) real(name string) string {
	if info, err := os.Lstat(OSPath(name)); err != nil || !info.Mode().IsRegular() {
		return Real(name)
	}
	dir, _ := f.realFolders.Get(path.Dir(name), func() (string, error) { return Real(path.Dir(name)), nil })
	return path.Join(dir, path.Base(name))
}

func readStart(name string) []byte {
	file, err := Files(nil).Open(name)
	if err != nil {
		return nil // whoever reads the file will say why
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, MaxFirstLine))
	return start
}

// Named returns the language with a name or an alias.
func (f *Finder) Named(name string) (Entry, bool) {
	named := func(s Set) (Entry, bool) { return s.Named(name) }
	if entry, ok := f.choose(f.around(f.dir, f.isProject), named); ok {
		return entry, true
	}
	return f.choose(f.All(), named)
}

// All returns every language that can be reached from the working folder.
func (f *Finder) All() Set { return f.around(f.dir, true) }

// around returns the languages for the files of a folder, with or without those below the working folder.
func (f *Finder) around(dir string, scan bool) Set {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.entries == nil {
		f.readUserDir()
	}
	if scan && !f.scanned {
		f.scanned, f.below = true, f.scan(f.dir)
		clear(f.near)
		f.claims.Clear()
	}
	key := strings.Join(f.folders.above(dir), "\x00") // most folders see the same grammars
	if _, ok := f.near[key]; !ok {
		for _, name := range slices.Concat(f.below, f.folders.above(dir), f.folders.above(f.dir)) {
			if _, ok := f.entries[name]; !ok {
				f.entries[name], _ = Read(name, Workspace) // if unreadable it has no name
			}
		}
		f.near[key] = f.set(dir)
	}
	return f.near[key]
}

func (f *Finder) readUserDir() {
	f.entries = map[string]Entry{}
	if user := UserDir(); user != "" {
		for _, entry := range readAll(f.scan(FSPath(user)), User) {
			f.entries[entry.Path] = entry
		}
	}
}

func (f *Finder) scan(root string) []string {
	names, err := Scan(f.ctx, []string{root}, nil)
	if err != nil && f.Warn != nil {
		f.Warn(err)
	}
	return names
}

func (f *Finder) set(dir string) Set {
	entries := slices.Clone(BundledSet())
	for _, name := range slices.Concat(f.below, f.folders.above(dir), f.folders.above(f.dir)) {
		entries = append(entries, f.entries[name])
	}
	for _, entry := range f.entries {
		if entry.Origin == User {
			entries = append(entries, entry)
		}
	}
	return NewSet(entries...)
}
