package output

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxQuoted is the most characters of someone's text that a message shows.
const maxQuoted = 30

// Quote puts a text in quotes for a message, on one line. It uses single quotes if that spares backslashes.
func Quote(text string) string {
	count := 0
	for i := range text {
		if count == maxQuoted {
			text = text[:i] + "…"
			break
		}
		count++
	}
	if !strings.Contains(text, `"`) || strings.Contains(text, "'") {
		return strconv.Quote(text)
	}
	quoted := strconv.Quote(strings.ReplaceAll(text, `"`, "'"))
	return "'" + strings.ReplaceAll(quoted[1:len(quoted)-1], "'", `"`) + "'"
}

// AppendJSON appends text as a JSON string with no raw control characters. Bytes that are not UTF-8 become U+FFFD.
func AppendJSON(out, text []byte) []byte {
	out = append(out, '"')
	for _, r := range string(text) {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r == '\r':
			out = append(out, `\r`...)
		case r == '\t':
			out = append(out, `\t`...)
		case r < ' ' || r >= 0x7f && r < 0xa0 || r == '\u2028' || r == '\u2029':
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return append(out, '"')
}
