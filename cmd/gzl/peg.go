package main

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"gzl/analysis/diag"
	"gzl/internal/analysis/peg"
)

func init() {
	algorithms["peg"] = func(_ context.Context, g *loadedGrammar, _ io.Writer) (backend, error) {
		return peg.New(g.result.Network, g.parser).Run, nil
	}
}

// analyzePEG is "analyze --peg". It needs only a grammar that compiles: one
// written for a PEG tool is seldom free of ambiguities and idle operators.
func analyzePEG(cmd *cobra.Command, path, format string) error {
	g, err := compileGrammar(cmd.Context(), path)
	if err != nil {
		return err
	}
	if g.printDiagnostics(cmd.ErrOrStderr(), diag.Error) {
		return errFault
	}
	report, err := peg.New(g.result.Network, g.parser).Analyze(cmd.Context())
	if err != nil {
		return err
	}
	return writeAs(cmd, format, report.Record(newRenderer(path, os.Stdout).Path))
}
