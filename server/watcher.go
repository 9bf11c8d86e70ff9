package server

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
	"go.uber.org/zap"

	"gzl/internal/registry"
)

const (
	// settleTime lets the events of one save or one checkout arrive together.
	settleTime = 15 * time.Millisecond

	// scanRest times the length of a scan passes before the disk can cause the
	// next, so a build that churns a large tree costs a quarter of a core.
	scanRest = 3

	// pollInterval is the time between scans when the system has run out of watches.
	pollInterval = 2 * time.Second
)

type watchFunc func(w *fsnotify.Watcher, dir string) error

// A watcher finds grammars on disk and follows them. It watches folders, because
// an atomic save ends the watch on a file.
type watcher struct {
	s    *session
	wake chan struct{}

	mu      sync.Mutex
	touched map[string]bool
	scanNow bool

	// Only run uses these.
	notify   *fsnotify.Watcher // nil if the system would give none
	roots    []string
	tree     map[string]bool // the folders that the last scan entered
	watched  map[string]bool // those, and the folders of files that lie elsewhere
	blind    bool            // some folder has no watch
	warned   bool
	outdated bool // a scan is due
	restEnds time.Time
}

func newWatcher(s *session) *watcher {
	return &watcher{s: s, wake: make(chan struct{}, 1), touched: map[string]bool{}}
}

// rescan asks for a scan at once.
func (w *watcher) rescan() { w.ask(func() { w.scanNow = true }) }

// look asks for files to be watched, and compared with what was compiled.
func (w *watcher) look(names ...string) {
	w.ask(func() {
		for _, name := range names {
			w.touched[name] = true
		}
	})
}

func (w *watcher) ask(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *watcher) takeScan() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := w.scanNow
	w.scanNow = false
	return now
}

func (w *watcher) takeTouched() map[string]bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	touched := w.touched
	w.touched = map[string]bool{}
	return touched
}

func (w *watcher) run() {
	defer w.closeNotify()
	var settled, rested <-chan time.Time
	for {
		channels := w.notify
		if channels == nil {
			channels = &fsnotify.Watcher{}
		}
		select {
		case <-w.s.ctx.Done():
			return
		case event := <-channels.Events:
			w.note(event)
		case err := <-channels.Errors:
			w.s.log.Warn("events from the disk were lost", zap.Error(err))
			w.outdated = true
		case <-w.wake:
			if w.takeScan() {
				w.s.tasks.run(w.scan)
			}
			if settled == nil {
				settled = time.After(settleTime)
			}
		case <-settled:
			settled = nil
			w.s.tasks.run(func() { w.compare(w.takeTouched()) })
		case <-rested:
			rested = nil
			w.s.tasks.run(w.scan)
		}
		if rested == nil && w.outdated {
			rested = time.After(max(settleTime, time.Until(w.restEnds)))
		} else if rested == nil && w.blind {
			rested = time.After(max(pollInterval, time.Until(w.restEnds)))
		}
	}
}

// note sorts an event into those that change a file and those that change the tree.
func (w *watcher) note(event fsnotify.Event) {
	name := registry.FSPath(event.Name)
	inTree := w.tree[path.Dir(name)]
	switch {
	case event.Op == fsnotify.Chmod:
	case w.watched[name] || slices.Contains(w.roots, name), inTree && path.Base(name) == registry.IgnoreFile:
		// Windows reports a write to a folder for each change within it.
		w.outdated = w.outdated || event.Op != fsnotify.Write || !w.watched[name]
	case inTree && event.Has(fsnotify.Create) && !registry.SkipsFolder(path.Base(name)) && isType(name, fs.ModeDir):
		w.outdated = true
	default:
		w.look(name)
	}
}

func isType(name string, want fs.FileMode) bool {
	info, err := os.Stat(registry.OSPath(name))
	return err == nil && info.Mode().Type() == want
}

