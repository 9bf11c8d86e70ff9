package workbench_test

import (
	"strings"
	"testing"

	"gzl/grammars"
)

// BenchmarkQuickFixes takes one operator out of the JavaScript grammar, and asks for the fixes.
func BenchmarkQuickFixes(b *testing.B) {
	source, _ := grammars.Source("javascript")
	for _, c := range []struct{ name, written, slip string }{
		{"else", `_body)?+`, `_body)?`},
		{"side", `sum left`, `sum`},
		{"level", `%product`, ``},
	} {
		b.Run(c.name, func(b *testing.B) {
			text := strings.Replace(source, c.written, c.slip, 1)
			f := open(b, text)
			for b.Loop() {
				if fixes, _ := f.QuickFixes(b.Context(), 0, len(text)); len(fixes) == 0 {
					b.Fatalf("no fix for %v", f.Report.Diagnostics)
				}
			}
		})
	}
}
