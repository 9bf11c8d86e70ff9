package workspace

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"sync"
	"time"

	"gzl/analysis/diag"
	"gzl/internal/names"
	"gzl/internal/registry"
)

// A Neighbour is another file of a document's language.
type Neighbour struct {
	Real  string
	Names *names.File
	Open  *Document // nil if it is closed

	info fs.FileInfo // of a closed file
}

// Neighbours returns the other files of a document's language that lie within some reach of it, and whether all could
// be read. Those on disk are as they were no longer ago than age.
func (w *Workspace) Neighbours(ctx context.Context, doc Document, reach names.Reach, age time.Duration) (list []Neighbour, all bool, err error) {
	if reach == names.OwnFile || doc.Storage != OnDisk {
		return nil, true, nil
	}
	s := w.Snapshot()
	a := area{doc.Entry.Name, path.Dir(doc.Real), reach == names.Workspace}
	if a.deep {
		a.folder = s.folderOf(doc.Real)
	}
	open := map[string]bool{doc.Real: true}
	for _, other := range w.Samples() {
		if other.Language != doc.Language || other.Storage != OnDisk || open[other.Real] || !a.holds(other.Real) {
			continue
		}
		file, err := other.Names(ctx)
		if err != nil {
			return nil, false, err
		}
		open[other.Real], list = true, append(list, Neighbour{Real: other.Real, Names: file, Open: &other})
	}
	closed, err := w.closedFiles.list(ctx, a, doc, s, age)
	if err != nil {
		return nil, false, err
	}
	for _, f := range closed.files {
		if !open[f.Real] {
			list = append(list, f)
		}
	}
	return list, !closed.partial, nil
}

// folderOf returns the real path of the outermost workspace folder that holds a file, or else of the file's own folder.
func (s *Snapshot) folderOf(real string) string {
	folder := path.Dir(real)
	for _, f := range s.folders {
		if _, ok := registry.Within(f.Real, folder); ok {
			folder = f.Real
		}
	}
	return folder
}

// An area is the files of a language in a folder, and perhaps below it.
type area struct {
	language, folder string
	deep             bool
}

func (a area) holds(real string) bool {
	_, within := registry.Within(a.folder, real)
	return a.deep && within || path.Dir(real) == a.folder
}

func (a area) paths(ctx context.Context, wanted func(string) bool) (paths []string, err error) {
	if a.deep {
		return registry.Walk(ctx, a.folder, wanted)
	}
	entries, err := os.ReadDir(registry.OSPath(a.folder))
	for _, entry := range entries {
		if name := path.Join(a.folder, entry.Name()); wanted(name) {
			paths = append(paths, name)
		}
	}
	return paths, err
}

// maxAreaBytes bounds the closed files whose names are kept for one area. They take some ten times as much memory.
const maxAreaBytes = 32 << 20

var errTooLarge = errors.New("the files are too large")

// closedFiles keeps the names of files on disk, for as long as some sample is open.
type closedFiles struct {
	mu       sync.Mutex // held while files are read
	listings sync.Map   // from an area to its *listing
}

type listing struct {
	lang    *Language
	made    time.Time
	files   []Neighbour
	partial bool
}

func (c *closedFiles) list(ctx context.Context, a area, like Document, s *Snapshot, age time.Duration) (*listing, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	known := map[string]Neighbour{}
	if kept, ok := c.listings.Load(a); ok && kept.(*listing).lang == like.Language {
		old := kept.(*listing)
		if time.Since(old.made) < age {
			return old, nil
		}
		for _, f := range old.files {
			known[f.Real] = f
		}
	}
	languages := s.languagesAbove(a.folder)
	paths, err := a.paths(ctx, func(name string) bool {
		entry, ok := languages.Claiming(registry.File{Paths: []string{name}})
		return ok && entry.Path == like.Entry.Path && entry.Name == like.Entry.Name
	})
	l, room := &listing{lang: like.Language, partial: err != nil}, int64(maxAreaBytes)
	for _, real := range paths {
		f := known[real]
		err := f.refresh(ctx, real, like.Language.Names(), room)
		l.partial = l.partial || err != nil
		if err == nil && f.Names != nil {
			l.files, room = append(l.files, f), room-f.info.Size()
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	l.made = time.Now()
	c.listings.Store(a, l)
	return l, nil
}

// refresh reads a closed file again if it has changed. It leaves no names for what is not a regular file.
func (f *Neighbour) refresh(ctx context.Context, real string, lang *names.Language, room int64) error {
	info, err := os.Stat(registry.OSPath(real))
	switch {
	case err != nil || !info.Mode().IsRegular():
		f.Names = nil
		return err
	case info.Size() > room:
		return errTooLarge
	case f.Names != nil && info.Size() == f.info.Size() && info.ModTime().Equal(f.info.ModTime()):
		return nil
	}
	text, err := os.ReadFile(registry.OSPath(real))
	if err != nil {
		return err
	}
	f.Real, f.info = real, info
	f.Names, err = lang.Read(ctx, bytes.TrimPrefix(text, []byte(diag.ByteOrderMark))) // as an editor would open it
	return err
}
