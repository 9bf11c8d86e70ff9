package workspace

import (
	"context"

	"gzl/analysis/diag"
	"gzl/internal/grammartest"
	"gzl/internal/registry"
	"gzl/parser"
)

// A Test is a test file with its grammar, as both stand in the editor.
type Test struct {
	*grammartest.Suite
	Faults []diag.Diagnostic // in how the file is written
	Build  *Build            // nil if the grammar is not there
	Parser *parser.Grammar   // nil if it does not compile
}

// Test reads a test file, and waits for its grammar to compile.
func (w *Workspace) Test(ctx context.Context, doc Document) (test Test, err error) {
	file := &diag.File{Path: doc.Real, Text: string(doc.text.Text())}
	test.Suite, test.Faults = grammartest.Parse(file)
	var open registry.Files
	w.locked(func() { open = w.openGrammars() })
	name, err := test.GrammarPath(open)
	if err != nil {
		if doc.Storage != Elsewhere {
			test.Faults = append(test.Faults, diag.Diagnostic{Code: grammartest.Failed, Span: file.Line(1), Message: err.Error()})
		}
		return test, nil
	}
	if test.Build, err = w.keep(doc.open, registry.Entry{Path: name}); err != nil {
		return test, err
	}
	if result, err := test.Build.Result(ctx); err == nil && result.Parser != nil {
		w.locked(func() { test.Parser = result.Parser.WithGuests(w.guests.find) })
	}
	return test, ctx.Err()
}

// Failures runs the cases. While the grammar is broken its own diagnostics say enough, and no case fails.
func (t Test) Failures(ctx context.Context) ([]diag.Diagnostic, error) {
	if t.Parser == nil {
		return t.Faults, nil
	}
	failures, err := t.Run(ctx, t.Parser, nil)
	return append(t.Faults, failures...), err
}

// retest says that the open test files must be run again, after a grammar came, went or changed.
func (w *Workspace) retest() {
	for _, doc := range w.documents {
		if doc.Kind() == TestFile {
			w.opts.Listener.ErrorsChanged(doc.Identity)
			w.opts.Listener.ColoursChanged()
		}
	}
}
