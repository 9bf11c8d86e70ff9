package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// runtimeModule ships tree-sitter's C runtime. Its Go binding is not used, being slower.
const runtimeModule = "github.com/tree-sitter/go-tree-sitter@v0.25.0"

// A treeSitter is one language's native parser, in a process of treesitter/driver.c.
type treeSitter struct {
	pkg, driver string

	cmd     *exec.Cmd
	in      io.WriteCloser
	answers *bufio.Reader
}

func (l *lab) buildDrivers() {
	source := must(filepath.Abs("treesitter/driver.c"))
	recipe := fmt.Append(must(os.ReadFile(source)), runtimeModule, l.npm)
	dir := l.cached("drivers", recipe, func(dir string) {
		execute(command(dir, "go", "mod", "download", runtimeModule))
		module := filepath.Join(output(command(dir, "go", "env", "GOMODCACHE")), runtimeModule)
		cc := func(args ...string) {
			execute(command(dir, "cc", append([]string{"-O2", "-DNDEBUG", "-I", module + "/include"}, args...)...))
		}
		cc("-c", "-I", module+"/src", module+"/src/lib.c")
		for _, lang := range l.languages {
			src := filepath.Join(lang.peer.pkg, "src")
			args := []string{"-o", lang.name, "-DLANGUAGE=tree_sitter_" + lang.name, "-I", src, source, "lib.o"}
			cc(append(args, must(filepath.Glob(src+"/*.c"))...)...)
		}
	})
	for _, lang := range l.languages {
		lang.peer.driver = filepath.Join(dir, lang.name)
	}
}

func (ts *treeSitter) start() {
	cmd := exec.Command(ts.driver, filepath.Join(ts.pkg, "queries/highlights.scm"))
	cmd.Stderr = os.Stderr
	ts.in, ts.answers = must(cmd.StdinPipe()), bufio.NewReader(must(cmd.StdoutPipe()))
	check(cmd.Start())
	ts.cmd = cmd
}

func (ts *treeSitter) close() {
	if ts.cmd != nil {
		check(ts.in.Close())
		check(ts.cmd.Wait())
	}
}

func (ts *treeSitter) ask(request string, a, b int, data []byte) (numbers []int64) {
	if ts.cmd == nil {
		ts.start()
	}
	must(fmt.Fprintf(ts.in, "%s %d %d %d\n%s", request, a, b, len(data), data))
	for field := range strings.FieldsSeq(must(ts.answers.ReadString('\n'))) {
		numbers = append(numbers, must(strconv.ParseInt(field, 10, 64)))
	}
	return numbers
}

// trial times a request, "parse", "highlight" or "start", on a text.
func (ts *treeSitter) trial(request string, text []byte) trial {
	return func() time.Duration {
		ts.ask("text", 0, 0, text)
		return time.Duration(ts.ask(request, repeats(len(text)), 0, nil)[0])
	}
}

// keep parses a text for the edits that follow, and returns the size of its tree.
func (ts *treeSitter) keep(text []byte) int {
	ts.ask("text", 0, 0, text)
	return int(ts.ask("keep", 0, 0, nil)[0])
}

// edit times an edit, the parse after it and the query of a viewport.
func (ts *treeSitter) edit(e edit) time.Duration {
	return time.Duration(ts.ask("edit", e.start, e.end, []byte(e.text))[0])
}

// captures returns, for each byte, a number for the set of capture names that cover it.
func (ts *treeSitter) captures(text []byte) []int64 {
	ts.ask("text", 0, 0, text)
	sets := make([]int64, 0, len(text))
	for run := range slices.Chunk(ts.ask("captures", 0, 0, nil), 2) {
		for range run[0] {
			sets = append(sets, run[1])
		}
	}
	return sets
}

// rebuildTrial gives the CPU time of tree-sitter generate and build, on a copy of a grammar.
func (l *lab) rebuildTrial(ts *treeSitter) trial {
	dir, program := l.folder(), filepath.Join(l.conda, "bin/tree-sitter")
	check(os.CopyFS(dir, os.DirFS(ts.pkg)))
	return func() time.Duration {
		return execute(command(dir, program, "generate")) + execute(command(dir, program, "build"))
	}
}
