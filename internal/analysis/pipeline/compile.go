// Package pipeline runs the stages of the compiler in order. Compile is quick and gives
// a parser; Check then gives the verdicts that take proofs and searches.
package pipeline

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
	"testing/fstest"

	"gzl/analysis/diag"
	"gzl/grammars"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/tables"
	"gzl/parser"
)

// A Result is a compiled grammar, or as much of one as its errors allow.
type Result struct {
	Grammar     *grammar.Grammar // partial if the front end found errors
	Network     *graph.Network   // nil on error
	Parser      *parser.Grammar  // nil on error
	Diagnostics []diag.Diagnostic

	// Thorough makes a check of a very large grammar spend longer on finding the operators that rank nothing.
	Thorough bool
}

// Compile reads the grammar at path, with its imports. Faults in the grammar are
// diagnostics; the error says that path is unreadable or that ctx was cancelled.
func Compile(ctx context.Context, fsys fs.FS, path string) (*Result, error) {
	g, found, err := Load(fsys, path)
	if err != nil {
		return nil, err
	}
	return compile(ctx, g, found)
}

// Load resolves the grammar at path, whose imports may name bundled grammars.
func Load(fsys fs.FS, path string) (*grammar.Grammar, []diag.Diagnostic, error) {
	bundled, _ := grammars.Files("")
	return grammar.Load(fsys, bundled, path)
}

// CompileText is Compile for a grammar that imports only bundled ones. Its file is called grammar.gzl.
func CompileText(ctx context.Context, text string) (*Result, error) {
	const name = "grammar.gzl"
	return Compile(ctx, fstest.MapFS{name: {Data: []byte(text)}}, name)
}

func compile(ctx context.Context, g *grammar.Grammar, found []diag.Diagnostic) (*Result, error) {
	r := &Result{Grammar: g, Diagnostics: found}
	if !diag.HasErrors(r.Diagnostics) {
		r.Network, found = graph.Build(ctx, g)
		r.Diagnostics = append(r.Diagnostics, found...)
	}
	if r.Network != nil {
		r.Grammar = r.Network.Grammar
		r.Parser, found = tables.Build(r.Network)
		r.Diagnostics = append(r.Diagnostics, found...)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	sortDiagnostics(g, r.Diagnostics)
	return r, nil
}

// sortDiagnostics orders by file, the root first, and then by place.
func sortDiagnostics(g *grammar.Grammar, list []diag.Diagnostic) {
	slices.SortStableFunc(list, func(a, b diag.Diagnostic) int {
		return cmp.Or(
			cmp.Compare(slices.Index(g.Files, a.Span.File), slices.Index(g.Files, b.Span.File)),
			cmp.Compare(a.Span.Start, b.Span.Start),
		)
	})
}
