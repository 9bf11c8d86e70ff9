// Package atomicfile replaces files so that an interruption leaves the old text or the new, never a part.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write gives the file at path new contents. An existing file keeps its mode,
// and a symbolic link stays a link: its target is replaced.
func Write(path string, data []byte) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		// A new file has nothing to lose, and a device or pipe cannot be replaced.
		return os.WriteFile(path, data, 0o666)
	}
	if err != nil {
		return err
	}
	if info.Mode().Perm()&0o222 == 0 {
		return &fs.PathError{Op: "write", Path: path, Err: errors.New("the file is read-only")}
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return replace(target, data, info.Mode())
}

func replace(target string, data []byte, mode fs.FileMode) error {
	file, err := os.CreateTemp(filepath.Dir(target), ".gzl-*.tmp")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), target)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

// Rewrite is Write for a text that was made from the file's own. It leaves a file that has changed since as it is.
func Rewrite(path, before, after string) error {
	now, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if string(now) != before {
		return &fs.PathError{Op: "write", Path: path, Err: errors.New("the file changed meanwhile, and is left as it is")}
	}
	return Write(path, []byte(after))
}
