package server

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"gzl/internal/dev/lsptest"
	"gzl/internal/lists"
)

const fences = `@language fences "*.f";
@embed fence.body by fence.info;
text -> fence*;
fence -> .info=name "<" .body=body ">";
name: /[a-z]+/;
body: /[^>]+/;
`

func TestEditingAGuestRecoloursItsHosts(t *testing.T) {
	e := openEditor(t, "f.gzl", fences)
	doc := e.open("a.f", "words<one>json<1>")
	const number = "0:15+1 number"
	e.equal(e.colours(doc), number)
	e.write("w.gzl", words("type"))
	e.awaitColours(doc, "0:6+3 type, "+number)
	g := e.open("w.gzl", words("macro"))
	e.awaitColours(doc, "0:6+3 macro, "+number)
	e.must(g.Close())
	e.must(os.Remove(e.path("w.gzl")))
	e.awaitColours(doc, number)
}

func TestHoversAndTheParseTreeNameAGuestsLanguage(t *testing.T) {
	e := openEditor(t, "f.gzl", fences)
	doc := e.open("a.f", "json<[1]>")
	var hover struct{ Contents struct{ Value string } }
	e.ask(doc, "textDocument/hover", object{"position": at(0, 6)}, &hover)
	e.equal(strings.Contains(hover.Contents.Value, "Language: `json`"), true)
	var tree parseTreeResult
	e.ask(doc, "gzl/parseTree", nil, &tree)
	var guests []string
	tree.Root.each(func(n *treeNode) {
		if n.Language != "" {
			guests = append(guests, n.Language+" "+strings.Join(n.leaves(), ""))
		}
	})
	e.equal([]any{tree.Language, guests}, "[fences [json [1]]]")
}

func TestCompletionOffersAGuestsKeywords(t *testing.T) {
	e := openEditor(t, "f.gzl", fences)
	for i, c := range [][2]string{
		{"json<[1, ‸]>", "true 9, false 9, null 9"},
		{"json<1>json<[tr‸>", "true 13, false 13, null 13"},
		{`json<["a ‸"]>`, ""},
		{"json<[1 ‸]>", ""},
		{"json<1>‸", ""},
		{"unknown<[‸]>", ""},
		{"javascript</** @‸ */>", ""},
		{"markdown<```json\n[‸\n```>", "true 1, false 1, null 1"},
	} {
		before, after, _ := strings.Cut(c[0], "‸")
		doc := e.open(fmt.Sprint(i, ".f"), before+after)
		type item struct {
			Label    string
			TextEdit struct{ Range lsptest.Range }
		}
		var list struct{ Items []item }
		position := at(strings.Count(before, "\n"), len(before)-strings.LastIndex(before, "\n")-1)
		e.ask(doc, "textDocument/completion", object{"position": position}, &list)
		offered := lists.Map(list.Items, func(i item) string { return fmt.Sprint(i.Label, " ", i.TextEdit.Range.Start.Character) })
		e.equal(c[0]+strings.Join(offered, ", "), c[0]+c[1])
	}
}
