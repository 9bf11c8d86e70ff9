package highlight_test

import (
	"context"
	"fmt"
	"log"

	"gzl/grammars"
	"gzl/highlight"
)

func ExampleDocument() {
	g, err := grammars.Load("json")
	if err != nil {
		log.Fatal(err)
	}
	doc := highlight.NewDocument(g, []byte("[1,\n 2]"), highlight.UTF16)
	before := doc.Snapshot()
	at := doc.Offset(highlight.Position{Line: 1, Character: 1})
	doc.Edit(at, at+1, []byte(`"two"`))

	delta, err := doc.Since(context.Background(), before)
	if err != nil {
		log.Fatal(err)
	}
	for _, token := range delta.Insert {
		fmt.Printf("token %d is now a %s on line %d\n", delta.Index, g.Styles()[token.Style].Type, token.Line)
	}
	// Output: token 1 is now a string on line 1
}
