package main

import (
	"slices"
	"strings"
	"testing"

	"gzl/internal/dev/testenv"
)

// layers lists the folders as docs/architecture.md does. Each may import its own layer and lower ones.
// A package belongs to the longest folder that holds it.
var layers = [][]string{
	{"internal"},
	{"parser"},
	{"analysis", "internal/analysis", "highlight", "grammars", "treeprint", "internal/incremental", "internal/names", "internal/pieces"},
	{"internal/workbench", "internal/grammartest", "internal/importer", "internal/registry", "internal/workspace", "internal/ide", "internal/packaging"},
	{"server"},
	{"cmd"},
}

// layerOf returns the layer of a package and the folder that puts it there, or -1.
func layerOf(pkg string) (layer int, folder string) {
	layer = -1
	for i, folders := range layers {
		for _, f := range folders {
			if strings.HasPrefix(pkg+"/", "gzl/"+f+"/") && len(f) > len(folder) {
				layer, folder = i, f
			}
		}
	}
	return layer, folder
}

func TestImportsRunOneWay(t *testing.T) {
	testenv.Need(t, "go")
	const format = `{{if and .Module .Module.Main}}{{.ImportPath}} {{join .Imports " "}}{{end}}`
	for line := range strings.Lines(testenv.Run(t, ".", "go", "list", "-deps", "-f", format, ".")) {
		pkg, imports, _ := strings.Cut(line, " ")
		layer, folder := layerOf(pkg)
		if layer < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for used := range strings.FieldsSeq(imports) {
			allowed := true
			switch {
			case strings.HasPrefix(used, "gzl/"):
				lower, _ := layerOf(used)
				allowed = lower <= layer && !strings.HasPrefix(used, "gzl/internal/dev/")
			case strings.HasPrefix(used, "go.lsp.dev/"):
				allowed = folder == "server"
			case used == "os":
				allowed = !slices.Contains([]string{"parser", "analysis", "internal/analysis", "highlight", "internal/incremental"}, folder)
			}
			if !allowed {
				t.Errorf("%s imports %s", pkg, used)
			}
		}
	}
}
