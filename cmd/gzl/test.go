package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gzl/analysis/diag"
	"gzl/internal/analysis/phrase"
	"gzl/internal/atomicfile"
	"gzl/internal/grammartest"
	"gzl/internal/registry"
	"gzl/parser"
)

func newTestCommand() *cobra.Command {
	run := &testRun{suites: map[string][]testFile{}}
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Run the .gzltest files of grammars",
		Long: `Run .gzltest files: inputs with the trees, errors and colours that they should have.
A path is a test file, a grammar with test files beside it, or a folder; by default ".".`,
		GroupID: groupGrammars,
		Example: `  gzl test
  gzl test --update calc.gzltest
  gzl test --coverage calc.gzl`,
		ValidArgsFunction: completeFiles("gzltest", "gzl"),
	}
	cmd.Flags().BoolVar(&run.update, "update", false, "rewrite the trees and lists of errors that differ")
	cmd.Flags().BoolVar(&run.coverage, "coverage", false, "list the alternatives that no test takes")
	cmd.Flags().Float64Var(&run.minCoverage, "min-coverage", 0, "fail if tests take less than `PERCENT` of the alternatives")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			args = []string{"."}
		}
		paths, err := expandFolders(cmd.Context(), args, grammartest.Extension)
		if err != nil {
			return err
		}
		run.renderer = newRenderer(args[0], os.Stdout)
		run.guests = &guests{ctx: cmd.Context(), finder: newFinder(cmd, "."), stderr: cmd.ErrOrStderr()}
		var unread error
		for _, path := range paths {
			if err := run.add(path); err != nil {
				unread = report(cmd.ErrOrStderr(), err)
			}
		}
		err = eachPath(cmd, run.grammars, func(j job) error { return run.test(cmd.Context(), j) })
		return cmp.Or(unread, err)
	}
	return cmd
}

type testRun struct {
	update, coverage bool
	minCoverage      float64
	renderer         diag.Renderer
	guests           *guests

	grammars []string              // in the order met
	suites   map[string][]testFile // by grammar
}

// A testFile is a suite, with the faults in how it is written.
type testFile struct {
	*grammartest.Suite
	faults []diag.Diagnostic
}

// add takes a test file, or a grammar for the test files beside it that are its own.
func (r *testRun) add(path string) error {
	if !registry.HasExt(path, registry.SourceExt) {
		return r.addSuite(path, "")
	}
	if _, err := os.Stat(path); err != nil {
		return err
	}
	entries, err := os.ReadDir(filepath.Dir(path))
	only := registry.FSPath(path)
	for _, entry := range entries {
		if registry.HasExt(entry.Name(), grammartest.Extension) {
			err = cmp.Or(err, r.addSuite(filepath.Join(filepath.Dir(path), entry.Name()), only))
		}
	}
	if err == nil && r.suites[r.renderer.Path(only)] == nil {
		return fmt.Errorf("no %s file beside %s tests it", grammartest.Extension, path)
	}
	return err
}

// addSuite reads a test file, unless only names a grammar that it does not test.
func (r *testRun) addSuite(path, only string) error {
	if !registry.HasExt(path, grammartest.Extension) {
		return fmt.Errorf("%s is not a %s file, a grammar or a folder", path, grammartest.Extension)
	}
	text, err := readInput(path)
	if err != nil {
		return err
	}
	suite, faults := grammartest.Parse(&diag.File{Path: registry.FSPath(path), Text: string(text)})
	name, err := suite.GrammarPath(registry.Files{})
	if only != "" && name != only {
		return nil
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	grammar := r.renderer.Path(name)
	if r.suites[grammar] == nil {
		r.grammars = append(r.grammars, grammar)
	}
	if !slices.ContainsFunc(r.suites[grammar], func(f testFile) bool { return f.File.Path == suite.File.Path }) {
		r.suites[grammar] = append(r.suites[grammar], testFile{suite, faults})
	}
	return nil
}

// test runs the suites of one grammar. They run even if it is ambiguous, which helps in mending it, but then it fails.
func (r *testRun) test(ctx context.Context, j job) error {
	g, err := checkGrammar(ctx, j.path)
	if err != nil {
		return err
	}
	faulty := g.printErrors(j.stderr) != nil
	if g.parser == nil {
		say(j.stdout, "FAIL  %s: it does not compile", j.path)
		return errFault
	}
	coverage := grammartest.NewCoverage(g.result.Grammar)
	cases, failed := 0, 0
	for _, suite := range r.suites[j.path] {
		failures, err := r.runFile(ctx, suite, r.guests.host(g.parser), coverage, j.stdout)
		if err != nil {
			return err
		}
		render(j.stdout, r.renderer, failures)
		cases, failed = cases+len(suite.Cases), failed+len(failures)
	}
	summary := count(cases, "case")
	if failed > 0 {
		summary += ", " + count(failed, "failure")
	}
	if faulty {
		summary += ", errors in the grammar"
	}
	if r.coverage || r.minCoverage > 0 {
		summary += ", " + r.printCoverage(j.stdout, coverage)
	}
	if faulty || failed > 0 || coverage.Percent() < r.minCoverage {
		say(j.stdout, "FAIL  %s: %s", j.path, summary)
		return errFault
	}
	say(j.stdout, "ok    %s: %s", j.path, summary)
	return nil
}

// runFile returns a test file's faults and failures. After an update, they are those of the new text.
func (r *testRun) runFile(ctx context.Context, f testFile, g *parser.Grammar, coverage *grammartest.Coverage, stdout io.Writer) ([]diag.Diagnostic, error) {
	failures, err := f.Run(ctx, g, coverage)
	path, text := r.renderer.Path(f.File.Path), f.Update(failures)
	if !r.update || text == f.File.Text {
		return slices.Concat(f.faults, failures), err
	}
	if err := atomicfile.Rewrite(path, f.File.Text, text); err != nil {
		return nil, err
	}
	say(stdout, "updated %s", path)
	suite, faults := grammartest.Parse(&diag.File{Path: f.File.Path, Text: text})
	failures, err = suite.Run(ctx, g, coverage)
	return append(faults, failures...), err
}

// printCoverage lists the alternatives not taken, and returns a summary.
func (r *testRun) printCoverage(stdout io.Writer, coverage *grammartest.Coverage) string {
	untaken := coverage.Untaken()
	for _, a := range untaken {
		text := cmp.Or(strings.Join(strings.Fields(a.Span.Text()), " "), "()")
		say(stdout, "%s: not taken: %s -> %.100s", phrase.Locate(a.Span, r.renderer.Path), a.Rule, text)
	}
	return fmt.Sprintf("%d of %s taken (%.1f%%)", coverage.Total()-len(untaken), count(coverage.Total(), "alternative"), coverage.Percent())
}

// count returns a number with its noun, as in "1 case" and "2 cases".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
