// Package analysis compiles grammars and judges them. Load does both in one call.
// Compile alone is quick and gives a parser; Check then gives the verdicts that take proofs and searches.
package analysis

import (
	"context"
	"io/fs"
	"strings"

	"gzl/analysis/diag"
	"gzl/grammars"
	"gzl/internal/analysis/pipeline"
	"gzl/parser"
)

// Load compiles and checks the grammar at path, with its imports. If the grammar
// has errors, ambiguities included, the error is an [*Error]. Warnings do not fail it.
func Load(ctx context.Context, fsys fs.FS, path string) (*parser.Grammar, error) {
	result, err := Compile(ctx, fsys, path)
	if err != nil {
		return nil, err
	}
	return result.checked(ctx)
}

// LoadText is Load for a grammar that imports only bundled ones.
func LoadText(ctx context.Context, text string) (*parser.Grammar, error) {
	result, err := CompileText(ctx, text)
	if err != nil {
		return nil, err
	}
	return result.checked(ctx)
}

// An Error says that a grammar is faulty.
type Error struct {
	Diagnostics []diag.Diagnostic // warnings too, in source order
}

// Error returns a line for each diagnostic that is an error.
func (e *Error) Error() string {
	var lines []string
	for _, d := range e.Diagnostics {
		if d.Code.Severity() == diag.Error {
			lines = append(lines, d.String())
		}
	}
	return strings.Join(lines, "\n")
}

// A Result is a compiled grammar, or the faults that kept it from compiling.
type Result struct {
	Parser      *parser.Grammar // nil if a diagnostic is an error; it finds its guests among the bundled languages
	Diagnostics []diag.Diagnostic

	compiled *pipeline.Result
}

// Compile reads the grammar at path, with its imports. Faults in the grammar are
// diagnostics; the error says that path is unreadable or that ctx was cancelled.
func Compile(ctx context.Context, fsys fs.FS, path string) (*Result, error) {
	return newResult(pipeline.Compile(ctx, fsys, path))
}

// CompileText is Compile for a grammar that imports only bundled ones.
func CompileText(ctx context.Context, text string) (*Result, error) {
	return newResult(pipeline.CompileText(ctx, text))
}

func newResult(compiled *pipeline.Result, err error) (*Result, error) {
	if err != nil {
		return nil, err
	}
	result := &Result{Diagnostics: compiled.Diagnostics, compiled: compiled}
	if compiled.Parser != nil {
		result.Parser = compiled.Parser.WithGuests(grammars.Guest)
	}
	return result, nil
}

// A Report holds the verdicts on a grammar.
type Report struct {
	Diagnostics []diag.Diagnostic // those of Compile too, in source order
	Class       string            // the lookahead that the costliest decision needs, such as "LL(2)"
}

// Check runs the proofs and searches. An error says that they did not finish, as when ctx is cancelled.
func (r *Result) Check(ctx context.Context) (*Report, error) {
	report, err := r.compiled.Diagnose(ctx)
	if err != nil {
		return nil, err
	}
	return &Report{Diagnostics: report.Diagnostics, Class: report.Class.String()}, nil
}

func (r *Result) checked(ctx context.Context) (*parser.Grammar, error) {
	report, err := r.Check(ctx)
	if err != nil {
		return nil, err
	}
	if diag.HasErrors(report.Diagnostics) {
		return nil, &Error{report.Diagnostics}
	}
	return r.Parser, nil
}
