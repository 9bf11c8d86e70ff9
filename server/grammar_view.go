package server

import (
	"context"
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/registry"
	"gzl/internal/workbench"
)

// ownView returns this grammar file as a root, for what depends on its text alone.
func (snap *snapshot) ownView(ctx context.Context) (*workbench.View, error) {
	result, err := snap.compiled(ctx)
	if err != nil {
		return nil, err
	}
	return workbench.NewView(result, 0), nil
}

// view returns this grammar file with the verdicts known so far. A file that registers
// no language is seen through a grammar that imports it, as its diagnostics are.
func (snap *snapshot) view(ctx context.Context) (*workbench.View, error) {
	result, err := snap.compiled(ctx)
	if err != nil {
		return nil, err
	}
	file := 0
	if result.Grammar.Language.Name == "" {
		readers, err := snap.grammars(ctx)
		if err != nil {
			return nil, err
		}
		result, file = snap.throughImporter(result, readers)
	}
	view := workbench.NewView(result, file)
	view.Report = snap.reportIfReady()
	return view, nil
}

// throughImporter turns the snapshot to the first current build that imports its
// file, and returns that grammar and the file's index in it. With none it returns own.
func (snap *snapshot) throughImporter(own *pipeline.Result, readers []*pipeline.Result) (*pipeline.Result, int) {
	for _, reader := range readers {
		files := reader.Grammar.Files
		index := slices.IndexFunc(files, func(f *diag.File) bool {
			return f.Text == own.Grammar.Files[0].Text && registry.Real(f.Path) == snap.real
		})
		b := locked(snap.s, func() *build {
			if u := snap.s.units[files[0].Path]; u != nil {
				return u.build
			}
			return nil
		})
		if index > 0 && b != nil && isClosed(b.compiled) && b.result == reader {
			snap.build = b
			return reader, index
		}
	}
	return own, 0
}

// linkedView is view, and also knows the workspace's other grammars, which may share its files.
func (snap *snapshot) linkedView(ctx context.Context) (*workbench.View, error) {
	view, err := snap.view(ctx)
	if err != nil {
		return nil, err
	}
	all, err := snap.allGrammars(ctx)
	view.Link(all, registry.Real)
	return view, err
}

func (snap *snapshot) allGrammars(ctx context.Context) ([]*grammar.Grammar, error) {
	results, err := (&snapshot{mapper: snap.mapper}).grammars(ctx)
	return each(results, func(r *pipeline.Result) *grammar.Grammar { return r.Grammar }), err
}

// each converts every item of a list.
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
