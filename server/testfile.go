package server

import (
	"context"
	"io/fs"

	"go.lsp.dev/protocol"

	"gzl/analysis/diag"
	"gzl/internal/grammartest"
	"gzl/internal/registry"
)

// testFailures runs a test file against its grammar as it stands in the editor.
// While the grammar is broken its own diagnostics say enough, and no case fails.
func (snap *snapshot) testFailures(ctx context.Context) ([]diag.Diagnostic, error) {
	s := snap.s
	file := &diag.File{Path: snap.real, Text: string(snap.text.Text())}
	suite, faults := grammartest.Parse(file)
	var fsys fs.FS = locked(s, s.openGrammars)
	name, err := suite.GrammarPath(fsys)
	if err != nil {
		return append(faults, diag.Diagnostic{Code: grammartest.Failed, Span: file.Line(1), Message: err.Error()}), nil
	}
	entry := registry.Entry{Path: registry.Real(name)}
	var b *build
	s.update(func() {
		if snap.doc.ctx.Err() == nil {
			b = s.use(snap.doc, entry).build
		}
	})
	if b == nil {
		return nil, context.Canceled
	}
	result, err := b.wait(ctx)
	if err != nil || result.Parser == nil {
		return faults, ctx.Err()
	}
	failures, err := suite.Run(ctx, result.Parser, nil)
	return append(faults, failures...), err
}

func (m *mapper) testDiagnostic(d diag.Diagnostic) protocol.Diagnostic {
	return newDiagnostic(m.byteRange(d.Span.Start, d.Span.End), d)
}

// retest runs the open test files again, after a grammar came, went or changed.
func (s *session) retest() {
	for _, doc := range s.documents {
		if doc.kind == testFile {
			s.invalidate(doc)
		}
	}
}
