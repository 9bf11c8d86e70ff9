package workspace

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"gzl/internal/registry"
)

const (
	// settleTime lets the events of one save or one checkout arrive together.
	settleTime = 15 * time.Millisecond

	// After a scan, changes on disk cause no other for scanRest times as long as it took.
	// So a build that churns a large tree costs a quarter of a core.
	scanRest = 3

	// Where some folder has no watch, known files are looked at every pollInterval. A scan for new
	// ones waits polledScanRest times as long as the last one took, within these bounds.
	pollInterval          = 500 * time.Millisecond
	minPolledScanInterval = 2 * time.Second
	maxPolledScanInterval = 15 * time.Second
	polledScanRest        = 50
)

// A watcher finds grammars on disk and follows them.
type watcher struct {
	workspace *Workspace
	wake      chan struct{}

	mu    sync.Mutex
	inbox inbox

	// Only run uses these.
	watches  *watches
	roots    []string
	tree     map[string]bool // the folders that the last scan entered
	missing  map[string]bool // the folders of followed files that are not there, with those above them
	stamps   map[string]stamp
	warned   map[string]bool
	outdated bool // a scan is due
	scanned  time.Time
	scanTook time.Duration
}

// An inbox is what the watcher has been told since it last looked.
type inbox struct {
	scan    bool // at once
	lost    bool // some events were lost
	events  map[string]fsnotify.Op
	touched map[string]bool
}

func emptyInbox() inbox { return inbox{events: map[string]fsnotify.Op{}, touched: map[string]bool{}} }

// A stamp changes whenever a file does.
type stamp struct{ size, modified int64 }

func newWatcher(w *Workspace) *watcher {
	return &watcher{workspace: w, wake: make(chan struct{}, 1), inbox: emptyInbox(), watches: &watches{}, warned: map[string]bool{}}
}

// rescan asks for a scan at once.
func (w *watcher) rescan() { w.post(func(in *inbox) { in.scan = true }) }

// look asks for files to be watched, and compared with what was compiled.
func (w *watcher) look(names ...string) {
	w.post(func(in *inbox) {
		for _, name := range names {
			in.touched[name] = true
		}
	})
}

// post changes the inbox and wakes the watcher. It never blocks for long.
func (w *watcher) post(change func(*inbox)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change(&w.inbox)
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *watcher) takeScan() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := w.inbox.scan
	w.inbox.scan = false
	return now
}

func (w *watcher) takeChanges() inbox {
	w.mu.Lock()
	defer w.mu.Unlock()
	in := w.inbox
	w.inbox = emptyInbox()
	w.inbox.scan = in.scan
	return in
}

func (w *watcher) run() {
	defer func() { w.watches.close() }()
	guarded := w.workspace.opts.Tasks.Run
	var settled, rested, polled <-chan time.Time
	for {
		select {
		case <-w.workspace.ctx.Done():
			return
		case <-w.wake:
			if w.takeScan() {
				guarded(w.scan)
			}
			if settled == nil {
				settled = time.After(settleTime)
			}
		case <-settled:
			settled = nil
			guarded(w.readInbox)
		case <-rested:
			rested = nil
			guarded(w.scan)
		case <-polled:
			polled = nil
			guarded(w.poll)
		}
		if rested == nil && w.outdated {
			rested = time.After(max(settleTime, scanRest*w.scanTook-time.Since(w.scanned)))
		}
		if polled == nil && w.watches.partial {
			polled = time.After(pollInterval)
		}
		if err := w.watches.fault; err != nil {
			w.warnOnce("watch", "cannot watch every folder, so grammars on disk are looked at every few seconds: "+err.Error())
		}
	}
}

func (w *watcher) warnOnce(subject, message string) {
	if !w.warned[subject] {
		w.warned[subject] = true
		w.workspace.opts.Listener.Warn(message)
	}
}

// readInbox sorts events into those that change a file and those that change the tree.
func (w *watcher) readInbox() {
	in := w.takeChanges()
	w.outdated = w.outdated || in.lost
	for name, op := range in.events {
		inTree := w.tree[path.Dir(name)]
		switch {
		case op == fsnotify.Chmod:
		case w.tree[name] || w.watches.folders[name]:
			// Windows reports a write to a folder for each change within it.
			w.outdated = w.outdated || op&^fsnotify.Chmod != fsnotify.Write
		case w.missing[name] || slices.Contains(w.roots, name), inTree && path.Base(name) == registry.IgnoreFile:
			w.outdated = true
		case inTree && op.Has(fsnotify.Create) && !registry.SkipsFolder(path.Base(name)) && isType(name, fs.ModeDir):
			w.outdated = true
		default:
			in.touched[name] = true
		}
	}
	w.compare(in.touched)
}

