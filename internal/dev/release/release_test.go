package main

import (
	"archive/zip"
	"bytes"
	"debug/buildinfo"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"gzl/internal/dev/testenv"
	"gzl/internal/version"
)

// checkout returns the repository's root, for tests that need its history.
func checkout(t *testing.T) string {
	t.Helper()
	testenv.Need(t, "git")
	root, err := filepath.Abs("../../..")
	if _, statErr := os.Stat(filepath.Join(root, ".git")); err != nil || statErr != nil {
		t.Skip("this copy of the source is not a git checkout")
	}
	return root
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func expect(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q is not in:\n%.2000s", part, text)
	}
}

// doMainJob uses an installed binary in an empty folder.
func doMainJob(t *testing.T, gzl string) {
	t.Helper()
	t.Setenv("GZL_CONFIG_DIR", t.TempDir())
	dir := t.TempDir()
	expect(t, testenv.Run(t, dir, gzl, "--version"), "gzl "+version.Number)
	testenv.Run(t, dir, gzl, "init", "mine")
	expect(t, testenv.Run(t, dir, gzl, "test"), "ok    mine.gzl")
	expect(t, testenv.Run(t, dir, gzl, "highlight", "--format", "html", "sample.mine"), `<span class="keyword">let</span>`)
	for name, text := range map[string]string{"a.py": "pass\n", "bad.gzl": `s -> s "+" s | "1";`} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	expect(t, testenv.Run(t, dir, gzl, "highlight", "--format", "tokens", "a.py"), "0\t4\tkeyword")
	out, _ := exec.Command(gzl, "check", filepath.Join(dir, "bad.gzl")).Output()
	expect(t, string(out), "error[ambiguous]")
}

func TestInstallFromAnArchive(t *testing.T) {
	testenv.Need(t, "tar")
	out, here := t.TempDir(), target{os: runtime.GOOS, arch: runtime.GOARCH}
	if err := build(checkout(t), out, here.String(), false); err != nil {
		t.Fatal(err)
	}
	archive := strings.Fields(read(t, out, "SHA256SUMS"))[1]
	testenv.Run(t, out, "tar", "-xf", archive)
	folder := filepath.Join(out, fmt.Sprintf("gzl-%s-%s-%s", version.Number, here.os, here.arch))
	gzl := filepath.Join(folder, here.executable())
	doMainJob(t, gzl)
	expect(t, testenv.Run(t, folder, gzl, "test", "examples/calc"), "ok")
	expect(t, read(t, folder, "editors/nvim/plugin/gzl.lua"), "gzl")
	expect(t, read(t, folder, "plugin/gzl.lua"), "editors/nvim")

	info, err := buildinfo.ReadFile(gzl)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, info.String(), "CGO_ENABLED=0")
	notices := read(t, folder, noticesName)
	expect(t, notices, "The Go Authors")
	for _, module := range info.Deps {
		expect(t, notices, "\n"+module.Path+" "+module.Version+"\n")
	}
}

func TestInstallFromAClone(t *testing.T) {
	dir, bin := t.TempDir(), t.TempDir()
	testenv.Run(t, dir, "git", "clone", "--quiet", "--depth=1", "file://"+filepath.ToSlash(checkout(t)), "gzl")
	t.Setenv("GOBIN", bin)
	t.Setenv("CGO_ENABLED", "0")
	// Built as a release is, a clone in any folder is served by the same build cache.
	testenv.Run(t, filepath.Join(dir, "gzl"), "go", "install", "-trimpath", "./cmd/gzl")
	doMainJob(t, filepath.Join(bin, "gzl"))
}

func TestImportFromAnotherModule(t *testing.T) {
	dir := t.TempDir()
	root, err := filepath.Abs("../../..")
	if err == nil {
		err = os.CopyFS(dir, os.DirFS("testdata/importer"))
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "go.sum"), []byte(read(t, root, "go.sum")), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	testenv.Run(t, dir, "go", "mod", "init", "example.com/importer")
	testenv.Run(t, dir, "go", "mod", "edit", "-require=gzl@v0.0.0", "-replace=gzl="+root)
	expect(t, testenv.Run(t, dir, "go", "run", "-mod=mod", "."), "(list \"a\" \",\" \"b\")\n1\t2\tnumber\n")
}

func TestZipKeepsNamesAndModes(t *testing.T) {
	var data bytes.Buffer
	if err := packZip(&data, []member{{"top/gzl.exe", 0o755, []byte("MZ")}}, time.Unix(1e9, 0)); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(data.Bytes()), int64(data.Len()))
	if err != nil {
		t.Fatal(err)
	}
	if text, err := fs.ReadFile(archive, "top/gzl.exe"); string(text) != "MZ" || archive.File[0].Mode() != 0o755 {
		t.Errorf("text %q, mode %v, error %v", text, archive.File[0].Mode(), err)
	}
}

func TestOneVersionEverywhere(t *testing.T) {
	_, newest, _ := strings.Cut(read(t, "../../../CHANGELOG.md"), "\n## ")
	if !strings.HasPrefix(newest, version.Number+"\n") {
		t.Errorf("the changelog does not start with %s", version.Number)
	}
	expect(t, read(t, "../../..", extensionDir, "package.json"), `"version": "`+version.Number+`"`)
}
