package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"gzl/analysis/diag"
	"gzl/grammars"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/registry"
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

// compileGrammar runs the quick stage on a .gzl file. Faults are left in the result, unreported.
func compileGrammar(ctx context.Context, path string) (*loadedGrammar, error) {
	if filepath.Ext(path) == registry.CompiledExt {
		return nil, fmt.Errorf("%s is compiled; this needs its .gzl file", path)
	}
	name, files := registry.FSPath(path), registry.Files{}
	if info, err := os.Stat(path); path == stdinPath || err != nil || !info.Mode().IsRegular() {
		text, err := readInput(path) // Files refuses pipes, but the user may name one
		if err != nil {
			return nil, err
		}
		files[name] = string(text)
	}
	result, err := pipeline.Compile(ctx, files, name)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, &fs.PathError{Op: pathErr.Op, Path: path, Err: pathErr.Err}
	} else if err != nil {
		return nil, err
	}
	return &loadedGrammar{path: path, parser: result.Parser, result: result}, nil
}

// checkGrammar runs both stages on a .gzl file. Faults are left in the report, unreported.
func checkGrammar(ctx context.Context, path string) (*loadedGrammar, error) {
	g, err := compileGrammar(ctx, path)
	if err != nil {
		return nil, err
	}
	g.report, err = g.result.Check(ctx)
	return g, err
}

// loadGrammar returns a .gzl or .gzc file's grammar, fit to parse with. If it has errors, it reports them and returns errFault.
func loadGrammar(ctx context.Context, path string, stderr io.Writer) (*loadedGrammar, error) {
	if filepath.Ext(path) == registry.CompiledExt {
		return loadCompiled(path, stderr)
	}
	g, err := checkGrammar(ctx, path)
	if err != nil {
		return nil, err
	}
	if g.printDiagnostics(stderr, diag.Error) {
		return nil, errFault
	}
	return g, nil
}

func loadCompiled(path string, stderr io.Writer) (*loadedGrammar, error) {
	data, err := readInput(path)
	if err != nil {
		return nil, err
	}
	g, err := parser.Load(data)
	if err != nil {
		say(stderr, "%s: %v", path, err)
		return nil, errFault
	}
	return &loadedGrammar{path: path, parser: g}, nil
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
	result, err := pipeline.Compile(ctx, files, path)
	if err != nil {
		return nil, err
	}
	return &loadedGrammar{path: path, parser: result.Parser, result: result}, nil
}

// printDiagnostics writes the diagnostics found so far that have a severity, and reports whether there were any.
func (g *loadedGrammar) printDiagnostics(stderr io.Writer, severity diag.Severity) (found bool) {
	var list []diag.Diagnostic
	if g.report != nil {
		list = g.report.Diagnostics
	} else if g.result != nil {
		list = g.result.Diagnostics
	}
	renderer := newRenderer(g.path, os.Stderr)
	for _, d := range list {
		if d.Code.Severity() == severity {
			found = true
			_, _ = io.WriteString(stderr, renderer.Render(d)) // there is nowhere left to report to
		}
	}
	return found
}

// newRenderer returns a Renderer for text bound for a file, that names files as the user named path.
func newRenderer(path string, to *os.File) diag.Renderer {
	return diag.Renderer{
		Path:  func(name string) string { return displayPath(name, path) },
		Color: useColor(isTerminal(to)),
	}
}

// displayPath turns a path in registry.Files into one like the user's own: absolute, or from the working folder.
func displayPath(name, like string) string {
	if name == registry.FSPath(like) {
		return like
	}
	absolute := registry.OSPath(name)
	if relative, err := filepath.Rel(registry.OSPath(registry.FSPath(".")), absolute); err == nil && !filepath.IsAbs(like) {
		return relative
	}
	return absolute
}
