package markdown

import "strings"

// Strip returns Markdown as plain text. It undoes what this package writes, and drops the marks of bold text.
func Strip(text string) string {
	var b strings.Builder
	for text != "" {
		switch {
		case text[0] == '\\' && len(text) > 1:
			b.WriteByte(text[1])
			text = text[2:]
		case strings.HasPrefix(text, "**"):
			text = text[2:]
		case text[0] == '`':
			rest := strings.TrimLeft(text, "`")
			var code string
			code, text, _ = strings.Cut(rest, text[:len(text)-len(rest)])
			b.WriteString(unwrapCode(code))
		default:
			b.WriteByte(text[0])
			text = text[1:]
		}
	}
	return b.String()
}

// unwrapCode drops what Block and Code put between their backticks and the text.
func unwrapCode(code string) string {
	if _, block, ok := strings.Cut(code, "\n"); ok {
		return strings.TrimSuffix(block, "\n")
	}
	if len(code) >= 2 && code[0] == ' ' {
		return code[1 : len(code)-1]
	}
	return code
}
