package analysis_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"testing/fstest"

	"gzl/analysis"
	"gzl/parser"
)

func ExampleLoad() {
	files := fstest.MapFS{
		"list.gzl":   {Data: []byte(`@import "number.gzl"; list -> number +(","); spare: "?";`)},
		"number.gzl": {Data: []byte(`number: /\d+/;`)},
	}
	g, err := analysis.Load(context.Background(), files, "list.gzl")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Parse([]byte("1,2"), parser.Options{}))
	// Output: (list "1" "," "2") <nil>
}

func ExampleError() {
	_, err := analysis.LoadText(context.Background(), `e -> e "+" e | "n";`)
	var faulty *analysis.Error
	if errors.As(err, &faulty) {
		fmt.Println(err)
		fmt.Println(faulty.Diagnostics[0].Trees[0])
	}
	// Output:
	// grammar.gzl:1:6: error[ambiguous]: "+" can group to the left or to the right
	// (e (e "n") "+" (e (e "n") "+" (e "n")))
}

func ExampleLoadText() {
	g, err := analysis.LoadText(context.Background(), `
		@import "gzl:json";
		@embed script lua;
		value |-> script;
		script: /--.*/;`)
	if err != nil {
		log.Fatal(err)
	}
	for _, host := range []*parser.Grammar{g, g.WithGuests(nil)} {
		_, err := host.Parse([]byte("--\nreturn 1 +"), parser.Options{})
		fmt.Println("the guest has an error:", err != nil)
	}
	// Output:
	// the guest has an error: true
	// the guest has an error: false
}
