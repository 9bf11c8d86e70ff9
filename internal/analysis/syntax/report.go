package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"gzl/analysis/diag"
)

const (
	// MaxFileSize is the size of the largest grammar file, in bytes. A grammar of
	// a few thousand rules takes under a tenth of it.
	MaxFileSize = 4 << 20

	// MaxNesting is how deep groups, repetitions, predicates and arguments may nest.
	// Every later stage recurses over expressions; written ones stay under ten.
	MaxNesting = 200

	// MaxErrors is how many syntax errors one file reports. More than this means
	// that it is not a grammar at all.
	MaxErrors = 200
)

// Replacement returns the one fix that replaces a span.
func Replacement(title string, span diag.Span, text string) []diag.Fix {
	return []diag.Fix{{Title: title, Edits: []diag.Edit{{Span: span, Text: text}}}}
}

// A reporter gathers the errors of one file.
type reporter struct {
	file  *diag.File
	found []diag.Diagnostic
}

func (r *reporter) span(start, end int) diag.Span {
	return diag.Span{File: r.file, Start: start, End: end}
}

func (r *reporter) full() bool { return len(r.found) > MaxErrors }

// report adds a syntax error, and returns it so that the caller can add to it.
func (r *reporter) report(span diag.Span, message string) *diag.Diagnostic {
	if r.full() {
		return &diag.Diagnostic{}
	}
	if len(r.found) == MaxErrors {
		r.found = append(r.found, diag.Diagnostic{Code: diag.Limit, Span: span,
			Message: fmt.Sprintf("this file has more than %d syntax errors; the rest are not shown", MaxErrors)})
		return &diag.Diagnostic{}
	}
	r.found = append(r.found, diag.Diagnostic{Code: diag.Syntax, Span: span, Message: message})
	return &r.found[len(r.found)-1]
}

// readable reports faults of the file as a whole, and whether it is worth scanning.
func (r *reporter) readable() bool {
	text := r.file.Text
	switch {
	case len(text) > MaxFileSize:
		d := r.report(r.span(0, 0), fmt.Sprintf("this file is larger than %d MiB", MaxFileSize>>20))
		d.Code, d.Help = diag.Limit, "split it with @import"
		return false
	case isUTF16(text):
		r.report(r.span(0, 0), "this file is encoded as UTF-16").Help = "save it as UTF-8"
		return false
	case isBinary(text):
		r.report(r.span(0, 0), "this is a binary file, not the text of a grammar")
		return false
	}
	for at, c := range text {
		if c == utf8.RuneError && !strings.HasPrefix(text[at:], string(utf8.RuneError)) {
			r.report(r.span(at, at+1), fmt.Sprintf("byte 0x%02X is not UTF-8; the file may be encoded as Latin-1", text[at])).Help =
				"save it as UTF-8"
			break
		}
	}
	return true
}

// isUTF16 looks for a byte order mark, or the zero byte that goes with an ASCII character.
func isUTF16(text string) bool {
	return len(text) >= 2 && (text[:2] == "\xFF\xFE" || text[:2] == "\xFE\xFF" || (text[0] == 0) != (text[1] == 0))
}

// isBinary reports whether a text has more control characters than slips would explain. Random bytes have one in ten.
func isBinary(text string) bool {
	controls := 0
	for i := range len(text) {
		if c := text[i]; c < ' ' && (c < '\t' || c > '\r') {
			controls++
		}
	}
	return controls >= 4 && controls*50 > len(text) || controls > 0 && !utf8.ValidString(text)
}
