package parser_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"strings"

	"gzl/analysis"
	"gzl/grammars"
	"gzl/parser"
)

func ExampleGrammar_Parse() {
	compiled, err := analysis.CompileText(context.Background(), `
		@precedence product left > sum left;
		expr -> expr "+" expr %sum | expr "*" expr %product | .digit=/\d/;`)
	if err != nil || compiled.Parser == nil {
		log.Fatal(err, compiled.Diagnostics)
	}
	tree, err := compiled.Parser.Parse([]byte("1+2*3"), parser.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for child := range tree.Root().Children() {
		fmt.Println(child)
	}
	// Output:
	// (expr "1")
	// "+"
	// (expr (expr "2") "*" (expr "3"))
}

func ExampleGrammar_NewParser() {
	g, err := grammars.Load("json")
	if err != nil {
		log.Fatal(err)
	}
	p := g.NewParser(parser.Spans, parser.Options{Recover: true}, func(b *parser.Batch) error {
		for _, s := range b.Spans {
			fmt.Printf("%s is a %s\n", b.Text[s.Start:s.End], g.Styles()[s.Style].Type)
		}
		for _, e := range b.Errors {
			fmt.Println(e)
		}
		return nil
	})
	if _, err := io.Copy(p, strings.NewReader(`{"a": 1 "b": "c"}`)); err != nil {
		log.Fatal(err)
	}
	if err := p.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// "a" is a property
	// 1 is a number
	// "b" is a property
	// "c" is a string
	// 1:9: missing "," before '"b"'
}
