package diag

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"gzl/internal/visible"
)

const (
	tabWidth = 4
	// excerptReach is how many bytes of a line are shown on each side of a
	// span's start, so that a generated one-line grammar cannot flood the screen.
	excerptReach = 120
)

// A Renderer writes diagnostics for people. The zero value uses no colour and each File's own Path.
type Renderer struct {
	Path  func(path string) string // turns a File's Path into the name that the user knows
	Color bool                     // use ANSI colours
}

// Render returns the diagnostic with its source line, notes and help. It ends
// with a line feed, and control characters from the grammar are made visible.
func (r Renderer) Render(d Diagnostic) string {
	var b strings.Builder
	color := "1;31"
	if d.Code.Severity() == Warning {
		color = "1;33"
	}
	label := fmt.Sprintf("%s[%s]", d.Code.Severity(), d.Code)
	fmt.Fprintf(&b, "%s: %s: %s\n", r.place(d.Span), r.paint(color, label), r.paint("1", d.Message))
	r.excerpt(&b, d.Span, color)
	for _, note := range d.Notes {
		fmt.Fprintf(&b, "  %s\n", indented(note))
	}
	for _, related := range d.Related {
		fmt.Fprintf(&b, "  %s: %s\n", r.place(related.Span), indented(related.Message))
		if !sameLine(related.Span, d.Span) {
			r.excerpt(&b, related.Span, "1;34")
		}
	}
	if d.Help != "" {
		fmt.Fprintf(&b, "  %s: %s\n", r.paint("1;36", "help"), indented(d.Help))
	}
	return b.String()
}

func sameLine(a, b Span) bool {
	first, _ := a.Range()
	second, _ := b.Range()
	return a.File == b.File && first.Line == second.Line
}

func indented(text string) string {
	return strings.ReplaceAll(visible.String(text), "\n", "\n    ")
}

func (r Renderer) path(s Span) string {
	if r.Path == nil || s.File == nil {
		return s.Path()
	}
	return r.Path(s.Path())
}

func (r Renderer) place(s Span) string {
	start, _ := s.Range()
	return fmt.Sprintf("%s:%d:%d", visible.String(r.path(s)), start.Line, start.Column)
}

func (r Renderer) paint(color, text string) string {
	if !r.Color {
		return visible.String(text)
	}
	return "\x1b[" + color + "m" + visible.String(text) + "\x1b[0m"
}

// excerpt writes the span's first line, with the span underlined.
func (r Renderer) excerpt(b *strings.Builder, s Span, color string) {
	if s.File == nil {
		return
	}
	number := s.File.Position(s.Start).Line
	line, text := s.File.Line(number), s.File.Text
	start := min(max(s.Start, line.Start), line.End)
	from, to := max(line.Start, start-excerptReach), min(line.End, start+excerptReach)
	for from > line.Start && from < start && !utf8.RuneStart(text[from]) {
		from++
	}
	for to > start && to < line.End && !utf8.RuneStart(text[to]) {
		to--
	}
	end := min(max(s.End, start), to)
	before, marked, after := display(text[from:start]), display(text[start:end]), display(text[end:to])
	if from > line.Start {
		before = "..." + before
	}
	if to < line.End {
		after += "..."
	}
	gutter := fmt.Sprint(number)
	fmt.Fprintf(b, "  %s | %s\n", gutter, before+marked+after)
	fmt.Fprintf(b, "  %*s | %*s%s\n", len(gutter), "", visible.Cells(before), "",
		r.paint(color, strings.Repeat("^", max(1, visible.Cells(marked)))))
}

func display(text string) string {
	return visible.String(strings.ReplaceAll(text, "\t", strings.Repeat(" ", tabWidth)))
}

// A Record is a diagnostic as `gzl check --format json` prints it.
type Record struct {
	File      string   `json:"file"`
	Line      int      `json:"line"`
	Column    int      `json:"column"`
	EndLine   int      `json:"endLine"`
	EndColumn int      `json:"endColumn"`
	Severity  Severity `json:"severity"`
	Code      Code     `json:"code"`
	Message   string   `json:"message"`
	Notes     []string `json:"notes,omitempty"`
	Help      string   `json:"help,omitempty"`
	Example   *string  `json:"example,omitempty"`
	Trees     []string `json:"trees,omitempty"`
}

// Record returns the diagnostic in the form that scripts read.
func (r Renderer) Record(d Diagnostic) Record {
	start, end := d.Span.Range()
	var trees []string
	for _, tree := range d.Trees {
		trees = append(trees, tree.String())
	}
	return Record{
		File: r.path(d.Span), Line: start.Line, Column: start.Column, EndLine: end.Line, EndColumn: end.Column,
		Severity: d.Code.Severity(), Code: d.Code, Message: d.Message,
		Notes: d.Notes, Help: d.Help, Example: d.Example, Trees: trees,
	}
}
