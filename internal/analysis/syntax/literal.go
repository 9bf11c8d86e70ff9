package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Quote returns the literal that stands for text.
func Quote(text string) string {
	quoted := strconv.Quote(text)
	if strings.Contains(text, `"`) && !strings.Contains(text, "'") {
		return "'" + strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`) + "'"
	}
	return quoted
}

// literal scans a quoted text.
func (s *scanner) literal() {
	start, quote := s.at, s.text[s.at]
	var text strings.Builder
	for s.at++; s.at < len(s.text) && s.text[s.at] != quote && !isLineEnd(s.text[s.at]); {
		if s.text[s.at] == '\\' {
			text.WriteRune(s.escape())
			continue
		}
		text.WriteByte(s.text[s.at])
		s.at++
	}
	if s.at == len(s.text) || s.text[s.at] != quote {
		s.unclosed(start, "literal", string(quote))
		return
	}
	s.at++
	s.emitPattern(Literal, start, text.String())
}

// escape decodes the backslash escape at the cursor.
func (s *scanner) escape() rune {
	start, rest := s.at, s.text[s.at:]
	r, size := decodeEscape(rest)
	if size > 0 {
		s.at += size
		return r
	}
	s.at++
	if s.at == len(s.text) || isLineEnd(s.text[s.at]) {
		return utf8.RuneError // the literal is not closed, which is reported instead
	}
	_, size = utf8.DecodeRuneInString(rest[1:])
	s.at += size
	s.report(s.span(start, s.at), fmt.Sprintf("%s is not an escape", printable(rest[:size+1]))).Help =
		`write \\ for a backslash; the escapes are \n \r \t \0 \a \b \f \v \xHH \uHHHH \UHHHHHHHH and \u{H...}`
	return utf8.RuneError
}

// decodeEscape returns the character of the escape at the front of text, and its length or 0.
func decodeEscape(text string) (rune, int) {
	if len(text) < 2 {
		return 0, 0
	}
	if i := strings.IndexByte("nrt0abfv", text[1]); i >= 0 {
		return rune("\n\r\t\x00\a\b\f\v"[i]), 2
	}
	if c := rune(text[1]); c < utf8.RuneSelf && (unicode.IsPunct(c) || unicode.IsSymbol(c) || c == ' ') {
		return c, 2
	}
	const longest = len(`\u{10FFFF}`)
	digits, size := "", 0
	if strings.HasPrefix(text, `\u{`) {
		if end := strings.IndexByte(text[:min(len(text), longest)], '}'); end > 0 {
			digits, size = text[3:end], end+1
		}
	} else if i := strings.IndexByte("xuU", text[1]); i >= 0 && len(text) >= 2+2<<i {
		size = 2 + 2<<i
		digits = text[2:size]
	}
	code, err := strconv.ParseUint(digits, 16, 31)
	if err != nil || !utf8.ValidRune(rune(code)) {
		return 0, 0
	}
	return rune(code), size
}

// printable returns text as it is, or quoted if a terminal or an editor would not show it.
func printable(text string) string {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}
