// Importer uses the library from a module of its own.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"gzl/analysis"
	"gzl/grammars"
	"gzl/highlight"
	"gzl/parser"
)

func main() {
	result, err := analysis.CompileText(context.Background(), `list -> word +(","); word: /[a-z]+/;`)
	check(err)
	tree, err := result.Parser.Parse([]byte("a,b"), parser.Options{})
	check(err)
	fmt.Println(tree)

	json, err := grammars.Load("json")
	check(err)
	w := highlight.NewSpanList(os.Stdout, json.Styles())
	check(json.Run([]byte(" 1"), parser.Spans, parser.Options{}, w.Batch))
	check(w.Close())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