// poll stands in for the watches that could not be set.
func (w *watcher) poll() {
	touched, stamps := map[string]bool{}, map[string]stamp{}
	for name := range w.workspace.Snapshot().followed() {
		if info, err := os.Stat(registry.OSPath(name)); err == nil {
			stamps[name] = stamp{info.Size(), info.ModTime().UnixNano()}
		}
		if stamps[name] != w.stamps[name] {
			touched[name] = true
		}
	}
	w.stamps = stamps
	w.compare(touched)
	interval := min(max(minPolledScanInterval, polledScanRest*w.scanTook), maxPolledScanInterval)
	w.outdated = w.outdated || time.Since(w.scanned) > interval
}

// followed returns the files that some grammar has read, or tried to.
func (s *Snapshot) followed() map[string]bool {
	files := map[string]bool{}
	for _, g := range s.grammars {
		for name := range g.reads {
			files[name] = true
		}
	}
	return files
}

// compare rebuilds the grammars that read one of these files, if it has changed.
func (w *watcher) compare(touched map[string]bool) {
	workspace := w.workspace
	s := workspace.Snapshot()
	followed := s.followed()
	for _, name := range slices.Sorted(maps.Keys(touched)) {
		g := s.grammars[name]
		if registry.IsGrammar(name) && w.tree[path.Dir(name)] && isType(name, 0) != (g != nil && g.scanned) {
			w.outdated = true
		}
		if !followed[name] || len(s.buffers[name]) > 0 {
			continue
		}
		w.watchNearest(path.Dir(onDisk(name)), false)
		_, sum, _ := readFile(nil, name) // the build will report why it is unreadable
		workspace.update(func() {
			if workspace.buffers[name] == nil {
				workspace.fileChanged(name, sum)
			}
		})
	}
}

// watchNearest watches a folder, or else the nearest above it that is there, to see it come.
func (w *watcher) watchNearest(dir string, isRoot bool) {
	for !w.watches.folders[dir] && !isType(dir, fs.ModeDir) && dir != path.Dir(dir) {
		w.missing[dir] = true
		dir, isRoot = path.Dir(dir), false
	}
	w.watches.watch(dir, isRoot)
}

// scan starts afresh, with new watches too: after a rename, the old ones report old paths.
func (w *watcher) scan() {
	workspace := w.workspace
	defer workspace.opts.Listener.Progress("Looking for grammars")()
	began := time.Now()
	var wanted int
	roots := map[registry.Origin][]string{}
	workspace.locked(func() {
		wanted = workspace.scans.wanted
		roots[registry.Packaged] = workspace.packages
		for _, f := range workspace.folders {
			roots[registry.Workspace] = append(roots[registry.Workspace], f.Real)
		}
	})
	if dir := workspace.opts.UserDir; dir != "" {
		roots[registry.User] = []string{dir}
	}

	w.watches.close()
	w.watches, w.roots, w.tree, w.missing = w.newWatches(), nil, map[string]bool{}, map[string]bool{}
	found := map[string]registry.Entry{}
	defer func() { // requests wait for the scan, so it must end even after a panic
		workspace.update(func() {
			workspace.scans.done = wanted
			workspace.setScanned(found)
			workspace.opts.Listener.LanguagesChanged()
		})
		w.compare(workspace.Snapshot().followed())
		w.outdated, w.scanned, w.scanTook = false, time.Now(), time.Since(began)
	}()
	for _, origin := range []registry.Origin{registry.Packaged, registry.User, registry.Workspace} {
		w.collect(roots[origin], origin, found)
	}
}

func (w *watcher) collect(roots []string, origin registry.Origin, found map[string]registry.Entry) {
	for _, root := range roots {
		root = registry.Real(root)
		w.roots = append(w.roots, root)
		w.watchNearest(root, true)
	}
	names, err := registry.Scan(w.workspace.ctx, roots, func(dir string) {
		w.tree[dir] = true
		w.watches.watch(dir, false)
	})
	if err != nil {
		w.warnOnce("scan", err.Error())
	}
	known := w.workspace.Snapshot().grammars
	for _, name := range names {
		entry := registry.Entry{Path: name, Origin: origin}
		if known[name] == nil {
			entry, _ = registry.Read(name, origin) // its build will report the fault
		}
		found[name] = entry
	}
}
