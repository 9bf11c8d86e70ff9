// Package format lays a grammar file out in one style. It changes only white
// space: the author's line breaks stay, and spacing, indentation and alignment follow from them.
package format

import (
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
	"gzl/internal/visible"
)

// Source returns a file formatted, with its byte order mark and the line end of its
// first line. A file with syntax errors is returned as it is, with those errors.
func Source(source *diag.File) (string, []diag.Diagnostic) {
	file, found := syntax.Parse(source)
	if file.Broken {
		return source.Text, found
	}
	text := render(layOut(file), file.LineEnd())
	if strings.HasPrefix(source.Text, diag.ByteOrderMark) {
		text = diag.ByteOrderMark + text
	}
	return text, nil
}

// A line is one line of output.
type line struct {
	code    string // with its indentation
	comment string // that ends the line, after some code
}

// render joins lines, and aligns the comments that end neighbouring ones.
func render(lines []line, end string) string {
	var text strings.Builder
	for start := 0; start < len(lines); {
		stop, width := start+1, visible.Cells(lines[start].code)
		for lines[start].comment != "" && stop < len(lines) && lines[stop].comment != "" {
			stop, width = stop+1, max(width, visible.Cells(lines[stop].code))
		}
		for _, l := range lines[start:stop] {
			text.WriteString(l.code)
			if l.comment != "" {
				text.WriteString(spaces(1+min(width-visible.Cells(l.code), maxIndent)) + l.comment)
			}
			text.WriteString(end)
		}
		start = stop
	}
	return text.String()
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }
