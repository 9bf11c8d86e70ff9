package syntax

import "gzl/analysis/diag"

// EndWithComments returns the end of the comments that close the line after offset, or offset if there are none.
func (f *File) EndWithComments(offset int) int {
	end := offset
	for i := f.TokenFrom(offset); i < len(f.Tokens) && f.BreaksBefore(i) == 0; i++ {
		if f.Tokens[i].Kind != Comment {
			return offset
		}
		end = f.Tokens[i].Span.End
	}
	return end
}

// InsertAfter returns the edit that puts a new statement on the line below another, which keeps its comments.
func (f *File) InsertAfter(statement diag.Span, text string) diag.Edit {
	at := f.EndWithComments(statement.End)
	return diag.Edit{Span: diag.Span{File: f.Source, Start: at, End: at}, Text: f.LineEnd() + text}
}

// Comments returns the comments that start within a span.
func (f *File) Comments(span diag.Span) []Token {
	var comments []Token
	for _, t := range f.Tokens[f.TokenFrom(span.Start):f.TokenFrom(span.End)] {
		if t.Kind == Comment {
			comments = append(comments, t)
		}
	}
	return comments
}
