package workbench

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"testing/fstest"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/analysis/syntax"
	"gzl/internal/lists"
)

// edited returns a grammar's files as they would be after some edits.
func (v *View) edited(g *grammar.Grammar, edits []diag.Edit) (fs.FS, bool) {
	files := fstest.MapFS{}
	if slices.ContainsFunc(edits, func(e diag.Edit) bool { return isBundled(e.Span) }) {
		return nil, false
	}
	for _, file := range allFiles(g) {
		text, ok := Apply(file, v.editsTo(file, edits))
		if !ok {
			return nil, false
		}
		files[file.Path] = &fstest.MapFile{Data: []byte(text)}
	}
	return files, true
}

// allFiles returns the files of a grammar and of its private guests.
func allFiles(g *grammar.Grammar) []*diag.File {
	files := slices.Clone(g.Files)
	for _, guest := range g.Guests {
		files = append(files, allFiles(guest)...)
	}
	return files
}

// editsTo returns the edits to a file, whichever grammar's copy of it they name.
func (v *View) editsTo(file *diag.File, edits []diag.Edit) []diag.Edit {
	var own []diag.Edit
	for _, e := range edits {
		if v.realPath(e.Span.File) == v.realPath(file) {
			e.Span.File = file
			own = append(own, e)
		}
	}
	return own
}

// affected returns the grammars that read a file that the edits change.
func (v *View) affected(edits []diag.Edit) []*grammar.Grammar {
	return lists.Filter(v.grammars(), func(g *grammar.Grammar) bool {
		return slices.ContainsFunc(g.Files, func(file *diag.File) bool { return len(v.editsTo(file, edits)) > 0 })
	})
}

// reload returns a grammar as it would be after some edits, unless the front end finds more errors of some kind in it.
func (v *View) reload(g *grammar.Grammar, edits []diag.Edit) (*grammar.Grammar, bool) {
	files, ok := v.edited(g, edits)
	if !ok {
		return nil, false
	}
	after, found, err := pipeline.Load(files, g.Files[0].Path)
	return after, err == nil && !moreErrors(g.Diagnostics, found, func(diag.Code) bool { return true })
}

// recompile compiles a grammar as it would be after some edits.
func (v *View) recompile(ctx context.Context, g *grammar.Grammar, edits []diag.Edit) (*pipeline.Result, bool) {
	files, ok := v.edited(g, edits)
	if !ok {
		return nil, false
	}
	result, err := pipeline.Compile(ctx, files, g.Files[0].Path)
	return result, err == nil
}

func countCodes(list []diag.Diagnostic) map[diag.Code]int {
	counts := map[diag.Code]int{}
	for _, d := range list {
		counts[d.Code]++
	}
	return counts
}

// moreErrors reports whether after has more errors than before, of some code that counts.
func moreErrors(before, after []diag.Diagnostic, counts func(diag.Code) bool) bool {
	allowed := countCodes(before)
	for code, n := range countCodes(after) {
		if n > allowed[code] && code.Severity() == diag.Error && counts(code) {
			return true
		}
	}
	return false
}

// keepsMeaning reports whether edits that add or remove calls of a rule leave every grammar
// that reads them with its start rule, its comments, what its selectors match, and its verdicts.
func (v *View) keepsMeaning(ctx context.Context, edits []diag.Edit, rule string) bool {
	for _, before := range v.affected(edits) {
		after, ok := v.reload(before, edits)
		if !ok || !keepsStart(before, after) || !keepsComments(before, after) || selectorsSee(before, rule) || selectorsSee(after, rule) {
			return false
		}
		// A part of a grammar that does not compile alone is judged in those that import it.
		if !diag.HasErrors(before.Diagnostics) && !v.keepsVerdicts(ctx, before, edits) {
			return false
		}
	}
	return true
}

func (v *View) keepsVerdicts(ctx context.Context, g *grammar.Grammar, edits []diag.Edit) bool {
	before, known := v.verdicts(ctx, g, nil)
	after, ok := v.verdicts(ctx, g, edits)
	return known && ok && maps.Equal(countCodes(before), countCodes(after))
}

// verdicts checks a grammar as it would be after some edits.
func (v *View) verdicts(ctx context.Context, g *grammar.Grammar, edits []diag.Edit) ([]diag.Diagnostic, bool) {
	if g == v.grammar && edits == nil && v.Report != nil {
		return v.Report.Diagnostics, true
	}
	result, ok := v.recompile(ctx, g, edits)
	if !ok {
		return nil, false
	}
	report, err := result.Check(ctx)
	if err != nil {
		return nil, false
	}
	return report.Diagnostics, true
}

// keepsStart reports whether a grammar whose start rule is the default one still has it.
func keepsStart(before, after *grammar.Grammar) bool {
	named := slices.ContainsFunc(before.Syntax[0].Statements, func(s syntax.Statement) bool {
		_, ok := s.(*syntax.Start)
		return ok
	})
	if before.Start == grammar.NoRule || named {
		return true
	}
	return after.Start != grammar.NoRule && before.Rules[before.Start].Name == after.Rules[after.Start].Name
}

// keepsComments reports whether each comment of one grammar is also in another, as often.
func keepsComments(before, after *grammar.Grammar) bool {
	kept := countComments(after)
	for text, n := range countComments(before) {
		if kept[text] < n {
			return false
		}
	}
	return true
}

func countComments(g *grammar.Grammar) map[string]int {
	counts := map[string]int{}
	for _, file := range g.Syntax {
		for _, comment := range file.Comments(diag.Span{End: len(file.Source.Text)}) {
			counts[comment.Text]++
		}
	}
	return counts
}
