package gzl_test

import (
	"math/rand/v2"
	"testing"

	"gzl/analysis/diag"
	"gzl/grammars"
	"gzl/internal/analysis/syntax"
	"gzl/internal/dev/mutate"
	"gzl/parser"
)

// agree asserts that the bundled grammar and the front end give one verdict on a text, and returns it.
func agree(t *testing.T, g *parser.Grammar, text string) (valid bool) {
	t.Helper()
	_, found := syntax.Parse(&diag.File{Text: text})
	valid = len(found) == 0
	if err := g.Run([]byte(text), parser.Events, parser.Options{}, nil); valid != (err == nil) {
		t.Errorf("%q: the front end says valid is %t, and the grammar says %v", text, valid, err)
	}
	return valid
}

func TestAgreesWithTheFrontEnd(t *testing.T) {
	g, err := grammars.Load("gzl")
	if err != nil {
		t.Fatal(err)
	}
	files := mutate.Grammars(t, "../..")
	for _, file := range files {
		agree(t, g, file.Text)
	}
	const tries = 10_000
	statements, rng, valid := mutate.Statements(files), rand.New(rand.NewPCG(9, 10)), 0
	for i := 0; i < tries && !t.Failed(); i++ {
		if agree(t, g, mutate.Excerpt(rng, statements, 2)) {
			valid++
		}
	}
	if !t.Failed() && (valid < tries/10 || valid > tries*9/10) {
		t.Errorf("%d of %d texts were valid; both verdicts must be common", valid, tries)
	}
}
