// Package phrase quotes grammar source and example texts in one-line messages.
package phrase

import (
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
