package workbench

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
	"gzl/internal/lists"
)

// Apply returns a file's text after those of the edits that are for its path. It fails if two overlap.
func Apply(file *diag.File, edits []diag.Edit) (string, bool) {
	return applyWithin(diag.Span{File: file, End: len(file.Text)}, edits)
}

func applyWithin(span diag.Span, edits []diag.Edit) (string, bool) {
	edits = lists.Filter(edits, func(e diag.Edit) bool { return e.Span.Path() == span.Path() })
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

// withComments returns a statement with the comments above it and those that end its last line.
func withComments(file *syntax.File, statement syntax.Statement) diag.Span {
	head := statement.Head()
	return diag.Span{File: file.Source, Start: head.Lead, End: file.EndWithComments(head.Span.End)}
}

// writeComments returns comments as a text that can stand at offset, before more of the grammar.
func writeComments(file *syntax.File, offset int, comments []syntax.Token) string {
	column := file.Source.Position(offset).Column
	var text strings.Builder
	for _, comment := range comments {
		text.WriteString(comment.Text)
		if strings.HasPrefix(comment.Text, "//") {
			text.WriteString(file.LineEnd() + strings.Repeat(" ", column-1))
		} else {
			text.WriteString(" ")
		}
	}
	return text.String()
}

// removeCode returns the edit that deletes a span but for its comments.
func removeCode(file *syntax.File, span diag.Span) diag.Edit {
	return diag.Edit{Span: span, Text: writeComments(file, span.Start, file.Comments(span))}
}

// removeLines returns the edit that deletes a span, and its lines if it has them to itself.
func removeLines(span diag.Span) diag.Edit {
	file := span.File
	first, last := file.Position(span.Start).Line, file.Position(span.End).Line
	indent := file.Text[file.Line(first).Start:span.Start]
	rest := strings.TrimLeft(file.Text[span.End:file.Line(last).End], " \t")
	if strings.TrimSpace(indent) != "" || rest != "" {
		span.End = file.Line(last).End - len(rest)
		return diag.Edit{Span: span}
	}
	blank := func(line int) bool { return line < 1 || strings.TrimSpace(file.Line(line).Text()) == "" }
	if blank(first-1) && last+1 < file.Lines() && blank(last+1) {
		last++
	}
	span.Start, span.End = file.Line(first).Start, len(file.Text)
	if last < file.Lines() {
		span.End = file.Line(last + 1).Start
	}
	return diag.Edit{Span: span}
}
