package server

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"gzl/analysis/diag"
	"gzl/highlight"
	"gzl/internal/names"
	"gzl/internal/registry"
	"gzl/internal/workspace"
)

// A project is files of one language, with what the client knows each by.
type project struct {
	names.Project
	client  client
	sources map[*names.File]*source
	partial bool // some files could not be read
}

type source struct {
	uri     uri.URI
	version *int32    // nil if it is closed
	text    positions // of a closed file, made when first needed
}

func (p *project) add(file *names.File, real string, s *source) {
	p.Project, p.sources[file] = append(p.Project, names.Member{File: file, Folder: path.Dir(real)}), s
}

func (p *project) addOpen(file *names.File, doc workspace.Document) {
	p.add(file, doc.Real, &source{uri.URI(doc.URI), &doc.Version, p.client.positionsIn(doc)})
}

func (p *project) location(n names.Name) protocol.Location {
	s := p.sources[n.File]
	if s.text.Document == nil {
		s.text = p.client.positionsOf(highlight.DocumentOwning(nil, n.File.Bytes(), p.client.encoding))
	}
	return protocol.Location{URI: s.uri, Range: rangeIn(s.text, n.Range().Start, n.Range().End)}
}

const (
	// maxProjectBytes bounds the closed files whose names are kept for one folder. They take some six times as much memory.
	maxProjectBytes = 32 << 20

	// listingLife is how long the closed files are taken to be unchanged, so that typing does not search the disk.
	listingLife = 2 * time.Second
)

// projectOf returns an open document with the other files of its language that lie
// within some reach of it. Those on disk are as they were no longer ago than age.
func (r *request) projectOf(ctx context.Context, doc workspace.Document, file *names.File, reach names.Reach, age time.Duration) (*project, error) {
	p := &project{client: r.client, sources: map[*names.File]*source{}}
	p.addOpen(file, doc)
	if reach == names.OwnFile || doc.Storage != workspace.OnDisk {
		return p, nil
	}
	area := area{doc.Entry.Name, path.Dir(doc.Real), reach == names.Workspace}
	if area.deep {
		area.folder = r.snapshot.FolderOf(doc.Real)
	}
	open := map[string]bool{doc.Real: true}
	for _, other := range r.session.workspace.Samples() {
		if other.Language != doc.Language || other.Storage != workspace.OnDisk || open[other.Real] || !area.holds(other.Real) {
			continue
		}
		theirs, err := r.session.readNames(ctx, other)
		if err != nil {
			return nil, err
		}
		open[other.Real] = true
		p.addOpen(theirs, other)
	}
	closed, err := r.session.closedFiles.list(ctx, area, doc, r.snapshot.Languages.With(area.folder, func(real string) bool { return r.snapshot.Grammar(real) != nil }), age)
	if err != nil {
		return nil, err
	}
	for _, f := range closed.files {
		if !open[f.real] {
			p.add(f.names, f.real, &source{uri: uriOf(r.snapshot, f.real)})
		}
	}
	p.partial = closed.partial
	return p, nil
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

func (a area) paths(ctx context.Context, wanted func(string) bool) ([]string, error) {
	if a.deep {
		return registry.Walk(ctx, a.folder, wanted)
	}
	entries, err := os.ReadDir(registry.OSPath(a.folder))
	paths := each(entries, func(e fs.DirEntry) string { return path.Join(a.folder, e.Name()) })
	return slices.DeleteFunc(paths, func(name string) bool { return !wanted(name) }), err
}

// closedFiles keeps the names of files on disk, for as long as some file is open.
type closedFiles struct {
	mu       sync.Mutex
	listings sync.Map // from an area to its *listing
}

type listing struct {
	lang    *workspace.Language
	made    time.Time
	files   []closedFile
	partial bool
}

type closedFile struct {
	real  string
	info  fs.FileInfo
	names *names.File
}

func (c *closedFiles) list(ctx context.Context, a area, like workspace.Document, languages registry.Set, age time.Duration) (*listing, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	known := map[string]closedFile{}
	if kept, ok := c.listings.Load(a); ok && kept.(*listing).lang == like.Language {
		old := kept.(*listing)
		if time.Since(old.made) < age {
			return old, nil
		}
		for _, f := range old.files {
			known[f.real] = f
		}
	}
	paths, err := a.paths(ctx, func(name string) bool {
		entry, ok := languages.Claiming(registry.File{Paths: []string{name}})
		return ok && entry.Path == like.Entry.Path && entry.Name == like.Entry.Name
	})
	l, room := &listing{lang: like.Language, partial: err != nil}, int64(maxProjectBytes)
	for _, real := range paths {
		f := known[real]
		err := f.refresh(ctx, real, like.Language.Names(), room)
		l.partial = l.partial || err != nil
		if err == nil && f.names != nil {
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

// refresh reads the file again if it has changed. It leaves no names for what is not a regular file.
func (f *closedFile) refresh(ctx context.Context, real string, lang *names.Language, room int64) error {
	info, err := os.Stat(registry.OSPath(real))
	switch {
	case err != nil || !info.Mode().IsRegular():
		f.names = nil
		return err
	case info.Size() > room:
		return failed("%s is too large", real)
	case f.names != nil && info.Size() == f.info.Size() && info.ModTime().Equal(f.info.ModTime()):
		return nil
	}
	text, err := os.ReadFile(registry.OSPath(real))
	if err != nil {
		return err
	}
	f.real, f.info = real, info
	f.names, err = lang.Read(ctx, bytes.TrimPrefix(text, []byte(diag.ByteOrderMark))) // as an editor would open it
	return err
}
