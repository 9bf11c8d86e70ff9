package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"gzl/grammars"
)

// agreementFiles is the most files of one language that are judged.
const agreementFiles = 500

const agreementFolder = "../internal/dev/agreement"

// A tally is the report of a test in internal/dev/agreement.
type tally struct {
	Valid                  []string
	Parsed, Tokens, Agreed int
}

// agreement is the table of docs/languages.md. Each language's own parser picks the valid files, and both sides read those.
func (l *lab) agreement() *table {
	t := newTable("Agreement", "Language", "Valid files", "Parse, %", "tree-sitter, %", "Tokens", "Agree, %")
	tests := sync.OnceValue(func() string {
		program := filepath.Join(l.folder(), "agreement")
		execute(command(agreementFolder, "go", "test", "-c", "-o", program))
		return program
	})
	for _, name := range grammars.Names() {
		root := filepath.Join(*projects, name)
		if *projects == "" || !isFolder(root) {
			continue
		}
		t.add(name, func() cells {
			got, theirs := l.judge(tests(), name, must(filepath.Abs(root))), "no grammar"
			if i := slices.IndexFunc(l.folders, func(f *folder) bool { return f.language == name }); i >= 0 {
				theirs = share(strings.Count(output(l.folders[i].peer.command(got.Valid...)), "ok"), len(got.Valid))
			}
			return cells{fmt.Sprint(len(got.Valid)), share(got.Parsed, len(got.Valid)), theirs, fmt.Sprint(got.Tokens), share(got.Agreed, got.Tokens)}
		})
	}
	return t
}

// judge runs the test of real files on a folder, and shows each file that disagrees.
func (l *lab) judge(tests, language, root string) (got tally) {
	test := []string{"-test.run=TestRealFiles", "-corpus=" + language + "=" + root}
	if language == "markdown" {
		test = []string{"-test.run=TestMarkdownFiles", "-markdown=" + root}
	}
	report := filepath.Join(l.folder(), "report.json")
	cmd := command(agreementFolder, tests, append(test, "-report="+report, fmt.Sprint("-sample=", agreementFiles))...)
	cmd.Stdout = os.Stderr
	_ = cmd.Run() // a disagreement fails the test, and is a figure here; any other failure leaves no report
	check(json.Unmarshal(must(os.ReadFile(report)), &got))
	return got
}

// share rounds down, so that 100 means all.
func share(part, whole int) string { return fmt.Sprint(math.Floor(1e5*ratio(part, whole)) / 1e3) }
