package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"gzl/internal/version"
)

// shipped are the git pathspecs of what goes into an archive beside the binary.
var shipped = []string{"README.md", "CHANGELOG.md", "docs", "examples", "plugin", "editors/nvim", ":!editors/nvim/test", ":!*.go"}

type member struct {
	name string
	mode fs.FileMode
	data []byte
}

// writeArchive packs a platform's files and returns the archive's name. The same commit gives the same bytes.
func (r release) writeArchive(t target, binary, notices string) (string, error) {
	folder := fmt.Sprintf("gzl-%s-%s-%s", version.Number, t.os, t.arch)
	listed, err := r.run(".", nil, "git", append([]string{"ls-files", "-z", "--"}, shipped...)...)
	if err != nil {
		return "", err
	}
	var members []member
	add := func(name, source string, mode fs.FileMode) {
		data, readErr := os.ReadFile(source)
		members, err = append(members, member{folder + "/" + name, mode, data}), errors.Join(err, readErr)
	}
	add(t.executable(), binary, 0o755)
	add(noticesName, notices, 0o644)
	for name := range strings.SplitSeq(strings.TrimSuffix(listed, "\x00"), "\x00") {
		add(name, filepath.Join(r.root, name), 0o644)
	}
	modified, timeErr := r.commitTime()
	name, pack := folder+".tar.gz", packTar
	if t.os == "windows" {
		name, pack = folder+".zip", packZip
	}
	var archive bytes.Buffer
	if err := errors.Join(err, timeErr, pack(&archive, members, modified)); err != nil {
		return "", err
	}
	return name, os.WriteFile(filepath.Join(r.out, name), archive.Bytes(), 0o666)
}

func (r release) commitTime() (time.Time, error) {
	out, err := r.run(".", nil, "git", "log", "-1", "--format=%ct")
	if err != nil {
		return time.Time{}, err
	}
	seconds, err := strconv.ParseInt(strings.TrimSpace(out), 10, 64)
	return time.Unix(seconds, 0).UTC(), err
}

func packTar(to io.Writer, members []member, modified time.Time) error {
	compressed := gzip.NewWriter(to)
	archive := tar.NewWriter(compressed)
	for _, m := range members {
		if err := archive.WriteHeader(&tar.Header{Name: m.name, Mode: int64(m.mode), Size: int64(len(m.data)), ModTime: modified}); err != nil {
			return err
		}
		if _, err := archive.Write(m.data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func packZip(to io.Writer, members []member, modified time.Time) error {
	archive := zip.NewWriter(to)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: modified}
		header.SetMode(m.mode)
		file, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := file.Write(m.data); err != nil {
			return err
		}
	}
	return archive.Close()
}
