package main

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing/fstest"

	"gzl/analysis/diag"
	"gzl/grammars"
	"gzl/internal/analysis/pipeline"
)

// compile runs the quick stage on a grammar that must have no errors.
func compile(source string) *pipeline.Result {
	return compileFile(alone(source))
}

// alone returns a folder that holds only one grammar, and the grammar's path there.
func alone(source string) (files fs.FS, path string) {
	return fstest.MapFS{"g.gzl": {Data: []byte(source)}}, "g.gzl"
}

func compileFile(files fs.FS, path string) *pipeline.Result {
	result := must(pipeline.Compile(context.Background(), files, path))
	if result.Parser == nil {
		check(fmt.Errorf("the grammar does not compile: %s", result.Diagnostics[0].Message))
	}
	return result
}

// compileAndCheck runs both stages.
func compileAndCheck(files fs.FS, path string) {
	if report := must(compileFile(files, path).Check(context.Background())); diag.HasErrors(report.Diagnostics) {
		check(fmt.Errorf("the grammar is faulty: %s", report.Diagnostics[0].Message))
	}
}

func (l *lab) compiling() *table {
	t := newTable("Compiling", "Grammar", "To a parser, ms", "With every check, ms", "Peak of the process, MiB")
	addFile := func(name string, files fs.FS, path string, judgeTime, judgeMemory func(float64) string) {
		t.add(name, func() cells {
			d := race(onCPU(1, func() { compileFile(files, path) }), onCPU(1, func() { compileAndCheck(files, path) }))
			folder := must(os.MkdirTemp("", "gzl-grammars"))
			defer os.RemoveAll(folder)
			check(os.CopyFS(folder, files))
			// gzl reads its input only once it has compiled and checked the grammar.
			peak, _ := peakOnPipe(l.gzlCommand("highlight", "-g", filepath.Join(folder, path), "-"), func(in io.Writer) {
				must(in.Write(fill(" ", pipeCapacity+1)))
			})
			return cells{ms(d[0]), judgeTime(millis(d[1])), judgeMemory(peak)}
		})
	}
	add := func(name, source string, judgeTime, judgeMemory func(float64) string) {
		files, path := alone(source)
		addFile(name, files, path, judgeTime, judgeMemory)
	}
	under := func(target float64) func(float64) string { return func(x float64) string { return atMost(x, target) } }
	add("json", must(grammars.Source("json")), under(10), number)
	add("26 alternatives that differ at token 27", lateChoice(), under(50), number)
	add("2,000 rules and 700 keywords", wideGrammar(2000), under(2000), under(300))
	for _, name := range slices.DeleteFunc(slices.Clone(grammars.Names()), func(name string) bool { return name == "json" }) {
		files, path := grammars.Files(name)
		addFile(name, files, path, number, number)
	}
	return t
}
