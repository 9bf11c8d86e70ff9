package specimen

import (
	"os"
	"path/filepath"
	"testing"

	"gzl/analysis/diag"
	"gzl/grammars"
	"gzl/internal/grammartest"
	"gzl/parser"
)

// A Case is an input from a bundled language's test file.
type Case struct {
	Language uint8 // its index in grammars.Names
	Text     []byte
}

// Cases returns at most n inputs of each bundled language, given the path of the grammars folder. They make quick
// seeds for a fuzzer, since nothing is compiled.
func Cases(t testing.TB, folder string, n int) (cases []Case) {
	t.Helper()
	for i, name := range grammars.Names() {
		path := filepath.Join(folder, name, name+grammartest.Extension)
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		suite, _ := grammartest.Parse(&diag.File{Path: path, Text: string(text)})
		for k := range min(n, len(suite.Cases)) {
			cases = append(cases, Case{uint8(i), suite.Cases[k*max(len(suite.Cases)/n, 1)].Text()})
		}
	}
	return cases
}

// Load returns the bundled language that a fuzzer's number stands for.
func Load(t testing.TB, language uint8) *parser.Grammar {
	t.Helper()
	names := grammars.Names()
	g, err := grammars.Load(names[int(language)%len(names)])
	if err != nil {
		t.Fatal(err)
	}
	return g
}
