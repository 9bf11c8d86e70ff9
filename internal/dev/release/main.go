// Release builds the archives and the VS Code extensions for every platform. Run it from the repository's root:
//
//	go run ./internal/dev/release
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"gzl/internal/version"
)

// A target is a platform, by Go's names and by VS Code's.
type target struct{ os, arch, vscode string }

var targets = []target{
	{"linux", "amd64", "linux-x64"}, {"linux", "arm64", "linux-arm64"},
	{"darwin", "amd64", "darwin-x64"}, {"darwin", "arm64", "darwin-arm64"},
	{"windows", "amd64", "win32-x64"}, {"windows", "arm64", "win32-arm64"},
}

func (t target) String() string { return t.os + "/" + t.arch }

func (t target) env() []string {
	return []string{"GOOS=" + t.os, "GOARCH=" + t.arch, "CGO_ENABLED=0"}
}

func (t target) executable() string {
	if t.os == "windows" {
		return "gzl.exe"
	}
	return "gzl"
}

// A release is one run.
type release struct {
	root, out string // absolute
	vsix      bool
}

func main() {
	out := flag.String("out", "dist", "the folder to write to")
	only := flag.String("target", "", "build only this platform, such as linux/amd64")
	vsix := flag.Bool("vsix", true, "also build the VS Code extensions, which takes npm")
	flag.Parse()
	if err := build(".", *out, *only, *vsix); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func build(root, out, only string, vsix bool) error {
	chosen := slices.DeleteFunc(slices.Clone(targets), func(t target) bool { return only != "" && t.String() != only })
	if len(chosen) == 0 {
		return fmt.Errorf("%s is not one of %v", only, targets)
	}
	root, rootErr := filepath.Abs(root)
	out, outErr := filepath.Abs(out)
	if err := errors.Join(rootErr, outErr, os.MkdirAll(out, 0o777)); err != nil {
		return err
	}
	r := release{root, out, vsix}
	if vsix {
		if _, err := r.run(extensionDir, nil, "npm", "ci", "--prefer-offline", "--no-audit", "--no-fund"); err != nil {
			return err
		}
	}
	var sums strings.Builder
	for _, t := range chosen {
		names, err := r.packages(t)
		if err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
		for _, name := range names {
			data, err := os.ReadFile(filepath.Join(out, name))
			if err != nil {
				return err
			}
			fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), name)
			fmt.Println(filepath.Join(out, name))
		}
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o666)
}

const extensionDir = "editors/vscode"

// packages builds one platform's files and returns their names.
func (r release) packages(t target) (names []string, err error) {
	stage, err := os.MkdirTemp("", "gzl-release")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()
	binary, noticeFile := filepath.Join(stage, t.executable()), filepath.Join(stage, noticesName)
	if _, err := r.run(".", t.env(), "go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, "./cmd/gzl"); err != nil {
		return nil, err
	}
	if err := r.writeNotices(t, noticeFile); err != nil {
		return nil, err
	}
	archive, err := r.writeArchive(t, binary, noticeFile)
	if err != nil || !r.vsix {
		return []string{archive}, err
	}
	extension := fmt.Sprintf("gzl-%s-%s.vsix", version.Number, t.vscode)
	_, err = r.run(extensionDir, nil, "npm", "run", "package", "--",
		"--target", t.vscode, "--server", binary, "--notices", noticeFile, "--out", filepath.Join(r.out, extension))
	return []string{archive, extension}, err
}

// run runs a program in a folder of the repository and returns its standard output.
func (r release) run(dir string, env []string, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = filepath.Join(r.root, dir), os.Stderr
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%v: %w\n%s", cmd, err, out)
	}
	return string(out), nil
}
