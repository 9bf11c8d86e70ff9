package output

import (
	"strconv"
	"strings"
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
