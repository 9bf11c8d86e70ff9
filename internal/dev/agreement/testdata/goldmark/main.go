// Judges Markdown texts with goldmark, in a module of its own so that gzl does not depend on it.
// oracle_test.go describes the exchange. The tokens are the document's text without its marks.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"slices"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

type token struct {
	Start, End int
	Kind       string
}

// goldmark knows neither a byte order mark nor front matter, so they are blanked.
var preamble = regexp.MustCompile(`\A\x{FEFF}?(---[ \t]*\r?\n[ \t]*\S(?s:.*?)\n(---|\.\.\.)[ \t]*(\r?\n|\z)|\+\+\+[ \t]*\r?\n(?s:.*?)\n\+\+\+[ \t]*(\r?\n|\z))?`)

var markdown = goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()

// kindOf names the innermost span or heading around a node.
func kindOf(n ast.Node) string {
	for ; n != nil; n = n.Parent() {
		switch n.Kind() {
		case ast.KindHeading:
			return "heading"
		case ast.KindCodeSpan:
			return "code"
		case ast.KindEmphasis:
			return "emphasis"
		case ast.KindLink, ast.KindImage:
			return "link"
		}
	}
	return "other"
}

func tokens(source []byte) (all []token) {
	for i := range preamble.Find(source) {
		source[i] = '\n'
	}
	addLines := func(n ast.Node, kind string) {
		for _, line := range n.Lines().Sliced(0, n.Lines().Len()) {
			all = append(all, token{line.Start, line.Stop, kind})
		}
	}
	_ = ast.Walk(markdown.Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.Text:
			all = append(all, token{n.Segment.Start, n.Segment.Stop, kindOf(n)})
		case *ast.AutoLink:
			label := n.Label(source)
			start := cap(source) - cap(label) // the label is a slice of the source
			all = append(all, token{start, start + len(label), "link"})
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			addLines(n, "code")
		case *ast.HTMLBlock:
			addLines(n, "html")
		}
		return ast.WalkContinue, nil
	})
	return slices.DeleteFunc(all, func(t token) bool { return t.Start >= t.End })
}

func main() {
	in, out := bufio.NewReader(os.Stdin), json.NewEncoder(os.Stdout)
	var answer struct{ Tokens []token }
	for out.Encode(answer) == nil {
		var size int
		var withTokens bool
		if _, err := fmt.Fscanln(in, &size, &withTokens); err != nil {
			return
		}
		source := make([]byte, size)
		if _, err := io.ReadFull(in, source); err != nil {
			log.Fatal(err)
		}
		answer.Tokens = tokens(source)
	}
}
