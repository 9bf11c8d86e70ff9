package grammartest

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"gzl/internal/lazy"
)

const (
	lineWidth = 100
	// maxIndent keeps a deep tree's text in proportion to its size.
	maxIndent = 60
)

var atomPattern = lazy.Regexp(`[()]|"(?:[^"\\\n]|\\.)*"|[^\s\pZ()]+`)

// atomsOf cuts S-expressions into brackets, names and strings.
func atomsOf(text string) []string { return atomPattern().FindAllString(text, -1) }

// sameAtom lets a string be written with other escapes.
func sameAtom(a, b string) bool {
	var x, y string
	return a == b || a[0] == '"' && b[0] == '"' && json.Unmarshal([]byte(a), &x) == nil && json.Unmarshal([]byte(b), &y) == nil && x == y
}

// layOut returns lines of S-expressions. A node that does not fit on a line has each child on its own.
func layOut(atoms []string) []string {
	var lines []string
	depth := 0
	for len(atoms) > 0 {
		indent := min(2*depth, maxIndent)
		n := fitting(atoms, lineWidth-indent)
		if n == 0 {
			n = min(2, len(atoms)) // the bracket and the name
			depth++
		}
		for n < len(atoms) && atoms[n] == ")" {
			n++
			depth = max(0, depth-1)
		}
		lines = append(lines, strings.Repeat(" ", indent)+join(atoms[:n]))
		atoms = atoms[n:]
	}
	return lines
}

// fitting returns how many atoms the first expression has, or 0 for a node that is wider than width.
func fitting(atoms []string, width int) int {
	if atoms[0] != "(" {
		return 1
	}
	depth := 0
	for i, atom := range atoms {
		width -= utf8.RuneCountInString(atom)
		if i > 0 && spaced(atoms[i-1], atom) {
			width--
		}
		switch atom {
		case "(":
			depth++
		case ")":
			depth--
		}
		if width < 0 {
			break
		}
		if depth == 0 {
			return i + 1
		}
	}
	return 0
}

func spaced(before, after string) bool { return before != "(" && after != ")" }

func join(atoms []string) string {
	var b strings.Builder
	for i, atom := range atoms {
		if i > 0 && spaced(atoms[i-1], atom) {
			b.WriteByte(' ')
		}
		b.WriteString(atom)
	}
	return b.String()
}
