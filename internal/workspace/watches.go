package workspace

import (
	"errors"
	"io/fs"
	"os"
	"runtime"

	"github.com/fsnotify/fsnotify"

	"gzl/internal/registry"
)

// WatchesEveryFolder says whether the system lets every folder be watched at no cost to the user.
// On Windows a watched folder keeps those above it from being renamed, and kqueue takes a
// descriptor for each file in one. There only the roots are watched, and the rest is polled.
const WatchesEveryFolder = runtime.GOOS == "linux"

// maxWatchedEntries keeps kqueue's descriptors for one folder far below the usual limit of 10,240.
const maxWatchedEntries = 500

// watches are the folders that are watched, from one scan to the next. They
// are folders, not files, because an atomic save ends the watch on a file.
type watches struct {
	notify  *fsnotify.Watcher // nil if the system would give none
	add     func(w *fsnotify.Watcher, dir string) error
	folders map[string]bool
	partial bool  // some folder has no watch
	fault   error // why, if that was not meant
}

// newWatches passes events on from a goroutine of its own, because on Windows
// adding a watch waits until those before it have been taken.
func (w *watcher) newWatches() *watches {
	ws := &watches{add: w.workspace.opts.Hooks.AddWatch, folders: map[string]bool{}}
	if ws.add == nil {
		ws.add = (*fsnotify.Watcher).Add
	}
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		ws.partial, ws.fault = true, err
		return ws
	}
	ws.notify = notify
	go func() { // it ends when notify is closed
		for {
			select {
			case event, open := <-notify.Events:
				if !open {
					return
				}
				w.post(func(in *inbox) { in.events[registry.FSPath(event.Name)] |= event.Op })
			case _, open := <-notify.Errors:
				if !open {
					return
				}
				w.post(func(in *inbox) { in.lost = true })
			}
		}
	}()
	return ws
}

func (ws *watches) watch(dir string, isRoot bool) {
	if ws.notify == nil || ws.folders[dir] {
		return
	}
	if !WatchesEveryFolder && (!isRoot || isCrowded(dir)) {
		ws.partial = true
		return
	}
	err := ws.add(ws.notify, registry.OSPath(dir))
	if err == nil {
		ws.folders[dir] = true
	} else if isType(dir, fs.ModeDir) && !errors.Is(err, fs.ErrPermission) {
		ws.partial, ws.fault = true, err
	}
}

func isCrowded(dir string) bool {
	entries, _ := os.ReadDir(registry.OSPath(dir)) // one that cannot be read cannot be watched either
	return len(entries) > maxWatchedEntries
}

func (ws *watches) close() {
	if ws.notify != nil {
		_ = ws.notify.Close() // nothing more is wanted of it
	}
}

func isType(name string, want fs.FileMode) bool {
	info, err := os.Stat(registry.OSPath(name))
	return err == nil && info.Mode().Type() == want
}
