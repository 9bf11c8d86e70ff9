package server

import (
	"strings"
	"testing"
)

func TestAHoverSaysThatOneTokenHidesAnother(t *testing.T) {
	e := openEditor(t, "g.gzl", `@language generic "*.g"; @allow " " in expr;
		expr -> name "<" type ">" "(" ")" | name (("<" | ">>") name)*; type -> name ("<" type ">")?; name: /[a-zA-Z]/;`)
	for text, want := range map[string]bool{"f<A<B>>()": true, "f<A<B>>x": false, "f<A<B>>>>": false} {
		doc := e.open("a.g", text)
		var hover struct{ Contents struct{ Value string } }
		e.ask(doc, "textDocument/hover", object{"position": at(0, 5)}, &hover)
		if strings.Contains(hover.Contents.Value, "`>>` is read as one token") != want {
			t.Errorf("%s gives %q", text, hover.Contents.Value)
		}
		e.must(doc.Close())
	}
}
