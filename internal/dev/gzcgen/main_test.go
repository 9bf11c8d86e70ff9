package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bmatcuk/doublestar/v4"

	"gzl/internal/table"
)

func TestEmbeddedGrammarsAreFresh(t *testing.T) {
	files, err := doublestar.FilepathGlob("../../../{grammars,internal}/**/*.gzc")
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d compiled grammars: %v", len(files), err)
	}
	for _, file := range files {
		if strings.Contains(file, "testdata") {
			continue // fixtures keep the format that they were written in
		}
		want, err := compile(strings.TrimSuffix(file, ".gzc") + ".gzl")
		if err != nil {
			t.Error(err)
		} else if got, _ := os.ReadFile(file); !bytes.Equal(got, want) {
			t.Errorf("%s is out of date; run go generate ./...", file)
		}
	}
}

// A late machine is slow. One cause is a selector whose slot is also the name of a rule inside it.
func TestNoBundledMachineIsLate(t *testing.T) {
	files, _ := filepath.Glob("../../../grammars/*/*.gzc")
	for _, file := range files {
		data, _ := os.ReadFile(file)
		g, err := table.Decode(data)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range g.Machines {
			if m.Late {
				t.Errorf("%s: %s is coloured late", file, g.Names[g.Rules[m.Rule].Name].Text)
			}
		}
	}
}

func TestAFaultyGrammarDoesNotStopTheRest(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"a.gzl": {Data: []byte("s -> t;")}, "b.gzl": {Data: []byte(`s -> "x";`)}}); err != nil {
		t.Fatal(err)
	}
	err := generate([]string{filepath.Join(dir, "*.gzl")})
	made, _ := filepath.Glob(filepath.Join(dir, "*.gzc"))
	if err == nil || !strings.Contains(err.Error(), "error[undefined]") || len(made) != 1 || filepath.Base(made[0]) != "b.gzc" {
		t.Errorf("made %v, with error %v", made, err)
	}
}
