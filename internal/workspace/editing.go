package workspace

import (
	"context"

	"gzl/internal/registry"
	"gzl/internal/table"
	"gzl/internal/table/editing"
)

// Editing returns the rules for editing a language, from the version that colours it. It waits for a grammar's
// first compilation, and gives nil if there is no such version.
func (w *Workspace) Editing(ctx context.Context, entry registry.Entry) *editing.Rules {
	var lang *Language
	_ = w.await(ctx, func() bool { // if it is cancelled, nobody reads the answer
		lang = w.languageOf(entry)
		g := w.grammars[entry.Path]
		return lang != nil || g == nil || g.installed
	})
	if lang == nil {
		return nil
	}
	lang.editingOnce.Do(func() {
		if tables, err := table.Decode(lang.Parser.Encode()); err == nil {
			lang.editing = editing.Of(tables)
		}
	})
	return lang.editing
}
