package ide

import (
	"bytes"
	"cmp"
	"slices"
	"unicode"

	"gzl/parser"
)

// A Fold keeps the line of Start in sight, and hides the lines after it through that of End.
type Fold struct {
	Start, End int
	Comment    bool
}

// fold reports false for a range within one line.
func (t *Text) fold(r Range, comment bool) (Fold, bool) {
	lineEnd := r.Start + bytes.IndexAny(t.bytes[r.Start:r.End], "\r\n")
	return Fold{lineEnd, r.End, comment}, lineEnd >= r.Start
}

// folds returns those of [Structure.Folds] that lie below the root.
func (t *Text) folds() []Fold {
	var folds []Fold
	var comments Range
	add := func(r Range, comment bool) {
		fold, ok := t.fold(r, comment)
		if !ok {
			return
		}
		if n := len(folds); n > 0 && folds[n-1].Start == fold.Start {
			folds = folds[:n-1]
		}
		folds = append(folds, fold)
	}
	t.walk(func(path []parser.Node) bool {
		node := path[len(path)-1]
		r := t.extent(node)
		if node.IsTrivia() {
			if r.Start < r.End && !t.continues(comments, r) {
				add(comments, true)
				comments = r
			} else if r.Start < r.End {
				comments.End = r.End
			}
			return false
		}
		if !bytes.ContainsAny(t.bytes[r.Start:r.End], "\r\n") {
			return false
		}
		if len(path) > 1 && !isList(node) {
			add(t.withoutClosingLine(r), false)
		}
		return true
	})
	add(comments, true)
	slices.SortStableFunc(folds, byStart)
	return slices.CompactFunc(folds, func(a, b Fold) bool { return a.Start == b.Start })
}

// continues reports whether a comment follows others with no blank line between.
func (t *Text) continues(run, next Range) bool {
	gap := t.bytes[run.End:next.Start]
	return run.Start < run.End && len(bytes.TrimSpace(gap)) == 0 &&
		bytes.Count(gap, []byte("\n")) < 2 && bytes.Count(gap, []byte("\r")) < 2
}

// isList reports whether a node starts with two of a kind, as a list of statements
// does. Its first line is then no heading for the others.
func isList(n parser.Node) bool {
	if n.Kind() != parser.Open {
		return false
	}
	var first parser.Node
	seen := false
	for child := range n.Children() {
		switch {
		case child.IsTrivia() || seen && child.Kind() != parser.Open:
		case seen:
			return child.Rule() == first.Rule()
		case child.Kind() != parser.Open:
			return false
		default:
			first, seen = child, true
		}
	}
	return false
}

// isBracketed reports whether a node starts with a token of its own.
func isBracketed(n parser.Node) bool {
	for child := range n.Children() {
		if !child.IsTrivia() {
			return child.Kind() == parser.Token
		}
	}
	return false
}

// inner returns the root's extent without the trivia that surrounds the input.
func (t *Text) inner(root parser.Node) Range {
	r := Range{Start: -1}
	for child := range root.Children() {
		if !child.IsTrivia() {
			extent := t.extent(child)
			r.End = extent.End
			if r.Start < 0 {
				r.Start = extent.Start
			}
		}
	}
	return r
}

// closerLength is the length of the longest line that counts as closing brackets.
const closerLength = 80

// withoutClosingLine leaves a last line of nothing but punctuation in sight,
// since the next fold may start there, as in "} else {".
func (t *Text) withoutClosingLine(r Range) Range {
	tail := max(r.Start, r.End-closerLength)
	lineBreak := bytes.LastIndexAny(t.bytes[tail:r.End], "\r\n")
	if lineBreak < 0 || bytes.ContainsFunc(t.bytes[tail+lineBreak:r.End], isWord) {
		return r
	}
	r.End = tail + lineBreak
	if r.End > r.Start && t.bytes[r.End] == '\n' && t.bytes[r.End-1] == '\r' {
		r.End--
	}
	return r
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Largest returns the n largest folds, in order.
func Largest(folds []Fold, n int) []Fold {
	slices.SortStableFunc(folds, func(a, b Fold) int { return cmp.Compare(b.End-b.Start, a.End-a.Start) })
	return slices.SortedFunc(slices.Values(folds[:n]), byStart)
}

func byStart(a, b Fold) int { return cmp.Compare(a.Start, b.Start) }
