package server

import (
	"os"
	"strings"
	"testing"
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
