package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gzl/grammars"
	"gzl/internal/dev/lsptest"
)

// A subject is an input that can be made at its usual size, and at any other.
type subject struct {
	name, file string
	size       int
	text       func(size int) []byte
}

var (
	wide      = subject{"200 rules", "wide.gzl", 200, func(rules int) []byte { return []byte(wideGrammar(rules)) }}
	oneLine   = subject{"100 KB of JSON on one line", "a.json", 100 * kilobyte, around("[", `{"é":[1]},`, "0]")}
	brokenGo  = subject{"10 KB of Go with an error on every line", "a.go", 10 * kilobyte, around("package p\nfunc f() {\n", "x := g(a b)\n", "}\n")}
	manyUses  = subject{"100 KB of uses of one name", "a.js", 100 * kilobyte, around("{ let a = 0;\n", "a = f(a);\n", "}\n")}
	manyNames = subject{"5,000 names in one scope", "a.js", 5000, declarations}
	testCases = subject{"500 cases", "json.gzltest", 500, jsonTests}
)

func declarations(count int) []byte {
	text := []byte("{ let item0 = 0;\n")
	for i := range count {
		text = fmt.Appendf(text, "let item%d = item%d;\n", i+1, i)
	}
	return append(text, "}\n"...)
}

func (l *lab) goCode() subject {
	return subject{"100 KB of Go", "a.go", 100 * kilobyte, l.language("go").text}
}

func (l *lab) otherCommands() *table {
	t := newTable("Growth of the other commands", "Command", "ms", "Ten times it, ms", "Growth")
	// A word of a command that ends in .gzl names one of these.
	beside := map[string]string{"json.gzl": must(grammars.Source("json")), "sample.gzl": wideGrammar(wide.size)}
	add := func(s subject, commands ...string) {
		for _, line := range commands {
			t.add("`"+line+"`, "+s.name, func() cells {
				return growth(s.size, func(size int) trial {
					path, args := l.file(s.file, s.text(size)), strings.Fields(line)
					for i, arg := range args {
						if source, ok := beside[arg]; ok {
							args[i] = filepath.Join(filepath.Dir(path), arg)
							check(os.WriteFile(args[i], []byte(source), 0o666))
						}
					}
					return l.gzlTrial(append(args, path)...)
				})
			})
		}
	}
	add(l.goCode(), "parse --format sexp", "parse --format json", "parse --format events", "parse --format none", "highlight --format tokens", "names")
	add(manyUses, "names")
	add(manyNames, "names")
	add(subject{"100 KB", "a.wide", 100 * kilobyte, wideSample},
		"parse -g sample.gzl --algorithm ielr1", "parse -g sample.gzl --algorithm peg", "analyze --profile sample.gzl")
	add(wide, "check", "compile", "analyze", "analyze --peg", "fmt", "doc", "generate", "lr", "lr --algorithm ielr1", "package")
	add(testCases, "test --coverage json.gzl")
	for _, extension := range []string{".y", ".g4", ".gram"} {
		add(subject{"200 rules of " + extension, "chain" + extension, 200, func(rules int) []byte { return foreignGrammar(extension, rules) }}, "import")
	}
	return t
}

func (l *lab) otherRequests() *table {
	t := newTable("Growth of the other requests", "Request", "ms", "Ten times it, ms", "Growth")
	add := func(s subject, at lsptest.Position, methods ...string) {
		params := object{
			"position": at, "positions": []lsptest.Position{at}, "newName": "renamed", "query": "item",
			"range":   lsptest.Range{End: lsptest.Position{Line: 60}},
			"context": object{"includeDeclaration": true, "diagnostics": []object{}, "triggerKind": 1},
			"options": object{"tabSize": 2, "insertSpaces": true},
		}
		for _, method := range methods {
			t.add("`"+method+"`, "+s.name, func() cells {
				var medians [2]time.Duration
				for i, size := range []int{s.size, 10 * s.size} {
					l.edit(func(e editor) {
						if s.file == testCases.file {
							e.open("json.gzl", []byte(must(grammars.Source("json"))))
						}
						medians[i] = race(e.requestTrial(e.open(s.file, s.text(size)), method, params))[0]
					})
				}
				return growthCells(medians[0], medians[1])
			})
		}
	}
	add(l.goCode(), lsptest.Position{Character: 9},
		"documentSymbol", "foldingRange", "selectionRange", "hover", "gzl/explainToken", "gzl/parseTree")
	for _, s := range []subject{manyUses, manyNames} {
		add(s, lsptest.Position{Character: 6}, "semanticTokens/full", "definition", "references", "documentHighlight", "rename", "hover")
		add(s, lsptest.Position{Line: 2}, "completion", "workspace/symbol")
	}
	add(oneLine, lsptest.Position{Character: 3}, "semanticTokens/full", "documentSymbol", "foldingRange", "gzl/parseTree")
	add(brokenGo, lsptest.Position{}, "diagnostic", "codeAction")
	add(testCases, lsptest.Position{}, "diagnostic", "codeAction")
	add(wide, lsptest.Position{Line: 5, Character: 13},
		"semanticTokens/full", "diagnostic", "documentSymbol", "foldingRange", "selectionRange", "hover", "completion", "definition",
		"references", "documentHighlight", "prepareRename", "rename", "formatting", "inlayHint", "codeAction",
		"workspace/symbol", "gzl/railroad", "gzl/lookahead", "gzl/ambiguities", "gzl/status")
	return t
}

// requestTrial times a request about a document whose diagnostics are in.
func (e editor) requestTrial(doc *lsptest.Document, method string, params object) trial {
	check(e.Call("textDocument/diagnostic", doc.Params(nil), nil))
	if !strings.HasPrefix(method, "gzl/") && !strings.HasPrefix(method, "workspace/") {
		method = "textDocument/" + method
	}
	return func() time.Duration {
		return elapsed(func() { must(e.Request(method, doc.Params(params)).Wait()) })
	}
}
