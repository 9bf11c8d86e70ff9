package ide

import (
	"strings"
	"testing"

	"gzl/parser"
)

func TestRepairTitle(t *testing.T) {
	text := []byte("a FORM\n  t" + strings.Repeat("é", 40))
	for want, repair := range map[string][]parser.Edit{
		`Insert ";"`:                 {{Start: 1, End: 1, Text: " ;"}},
		`Insert "\n"`:                {{Start: 1, End: 1, Text: "\n"}},
		`Insert '"'`:                 {{Start: 1, End: 1, Text: `"`}},
		`Delete "FORM t"`:            {{Start: 2, End: 10}},
		`Replace "FORM" with "FROM"`: {{Start: 2, End: 6}, {Start: 6, End: 6, Text: "FROM"}},

		`Delete "` + strings.Repeat("é", 30) + `…"`: {{Start: 10, End: 90}},
	} {
		if got := RepairTitle(text, repair); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
