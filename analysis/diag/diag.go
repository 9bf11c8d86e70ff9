// Package diag holds source positions and diagnostics as plain data.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
)

// A File is the text of one grammar file, exactly as it was read.
type File struct {
	Path string // slash-separated, within the file system that it was read from
	Text string

	index  sync.Once
	starts []int // the offset of each line
}

// A Span is a range of bytes in a file.
type Span struct {
	File       *File
	Start, End int
}

// Text returns the source that the span covers.
func (s Span) Text() string { return s.File.Text[s.Start:s.End] }

// Severity says whether a diagnostic makes the grammar unusable.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// A Code names a kind of diagnostic. Scripts rely on these names.
type Code string

// The codes; docs/diagnostics.md has an example of each.
const (
	Syntax              Code = "syntax"
	Undefined           Code = "undefined"
	Duplicate           Code = "duplicate"
	Unproductive        Code = "unproductive"
	Ambiguous           Code = "ambiguous"
	IneffectiveOperator Code = "ineffective-operator"
	TokenConflict       Code = "token-conflict"
	EmptyToken          Code = "empty-token"
	Class               Code = "class"
	Limit               Code = "limit"
	NeverTaken          Code = "never-taken"
	Unused              Code = "unused"
	GreedyToken         Code = "greedy-token"
	Unproven            Code = "unproven"
)

// Severity returns the severity that every diagnostic with this code has.
func (c Code) Severity() Severity {
	switch c {
	case NeverTaken, Unused, GreedyToken, Unproven:
		return Warning
	default:
		return Error
	}
}

// A Diagnostic is one fault in a grammar.
type Diagnostic struct {
	Code    Code
	Span    Span
	Message string    // one line, in the author's own names
	Notes   []string  // further lines: the text that shows the fault, its readings
	Help    string    // what to do
	Related []Related // other places that take part
	Fixes   []Fix     // candidates; whoever offers one recompiles it first

	Example *string // a text that shows the fault; for Ambiguous, a whole input
	Trees   []*Tree // for Ambiguous, both parses of Example

	// Captions has a text for each of Trees: a line on what that parse does, and
	// one with the title of the fix that chooses it, if there is one.
	Captions []string
}

// Related points at another place that takes part in a fault.
type Related struct {
	Span    Span
	Message string
}

// A Fix is a change to the grammar, titled by its effect.
type Fix struct {
	Title string
	Edits []Edit

	// Sure says that the verdict which led to the fix also shows that, if it compiles, it ends
	// the fault and makes no other: it ranks the two parses of an example, or drops an idle rank.
	Sure bool
}

// An Edit replaces a span.
type Edit struct {
	Span Span
	Text string
}

// String returns the first line of the diagnostic: place, severity, code and message.
func (d Diagnostic) String() string {
	return fmt.Sprintf("%s: %s[%s]: %s", d.Span, d.Code.Severity(), d.Code, d.Message)
}

// HasErrors reports whether any diagnostic makes the grammar unusable.
func HasErrors(list []Diagnostic) bool {
	return slices.ContainsFunc(list, func(d Diagnostic) bool { return d.Code.Severity() == Error })
}

// Sort orders diagnostics by file and place. Those at one place keep their order.
func Sort(list []Diagnostic) {
	slices.SortStableFunc(list, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Span.Path(), b.Span.Path()), cmp.Compare(a.Span.Start, b.Span.Start))
	})
}
