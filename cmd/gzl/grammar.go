package main

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"

	"gzl/analysis/diag"
	"gzl/grammars"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/lists"
	"gzl/internal/registry"
	"gzl/internal/runtime/engine"
	"gzl/internal/table"
	"gzl/parser"
)

// A loadedGrammar is a grammar that a command names.
type loadedGrammar struct {
	path    string           // as the user wrote it
	parser  *parser.Grammar  // nil if it does not compile
	result  *pipeline.Result // nil if it came compiled
	report  *pipeline.Report // nil until it is checked
	bundled bool             // path is the name of a bundled language
}

// readGrammar loads a compiled grammar, or runs the quick stage on a source. Faults in a source are left
// in the result, unreported. A damaged compiled grammar is reported, and gives errFault.
func readGrammar(ctx context.Context, path string, stderr io.Writer) (*loadedGrammar, error) {
	text, err := readStart(path, registry.MaxGrammarFile)
	if err != nil {
		return nil, err
	}
	if !registry.IsCompiled(path, text) {
		return compileText(ctx, path, text)
	}
	g, err := parser.Load(text)
	if err != nil {
		say(stderr, "%s: %v", path, err)
		return nil, errFault
	}
	return &loadedGrammar{path: path, parser: g}, nil
}

// compileGrammar is readGrammar for a command that needs the source.
func compileGrammar(ctx context.Context, path string) (*loadedGrammar, error) {
	text, err := readStart(path, registry.MaxGrammarFile)
	if err != nil {
		return nil, err
	}
	if registry.IsCompiled(path, text) {
		return nil, fmt.Errorf("%s is compiled; this needs its .gzl file", path)
	}
	return compileText(ctx, path, text)
}

func compileText(ctx context.Context, path string, text []byte) (*loadedGrammar, error) {
	name := registry.FSPath(path)
	return compileFile(ctx, path, registry.Files{name: string(text)}, name)
}

func compileFile(ctx context.Context, path string, files fs.FS, name string) (*loadedGrammar, error) {
	result, err := pipeline.Compile(ctx, files, name)
	if err != nil {
		return nil, err
	}
	return &loadedGrammar{path: path, parser: result.Parser, result: result}, nil
}

// checkGrammar runs both stages on a .gzl file, and finds examples for its operators. Faults are left in the report, unreported.
func checkGrammar(ctx context.Context, path string) (*loadedGrammar, error) {
	g, err := compileGrammar(ctx, path)
	if err != nil {
		return nil, err
	}
	g.report, err = g.result.Check(ctx)
	return g, err
}

// check finds the verdicts on a source. A compiled grammar was checked before it was written.
func (g *loadedGrammar) check(ctx context.Context) (err error) {
	if g.result != nil {
		g.report, err = g.result.Diagnose(ctx)
	}
	return err
}

// loadGrammar is the loader for a command that needs a grammar free of errors.
func loadGrammar(ctx context.Context, path string, stderr io.Writer) (*loadedGrammar, error) {
	g, err := readGrammar(ctx, path, stderr)
	if err != nil {
		return nil, err
	}
	if err := g.check(ctx); err != nil {
		return nil, err
	}
	return g, g.printErrors(stderr)
}

// loadUnchecked is the loader for a command that any grammar will do for, if it compiles.
func loadUnchecked(ctx context.Context, path string, stderr io.Writer) (*loadedGrammar, error) {
	g, err := readGrammar(ctx, path, stderr)
	if err != nil || g.parser != nil {
		return g, err
	}
	return nil, g.printErrors(stderr)
}

// loadSource is the loader for a command that needs a source which compiles, whatever its verdicts.
func loadSource(ctx context.Context, path string, stderr io.Writer) (*loadedGrammar, error) {
	g, err := compileGrammar(ctx, path)
	if err != nil {
		return nil, err
	}
	return g, g.printErrors(stderr)
}

// files returns the paths of the grammar and of its imports.
func (g *loadedGrammar) files() []string {
	paths := []string{g.path}
	if g.result != nil {
		for _, name := range g.result.Grammar.Paths() {
			paths = append(paths, registry.OSPath(name))
		}
	}
	return paths
}

// withSource returns the grammar with its result, which a bundled one must be compiled again for.
func (g *loadedGrammar) withSource(ctx context.Context) (*loadedGrammar, error) {
	if g.result != nil {
		return g, nil
	}
	if !g.bundled {
		return compileGrammar(ctx, g.path)
	}
	files, path := grammars.Files(g.path)
	return compileFile(ctx, path, files, path)
}

// table returns the compiled form.
func (g *loadedGrammar) table() *table.Grammar { return (*engine.Grammar)(g.parser).Table() }

// diagnostics returns those found so far that have a severity.
func (g *loadedGrammar) diagnostics(severity diag.Severity) []diag.Diagnostic {
	var list []diag.Diagnostic
	if g.report != nil {
		list = g.report.Diagnostics
	} else if g.result != nil {
		list = g.result.Diagnostics
	}
	return lists.Filter(list, func(d diag.Diagnostic) bool { return d.Code.Severity() == severity })
}

// printErrors returns errFault if there are any.
func (g *loadedGrammar) printErrors(stderr io.Writer) error {
	return printFaults(stderr, g.path, g.diagnostics(diag.Error))
}

func (g *loadedGrammar) printWarnings(stderr io.Writer) {
	render(stderr, newRenderer(g.path, os.Stderr), g.diagnostics(diag.Warning))
}
