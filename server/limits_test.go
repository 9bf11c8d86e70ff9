package server

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"gzl/internal/dev/testenv"
	"gzl/internal/ide"
	"gzl/internal/registry"
)

func TestLongAnswersAreCut(t *testing.T) {
	testenv.Cap(t, 512)
	var rules strings.Builder
	for i := range maxWorkspaceSymbols + 1 {
		fmt.Fprintf(&rules, "unused%d -> missing%[1]d;\n", i)
	}
	e := openEditor(t, "b.gzl", blocks)
	e.equal(len(e.pull(e.open("many.gzl", rules.String()))), maxDiagnostics)

	var symbols []struct{}
	e.must(e.Call("workspace/symbol", object{"query": "unused"}, &symbols))
	e.equal(len(symbols), maxWorkspaceSymbols)
	e.ask(e.open("a.b", strings.Repeat("let a = b;\n", ide.MaxSymbols+1)), "textDocument/documentSymbol", nil, &symbols)
	e.equal(len(symbols), ide.MaxSymbols)

	var tree parseTreeResult
	long := e.open("long.json", `"`+strings.Repeat("a", maxLeafText+1)+`"`)
	e.ask(long, "gzl/parseTree", nil, &tree)
	longest := 0
	tree.Root.each(func(n *treeNode) { longest = max(longest, len(orZero(n.Text))) })
	e.equal(longest, maxLeafText)

	wide := e.open("wide.json", "["+strings.Repeat("1,", maxTreeNodes/3)+"1]")
	for asked, want := range map[int]int{0: defaultTreeNodes, maxTreeNodes + 1: maxTreeNodes} {
		var tree parseTreeResult
		e.ask(wide, "gzl/parseTree", object{"maxNodes": asked}, &tree)
		nodes := 0
		tree.Root.each(func(*treeNode) { nodes++ })
		e.equal([]any{nodes, tree.Truncated}, []any{want, true})
	}
}

func (n *treeNode) each(visit func(*treeNode)) {
	visit(n)
	for _, child := range n.Children {
		child.each(visit)
	}
}

func TestDeepAnswersAreCut(t *testing.T) {
	testenv.Cap(t, 128)
	e := setup{files: []string{"b.gzl", blocks}, params: object{"capabilities": object{"textDocument": object{
		"documentSymbol": object{"hierarchicalDocumentSymbolSupport": true},
	}}}}.start(t)
	const levels = 51
	doc := e.open("a.b", strings.Repeat("class A {\n", levels)+strings.Repeat("}", levels))
	innermost := at(levels-1, 6)

	type nested struct {
		Children []nested
		Parent   *nested
	}
	var list []nested
	depth := 0
	for e.ask(doc, "textDocument/documentSymbol", nil, &list); len(list) > 0; list = list[0].Children {
		depth++
	}
	e.equal(depth, levels-1)

	e.ask(doc, "textDocument/selectionRange", object{"positions": []any{innermost}}, &list)
	depth = 0
	for step := &list[0]; step != nil; step = step.Parent {
		depth++
	}
	e.equal(depth, ide.MaxSelections)

	var found struct{ Rules []struct{} }
	e.ask(doc, "gzl/explainToken", object{"position": innermost}, &found)
	e.equal(len(found.Rules), maxExplainedRules)
}

func TestAHugeGrammarIsNotReadWhole(t *testing.T) {
	testenv.Cap(t, 512)
	e := setup{files: []string{"huge.gzl", ""}}.connect(t)
	e.must(os.Truncate(e.path("huge.gzl"), 16*registry.MaxGrammarFile))
	e.greet(nil)
	e.awaitCodes(e.uri("huge.gzl"), 0, "limit")
}
