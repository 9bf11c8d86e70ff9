// Command chroma highlights a file with Chroma: chroma LANGUAGE ansi|html FILE.
// Chroma's own command is not published as a Go module, so this one stands for it.
package main

import (
	"bufio"
	"log"
	"os"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/formatters"
	"github.com/alecthomas/chroma/v2/formatters/html"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/alecthomas/chroma/v2/styles"
)

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: chroma LANGUAGE ansi|html FILE")
	}
	if err := run(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}

func run(language, format, path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	tokens, err := chroma.Coalesce(lexers.Get(language)).Tokenise(nil, string(text))
	if err != nil {
		return err
	}
	formatter := formatters.TTY16
	if format == "html" {
		formatter = html.New(html.Standalone(true), html.WithClasses(true))
	}
	out := bufio.NewWriter(os.Stdout)
	if err := formatter.Format(out, styles.Get("monokai"), tokens); err != nil {
		return err
	}
	return out.Flush()
}
