package workspace

import (
	"context"
	"maps"
	"path"
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/registry"
)

// A Snapshot is the workspace's grammars and languages at one moment. It never
// changes, though the builds in it go on to their end. It is safe for concurrent use.
type Snapshot struct {
	Languages registry.Set
	Scanning  bool // more grammars may be found

	folders  []Folder
	grammars map[string]*Grammar
	paths    []string            // of the grammars, sorted
	buffers  map[string][]Buffer // by real path; the one whose text counts is first
}

// A Buffer is a grammar file that is open.
type Buffer struct {
	URI     string
	Version int32
	Text    string
	digest  digest
}

// Snapshot returns the workspace as it is now.
func (w *Workspace) Snapshot() (s *Snapshot) {
	w.locked(func() { s = w.currentSnapshot() })
	return s
}

// Scanned returns the first snapshot in which no scan is due.
func (w *Workspace) Scanned(ctx context.Context) (*Snapshot, error) {
	return w.awaitSnapshot(ctx, func(s *Snapshot) bool { return !s.Scanning })
}

func (w *Workspace) awaitSnapshot(ctx context.Context, ready func(*Snapshot) bool) (s *Snapshot, err error) {
	err = w.await(ctx, func() bool {
		s = w.currentSnapshot()
		return ready(s)
	})
	return s, err
}

func (w *Workspace) currentSnapshot() *Snapshot {
	if w.snapshot != nil {
		return w.snapshot
	}
	s := &Snapshot{
		Languages: w.languages, Scanning: w.scanning(), folders: w.folders,
		grammars: map[string]*Grammar{}, paths: slices.Sorted(maps.Keys(w.grammars)), buffers: map[string][]Buffer{},
	}
	for name, g := range w.grammars {
		s.grammars[name] = new(*g)
	}
	for _, doc := range w.documents {
		first := w.buffers[doc.Real]
		if first == nil || first.digest != doc.digest {
			continue
		}
		at := len(s.buffers[doc.Real])
		if doc == first {
			at = 0
		}
		s.buffers[doc.Real] = slices.Insert(s.buffers[doc.Real], at, Buffer{doc.URI, doc.Version, doc.source, doc.digest})
	}
	w.snapshot = s
	return s
}

// Grammar returns the grammar at a real path, or nil. The caller must not change it.
func (s *Snapshot) Grammar(real string) *Grammar { return s.grammars[real] }

// Buffers returns the open documents that hold a grammar file's current text. Links let there be several.
func (s *Snapshot) Buffers(real string) []Buffer { return s.buffers[real] }

// Alias returns the path by which the editor knows a real path: through the workspace folder, if that is a link.
func (s *Snapshot) Alias(real string) string {
	for _, f := range s.folders {
		if rest, ok := registry.Within(f.Real, real); ok {
			return path.Join(f.Path, rest)
		}
	}
	return onDisk(real)
}

// Holds reports whether a file that was compiled still has that text, in the editor or else on disk.
func (s *Snapshot) Holds(file *diag.File) bool {
	real := registry.Real(file.Path)
	if open := s.buffers[real]; len(open) > 0 {
		return open[0].Text == file.Text
	}
	text, _, err := readFile(nil, real)
	return err == nil && text == file.Text
}

// Sources returns every grammar that has a source, compiled, in order of path.
func (s *Snapshot) Sources(ctx context.Context) ([]*pipeline.Result, error) {
	var results []*pipeline.Result
	for _, name := range s.paths {
		if g := s.grammars[name]; g.isSource() {
			if result, err := g.Build.Result(ctx); err == nil && result.Grammar != nil {
				results = append(results, result)
			}
		}
	}
	return results, ctx.Err()
}

func (g *Grammar) isSource() bool {
	return !g.hidden && !registry.HasExt(g.Entry.Path, registry.CompiledExt)
}

// A Root is the grammar through which a file is seen.
type Root struct {
	Build  *Build
	Result *pipeline.Result
	File   int // the file's index in Result.Grammar.Files
}

// RootOf returns the grammar through which a grammar file is seen. A file that registers no
// language is seen through the outermost grammar that imports it, since alone it may well lack rules.
func (w *Workspace) RootOf(ctx context.Context, doc Document, s *Snapshot) (Root, error) {
	own, err := doc.Build.Result(ctx)
	root := Root{Build: doc.Build, Result: own}
	if err != nil || own.Grammar == nil || own.Grammar.Language.Name != "" {
		return root, err
	}
	if !s.knowsImporters() { // a first build may have read the file before it was opened
		if s, err = w.awaitSnapshot(ctx, (*Snapshot).knowsImporters); err != nil {
			return root, err
		}
	}
	isOwn := func(f *diag.File) bool { return f.Text == doc.source && registry.Real(f.Path) == doc.Real }
	for _, name := range s.paths {
		g := s.grammars[name]
		if name == doc.Real || !g.isSource() || g.reads[doc.Real] == 0 {
			continue
		}
		result, err := g.Build.Result(ctx)
		if err != nil || result.Grammar == nil {
			continue
		}
		index := slices.IndexFunc(result.Grammar.Files, isOwn)
		if index > 0 && (root.File == 0 || len(result.Grammar.Files) > len(root.Result.Grammar.Files)) {
			root = Root{g.Build, result, index}
		}
	}
	return root, ctx.Err()
}
