package importer

import (
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/parser"
)

// A node is part of a file's tree. The zero node stands for an absent child.
type node struct {
	parser.Node
	file *diag.File
}

func (n node) present() bool { return n.file != nil }

// Slot returns the slot, which for a literal is its text.
func (n node) Slot() string { return strings.Trim(n.Node.Slot(), `"`) }

func (n node) span() diag.Span {
	start, end := n.Range()
	return diag.Span{File: n.file, Start: start, End: end}
}

func (n node) text() string {
	if !n.present() {
		return ""
	}
	return n.span().Text()
}

// all returns the children in any of the slots, or with none given, every child but trivia.
func (n node) all(slots ...string) []node {
	if !n.present() {
		return nil
	}
	var found []node
	for child := range n.Children() {
		if c := (node{child, n.file}); !c.IsTrivia() && (len(slots) == 0 || slices.Contains(slots, c.Slot())) {
			found = append(found, c)
		}
	}
	return found
}

// one returns the first child in any of the slots.
func (n node) one(slots ...string) node {
	if found := n.all(slots...); len(found) > 0 {
		return found[0]
	}
	return node{}
}

// has reports whether a child is the token with this text.
func (n node) has(text string) bool {
	return slices.ContainsFunc(n.all(), func(child node) bool { return child.Kind() == parser.Token && child.text() == text })
}

// comments maps the start of each child to the lines of the comments that stand directly above it.
func (n node) comments() map[int][]string {
	above := map[int][]string{}
	var lines []string
	breaks := 1 // since the last comment or child
	for child := range n.Children() {
		text := string(child.Text())
		start, _ := child.Range()
		switch {
		case strings.TrimSpace(text) == "":
			breaks += strings.Count(text, "\n")
			if breaks > 1 {
				lines = nil
			}
		case !child.IsTrivia():
			above[start], lines, breaks = lines, nil, 0
		case breaks > 0 || lines != nil:
			lines, breaks = append(lines, commentLines(text)...), 0
		}
	}
	return above
}

// header returns the lines of the comments that a file begins with, unless a rule comes first and they may be its own.
func (n node) header() (lines []string) {
	for child := range n.Children() {
		text := strings.TrimSpace(strings.TrimPrefix(string(child.Text()), diag.ByteOrderMark))
		switch {
		case text == "":
		case child.IsTrivia():
			lines = append(lines, commentLines(text)...)
		case child.Name() == "rule":
			return nil
		default:
			return lines
		}
	}
	return nil
}

// commentLines takes the signs off a comment. One that instructs the other notation's tools has no lines.
func commentLines(comment string) []string {
	if strings.HasPrefix(comment, "#line ") || strings.HasPrefix(comment, "// $antlr-format ") {
		return nil
	}
	signs := "/#"
	if strings.HasPrefix(comment, "/*") {
		comment, signs = strings.TrimRight(comment[2:len(comment)-1], "*"), "*"
	}
	var lines []string
	for line := range strings.Lines(strings.ReplaceAll(strings.ToValidUTF8(comment, "\uFFFD"), "\r", "\n")) {
		line = strings.TrimSpace(strings.TrimLeft(strings.TrimSpace(line), signs))
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
