// Package grammartest reads and runs the .gzltest files that docs/testing.md describes. It does no I/O of its own.
package grammartest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gzl/analysis/diag"
	"gzl/internal/lazy"
)

// Extension ends the name of a test file.
const Extension = ".gzltest"

// Failed is the code of a diagnostic about a case that does not pass.
const Failed diag.Code = "test"

// A Suite is one test file.
type Suite struct {
	File  *diag.File
	Cases []*Case

	grammar  diag.Span   // the path on a "grammar:" line
	comments []diag.Span // the lines that are remarks or assertions
}

// A Case is a "===" line and what follows it.
type Case struct {
	Name   string
	Header diag.Span

	inputs []*Input
	ending ending
	marker diag.Span // the "---" line
	body   diag.Span // from the end of the marker to the end of the trees or errors
}

// Text returns the case's inputs, joined.
func (c *Case) Text() (text []byte) {
	for _, input := range c.inputs {
		text = append(text, input.Text...)
	}
	return text
}

// An ending says what a case expects.
type ending string

const (
	parses     ending = ""
	hasTree    ending = "--- tree"
	hasErrors  ending = "--- errors"
	isRejected ending = "--- reject"
)

// An Input is a text to parse.
type Input struct {
	Text       []byte
	lines      []inputLine
	assertions []assertion
	bindings   []assertion // those that say where a name is declared
	whole      diag.Span   // where a fault in the whole input is reported
}

// An inputLine ties a line of an input to the test file.
type inputLine struct {
	offset int
	span   diag.Span
	quoted bool
}

var (
	// headerPattern also takes a header that lacks its space, which would otherwise pass as input or as a remark.
	headerPattern  = lazy.Regexp(`^===(?:[\t\pZ]+(.*?)|([\pL\[].*?))?[\t\pZ]*$`)
	optionsPattern = lazy.Regexp(`\[([a-z ,]+)\]$`)
	grammarPattern = lazy.Regexp(`^grammar:[ \t]*(.*?)[ \t]*$`)
	// nearMarker catches slips that would otherwise become input, and pass as a comment in some languages.
	nearMarker = lazy.Regexp(`^---[\t\pZ]*(?i:trees?|errors?|reject(?:s|ed)?)[\t\pZ]*$`)
)

type reader struct {
	faults   []diag.Diagnostic
	comments []diag.Span
}

func (r *reader) fault(span diag.Span, format string, args ...any) {
	r.faults = append(r.faults, diag.Diagnostic{Code: diag.Syntax, Span: span, Message: fmt.Sprintf(format, args...)})
}

// Parse reads a test file. A case that is written wrongly gets a diagnostic and is left out.
func Parse(file *diag.File) (*Suite, []diag.Diagnostic) {
	suite, r := &Suite{File: file}, &reader{}
	if !r.checkEncoding(file) {
		return suite, r.faults
	}
	groups := [][]diag.Span{nil} // the preamble, then each case
	for n := 1; n <= file.Lines(); n++ {
		line := file.Line(n)
		if headerPattern().MatchString(line.Text()) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], line)
	}
	for _, line := range groups[0] {
		if m := grammarPattern().FindStringSubmatchIndex(line.Text()); m != nil {
			suite.grammar = diag.Span{File: file, Start: line.Start + m[2], End: line.Start + m[3]}
		} else {
			r.readComment(line)
		}
	}
	for _, lines := range groups[1:] {
		before := len(r.faults)
		if c := r.readCase(lines); len(r.faults) == before {
			suite.Cases = append(suite.Cases, c)
		}
	}
	if len(groups) == 1 {
		r.fault(file.Line(1), `there is no case here; one starts at a line "=== name"`)
	}
	suite.comments = r.comments
	return suite, r.faults
}

func (r *reader) checkEncoding(file *diag.File) bool {
	for at, char := range file.Text {
		if char == 0 && at < 2 || char == utf8.RuneError && !strings.HasPrefix(file.Text[at:], "\uFFFD") {
			r.fault(diag.Span{File: file, Start: at, End: at + 1}, "this file is not UTF-8 (is it UTF-16 or Latin-1?); save it as UTF-8")
			return false
		}
	}
	return true
}

func isBlank(line diag.Span) bool { return strings.TrimSpace(line.Text()) == "" }

func (r *reader) readCase(lines []diag.Span) *Case {
	for isBlank(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	header := headerPattern().FindStringSubmatch(lines[0].Text())
	c := &Case{Header: lines[0], Name: header[1]}
	if header[2] != "" {
		r.fault(c.Header, `write a space after "===" to start a case; for an input with such a line, use the option [quoted]`)
		return c
	}
	eachLine, quoted := r.readOptions(c)
	lines = lines[1:]
	var endingLines []diag.Span
	if at := slices.IndexFunc(lines, isMarker); at >= 0 {
		lines, endingLines = lines[:at], lines[at:]
	}
	if !eachLine {
		c.inputs = []*Input{{whole: c.Header}}
	}
	for _, line := range lines {
		if (eachLine || quoted) && isBlank(line) || r.readAssertion(c, line) {
			continue
		}
		if eachLine {
			c.inputs = append(c.inputs, &Input{whole: line})
		}
		r.addLine(c.inputs[len(c.inputs)-1], line, quoted)
	}
	if len(c.inputs) == 0 {
		r.fault(c.Header, "this case has no input")
	} else if endingLines != nil {
		r.readEnding(c, endingLines)
	}
	return c
}

func isMarker(line diag.Span) bool { return nearMarker().MatchString(line.Text()) }

func (r *reader) readOptions(c *Case) (eachLine, quoted bool) {
	m := optionsPattern().FindStringSubmatch(c.Name)
	if m == nil {
		return false, false
	}
	c.Name = strings.TrimSpace(strings.TrimSuffix(c.Name, m[0]))
	for option := range strings.SplitSeq(m[1], ",") {
		option = strings.TrimSpace(option)
		switch option {
		case "each line":
			eachLine = true
		case "quoted":
			quoted = true
		default:
			r.fault(c.Header, `%q is not an option; there are "each line" and "quoted"`, option)
		}
	}
	return eachLine, quoted
}

func (r *reader) addLine(in *Input, line diag.Span, quoted bool) {
	text := line.Text()
	if quoted {
		var err error
		if text, err = strconv.Unquote(strings.TrimSpace(text)); err != nil {
			r.fault(line, "each line of a quoted case is one string in double quotes")
		}
	} else if len(in.lines) > 0 {
		in.Text = append(in.Text, '\n')
	}
	in.lines = append(in.lines, inputLine{len(in.Text), line, quoted})
	in.Text = append(in.Text, text...)
}

// span returns the place in the test file of a range of the input, cut at the end of its first line.
func (in *Input) span(start, end int) diag.Span {
	for _, line := range slices.Backward(in.lines) {
		if line.offset > start {
			continue
		}
		if s, shift := line.span, line.span.Start-line.offset; !line.quoted {
			return diag.Span{File: s.File, Start: min(start+shift, s.End), End: min(end+shift, s.End)}
		}
		return line.span
	}
	return in.whole
}
