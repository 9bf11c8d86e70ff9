package registry

import (
	"strconv"
	"testing"

	"gzl/internal/dev/testenv"
)

func TestAScanEnds(t *testing.T) {
	testenv.Cap(t, 256)
	roots := make([]string, maxFolders+1)
	for i := range roots {
		roots[i] = "no-such-folder-" + strconv.Itoa(i) // it counts too, and need not be made
	}
	entered := 0
	if _, err := Scan(t.Context(), roots, func(string) { entered++ }); entered != maxFolders || err == nil {
		t.Errorf("it entered %d folders", entered)
	}
}
