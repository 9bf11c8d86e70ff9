package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gzl/grammars"
)

// run runs a command in this process.
func run(t *testing.T, args ...string) (output string, err error) {
	var out strings.Builder
	root := newRootCommand()
	root.SetArgs(args)
	root.SetOut(&out)
	root.SetErr(&out)
	err = root.ExecuteContext(t.Context())
	return out.String(), err
}

func TestShippedGrammarsAreCleanAndTested(t *testing.T) {
	bundled, _ := filepath.Glob("../../grammars/*/*.gzl")
	examples, _ := filepath.Glob("../../examples/*/*.gzl")
	if len(bundled) == 0 || len(examples) == 0 {
		t.Fatalf("found %v and %v", bundled, examples)
	}
	for _, path := range append(examples, bundled...) {
		name := filepath.Base(filepath.Dir(path))
		t.Run(name, func(t *testing.T) {
			if out, err := run(t, "check", path); out != "" || err != nil {
				t.Errorf("check: %v\n%s", err, out)
			}
			// A dialect answers for its own alternatives, and the language that it imports for the rest.
			least := "--min-coverage=95"
			source, _ := os.ReadFile(path)
			isDialect := bytes.Contains(source, []byte(`@import "../`))
			if isDialect {
				least = "--coverage"
			}
			if out, err := run(t, "test", least, path); err != nil || isDialect && regexp.MustCompile(regexp.QuoteMeta(filepath.Base(path))+`:\d`).MatchString(out) {
				t.Errorf("test: %v\n%s", err, out)
			}
			if language, err := grammars.Language(name); slices.Contains(bundled, path) && language.Name != name {
				t.Errorf("it is bundled as %q: %v", language.Name, err)
			}
		})
	}
}
