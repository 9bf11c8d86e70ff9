package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"gzl/analysis/diag"
	"gzl/internal/registry"
)

func newCompileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "compile GRAMMAR",
		Short:   "Check a grammar and write it as a .gzc file, which loads at once",
		GroupID: groupGrammars,
		Example: `  gzl compile calc.gzl
  gzl compile calc.gzl -o build/calc.gzc`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFiles("gzl"),
	}
	output := cmd.Flags().StringP("output", "o", "", "write to `FILE`, not to the grammar's name with .gzc")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		source, target := args[0], *output
		if target == "" && source != stdinPath {
			target = strings.TrimSuffix(source, filepath.Ext(source)) + registry.CompiledExt
		}
		if namesSource(target) {
			return errors.New("a compiled grammar would replace a .gzl or .gzltest file; end its name with .gzc")
		}
		if (target == "" || target == stdinPath) && isTerminal(os.Stdout) {
			return errors.New("a compiled grammar is not for a terminal; name a file with -o")
		}
		g, err := loadGrammar(cmd.Context(), source, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		g.printDiagnostics(cmd.ErrOrStderr(), diag.Warning)
		return writeOutput(cmd, target, g.parser.Encode(), g.files()...)
	}
	return cmd
}
