package server

import (
	"context"
	"path"

	"go.lsp.dev/protocol"

	"gzl/analysis/diag"
	"gzl/highlight"
	"gzl/internal/lists"
	"gzl/parser"
)

func (r *request) testFailures(ctx context.Context) ([]diag.Diagnostic, error) {
	test, err := r.session.workspace.Test(ctx, r.doc)
	if err != nil {
		return nil, err
	}
	return test.Failures(ctx)
}

func (m *mapper) testDiagnostic(d diag.Diagnostic) protocol.Diagnostic {
	return newDiagnostic(m.byteRange(d.Span.Start, d.Span.End), d)
}

// testUpdates offers to accept the actual result of each failing case in a range.
func testUpdates(ctx context.Context, r *request, params *protocol.CodeActionParams) ([]object, error) {
	if !wantsKind(params, protocol.CodeActionKindQuickFix) {
		return nil, nil
	}
	failures, err := r.testFailures(ctx)
	start, end := r.lines(params.Range)
	var actions []object
	for _, failure := range failures {
		if failure.Span.End < start || failure.Span.Start > end {
			continue
		}
		for _, fix := range failure.Fixes {
			edit := r.documentEdit(r.textEdits(fix.Edits))
			actions = append(actions, r.client.action(protocol.CodeActionKindQuickFix, fix.Title, edit, r.testDiagnostic(failure)))
		}
	}
	return actions, err
}

// testTokens answers every request for the colours of a test file with all of them, which LSP allows.
func testTokens(ctx context.Context, r *request, _ *struct{}) (any, error) {
	test, err := r.session.workspace.Test(ctx, r.doc)
	if err != nil {
		return nil, err
	}
	spans, styles, err := test.Colours(ctx, test.Parser)
	tokens := lists.Map(spans, func(span parser.Span) highlight.Token {
		start, end := r.text.Position(int(span.Start)), r.text.Position(int(span.End))
		return highlight.Token{Line: start.Line, Character: start.Character, Length: end.Character - start.Character, Style: span.Style}
	})
	w := tokenWriter{out: rawJSON("{"), palette: func() []parser.Style { return styles }, text: r.text}
	w.writeData(highlight.Token{}, oneRun(tokens))
	return append(w.out, '}'), err
}

// testTree gives the tree of the input at the focus, with ranges in the test file.
func testTree(ctx context.Context, r *request, params *parseTreeParams) (*parseTreeResult, error) {
	test, err := r.session.workspace.Test(ctx, r.doc)
	if err != nil {
		return nil, err
	}
	focus := r.offset(orZero(params.Around))
	input := test.InputAt(focus)
	switch {
	case test.Build == nil:
		return nil, failed(`the grammar of %s was not found; name it on a first line "grammar: PATH"`, path.Base(r.doc.Path))
	case test.Parser == nil:
		return nil, failed("the grammar %s has errors", path.Base(test.Build.Path()))
	case input == nil:
		return nil, failed(`%s has no case yet; one starts at a line "=== name"`, path.Base(r.doc.Path))
	}
	tree, err := test.Parser.Parse(input.Text, parser.Options{Context: ctx, Recover: true})
	if err != nil {
		return nil, err
	}
	window := params.window(len(input.Text))
	window.Focus = input.Offset(focus)
	result, err := writeTree(tree, window, func(start, end int) protocol.Range {
		at := input.Place(start, end)
		return r.byteRange(at.Start, at.End)
	})
	if err != nil {
		return nil, err
	}
	result.Language, result.Version, result.Grammar = test.Parser.Language().Name, r.doc.Version, uriOf(r.snapshot, test.Build.Path())
	return result, nil
}
