package format

import (
	"strings"

	"gzl/analysis/diag"
)

const blanks = " \t\f\r\n"

// Edits returns the changes that format a file, in order; none if it has syntax errors.
// Each replaces one run of white space, so an editor keeps its cursor and marks.
func Edits(source *diag.File) []diag.Edit {
	var edits []diag.Edit
	want, _ := Source(source)
	for have := source.Text; ; have, want = have[1:], want[1:] {
		start := len(source.Text) - len(have)
		var old, gap string
		old, have = cutBlanks(have)
		gap, want = cutBlanks(want)
		if old != gap {
			edits = append(edits, diag.Edit{Span: diag.Span{File: source, Start: start, End: start + len(old)}, Text: gap})
		}
		if have == "" {
			return edits
		}
	}
}

func cutBlanks(text string) (run, rest string) {
	rest = strings.TrimLeft(text, blanks)
	return text[:len(text)-len(rest)], rest
}
