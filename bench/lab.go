package main

import (
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// condaPackages give tree-sitter's command, and real Lua and Python to read.
var condaPackages = []string{"tree-sitter-cli=0.26.7", "nvim=0.12", "python=3.13"}

// A lab holds the programs and files that the measurements use. All lie outside the repository.
type lab struct {
	cache, scratch     string
	goroot, npm, conda string
	gzl, chroma, empty string
	languages          []*language
	folders            []*folder
}

// newLab fetches and builds whatever the cache lacks, and builds gzl afresh.
func newLab() *lab {
	l := &lab{cache: filepath.Join(must(os.UserCacheDir()), "gzl-bench"), goroot: output(command("", "go", "env", "GOROOT"))}
	l.npm = filepath.Join(l.cached("npm", must(os.ReadFile("npm/package-lock.json")), func(dir string) {
		check(os.CopyFS(dir, os.DirFS("npm")))
		execute(command(dir, "npm", "ci", "--no-audit", "--no-fund"))
	}), "node_modules")
	l.conda = filepath.Join(l.cached("conda", []byte(strings.Join(condaPackages, " ")), func(dir string) {
		args := []string{"create", "-q", "-y", "-p", filepath.Join(dir, "env"), "--override-channels", "-c", "conda-forge"}
		execute(command("", "micromamba", append(args, condaPackages...)...))
	}), "env")
	l.languages = l.describeLanguages()
	l.folders = l.describeFolders()
	for _, f := range l.folders {
		l.buildDriver(f.peer)
	}

	l.scratch = must(os.MkdirTemp("", "gzl-bench"))
	l.offerGuests()
	l.gzl, l.chroma = filepath.Join(l.scratch, "gzl"), filepath.Join(l.scratch, "chroma")
	check(os.Setenv("CGO_ENABLED", "0"))
	execute(command("..", "go", "build", "-o", l.gzl, "./cmd/gzl"))
	execute(command("", "go", "build", "-o", l.chroma, "./chroma"))
	l.empty = filepath.Join(l.scratch, "empty")
	execute(command("", "go", "build", "-o", l.empty, "./empty"))
	check(os.Setenv("GZL_CONFIG_DIR", l.folder()))
	check(os.Unsetenv("GZL_THEME"))
	check(os.Unsetenv("NO_COLOR"))
	return l
}

func (l *lab) close() {
	for _, lang := range l.languages {
		lang.peer.close()
	}
	check(os.RemoveAll(l.scratch))
}

// cached returns a folder that fill has filled. It does so once for each recipe.
func (l *lab) cached(name string, recipe []byte, fill func(dir string)) string {
	dir := filepath.Join(l.cache, fmt.Sprintf("%s-%.6x", name, sha256.Sum256(recipe)))
	stamp := filepath.Join(dir, "complete")
	if _, err := os.Stat(stamp); err != nil {
		log.Print("preparing ", dir)
		check(os.RemoveAll(dir))
		check(os.MkdirAll(dir, 0o777))
		fill(dir)
		check(os.WriteFile(stamp, nil, 0o666))
	}
	return dir
}

// folder makes an empty folder that lasts for this run.
func (l *lab) folder() string { return must(os.MkdirTemp(l.scratch, "")) }

// file writes a file in a folder of its own, and returns its path.
func (l *lab) file(name string, text []byte) string {
	path := filepath.Join(l.folder(), name)
	check(os.WriteFile(path, text, 0o666))
	return path
}

// gzlCommand prepares a run of gzl whose output is thrown away.
func (l *lab) gzlCommand(args ...string) *exec.Cmd { return command(l.scratch, l.gzl, args...) }

// gzlTrial gives the CPU time of a whole run of gzl.
func (l *lab) gzlTrial(args ...string) trial {
	return func() time.Duration { return execute(l.gzlCommand(args...)) }
}
