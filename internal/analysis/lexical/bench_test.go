package lexical_test

import (
	"testing"

	"gzl/grammars"
	"gzl/internal/analysis/lexical"
)

func BenchmarkCheck(b *testing.B) {
	for _, name := range grammars.Names() {
		b.Run(name, func(b *testing.B) {
			source, err := grammars.Source(name)
			if err != nil {
				b.Fatal(err)
			}
			net := build(b, source)
			for b.Loop() {
				lexical.Check(b.Context(), net)
			}
		})
	}
}
