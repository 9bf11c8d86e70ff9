package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"gzl/internal/registry"
	"gzl/internal/table"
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
	out := addOutFile(cmd, "write to `FILE`, not to the grammar's name with .gzc")
	out.derived = table.HasMagic
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		source := args[0]
		if out.path == "" && source != stdinPath {
			out.path = strings.TrimSuffix(source, filepath.Ext(source)) + registry.CompiledExt
		}
		if namesSource(out.path) {
			return errors.New("a compiled grammar would replace a .gzl or .gzltest file; end its name with .gzc")
		}
		if (out.path == "" || out.path == stdinPath) && isTerminal(os.Stdout) {
			return errors.New("a compiled grammar is not for a terminal; name a file with -o")
		}
		g, err := loadGrammar(cmd.Context(), source, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		g.printWarnings(cmd.ErrOrStderr())
		return out.write(cmd, g.parser.Encode(), g.files()...)
	}
	return cmd
}
