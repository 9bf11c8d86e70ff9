package main

import (
	"slices"
	"strings"
	"testing"

	"gzl/internal/testenv"
)

// layers lists the top folders as docs/architecture.md does. Each may import itself and lower layers.
var layers = [][]string{
	{"internal"},
	{"parser"},
	{"analysis", "highlight", "grammars", "treeprint"},
	{"workbench", "grammartest", "importer", "registry"},
	{"server"},
	{"cmd"},
}

func TestImportsRunOneWay(t *testing.T) {
	testenv.Need(t, "go")
	place := func(pkg string) (folder string, layer int) {
		folder = strings.Split(pkg, "/")[1]
		return folder, slices.IndexFunc(layers, func(l []string) bool { return slices.Contains(l, folder) })
	}
	const format = `{{if and .Module .Module.Main}}{{.ImportPath}} {{join .Imports " "}}{{end}}`
	for line := range strings.Lines(testenv.Run(t, ".", "go", "list", "-deps", "-f", format, ".")) {
		pkg, imports, _ := strings.Cut(line, " ")
		folder, layer := place(pkg)
		if layer < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for used := range strings.FieldsSeq(imports) {
			allowed := true
			switch {
			case strings.HasPrefix(used, "gzl/"):
				other, lower := place(used)
				allowed = other == folder || lower < layer
			case strings.HasPrefix(used, "go.lsp.dev/"):
				allowed = folder == "server"
			case used == "os":
				allowed = folder != "parser" && folder != "analysis" && folder != "highlight"
			}
			if !allowed {
				t.Errorf("%s imports %s", pkg, used)
			}
		}
	}
}
