package registry

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"testing/fstest"
)

// uncRoot is the first element of a path on a Windows network share.
const uncRoot = "UNC/"

// FSPath turns a path of the operating system into a path in [Files]: absolute,
// slash-separated and with no leading slash, as in "home/me/a.gzl" or "C:/me/a.gzl".
func FSPath(osPath string) string {
	if abs, err := filepath.Abs(osPath); err == nil {
		osPath = abs
	}
	return fromAbsolute(filepath.ToSlash(osPath), runtime.GOOS == "windows")
}

// OSPath is the inverse of [FSPath]. Its result is absolute.
func OSPath(name string) string {
	return filepath.FromSlash(toAbsolute(name, runtime.GOOS == "windows"))
}

func fromAbsolute(abs string, windows bool) string {
	switch {
	case !windows:
	case strings.HasPrefix(abs, "//"):
		abs = uncRoot + abs[2:]
	case len(abs) > 1 && abs[1] == ':':
		abs = strings.ToUpper(abs[:1]) + abs[1:]
	}
	return path.Clean(strings.TrimPrefix(abs, "/"))
}

func toAbsolute(name string, windows bool) string {
	if !windows {
		return path.Join("/", name)
	}
	if share, ok := strings.CutPrefix(name, uncRoot); ok {
		return "//" + share
	}
	if !strings.Contains(name, "/") {
		return name + "/" // a bare "C:" is that drive's working folder
	}
	return name
}

// Real resolves the symbolic links in as much of a path as exists.
func Real(name string) string {
	if resolved, err := filepath.EvalSymlinks(OSPath(name)); err == nil {
		return FSPath(resolved)
	}
	if dir := path.Dir(name); dir != "." && dir != name {
		return path.Join(Real(dir), path.Base(name))
	}
	return name
}

// Within returns name relative to dir, if it is that folder or lies below it.
func Within(dir, name string) (string, bool) {
	switch dir {
	case name:
		return ".", true
	case ".":
		return name, true
	}
	return strings.CutPrefix(name, dir+"/")
}

// Files is the whole disk as one file system, so that an import can climb with
// "../". Its entries, keyed by [FSPath], are texts that stand in for files. The
// nil map is the disk alone.
type Files map[string]string

var errNotRegular = errors.New("not a regular file")

// Open opens a text, a file or a folder. It refuses pipes and devices, which
// could block or never end.
func (f Files) Open(name string) (fs.File, error) {
	if text, ok := f[name]; ok {
		return OpenText(text)
	}
	info, err := os.Stat(OSPath(name))
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() && !info.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: OSPath(name), Err: errNotRegular}
	}
	return os.Open(OSPath(name))
}

// OpenText returns a file that holds a text.
func OpenText(text string) (fs.File, error) {
	return fstest.MapFS{"text": {Data: []byte(text)}}.Open("text")
}