// compare rebuilds the grammars that read one of these files, if it has changed.
func (w *watcher) compare(touched map[string]bool) {
	s := w.s
	var followed []string
	scanned := map[string]bool{}
	s.update(func() {
		for name, u := range s.units {
			scanned[name] = u.scanned
			for read := range u.reads {
				if touched[read] && s.buffers[read] == nil {
					followed = append(followed, read)
				}
			}
		}
	})
	for name := range touched {
		if registry.IsGrammar(name) && w.tree[path.Dir(name)] && isType(name, 0) != scanned[name] {
			w.outdated = true
		}
	}
	slices.Sort(followed)
	for _, name := range slices.Compact(followed) {
		w.watch(path.Dir(name))
		_, sum, _ := readFile(nil, name) // the build will report why it is unreadable
		s.update(func() {
			if s.buffers[name] == nil {
				s.fileChanged(name, sum)
			}
		})
	}
}

// scan starts afresh, with new watches too: after a rename, the old ones report old paths.
func (w *watcher) scan() {
	s := w.s
	defer s.progress("Looking for grammars")()
	began := time.Now()
	var wanted int
	var folders []string
	known := map[string]registry.Entry{}
	s.update(func() {
		wanted = s.scans.wanted
		for _, f := range s.folders {
			folders = append(folders, f.real)
		}
		for name, u := range s.units {
			known[name] = u.entry
		}
	})

	w.restart(folders)
	found := map[string]registry.Entry{}
	followed := map[string]bool{}
	defer func() { // requests wait for the scan, so it must end even after a panic
		s.update(func() {
			s.scans.done = wanted
			s.setScanned(found)
			s.announceLanguages()
			for _, u := range s.units {
				for name := range u.reads {
					followed[name] = true
				}
			}
		})
		w.compare(followed)
		w.outdated = false
		w.restEnds = time.Now().Add(scanRest * time.Since(began))
	}()
	if s.opts.UserDir != "" {
		w.collect([]string{s.opts.UserDir}, registry.User, known, found)
	}
	w.collect(folders, registry.Workspace, known, found)
}

func (w *watcher) collect(roots []string, origin registry.Origin, known, found map[string]registry.Entry) {
	enter := func(dir string) {
		w.tree[dir] = true
		w.watch(dir)
	}
	for _, name := range registry.Scan(w.s.ctx, roots, enter) {
		entry, ok := known[name]
		if !ok {
			entry, _ = registry.Read(registry.Files(nil), name, origin) // its build will report the fault
		}
		entry.Origin = origin
		found[name] = entry
	}
}

func (w *watcher) restart(folders []string) {
	w.closeNotify()
	w.tree, w.watched, w.blind = map[string]bool{}, map[string]bool{}, false
	var err error
	if w.notify, err = fsnotify.NewWatcher(); err != nil {
		w.goBlind(err)
	}
	w.roots = slices.Clone(folders)
	if w.s.opts.UserDir != "" {
		w.roots = append(w.roots, registry.Real(w.s.opts.UserDir))
	}
	for _, root := range w.roots {
		if !isType(root, fs.ModeDir) {
			w.watch(path.Dir(root)) // to see it come
		}
	}
}

func (w *watcher) watch(dir string) {
	if w.notify == nil || w.watched[dir] {
		return
	}
	add := w.s.opts.addWatch
	if add == nil {
		add = (*fsnotify.Watcher).Add
	}
	switch err := add(w.notify, registry.OSPath(dir)); {
	case err == nil:
		w.watched[dir] = true
	case isType(dir, fs.ModeDir) && !errors.Is(err, fs.ErrPermission):
		w.goBlind(err)
	}
}

func (w *watcher) goBlind(err error) {
	w.blind = true
	if !w.warned {
		w.warned = true
		w.s.warn("cannot watch every folder, so grammars on disk are looked at every few seconds: " + err.Error())
	}
}

func (w *watcher) closeNotify() {
	if w.notify != nil {
		_ = w.notify.Close() // nothing more is read from it
		w.notify = nil
	}
}
