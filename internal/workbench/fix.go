package workbench

import (
	"context"
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/lists"
)

// maxFixed is how many diagnostics one request offers fixes for. Each fix is a
// compilation, and a selection of a whole file can hold thousands.
const maxFixed = 8

// A QuickFix is a change that was compiled, and was found to end a diagnostic and to add no error.
type QuickFix struct {
	diag.Fix
	Diagnostic diag.Diagnostic
}

// QuickFixes returns the fixes for the diagnostics that touch a range. It fails only if ctx is cancelled.
func (v *View) QuickFixes(ctx context.Context, start, end int) ([]QuickFix, error) {
	all := v.result.Diagnostics
	if v.Report != nil {
		all = v.Report.Diagnostics
	}
	touched := lists.Filter(all, func(d diag.Diagnostic) bool {
		return d.Span.File == v.File() && start <= d.Span.End && d.Span.Start <= end
	})
	var fixes []QuickFix
	for _, d := range touched[:min(len(touched), maxFixed)] {
		for _, fix := range slices.Concat(d.Fixes, v.remedies(d)) {
			offered := slices.ContainsFunc(fixes, func(other QuickFix) bool { return slices.Equal(other.Edits, fix.Edits) })
			if !offered && v.mends(ctx, fix, d) && v.sparesOthers(fix.Edits) {
				fixes = append(fixes, QuickFix{fix, d})
			}
		}
	}
	return fixes, ctx.Err()
}

// mends compiles the grammar after a fix, as far as the stage that found d, or for a sure one only as far as a parser.
func (v *View) mends(ctx context.Context, fix diag.Fix, d diag.Diagnostic) bool {
	result, ok := v.recompile(ctx, v.grammar, fix.Edits)
	if !ok {
		return false
	}
	// A syntax error may hide a rule or a comment, and an unused definition takes its own comments with it.
	if d.Code != diag.Syntax && (!keepsStart(v.grammar, result.Grammar) || d.Code != diag.Unused && !keepsComments(v.grammar, result.Grammar)) {
		return false
	}
	before, after := v.result.Diagnostics, result.Diagnostics
	if !fix.Sure && !slices.ContainsFunc(before, func(quick diag.Diagnostic) bool { return same(quick, d, d.Span.Start) }) {
		report, err := result.Check(ctx)
		if err != nil {
			return false
		}
		before, after = v.Report.Diagnostics, report.Diagnostics
	}
	start, kept := moved(d.Span, fix.Edits)
	remains := kept && slices.ContainsFunc(after, func(other diag.Diagnostic) bool { return same(other, d, start) })
	return !remains && !moreErrors(before, after, func(code diag.Code) bool { return v.wasSought(code, d) })
}

// same reports whether found is the diagnostic d, now at start. A name that is
// still unfit for its place is the same fault, whatever is now said of it.
func same(found, d diag.Diagnostic, start int) bool {
	return found.Code == d.Code && (found.Message == d.Message || d.Code == diag.Undefined) &&
		found.Span.Path() == d.Span.Path() && found.Span.Start == start
}

// wasSought reports whether errors with a code were looked for. Mending the last
// fault of one stage lets the next one run, and what that finds is not the fix's doing.
func (v *View) wasSought(code diag.Code, mended diag.Diagnostic) bool {
	if mended.Code == diag.Syntax {
		return code == diag.Syntax
	}
	return !diag.HasErrors(v.grammar.Diagnostics) || slices.Contains([]diag.Code{diag.Syntax, diag.Undefined, diag.Duplicate, diag.Unproductive}, code)
}

// moved returns where a span starts after some edits, unless they take that place away.
func moved(span diag.Span, edits []diag.Edit) (start int, kept bool) {
	start = span.Start
	for _, e := range edits {
		switch {
		case e.Span.Path() != span.Path() || e.Span.Start > span.Start:
		case e.Span.End <= span.Start:
			start += len(e.Text) - len(e.Span.Text())
		case e.Text == "" || e.Span.Start < span.Start:
			return 0, false
		}
	}
	return start, true
}

// sparesOthers reports whether the other grammars that read the edited files still resolve, and languages keep their start rules.
func (v *View) sparesOthers(edits []diag.Edit) bool {
	for _, g := range v.affected(edits) {
		if g == v.grammar || v.file.Broken {
			continue
		}
		if after, ok := v.reload(g, edits); !ok || !keepsStart(g, after) && g.Language.Name != "" {
			return false
		}
	}
	return true
}
