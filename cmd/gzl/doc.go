package main

import (
	"bytes"
	"errors"

	"github.com/spf13/cobra"

	"gzl/internal/workbench/diagram"
)

func newDocCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "doc GRAMMAR",
		Short:             "Write one HTML page of a grammar's diagrams, examples and resolved ambiguities",
		GroupID:           groupGrammars,
		Example:           `  gzl doc calc.gzl -o calc.html`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFiles("gzl"),
	}
	out := addOutFile(cmd, "write to `FILE`, not to standard output")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if namesSource(out.path) {
			return errors.New("the page would replace a .gzl or .gzltest file; end its name with .html")
		}
		g, err := checkGrammar(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		if err := g.printErrors(cmd.ErrOrStderr()); err != nil {
			return err
		}
		var page bytes.Buffer
		if err := diagram.WritePage(cmd.Context(), &page, g.result, g.report); err != nil {
			return err
		}
		head, _, _ := bytes.Cut(page.Bytes(), []byte("<title>"))
		out.derived = func(old []byte) bool { return bytes.HasPrefix(old, head) }
		return out.write(cmd, page.Bytes(), g.files()...)
	}
	return cmd
}
