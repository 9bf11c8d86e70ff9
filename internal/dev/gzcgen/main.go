// Gzcgen compiles each grammar that its glob arguments match to a .gzc file beside it.
// A folder NAME stands for NAME/NAME.gzl; the other grammar files there are its parts.
// Packages that embed grammars run it by go:generate. A faulty grammar does not stop the
// others, and this package's test fails when any .gzc is out of date.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/tables"
	"gzl/internal/atomicfile"
	"gzl/internal/table"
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
		files, _ := filepath.Glob(pattern) // a bad pattern matches nothing
		var sources []string
		for _, file := range files {
			own, _ := filepath.Glob(filepath.Join(file, filepath.Base(file)+".gzl"))
			sources = append(sources, own...)
			if filepath.Ext(file) == ".gzl" {
				sources = append(sources, file)
			}
		}
		if len(sources) == 0 {
			failures = append(failures, fmt.Errorf("%s matches nothing", pattern))
		}
		for _, source := range sources {
			failures = append(failures, update(source))
		}
	}
	return errors.Join(failures...)
}

// update writes a grammar's compiled file, unless that is up to date.
func update(source string) error {
	data, err := compile(source)
	if err != nil {
		return err
	}
	target := strings.TrimSuffix(source, ".gzl") + ".gzc"
	if old, _ := os.ReadFile(target); bytes.Equal(old, data) {
		return nil
	}
	return atomicfile.Write(target, data)
}

// compile runs only the quick stage; the tests of each grammar run the slow one. It does not
// use the pipeline package, which embeds the files that are written here.
func compile(source string) ([]byte, error) {
	source, err := filepath.Abs(source)
	if err != nil {
		return nil, err
	}
	folder := filepath.Dir(source)
	family := os.DirFS(filepath.Dir(folder))
	g, found, err := grammar.Load(family, family, filepath.Base(folder)+"/"+filepath.Base(source))
	if err != nil {
		return nil, err
	}
	var net *graph.Network
	var compiled *table.Grammar
	if !diag.HasErrors(found) {
		net, found = graph.Build(context.Background(), g)
	}
	if net != nil {
		compiled, found = tables.Compile(net)
	}
	if compiled != nil {
		return table.Encode(compiled), table.Validate(compiled)
	}
	var report strings.Builder
	for _, d := range found {
		report.WriteString(diag.Renderer{}.Render(d))
	}
	return nil, fmt.Errorf("%s%s does not compile", report.String(), source)
}
