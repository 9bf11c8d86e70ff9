// Package phrase quotes grammar source and example texts in one-line messages.
package phrase

import (
	"fmt"
	"strconv"
	"strings"

	"gzl/analysis/diag"
)

// maxCode is how many characters of source a message quotes.
const maxCode = 48

// Source returns a span's text on one line, cut short if it is long.
func Source(span diag.Span) string {
	text := span.Text()
	if strings.ContainsAny(text, "\r\n") {
		text = strings.Join(strings.Fields(text), " ")
	}
	if runes := []rune(text); len(runes) > maxCode {
		return string(runes[:maxCode-3]) + "..."
	}
	return text
}

// Code is Source in backquotes.
func Code(span diag.Span) string {
	if span.Start == span.End {
		return "the empty alternative"
	}
	return "`" + Source(span) + "`"
}

// Text returns an example as it is, or quoted if it would be hard to make out.
func Text(text string) string {
	if text == "" || strings.TrimSpace(text) != text || strings.ContainsAny(text, "\r\n\t") {
		return strconv.Quote(text)
	}
	return text
}

// Differing prints the smallest nodes of two trees that have one name and hold all their differences.
func Differing(a, b *diag.Tree) [2]string {
	for a.Name == b.Name && len(a.Children) == len(b.Children) {
		var different []int
		for i, child := range a.Children {
			if !child.Equal(b.Children[i]) {
				different = append(different, i)
			}
		}
		if len(different) != 1 {
			break
		}
		x, y := a.Children[different[0]], b.Children[different[0]]
		if x.Name != y.Name || len(x.Children) == 0 || len(y.Children) == 0 {
			break
		}
		a, b = x, y
	}
	return [2]string{a.String(), b.String()}
}

// A Location is the start of a span, as reports print it.
type Location struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// Locate returns where a span starts; path turns a File's Path into the name that the user knows.
func Locate(span diag.Span, path func(string) string) Location {
	start, _ := span.Range()
	return Location{path(span.Path()), start.Line, start.Column}
}

func (l Location) String() string { return fmt.Sprintf("%s:%d:%d", l.File, l.Line, l.Column) }
