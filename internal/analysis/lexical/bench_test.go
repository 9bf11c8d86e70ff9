package lexical_test

import (
	"testing"

	"gzl/grammars"
	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/lexical"
	"gzl/internal/dev/specimen"
)

func BenchmarkCheck(b *testing.B) {
	for _, name := range grammars.Names() {
		b.Run(name, func(b *testing.B) {
			net := specimen.CompileBundled(b, name).Network
			for b.Loop() {
				lexical.Check(b.Context(), facts.NewPaths(net))
			}
		})
	}
}
