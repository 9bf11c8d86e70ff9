// Package visible keeps a user's text from commanding a terminal.
package visible

import "unicode/utf8"

// Append appends text to dst with each control character, other than a tab or
// a line end, replaced by a picture of it. A byte that is not UTF-8 becomes
// U+FFFD, because some terminals read those from 0x80 to 0x9F as controls. A
// carriage return passes only before a line feed: alone it overwrites the line.
func Append(dst, text []byte) []byte {
	kept := 0
	for i := 0; i < len(text); {
		if plain[text[i]] {
			i++
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		crlf := r == '\r' && i+1 < len(text) && text[i+1] == '\n'
		if shown := Rune(r); !crlf && (shown != r || r == utf8.RuneError) {
			dst = utf8.AppendRune(append(dst, text[kept:i]...), shown)
			kept = i + size
		}
		i += size
	}
	return append(dst, text[kept:]...)
}

// String is Append for a string.
func String(text string) string { return string(Append(nil, []byte(text))) }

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

// plain holds the bytes that are a whole character and show as themselves.
var plain = func() (table [256]bool) {
	for r := range rune(utf8.RuneSelf) {
		table[r] = Rune(r) == r
	}
	return table
}()
