package engine_test

import (
	"os"
	"strings"
	"testing"

	"gzl/internal/analysis/pipeline"
	"gzl/internal/runtime/engine"
	"gzl/parser"
)

// The manual follows this grammar and this text through each form.
func TestTheManualShowsEachForm(t *testing.T) {
	const source, text = "list -> \"[\" (number | list)* \"]\";\nnumber: /\\d/;\n", "[1[2]]"
	page, err := os.ReadFile("../../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	result, err := pipeline.CompileText(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	if err := result.Parser.Run([]byte(text), parser.Spans, parser.Options{}, nil); err != nil {
		t.Fatal(err)
	}
	g := (*engine.Grammar)(result.Parser)
	for _, form := range []string{source, result.Network.String(), g.Table().Dump(), g.Tables(parser.Spans).String()} {
		if !strings.Contains(string(page), "\n"+form+"```") {
			t.Errorf("the manual does not show\n%s", form)
		}
	}
}
