package main

import (
	"os"

	"github.com/spf13/cobra"

	"gzl/analysis/diag"
	"gzl/internal/analysis/peg"
)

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
