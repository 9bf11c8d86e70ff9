package grammartest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"gzl/analysis/diag"
	"gzl/highlight"
	"gzl/internal/lazy"
	"gzl/parser"
)

// An assertion says how a range of an input is coloured.
type assertion struct {
	start, end int
	want       parser.Style
	negated    bool
	written    string
}

// assertionPattern's groups: the indentation, the marks, a "!", the style.
var assertionPattern = lazy.Regexp(
	`^([ \t]*)(?:#+|//+|--+|;+|%+|/\*|\(\*|<!--)[ \t]*(\^+|<-)[ \t]*(!?)([A-Za-z]+(?:\.[A-Za-z]+)*)[ \t]*(?:\*/|\*\)|-->)?[ \t]*$`)

// readAssertion reports whether the line is an assertion, and if so adds it to the case's latest input.
func (r *reader) readAssertion(c *Case, line diag.Span) bool {
	text := line.Text()
	m := assertionPattern().FindStringSubmatchIndex(text)
	if m == nil {
		return false
	}
	r.comments = append(r.comments, line)
	if len(c.inputs) == 0 || len(c.inputs[len(c.inputs)-1].lines) == 0 {
		r.fault(line, "an assertion goes below the line that it speaks of")
		return true
	}
	column, width := m[4], m[5]-m[4]
	if text[column] == '<' {
		column, width = m[3], 1
	}
	in := c.inputs[len(c.inputs)-1]
	target := in.lines[len(in.lines)-1]
	above := []rune(target.span.Text())
	switch {
	case target.quoted:
		r.fault(line, "a quoted case cannot have assertions")
	case column+width > len(above):
		r.fault(line, "this points past the end of the line above")
	default:
		parts := strings.Split(text[m[8]:m[9]], ".")
		in.assertions = append(in.assertions, assertion{
			start: target.offset + len(string(above[:column])), end: target.offset + len(string(above[:column+width])),
			want: parser.Style{Type: parts[0], Modifiers: parts[1:]}, negated: m[7] > m[6], written: text[m[6]:m[9]],
		})
	}
	return true
}

func (a assertion) holds(got parser.Style) bool {
	lacks := func(modifier string) bool { return !slices.Contains(got.Modifiers, modifier) }
	return (got.Type == a.want.Type && !slices.ContainsFunc(a.want.Modifiers, lacks)) != a.negated
}

// checkColors returns a failure for each assertion of the input that does not hold.
func (c *Case) checkColors(ctx context.Context, g *parser.Grammar, in *Input) (failures []diag.Diagnostic) {
	if len(in.assertions) == 0 {
		return nil
	}
	styleAt := make([]parser.StyleID, len(in.Text))
	// With Recover, only ctx stops a parse, and Run reports that.
	_ = g.Run(in.Text, parser.Spans, parser.Options{Context: ctx, Recover: true}, func(b *parser.Batch) error {
		for _, span := range b.Spans {
			for i := span.Start; i < span.End; i++ {
				styleAt[b.Offset+int64(i)] = span.Style
			}
		}
		return nil
	})
	styles := g.Styles()
	for _, a := range in.assertions {
		for at := a.start; at < a.end; at++ {
			got := styles[styleAt[at]]
			if got.Type == "" {
				got = parser.Style{Type: "none"}
			}
			if a.holds(got) {
				continue
			}
			end := at + 1
			for end < a.end && (styleAt[end] == styleAt[at] || !utf8.RuneStart(in.Text[end])) {
				end++
			}
			message := fmt.Sprintf("%q is coloured %s; the test says %s", in.Text[at:end], highlight.StyleName(got), a.written)
			failures = append(failures, c.failure(in.span(at, end), message))
			break
		}
	}
	return failures
}
