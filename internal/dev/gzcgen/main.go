// Gzcgen compiles each grammar that its glob arguments match to a .gzc file beside
// it. Packages that embed grammars run it by go:generate. A faulty grammar does
// not stop the others, and this package's test fails when any .gzc is out of date.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gzl/analysis"
	"gzl/analysis/diag"
	"gzl/internal/atomicfile"
)

func main() {
	if err := generate(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func generate(patterns []string) error {
	var failures []error
	for _, pattern := range patterns {
		sources, err := filepath.Glob(pattern)
		if len(sources) == 0 {
			failures = append(failures, fmt.Errorf("%s matches nothing", pattern), err)
		}
		for _, source := range sources {
			data, err := compile(source)
			if err == nil {
				err = atomicfile.Write(strings.TrimSuffix(source, ".gzl")+".gzc", data)
			}
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

// compile runs only the quick stage. The tests of each grammar run the slow one.
func compile(source string) ([]byte, error) {
	// The root is one folder up, so that a grammar can import from the folders beside its own.
	folder, err := filepath.Abs(filepath.Dir(source))
	if err != nil {
		return nil, err
	}
	result, err := analysis.Compile(context.Background(), os.DirFS(filepath.Dir(folder)), filepath.Base(folder)+"/"+filepath.Base(source))
	if err != nil {
		return nil, err
	}
	if result.Parser != nil {
		return result.Parser.Encode(), nil
	}
	var report strings.Builder
	for _, d := range result.Diagnostics {
		report.WriteString(diag.Renderer{}.Render(d))
	}
	return nil, fmt.Errorf("%s%s does not compile", report.String(), source)
}
