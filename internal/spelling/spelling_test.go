package spelling

import (
	"slices"
	"testing"
)

func TestClosest(t *testing.T) {
	names := []string{"expr", "statement", "statements", "b", "Ident", "größe"}
	for word, want := range map[string]string{
		"exrp": "expr", "statment": "statement", "statementz": "statement", "ident": "Ident", "grösse": "größe",
		"a": "", "block": "", "expr": "",
	} {
		if got := Closest(word, slices.Values(names)); got != want {
			t.Errorf("Closest(%q) = %q, want %q", word, got, want)
		}
	}
}
