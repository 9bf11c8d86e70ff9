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

// An assertion says how a range of an input is coloured, or where the name there is declared.
type assertion struct {
	start, end int
	want       parser.Style
	negated    bool
	written    string
}

// assertionPattern's groups: the indentation, the marks, a "!", the style; or in place of the last two, a declaration's place.
var assertionPattern = lazy.Regexp(
	`^([ \t]*)(?:#+|//+|--+|;+|%+|/\*|\(\*|<!--)[ \t]*(\^+|<-)[ \t]*` +
		`(?:(!?)([A-Za-z]+(?:\.[A-Za-z]+)*)|->[ \t]*(\d+:\d+|none))[ \t]*(?:\*/|\*\)|-->)?[ \t]*$`)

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
	if text[column] == '<' { // it points at where the comment starts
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
		a := assertion{start: target.offset + len(string(above[:column])), end: target.offset + len(string(above[:column+width]))}
		if m[10] >= 0 {
			a.written = text[m[10]:m[11]]
			in.bindings = append(in.bindings, a)
			break
		}
		parts := strings.Split(text[m[8]:m[9]], ".")
		a.want, a.negated, a.written = parser.Style{Type: parts[0], Modifiers: parts[1:]}, m[7] > m[6], text[m[6]:m[9]]
		in.assertions = append(in.assertions, a)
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
