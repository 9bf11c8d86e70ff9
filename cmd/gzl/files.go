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
	"syscall"

	"github.com/spf13/cobra"

	"gzl/internal/grammartest"
	"gzl/internal/lazy"
	"gzl/internal/ordered"
	"gzl/internal/registry"
	"gzl/internal/spare"
	"gzl/parser"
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
	exits := make([]exitStatus, len(paths)+1)
	err := ordered.Run(len(paths), cmd.OutOrStdout(), cmd.ErrOrStderr(), func(i int, stdout, stderr io.Writer) {
		exits[i] = report(stderr, work(job{i, paths[i], stdout, stderr}))
		done.Add(1)
	})
	if worst := slices.Max(exits); err == nil && worst != 0 {
		return worst
	}
	return err
}

// wholeBytes is the size up to which a file is parsed in one piece, which spares the work of pausing near each end of a chunk.
const wholeBytes = 128 << 10

var spareTexts spare.Pool[byte]

// parseInput parses a file, or standard input, and hands the output to a sink.
func parseInput(path string, g *parser.Grammar, out parser.Output, opts parser.Options, sink func(*parser.Batch) error) error {
	if info, err := status(path); err == nil && info.Mode().IsRegular() && 0 < info.Size() && info.Size() <= wholeBytes {
		buffer := bytes.NewBuffer(spareTexts.Get())
		err := streamInput(path, buffer)
		text := buffer.Bytes()
		defer spareTexts.Put(&text)
		if err != nil {
			return err
		}
		return g.Run(text, out, opts, sink)
	}
	p := g.NewParser(out, opts, sink)
	if err := streamInput(path, p); err != nil {
		return err
	}
	return p.Close()
}

// streamInput copies a file, or standard input, to a parser or a buffer.
func streamInput(path string, to io.ReaderFrom) error {
	file, size, err := openInput(path)
	if err != nil {
		return err
	}
	defer closeInput(file)
	if buffer, ok := to.(*bytes.Buffer); ok {
		buffer.Grow(int(size) + bytes.MinRead)
	}
	_, err = to.ReadFrom(countingReader{file})
	return err
}

// openInput opens a file or standard input. The size is 0 if it is not known.
func openInput(path string) (file *os.File, size int64, err error) {
	if path == stdinPath {
		return os.Stdin, 0, nil
	}
	info, err := fileStatus(path)
	if err != nil {
		return nil, 0, err
	}
	flags := os.O_RDONLY
	if info.Mode().IsRegular() {
		flags |= syscall.O_NONBLOCK // changes nothing for such a file, and spares package os four system calls
	}
	file, err = os.OpenFile(path, flags, 0)
	return file, info.Size(), err
}

func closeInput(file *os.File) {
	if file != os.Stdin {
		_ = file.Close() // it was only read
	}
}

// readInput returns the whole of a file, or of standard input.
func readInput(path string) ([]byte, error) {
	var buffer bytes.Buffer
	err := streamInput(path, &buffer)
	return buffer.Bytes(), err
}

// readStart is readInput, but it stops after limit bytes.
func readStart(path string, limit int64) ([]byte, error) {
	file, _, err := openInput(path)
	if err != nil {
		return nil, err
	}
	defer closeInput(file)
	return io.ReadAll(io.LimitReader(file, limit))
}

var statuses lazy.Map[string, fs.FileInfo]

// status is os.Stat, but it asks about each path once. That takes as long as parsing a small file.
func status(path string) (fs.FileInfo, error) {
	if path == stdinPath {
		return nil, fs.ErrInvalid
	}
	return statuses.Get(path, func() (fs.FileInfo, error) { return os.Stat(path) })
}

// fileStatus is status, but a folder is an error.
func fileStatus(path string) (fs.FileInfo, error) {
	info, err := status(path)
	if err == nil && info.IsDir() {
		return nil, &fs.PathError{Op: "read", Path: path, Err: errors.New("this is a folder")}
	}
	return info, err
}

type countingReader struct{ io.Reader }

func (r countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	bytesRead.Add(int64(n))
	return n, err
}

// namesSource reports whether a path is that of a grammar or a test file, itself or through a link.
func namesSource(path string) bool {
	return slices.ContainsFunc([]string{path, registry.Real(registry.FSPath(path))}, func(name string) bool {
		return registry.HasExt(name, registry.SourceExt) || registry.HasExt(name, grammartest.Extension)
	})
}

func isFolder(path string) bool {
	info, err := status(path)
	return err == nil && info.IsDir()
}

// expandFolders replaces each folder by the files with an extension that lie under it and are not ignored.
func expandFolders(ctx context.Context, paths []string, extension string) ([]string, error) {
	return expandWanted(ctx, paths, extension+" file", func(path string) bool { return registry.HasExt(path, extension) })
}

// expandWanted replaces each folder by the files under it that are wanted and not ignored. A folder must have one.
func expandWanted(ctx context.Context, paths []string, what string, wanted func(path string) bool) ([]string, error) {
	var files []string
	for _, path := range paths {
		if !isFolder(path) {
			files = append(files, path)
			continue
		}
		folder := registry.Real(registry.FSPath(path))
		found, err := registry.Walk(ctx, folder, func(name string) bool { return wanted(registry.OSPath(name)) })
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("there is no %s under %s", what, path)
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
