package parser_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gzl/grammars"
	"gzl/parser"
)

var inputs = flag.String("inputs", "", "comma-separated `language=file` pairs for the benchmarks")

func eachInput(b *testing.B, run func(b *testing.B, g *parser.Grammar, text []byte)) {
	for pair := range strings.SplitSeq(*inputs, ",") {
		name, path, ok := strings.Cut(pair, "=")
		if !ok {
			b.Skip("needs -inputs")
		}
		text, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		g, err := grammars.Load(name)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(filepath.Base(path), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			run(b, g, text) // fills the tables
			for b.Loop() {
				run(b, g, text)
			}
		})
	}
}

func colour(b *testing.B, g *parser.Grammar, text []byte) {
	if err := g.Run(text, parser.Spans, parser.Options{}, func(*parser.Batch) error { return nil }); err != nil {
		b.Fatal(err)
	}
}

func BenchmarkSpans(b *testing.B) { eachInput(b, colour) }

// BenchmarkCold includes loading the grammar and filling its tables.
func BenchmarkCold(b *testing.B) {
	eachInput(b, func(b *testing.B, g *parser.Grammar, text []byte) {
		b.StopTimer()
		data := g.Encode()
		b.StartTimer()
		fresh, err := parser.Load(data)
		if err != nil {
			b.Fatal(err)
		}
		colour(b, fresh, text)
	})
}

func BenchmarkTree(b *testing.B) {
	eachInput(b, func(b *testing.B, g *parser.Grammar, text []byte) {
		if _, err := g.Parse(text, parser.Options{}); err != nil {
			b.Fatal(err)
		}
	})
}
