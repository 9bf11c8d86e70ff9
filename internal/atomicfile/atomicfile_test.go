//go:build unix

package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestWriteReplacesTheTargetOfALink(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	if err := errors.Join(Write(file, []byte("old")), os.Chmod(file, 0o751), os.Symlink("file", link)); err != nil {
		t.Fatal(err)
	}
	before, err := os.Open(file)
	if err != nil {
		t.Fatal(err)
	}
	if err := Write(link, []byte("new")); err != nil {
		t.Fatal(err)
	}
	if old, err := io.ReadAll(before); string(old) != "old" || errors.Join(err, before.Close()) != nil {
		t.Errorf("the old file was written in place: %q, %v", old, err)
	}
	data, _ := os.ReadFile(file)
	info, _ := os.Stat(file)
	target, _ := os.Readlink(link)
	entries, _ := os.ReadDir(dir)
	if string(data) != "new" || info.Mode() != 0o751 || target != "file" || len(entries) != 2 {
		t.Errorf("text %q, mode %v, link to %q, files %v", data, info.Mode(), target, entries)
	}
}

func TestWriteRespectsReadOnly(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, []byte("old"), 0o444); err != nil {
		t.Fatal(err)
	}
	err := Write(file, []byte("new"))
	if data, _ := os.ReadFile(file); err == nil || string(data) != "old" {
		t.Errorf("text %q, error %v", data, err)
	}
}
