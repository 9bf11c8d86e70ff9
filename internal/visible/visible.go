// Package visible keeps a user's text from commanding a terminal, and measures it there.
package visible

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// String returns text with each control character, other than a tab or a line
// end, replaced by a picture of it. A byte that is not UTF-8 becomes U+FFFD,
// because some terminals read those from 0x80 to 0x9F as controls. A carriage
// return passes only before a line feed: alone it overwrites the line.
func String(text string) string {
	lines := strings.Split(text, "\r\n")
	for i, line := range lines {
		lines[i] = strings.Map(Rune, line)
	}
	return strings.Join(lines, "\r\n")
}

// Rune returns r, or one character to show in its place.
func Rune(r rune) rune {
	switch {
	case r == '\t' || r == '\n':
		return r
	case r < ' ':
		return '␀' + r
	case r == 0x7F:
		return '␡'
	case 0x80 <= r && r <= 0x9F:
		return utf8.RuneError
	}
	return r
}

// Cells returns how many columns of a terminal the text fills.
func Cells(text string) int {
	n := 0
	for _, r := range text {
		kind := width.LookupRune(r).Kind()
		switch {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}
