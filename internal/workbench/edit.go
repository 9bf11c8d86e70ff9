package workbench

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"
	"testing/fstest"
	"unicode/utf8"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/syntax"
)

// Apply returns a file's text after those of the edits that are for its path. It fails if two overlap.
func Apply(file *diag.File, edits []diag.Edit) (string, bool) {
	return applyWithin(diag.Span{File: file, End: len(file.Text)}, edits)
}

func applyWithin(span diag.Span, edits []diag.Edit) (string, bool) {
	edits = slices.DeleteFunc(slices.Clone(edits), func(e diag.Edit) bool { return e.Span.Path() != span.Path() })
	slices.SortStableFunc(edits, func(a, b diag.Edit) int {
		return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Span.End, b.Span.End))
	})
	var text strings.Builder
	at := span.Start
	for _, e := range edits {
		if e.Span.Start < at || e.Span.End > span.End {
			return "", false
		}
		text.WriteString(span.File.Text[at:e.Span.Start])
		text.WriteString(e.Text)
		at = e.Span.End
	}
	return text.String() + span.File.Text[at:span.End], true
}

// edited returns a grammar's files as they would be after some edits.
func (v *View) edited(g *grammar.Grammar, edits []diag.Edit) (fs.FS, bool) {
	files := fstest.MapFS{}
	for _, file := range g.Files {
		text, ok := Apply(file, v.editsTo(file, edits))
		if !ok {
			return nil, false
		}
		files[file.Path] = &fstest.MapFile{Data: []byte(text)}
	}
	return files, true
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
	return slices.DeleteFunc(v.grammars(), func(g *grammar.Grammar) bool {
		return !slices.ContainsFunc(g.Files, func(file *diag.File) bool { return len(v.editsTo(file, edits)) > 0 })
	})
}

// resolvesAsWell returns a grammar after some edits, if the front end finds no more errors of any kind in it.
func (v *View) resolvesAsWell(g *grammar.Grammar, edits []diag.Edit) (*grammar.Grammar, bool) {
	files, ok := v.edited(g, edits)
	if !ok {
		return nil, false
	}
	after, found, err := grammar.Load(files, g.Files[0].Path)
	return after, err == nil && !moreErrors(g.Diagnostics, found, func(diag.Code) bool { return true })
}

// moreErrors reports whether after has more errors than before, of some code that counts.
func moreErrors(before, after []diag.Diagnostic, counts func(diag.Code) bool) bool {
	spare := map[diag.Code]int{}
	for _, d := range before {
		spare[d.Code]++
	}
	return slices.ContainsFunc(after, func(d diag.Diagnostic) bool {
		spare[d.Code]--
		return spare[d.Code] < 0 && d.Code.Severity() == diag.Error && counts(d.Code)
	})
}

// replace returns an edit whose text cannot join with a neighbour into another token, or into a separator.
func replace(span diag.Span, text string) diag.Edit {
	before, _ := utf8.DecodeLastRuneInString(span.File.Text[:span.Start])
	after, _ := utf8.DecodeRuneInString(span.File.Text[span.End:])
	if syntax.IsNamePart(before) || strings.ContainsRune(`"'/*+`, before) {
		text = " " + text
	}
	if syntax.IsNamePart(after) || after == '(' {
		text += " "
	}
	return diag.Edit{Span: span, Text: text}
}

// lineRest returns the end of the line that holds offset.
func lineRest(file *diag.File, offset int) int { return file.Line(file.Position(offset).Line).End }

// insertAfter returns the edit that puts a new statement on the line below another.
func insertAfter(file *syntax.File, statement syntax.Statement, text string) diag.Edit {
	at := statement.Head().Span.End
	if end := lineRest(file.Source, at); strings.HasPrefix(strings.TrimSpace(file.Source.Text[at:end]), "//") {
		at = end
	}
	return diag.Edit{Span: diag.Span{File: file.Source, Start: at, End: at}, Text: file.LineEnd() + text}
}

// remove returns the edit that deletes a statement with its comments, and its lines if it has them to itself.
func remove(statement syntax.Statement) diag.Edit {
	head := statement.Head()
	file := head.Span.File
	span := diag.Span{File: file, Start: head.Lead, End: head.Span.End}
	first, last := file.Position(span.Start).Line, file.Position(span.End).Line
	indent := file.Text[file.Line(first).Start:span.Start]
	rest := strings.TrimLeft(file.Text[span.End:file.Line(last).End], " \t")
	if strings.TrimSpace(indent) != "" || rest != "" && !strings.HasPrefix(rest, "//") {
		span.End = file.Line(last).End - len(rest)
		return diag.Edit{Span: span}
	}
	blank := func(line int) bool { return line < 1 || strings.TrimSpace(file.Line(line).Text()) == "" }
	if blank(first-1) && last+1 < file.Lines() && blank(last+1) {
		last++
	}
	if span.Start, span.End = file.Line(first).Start, len(file.Text); last < file.Lines() {
		span.End = file.Line(last + 1).Start
	}
	return diag.Edit{Span: span}
}
