package server

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"gzl/internal/dev/lsptest"
	"gzl/internal/lists"
)

type textEdit struct {
	Range   lsptest.Range
	NewText string
}

type editedFiles struct{ Changes map[string][]textEdit }

// withEdits applies edits to a text whose lines end in LF or CRLF, counting in UTF-16.
func withEdits(text string, edits []textEdit) string {
	lines := strings.SplitAfter(text, "\n")
	offset := func(p lsptest.Position) int {
		return len(strings.Join(lines[:p.Line], "")) + len(string(utf16.Decode(utf16.Encode([]rune(lines[p.Line]))[:p.Character])))
	}
	slices.SortStableFunc(edits, func(a, b textEdit) int { return cmp.Compare(offset(a.Range.Start), offset(b.Range.Start)) })
	for _, e := range slices.Backward(edits) {
		text = text[:offset(e.Range.Start)] + e.NewText + text[offset(e.Range.End):]
	}
	return text
}

func (e *editor) places(doc *lsptest.Document, method string, params object) string {
	e.t.Helper()
	var found []place
	e.ask(doc, method, params, &found)
	return strings.Join(lists.Map(found, e.showPlace), ", ")
}

const (
	partText  = "// A <b>word</b>.\r\nitem -> \"😀\" word;\r\nword: /\\w+/;\r\n"
	firstText = "@language first \"*.first\"; @import \"part.gzl\";\nlist -> item +(,);\n@highlight type list.item;\n"
	otherText = "@language other \"*.other\"; @import \"part.gzl\";\npair -> item \"=\" item;\n"
)

func openImporters(t *testing.T) *editor {
	return openEditor(t, "part.gzl", partText, "first.gzl", firstText, "other.gzl", otherText)
}

func TestNavigationAcrossImports(t *testing.T) {
	e := openImporters(t)
	first, part := e.open("first.gzl", firstText), e.open("part.gzl", partText)
	e.equal(e.places(first, "textDocument/definition", object{"position": at(1, 9)}), "part.gzl 1:0-1:4")
	e.equal(e.places(first, "textDocument/definition", object{"position": at(0, 38)}), "part.gzl 0:0-0:0")
	e.equal(e.places(part, "textDocument/definition", object{"position": at(1, 14)}), "part.gzl 2:0-2:4")
	const uses = "first.gzl 1:8-1:12, first.gzl 2:21-2:25, other.gzl 1:8-1:12, other.gzl 1:17-1:21"
	e.equal(e.places(part, "textDocument/references", object{"position": at(1, 0), "context": object{"includeDeclaration": false}}), uses)
	e.equal(e.places(first, "textDocument/references", object{"position": at(1, 9), "context": object{"includeDeclaration": true}}), uses+", part.gzl 1:0-1:4")
	var highlights []struct {
		Range lsptest.Range
		Kind  int
	}
	e.ask(part, "textDocument/documentHighlight", object{"position": at(2, 1)}, &highlights)
	e.equal(highlights, "[{{{1 13} {1 17}} 2} {{{2 0} {2 4}} 3}]")
}

func TestRenameReachesEveryImporter(t *testing.T) {
	e := openImporters(t)
	linked := strings.Replace(otherText, "part.gzl", "link.gzl", 1)
	if os.Symlink("part.gzl", e.path("link.gzl")) != nil {
		linked = otherText
	}
	e.open("other.gzl", linked)
	first := e.open("first.gzl", firstText)
	var name *lsptest.Range
	e.ask(first, "textDocument/prepareRename", object{"position": at(1, 9)}, &name)
	e.equal(name, between(1, 8, 1, 12))
	var edit editedFiles
	e.ask(first, "textDocument/rename", object{"position": at(1, 9), "newName": "entry"}, &edit)
	e.equal(len(edit.Changes), 3)
	for file, text := range map[string]string{"part.gzl": partText, "first.gzl": firstText, "other.gzl": linked} {
		e.equal(withEdits(text, edit.Changes[e.uri(file)]), strings.ReplaceAll(text, "item", "entry"))
	}
	err := e.Call("textDocument/rename", first.Params(object{"position": at(1, 9), "newName": "pair"}), nil)
	e.equal(codeOf(err), jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed))
	e.equal(strings.Contains(fmt.Sprint(err), "pair already has a meaning in other.gzl"), true)
}

