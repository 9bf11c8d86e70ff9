package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"

	"gzl/internal/atomicfile"
	"gzl/internal/ordered"
	"gzl/internal/registry"
)

// stdinPath stands for standard input, or for standard output after -o.
const stdinPath = "-"

var errStdinTwice = errors.New("standard input can be read only once")

// A job is the work on one path. What it writes appears in the order of the paths.
type job struct {
	index          int
	path           string
	stdout, stderr io.Writer
}

// bytesRead counts what jobs have streamed, for the status line.
var bytesRead atomic.Int64

// eachPath runs work for every path, on all cores. It reports each error, and returns the worst exitStatus.
func eachPath(cmd *cobra.Command, paths []string, work func(job) error) error {
	if first := slices.Index(paths, stdinPath); first >= 0 {
		if slices.Contains(paths[first+1:], stdinPath) {
			return errStdinTwice
		}
		if isTerminal(os.Stdin) {
			statusLine = nil // it would overwrite what is typed
		}
	}
	var done atomic.Int64
	defer statusLine.Show(func() string {
		status := fmt.Sprintf("%s: %d of %d done", cmd.CommandPath(), done.Load(), len(paths))
		if n := bytesRead.Load(); n > 0 {
			status += fmt.Sprintf(", %.1f MB read", float64(n)/1e6)
		}
		return status
	})()
	statuses := make([]exitStatus, len(paths)+1)
	err := ordered.Run(len(paths), cmd.OutOrStdout(), cmd.ErrOrStderr(), func(i int, stdout, stderr io.Writer) {
		statuses[i] = report(stderr, work(job{i, paths[i], stdout, stderr}))
		done.Add(1)
	})
	if worst := slices.Max(statuses); err == nil && worst != 0 {
		return worst
	}
	return err
}

// streamInput copies a file, or standard input, to a parser or a buffer.
func streamInput(path string, to io.ReaderFrom) error {
	file := os.Stdin
	if path != stdinPath {
		var err error
		if file, err = os.Open(path); err != nil {
			return err
		}
		defer func() { _ = file.Close() }() // it was only read
	}
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return &fs.PathError{Op: "read", Path: path, Err: errors.New("this is a folder")}
	} else if buffer, ok := to.(*bytes.Buffer); ok && err == nil {
		buffer.Grow(int(info.Size()) + bytes.MinRead)
	}
	_, err := to.ReadFrom(countingReader{file})
	return err
}

// readInput returns the whole of a file, or of standard input.
func readInput(path string) ([]byte, error) {
	var buffer bytes.Buffer
	err := streamInput(path, &buffer)
	return buffer.Bytes(), err
}

type countingReader struct{ io.Reader }

func (r countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	bytesRead.Add(int64(n))
	return n, err
}

// writeOutput replaces the file that -o names. With none, or "-", it writes to standard output.
func writeOutput(cmd *cobra.Command, path string, data []byte) error {
	if path == "" || path == stdinPath {
		_, err := cmd.OutOrStdout().Write(data)
		return err
	}
	return atomicfile.Write(path, data)
}

// expandFolders replaces each folder by the files with an extension that lie under it and are not ignored.
func expandFolders(ctx context.Context, paths []string, extension string) ([]string, error) {
	var files []string
	for _, path := range paths {
		if info, err := os.Stat(path); path == stdinPath || err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		folder := registry.Real(registry.FSPath(path))
		found, err := registry.Walk(ctx, folder, extension)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("there is no %s file under %s", extension, path)
		}
		for _, name := range found {
			if rest, ok := registry.Within(folder, name); ok {
				files = append(files, filepath.Join(path, filepath.FromSlash(rest)))
			} else {
				files = append(files, displayPath(name, path))
			}
		}
	}
	return files, nil
}
