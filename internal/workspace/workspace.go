// Package workspace keeps what an editor has open and the grammars on disk, and
// compiles and checks each grammar as it changes. It knows nothing of LSP.
//
// One mutex guards a [Workspace], and is never held while compiling or parsing.
// Readers take a [Snapshot] of the grammars and a [Document], which never change.
// Every path is a path in [registry.Files], and a real path is one without links.
package workspace

import (
	"context"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"

	"gzl/highlight"
	"gzl/internal/registry"
	"gzl/internal/tasks"
)

// Options configure a Workspace.
type Options struct {
	UserDir  string // of the user's own grammars, or ""
	Encoding highlight.Encoding
	Tasks    *tasks.Group
	Listener Listener
	Hooks    Hooks
}

// Hooks let a test run out of watches, and make a check slow or faulty.
type Hooks struct {
	AddWatch    func(w *fsnotify.Watcher, dir string) error
	BeforeCheck func(ctx context.Context, path string)
}

// A Listener hears of changes. It may be called under the workspace's lock, so
// it must neither block nor call the workspace.
type Listener interface {
	// LanguagesChanged follows each scan, and each change to the list of languages.
	LanguagesChanged()
	// ColoursChanged says that a document whose colours were given out has new ones.
	ColoursChanged()
	// StatusChanged says that a grammar came, went or reached another stage.
	StatusChanged(path string)
	// HintsChanged says that more is known of a grammar that an open document needs.
	HintsChanged()
	// VerdictChanged says that a grammar file, open or not, may have other diagnostics.
	VerdictChanged(real string, open bool)
	// ErrorsChanged says that a sample or a test may have other diagnostics, though its text is the same.
	ErrorsChanged(id Identity)
	// Progress says that some work has begun.
	Progress(title string) (end func())
	// Warn tells of trouble that no request has caused.
	Warn(message string)
}

// A Workspace is the state of one editor. It is safe for concurrent use.
type Workspace struct {
	opts    Options
	ctx     context.Context
	watcher *watcher
	slots   slots

	closedFiles closedFiles

	mu       sync.Mutex
	changed  chan struct{} // closed and replaced by each update
	snapshot *Snapshot     // nil until one is asked for after an update
	folders  []Folder
	packages []string
	scans    struct{ wanted, done int }

	documents map[string]*openDocument // by Identity.Key
	buffers   map[string]*openDocument // the open grammars, by real path
	grammars  map[string]*Grammar      // by real path
	languages registry.Set
	bundled   map[string]*Language // those in use, by name
	guests    *guests
}

// A Folder is a folder that is searched for grammars.
type Folder struct {
	Path string // as the editor knows it
	Real string
}

// New returns a workspace that works until ctx ends. Call SetFolders to start its first scan.
func New(ctx context.Context, opts Options) *Workspace {
	w := &Workspace{
		opts:      opts,
		ctx:       ctx,
		slots:     newSlots(),
		changed:   make(chan struct{}),
		documents: map[string]*openDocument{},
		buffers:   map[string]*openDocument{},
		grammars:  map[string]*Grammar{},
		languages: registry.BundledSet(),
		bundled:   map[string]*Language{},
	}
	w.refreshGuests()
	w.watcher = newWatcher(w)
	opts.Tasks.Spawn(w.watcher.run)
	return w
}

// SetFolders names the workspace's folders and those of installed packages, and scans them.
func (w *Workspace) SetFolders(paths, packages []string) {
	var folders []Folder
	for _, name := range paths {
		folders = append(folders, Folder{name, registry.Real(name)})
	}
	w.update(func() {
		w.folders, w.packages = folders, slices.Clone(packages)
		w.scans.wanted++
	})
	w.watcher.rescan()
}

// Touch says that a file on disk may have changed.
func (w *Workspace) Touch(name string) { w.watcher.look(registry.Real(name)) }

func (w *Workspace) scanning() bool { return w.scans.done < w.scans.wanted }

// locked runs work under the lock. The work must change nothing that a Snapshot holds.
func (w *Workspace) locked(work func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	work()
}

// update runs change under the lock, and wakes whoever awaits a change.
func (w *Workspace) update(change func()) {
	w.locked(func() {
		w.snapshot = nil
		close(w.changed)
		w.changed = make(chan struct{})
		change()
	})
}

// await calls ready under the lock after each update, until it holds.
func (w *Workspace) await(ctx context.Context, ready func() bool) error {
	for {
		var changed chan struct{}
		w.locked(func() {
			if !ready() {
				changed = w.changed
			}
		})
		if changed == nil {
			return nil
		}
		if err := tasks.WaitFor(ctx, changed); err != nil {
			return err
		}
	}
}
