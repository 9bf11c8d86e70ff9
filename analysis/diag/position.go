package diag

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// ByteOrderMark may start a file. It takes up no column.
const ByteOrderMark = "\uFEFF"

// A Position counts lines and characters from 1. Lines end at LF, CRLF or a lone CR.
type Position struct{ Line, Column int }

// Position returns the place of a byte offset, which is clamped to the text.
func (f *File) Position(offset int) Position {
	starts := f.lineStarts()
	offset = min(max(offset, starts[0]), len(f.Text))
	line, _ := slices.BinarySearch(starts, offset+1)
	return Position{line, 1 + utf8.RuneCountInString(f.Text[starts[line-1]:offset])}
}

// Lines returns the number of lines. A line end at the end of the text starts an empty one.
func (f *File) Lines() int { return len(f.lineStarts()) }

// Line returns a line, counted from 1 and clamped, without its line end or a byte order mark.
func (f *File) Line(line int) Span {
	starts := f.lineStarts()
	line = min(max(line, 1), len(starts))
	start, end := starts[line-1], len(f.Text)
	if line < len(starts) {
		end = starts[line]
	}
	return Span{f, start, start + len(strings.TrimRight(f.Text[start:end], "\r\n"))}
}

func (f *File) lineStarts() []int {
	f.index.Do(func() {
		text := f.Text
		f.starts = []int{len(text) - len(strings.TrimPrefix(text, ByteOrderMark))}
		for i := range len(text) {
			if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
				f.starts = append(f.starts, i+1)
			}
		}
	})
	return f.starts
}

// Path returns the path of the span's file, or "" for the zero Span.
func (s Span) Path() string {
	if s.File == nil {
		return ""
	}
	return s.File.Path
}

// Range returns the places of the span's start and end. The zero Span is at 1:1.
func (s Span) Range() (start, end Position) {
	if s.File == nil {
		return Position{1, 1}, Position{1, 1}
	}
	return s.File.Position(s.Start), s.File.Position(s.End)
}

// String returns "path:line:column".
func (s Span) String() string {
	start, _ := s.Range()
	return fmt.Sprintf("%s:%d:%d", s.Path(), start.Line, start.Column)
}
