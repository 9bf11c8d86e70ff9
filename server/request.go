package server

import (
	"cmp"
	"context"
	"errors"
	"path"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/lists"
	"gzl/internal/registry"
	"gzl/internal/workbench"
	"gzl/internal/workspace"
)

// A request is what a handler works from: the document and the workspace as they were when it
// arrived, and a mapper for their positions. A request about the workspace has no document.
type request struct {
	*mapper
	doc     workspace.Document
	session *session
}

func (s *session) newRequest(doc workspace.Document) *request {
	r := &request{mapper: &mapper{client: s.client, snapshot: s.workspace.Snapshot()}, doc: doc, session: s}
	if doc.Key != "" {
		r.text = s.client.positionsIn(doc)
	}
	return r
}

// awaitScan moves the request to a later snapshot, if its own may lack some grammars.
func (r *request) awaitScan(ctx context.Context) (err error) {
	if r.snapshot.Scanning {
		r.snapshot, err = r.session.workspace.Scanned(ctx)
	}
	return err
}

// language returns the language of the document, or nil.
func (r *request) language(ctx context.Context) (lang *workspace.Language, err error) {
	if r.doc, err = r.session.workspace.Settle(ctx, r.doc); err != nil {
		return nil, err
	}
	return r.doc.Language, nil
}

// latestLanguage is language, but it waits for a grammar that is being compiled again, and fails if there is none.
func (r *request) latestLanguage(ctx context.Context) (lang *workspace.Language, err error) {
	r.doc, err = r.session.workspace.SettleLatest(ctx, r.doc)
	r.snapshot = r.session.workspace.Snapshot()
	switch {
	case err != nil:
		return nil, err
	case r.doc.Language != nil:
		return r.doc.Language, nil
	case r.doc.Entry.Name == "":
		return nil, failed("no grammar claims %s; name it in a grammar's @language", path.Base(r.doc.Path))
	default:
		return nil, failed("the grammar %s has errors", path.Base(r.doc.Entry.Path))
	}
}

// root returns the grammar that a request is about: for a grammar file, itself or
// the one that imports it, and for a sample or a test file, its grammar.
func (r *request) root(ctx context.Context) (root workspace.Root, err error) {
	switch r.doc.Kind() {
	case workspace.GrammarFile:
		return r.session.workspace.RootOf(ctx, r.doc, r.snapshot)
	case workspace.TestFile:
		test, err := r.session.workspace.Test(ctx, r.doc)
		if err != nil {
			return root, err
		}
		root.Build = test.Build
	case workspace.SampleFile:
		if _, err := r.latestLanguage(ctx); err != nil && r.doc.Entry.Path == "" {
			return root, err
		}
		if g := r.snapshot.Grammar(r.doc.Entry.Path); g != nil {
			root.Build = g.Build
		}
	}
	if root.Build != nil {
		root.Result, _ = root.Build.Result(ctx) // it fails if ctx has ended, or the file is unreadable
	}
	if root.Result != nil && root.Result.Grammar != nil {
		return root, nil
	}
	return root, cmp.Or(ctx.Err(), failed("the source of the grammar of %s is not in the workspace", path.Base(r.doc.Path)))
}

// checked is root with its verdicts. It fails, saying why, if the check did not run to its end.
func (r *request) checked(ctx context.Context) (workspace.Root, *pipeline.Report, error) {
	root, err := r.root(ctx)
	if err != nil {
		return root, nil, err
	}
	if root.Result.Parser == nil {
		return root, nil, failed("%s was not checked, because it has errors%s", path.Base(root.Build.Path()), firstError(root.Result.Diagnostics))
	}
	report, err := root.Build.Report(ctx)
	if err != nil && ctx.Err() == nil && !errors.Is(err, workspace.ErrSuperseded) {
		err = failed("%v", err)
	}
	return root, report, err
}

func firstError(list []diag.Diagnostic) string {
	for _, d := range list {
		if d.Code.Severity() == diag.Error {
			return ": " + d.Message
		}
	}
	return ""
}

// ownView returns this grammar file as a root, for what depends on its text alone.
func (r *request) ownView(ctx context.Context) (*workbench.View, error) {
	result, err := r.doc.Build.Result(ctx)
	if err != nil {
		return nil, err
	}
	return workbench.NewView(result, 0), nil
}

// view returns this grammar file as its root sees it, with the verdicts known so far.
func (r *request) view(ctx context.Context) (*workbench.View, error) {
	root, err := r.root(ctx)
	if err != nil {
		return nil, err
	}
	view := workbench.NewView(root.Result, root.File)
	view.Report = root.Build.ReportSoFar()
	return view, nil
}

// linkedView is view, and also knows the workspace's other grammars, which may share its files.
func (r *request) linkedView(ctx context.Context) (*workbench.View, error) {
	view, err := r.view(ctx)
	if err != nil {
		return nil, err
	}
	all, err := r.allGrammars(ctx)
	view.Link(all, registry.Real)
	return view, err
}

func (r *request) allGrammars(ctx context.Context) ([]*grammar.Grammar, error) {
	if err := r.awaitScan(ctx); err != nil {
		return nil, err
	}
	results, err := r.snapshot.Sources(ctx)
	return lists.Map(results, func(result *pipeline.Result) *grammar.Grammar { return result.Grammar }), err
}
