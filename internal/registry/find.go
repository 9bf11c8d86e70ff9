package registry

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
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

// Nearby returns the languages whose grammars stand in dir or in a folder above it.
func Nearby(dir string) Set {
	return NewSet(readAll(folders{}.above(dir), Workspace)...)
}

// folders remembers the grammars that stand in each folder or above it, so that none is read twice.
type folders map[string][]string

func (known folders) above(dir string) []string {
	if _, ok := known[dir]; !ok {
		entries, _ := os.ReadDir(OSPath(dir)) // a folder that cannot be read holds no grammar
		found := grammarsIn(dir, entries, nil)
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
		if entry, err := Read(Files(nil), name, origin); err == nil {
			entries = append(entries, entry)
		}
	}
	return entries
}

// A Finder looks up languages for a command. It reads no more than it must: first
// the folders from the file's and the working folder upward, the user's folder
// and the bundled languages, and only then the tree below the working folder. It
// is safe for concurrent use.
type Finder struct {
	mu  sync.Mutex // held while reading, and not while matching
	dir string
	folders
	entries map[string]Entry // by path
	near    map[string]Set   // by folder
	user    []Entry
	all     Set
}

// NewFinder returns a Finder for a working folder.
func NewFinder(ctx context.Context, dir string) *Finder {
	f := &Finder{dir: dir, folders: folders{}, entries: map[string]Entry{}, near: map[string]Set{}}
	if user := UserDir(); user != "" {
		names, _ := Scan(ctx, []string{FSPath(user)}, nil)
		f.user = readAll(names, User)
	}
	return f
}

// Claiming returns the language of a file.
func (f *Finder) Claiming(ctx context.Context, name string) (Entry, bool) {
	if entry, ok := f.around(path.Dir(name)).Claiming(name); ok {
		return entry, true
	}
	return f.All(ctx).Claiming(name, Real(name))
}

// Named returns the language with a name.
func (f *Finder) Named(ctx context.Context, name string) (Entry, bool) {
	if entry, ok := f.around(f.dir).Named(name); ok {
		return entry, true
	}
	return f.All(ctx).Named(name)
}

// All returns every language that can be reached from the working folder.
func (f *Finder) All(ctx context.Context) Set {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.all == nil {
		names, _ := Scan(ctx, []string{f.dir}, nil)
		f.all = f.set(append(names, f.above(Real(f.dir))...))
	}
	return f.all
}

func (f *Finder) around(dir string) Set {
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, ok := f.near[dir]; !ok {
		names := f.above(dir)
		if _, below := Within(f.dir, dir); !below {
			names = append(names, f.above(f.dir)...)
		}
		f.near[dir] = f.set(names)
	}
	return f.near[dir]
}

func (f *Finder) set(names []string) Set {
	entries := slices.Concat(f.user, BundledSet())
	for _, name := range names {
		if slices.ContainsFunc(f.user, func(e Entry) bool { return e.Path == name }) {
			continue
		}
		if _, ok := f.entries[name]; !ok {
			f.entries[name], _ = Read(Files(nil), name, Workspace) // if unreadable it has no name
		}
		entries = append(entries, f.entries[name])
	}
	return NewSet(entries...)
}
