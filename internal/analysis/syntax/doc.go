package syntax

import (
	"slices"
	"strings"
)

// LineBreaks counts the line ends in text, be they LF, CRLF or CR.
func LineBreaks(text string) int {
	return strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
}

// LineEnd returns the line end that the file uses: the first between its tokens, or LF.
func (f *File) LineEnd() string {
	text := f.Source.Text
	at := lineLength(text)
	for _, t := range f.Tokens {
		if t.Span.Start < at && at < t.Span.End {
			at = t.Span.End + lineLength(text[t.Span.End:])
		}
	}
	if strings.HasPrefix(text[at:], "\r\n") {
		return "\r\n"
	}
	if at == len(text) {
		return "\n"
	}
	return text[at : at+1]
}

// BreaksBefore counts the line ends between Tokens[i] and the token before it.
// The first token counts as starting a line.
func (f *File) BreaksBefore(i int) int {
	if i == 0 {
		return 1
	}
	return LineBreaks(f.Source.Text[f.Tokens[i-1].Span.End:f.Tokens[i].Span.Start])
}

// TokenFrom returns the index of the first token that starts at or after offset.
func (f *File) TokenFrom(offset int) int {
	i, _ := slices.BinarySearchFunc(f.Tokens, offset, func(t Token, offset int) int { return t.Span.Start - offset })
	return i
}

// attachDocs gives each statement the comments on the lines directly above it, and the file its own.
func attachDocs(f *File) {
	for _, statement := range f.Statements {
		head := statement.Head()
		end := f.TokenFrom(head.Span.Start)
		first := end
		for first > 0 && f.Tokens[first-1].Kind == Comment && f.BreaksBefore(first) <= 1 && f.BreaksBefore(first-1) > 0 {
			first--
		}
		head.Doc, head.Lead = commentText(f.Tokens[first:end]), f.Tokens[first].Span.Start
	}
	end := 0
	for end < len(f.Tokens) && f.Tokens[end].Kind == Comment && f.BreaksBefore(end) <= 1 {
		end++
	}
	if end == len(f.Tokens) || f.Tokens[end].Kind == Directive || f.BreaksBefore(end) > 1 {
		f.Doc = commentText(f.Tokens[:end])
	}
}

func commentText(comments []Token) string {
	var lines []string
	for _, comment := range comments {
		lines = append(lines, commentLines(comment.Text)...)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// commentLines returns a comment's lines without its signs.
func commentLines(comment string) []string {
	body, block := strings.CutPrefix(comment, "/*")
	if !block {
		return []string{strings.TrimSpace(strings.TrimLeft(comment, "/"))}
	}
	var lines []string
	for line := range strings.Lines(strings.TrimSuffix(body, "*/")) {
		lines = append(lines, strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line), "*")))
	}
	return lines
}
