// Package markdown keeps a user's text from being read as Markdown or HTML.
package markdown

import (
	"strings"

	"gzl/internal/visible"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func plain(text string) string { return visible.String(lineEnds.Replace(text)) }

// Text returns prose that shows as it is written. Blank lines part its paragraphs.
func Text(text string) string {
	var b strings.Builder
	for line := range strings.Lines(plain(text)) {
		line = strings.TrimLeft(line, " \t") // indentation would open a block of code
		marker := len(line) - len(strings.TrimLeft(line, "0123456789"))
		for i, r := range line {
			if strings.ContainsRune("\\`*_[]<>&|~$", r) || i == marker && strings.ContainsRune("#+-=.)", r) {
				b.WriteByte('\\')
			}
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Code returns text as code within a line.
func Code(text string) string {
	text = strings.ReplaceAll(plain(text), "\n", " ")
	ticks := fence(text, 1)
	if text == "" || strings.Trim(text, "` ") != text {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// Block returns text as a block of code in a language, which may be empty.
func Block(language, text string) string {
	ticks := fence(text, 3)
	return ticks + language + "\n" + strings.TrimSuffix(plain(text), "\n") + "\n" + ticks
}

// fence returns at least least backticks, and more than any run of them in text.
func fence(text string, least int) string {
	run := 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
