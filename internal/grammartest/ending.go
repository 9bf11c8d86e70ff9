package grammartest

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gzl/analysis/diag"
)

// readEnding reads a marker and the lines after it: what the case expects, and then any remarks.
// Update rewrites only the first, so a remark that cannot be told from it is a fault.
func (r *reader) readEnding(c *Case, lines []diag.Span) {
	c.marker, c.ending = lines[0], ending(strings.Join(strings.Fields(lines[0].Text()), " "))
	c.body = diag.Span{File: c.marker.File, Start: c.marker.End, End: c.marker.End}
	lines = lines[1:]
	second := slices.IndexFunc(lines, isMarker)
	switch {
	case c.ending != hasTree && c.ending != hasErrors && c.ending != isRejected:
		r.fault(c.marker, "write %q, %q or %q", hasTree, hasErrors, isRejected)
	case second >= 0:
		r.fault(lines[second], `a case has one ending; start another with "=== name"`)
	case c.ending == isRejected && len(lines) > 0:
		r.fault(lines[len(lines)-1], "nothing follows %q; to list the errors, write %q", isRejected, hasErrors)
	case c.ending == hasTree:
		r.readRemarks(r.readTrees(c, lines), startsTree)
	case c.ending == hasErrors:
		r.readRemarks(readErrors(c, lines), startsError)
	}
}

func startsTree(line string) bool { return strings.HasPrefix(line, "(") }

// startsError reports whether a line starts with "line:column".
func startsError(line string) bool {
	rest := strings.TrimLeftFunc(line, unicode.IsDigit)
	return rest != line && len(rest) > 1 && rest[0] == ':' && unicode.IsDigit(rune(rest[1]))
}

// readTrees takes a tree for each input into the case's body, and returns the lines that are left.
func (r *reader) readTrees(c *Case, lines []diag.Span) []diag.Span {
	depth, trees, previous := 0, 0, ""
	var stray diag.Span // the first line with a word that names no node
	for ; len(lines) > 0; lines = lines[1:] {
		line := lines[0]
		if isBlank(line) {
			continue
		}
		if depth == 0 && (trees == len(c.inputs) || !startsTree(strings.TrimSpace(line.Text()))) {
			break
		}
		if depth > 0 && previous != "(" && isProse(line.Text()) {
			r.fault(line, `this lies within the tree; close that with ")", or move the remark below it`)
			return nil
		}
		for _, atom := range atomsOf(line.Text()) {
			outsideTrees := depth == 0 && atom != ")" && (atom != "(" || trees == len(c.inputs))
			switch {
			case outsideTrees || isCommentMark(atom):
				r.fault(line, "a remark goes on a line of its own, below the tree")
				return nil
			case atom == "(":
				if depth == 0 {
					trees++
				}
				depth++
			case atom == ")":
				depth = max(depth-1, 0)
			case atom[0] != '"' && previous != "(" && stray.File == nil:
				stray = line
			}
			previous = atom
		}
		c.body.End = line.End
	}
	if depth > 0 && stray.File != nil {
		r.fault(stray, `the tree lacks a ")" before this`)
	}
	return lines
}

// isProse reports whether a line starts with a word. No line of a tree does.
func isProse(line string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimSpace(line))
	return unicode.IsLetter(first)
}

func isCommentMark(atom string) bool {
	return slices.ContainsFunc([]string{"#", "//", "/*", "--", ";", "%"}, func(mark string) bool { return strings.HasPrefix(atom, mark) })
}

// readErrors takes the list of errors into the case's body, and returns the lines that are left.
func readErrors(c *Case, lines []diag.Span) []diag.Span {
	for ; len(lines) > 0; lines = lines[1:] {
		if startsError(strings.TrimSpace(lines[0].Text())) {
			c.body.End = lines[0].End
		} else if !isBlank(lines[0]) {
			break
		}
	}
	return lines
}

func (r *reader) readRemarks(lines []diag.Span, looksExpected func(line string) bool) {
	for _, line := range lines {
		if looksExpected(strings.TrimSpace(line.Text())) {
			r.fault(line, "this is below a remark, or the case has no input for it; move it, or start a remark otherwise")
		}
		r.readComment(line)
	}
}

// readComment takes a line that is no part of a case, unless it was meant to be.
func (r *reader) readComment(line diag.Span) {
	text := strings.TrimSpace(line.Text())
	if isMarker(line) {
		r.fault(line, `this ends no case; one starts at a line "=== name"`)
	} else if strings.HasPrefix(text, "===") && !strings.HasSuffix(text, "=") {
		r.fault(line, `to start a case, write "=== name" at the start of a line`)
	}
	r.comments = append(r.comments, line)
}