func TestGrammarSymbolsAndFolds(t *testing.T) {
	e := openImporters(t)
	doc := e.open("new.gzl", "// a\n// b\nsum -> (\"a\" #one\n  | \"b\";\nid: /x/;")
	var symbols []struct {
		Name     string
		Location place
	}
	e.ask(doc, "textDocument/documentSymbol", nil, &symbols)
	e.equal(fmt.Sprint(len(symbols), " ", symbols[0].Name, " ", e.showPlace(symbols[1].Location)), "2 sum new.gzl 4:0-4:8")
	e.must(e.Call("workspace/symbol", object{"query": "ITM"}, &symbols))
	e.equal(fmt.Sprint(len(symbols), " ", symbols[0].Name, " ", e.showPlace(symbols[0].Location)), "1 item part.gzl 1:0-1:4")
	var folds []struct {
		StartLine, EndLine int
		Kind               string
	}
	e.ask(doc, "textDocument/foldingRange", nil, &folds)
	e.equal(folds[:2], "[{0 1 comment} {2 3 }]")
}

func TestCompletionInAPartKnowsItsImporter(t *testing.T) {
	e := openImporters(t)
	doc := e.open("part.gzl", `item -> "😀" li`)
	var items []struct {
		Label    string
		TextEdit textEdit
	}
	e.ask(doc, "textDocument/completion", object{"position": at(0, 15)}, &items)
	e.equal(items[:2], "[{item {{{0 13} {0 15}} item}} {list {{{0 13} {0 15}} list}}]")
}

func TestGrammarHoverAndHints(t *testing.T) {
	e := openImporters(t)
	doc := e.open("first.gzl", strings.Replace(firstText, "item +(,)", `item | item ","`, 1))
	var hints []struct {
		Position lsptest.Position
		Label    string
	}
	e.ask(doc, "textDocument/inlayHint", object{"range": between(0, 0, 3, 0)}, &hints)
	e.equal(hints, "[{{1 8} ‹LL(3)›}]")
	var hover struct{ Contents struct{ Kind, Value string } }
	e.ask(doc, "textDocument/hover", object{"position": at(1, 9)}, &hover)
	e.equal(hover.Contents.Kind, "markdown")
	for _, want := range []string{`A \<b\>word\</b\>.`, "**Starts with** `\"😀\"`", "**Example**\n```text\n😀"} {
		if !strings.Contains(hover.Contents.Value, want) {
			t.Errorf("no %q in\n%s", want, hover.Contents.Value)
		}
	}
}

// actions returns the text after each code action, by its kind and title.
func (e *editor) actions(doc *lsptest.Document, text string, within *lsptest.Range, only ...string) map[string]string {
	e.t.Helper()
	var list []struct {
		Title, Kind string
		Edit        editedFiles
	}
	e.ask(doc, "textDocument/codeAction", object{"range": within, "context": object{"diagnostics": []object{}, "only": only}}, &list)
	texts := map[string]string{}
	for _, action := range list {
		texts[action.Kind+" "+action.Title] = withEdits(text, action.Edit.Changes[doc.URI])
	}
	return texts
}

func TestAnAmbiguityIsFixedEitherWay(t *testing.T) {
	const text = `s -> "if" s ("else" s)? | "x";`
	e := openEditor(t)
	doc := e.open("s.gzl", text)
	found := e.pull(doc)
	e.equal(codes(found), "ambiguous")
	fixed := slices.Sorted(maps.Values(e.actions(doc, text, &found[0].Range, "quickfix")))
	e.equal(fixed, []string{strings.Replace(text, "?", "?+", 1), strings.Replace(text, "?", "?-", 1)})
}

func TestRefactorings(t *testing.T) {
	const text = "s -> \"😀\" t \"b\";\nt -> \"c\" | \"d\";\n"
	e := openEditor(t)
	doc := e.open("s.gzl", text)
	e.equal(e.actions(doc, text, between(0, 10, 0, 15), "refactor"), map[string]string{
		"refactor.extract Extract the rule s_part": "s -> \"😀\" s_part;\ns_part -> t \"b\";\nt -> \"c\" | \"d\";\n",
		"refactor.inline Inline the rule t":        "s -> \"😀\" (\"c\" | \"d\") \"b\";\n",
	})
	e.equal(len(e.actions(doc, text, between(0, 10, 0, 15), "quickfix")), 0)
}

func TestFormatting(t *testing.T) {
	e := openEditor(t)
	for text, want := range map[string]string{"s->\"😀\"|a;\r\n\r\n\r\na->;": "s -> \"😀\" | a;\r\n\r\na -> ;\r\n", "s  -> (": "s  -> ("} {
		var edits []textEdit
		doc := e.open(fmt.Sprint(len(text), ".gzl"), text)
		e.ask(doc, "textDocument/formatting", object{"options": object{"tabSize": 4, "insertSpaces": true}}, &edits)
		e.equal(withEdits(text, edits), want)
	}
}
