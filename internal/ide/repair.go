package ide

import (
	"fmt"
	"strings"

	"gzl/parser"
)

// maxQuoted is how many characters of a text fit in a fix's title.
const maxQuoted = 30

// RepairTitle says what the repair of a syntax error in a text deletes and inserts.
func RepairTitle(text []byte, repair []parser.Edit) string {
	var deleted, inserted []string
	for _, e := range repair {
		if e.End > e.Start {
			deleted = append(deleted, string(text[e.Start:e.End]))
		}
		if e.Text != "" {
			inserted = append(inserted, e.Text)
		}
	}
	switch {
	case inserted == nil:
		return "Delete " + quote(deleted)
	case deleted == nil:
		return "Insert " + quote(inserted)
	default:
		return "Replace " + quote(deleted) + " with " + quote(inserted)
	}
}

func quote(pieces []string) string {
	text := strings.Join(pieces, " ")
	if words := strings.Fields(text); len(words) > 0 {
		text = strings.Join(words, " ")
	}
	if chars := []rune(text); len(chars) > maxQuoted {
		text = string(chars[:maxQuoted]) + "…"
	}
	if strings.Contains(text, `"`) && !strings.Contains(text, "'") {
		quoted := fmt.Sprintf("%q", strings.ReplaceAll(text, `"`, "'"))
		return "'" + strings.ReplaceAll(quoted[1:len(quoted)-1], "'", `"`) + "'"
	}
	return fmt.Sprintf("%q", text)
}
