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

	"gzl/grammars"
)

// runtimeModule ships tree-sitter's C runtime. Its Go binding is not used, being slower.
const runtimeModule = "github.com/tree-sitter/go-tree-sitter@v0.25.0"

const markdownPackage = "@tree-sitter-grammars/tree-sitter-markdown"

// withInjections are the queries of a language that has guests. They run as one, as in tree-sitter's own highlighter.
var withInjections = []string{"queries/injections.scm", "queries/highlights.scm"}

// A treeSitter is one language's native parser, in a process of treesitter/driver.c.
type treeSitter struct {
	name, pkg, driver string
	queries           []string // paths from pkg; by default its highlights.scm

	cmd     *exec.Cmd
	in      io.WriteCloser
	answers *bufio.Reader
}

func (l *lab) buildDriver(ts *treeSitter) {
	source := must(filepath.Abs("treesitter/driver.c"))
	if ts.queries == nil {
		ts.queries = []string{"queries/highlights.scm"}
	}
	module := filepath.Join(output(command("", "go", "env", "GOMODCACHE")), runtimeModule)
	cc := func(dir string, args ...string) {
		execute(command(dir, "cc", append([]string{"-O2", "-DNDEBUG", "-I", module + "/include"}, args...)...))
	}
	runtime := l.cached("runtime", []byte(runtimeModule), func(dir string) {
		execute(command(dir, "go", "mod", "download", runtimeModule))
		cc(dir, "-c", "-I", module+"/src", module+"/src/lib.c")
	})
	objects := l.cached(ts.name+"-parser", fmt.Append(nil, runtimeModule, ts.pkg), func(dir string) {
		src := filepath.Join(ts.pkg, "src")
		cc(dir, append([]string{"-c", "-fPIC", "-fno-semantic-interposition", "-Dtree_sitter_" + ts.name + "=language", "-I", src}, must(filepath.Glob(src+"/*.c"))...)...)
	})
	ts.driver = l.cached(ts.name, fmt.Append(must(os.ReadFile(source)), objects, ts.queries), func(dir string) {
		parser := must(filepath.Glob(objects + "/*.o"))
		cc(dir, append([]string{"-o", "driver", source, filepath.Join(runtime, "lib.o")}, parser...)...)
		cc(dir, append([]string{"-o", "language.so", "-shared"}, parser...)...)
		var query []byte
		for _, path := range ts.queries {
			query = append(query, must(os.ReadFile(filepath.Join(ts.pkg, path)))...)
		}
		check(os.WriteFile(filepath.Join(dir, "query"), query, 0o666))
	})
}

// offerGuests lets the drivers find each folder's language by the names that gzl knows it by, and Markdown's inline grammar.
func (l *lab) offerGuests() {
	dir := l.folder()
	check(os.Setenv("GUESTS", dir))
	for _, f := range l.folders {
		for _, name := range append(must(grammars.Language(f.language)).Aliases, f.language) {
			check(os.Symlink(f.peer.driver, filepath.Join(dir, name)))
		}
	}
	inline := &treeSitter{name: "markdown_inline", pkg: filepath.Join(l.npm, markdownPackage, "tree-sitter-markdown-inline"), queries: withInjections}
	l.buildDriver(inline)
	check(os.Symlink(inline.driver, filepath.Join(dir, inline.name)))
}

// command prepares a run of the driver. With files, it highlights each and ends.
func (ts *treeSitter) command(files ...string) *exec.Cmd {
	return command("", filepath.Join(ts.driver, "driver"), append([]string{filepath.Join(ts.driver, "query")}, files...)...)
}

func (ts *treeSitter) start() {
	cmd := ts.command()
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

// once times a request on a text, without repeats.
func (ts *treeSitter) once(request string, text []byte) time.Duration {
	ts.ask("text", 0, 0, text)
	return time.Duration(ts.ask(request, 1, 0, nil)[0])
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
