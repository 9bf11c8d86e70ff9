package ide

import (
	"strings"

	"gzl/internal/runtime/output"
	"gzl/parser"
)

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
	return output.Quote(text)
}
