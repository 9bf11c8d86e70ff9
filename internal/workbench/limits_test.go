package workbench_test

import (
	"fmt"
	"strings"
	"testing"

	"gzl/internal/dev/testenv"
)

func TestOnlyTheFirstDiagnosticsGetFixes(t *testing.T) {
	testenv.Cap(t, 64)
	text := "‸s -> ;"
	for i := range 9 {
		text += fmt.Sprintf("\nr%d -> ;", i)
	}
	f := open(t, text+"‸")
	if fixes, err := f.QuickFixes(t.Context(), f.start, f.end); len(fixes) != 8 {
		t.Errorf("got %d fixes, %v", len(fixes), err)
	}
}

func TestAHoverIsCut(t *testing.T) {
	testenv.Cap(t, 64)
	text := "// " + strings.Repeat("z", 1001) + "\n‸s -> '<0>'"
	for i := range 30 {
		text += fmt.Sprintf("\n| '<%d>'", i+1)
	}
	f := open(t, text+";")
	got, _ := f.Hover(f.start)
	if strings.Count(got, "\n|") != 11 || strings.Count(got, "z")-strings.Count(got, "gzl") > 1000 || !strings.Contains(got, "and 1 more") {
		t.Errorf("got %s", got)
	}
}
