package main

import (
	"io"

	"github.com/spf13/cobra"

	"gzl/analysis/diag"
	"gzl/internal/analysis/format"
	"gzl/internal/atomicfile"
	"gzl/internal/registry"
)

func newFmtCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fmt PATH...",
		Short: "Lay out grammars in the standard style",
		Long: `Lay out grammars in the standard style, in place. Only white space changes. A folder
stands for every .gzl file under it, and standard input is written to standard output.
A file with syntax errors is left as it is.`,
		GroupID: groupGrammars,
		Example: `  gzl fmt calc.gzl
  gzl fmt --check .`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeFiles("gzl"),
	}
	check := cmd.Flags().Bool("check", false, "change nothing; list the files that would change, and exit with 1 if there are any")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := expandFolders(cmd.Context(), args, registry.SourceExt)
		if err != nil {
			return err
		}
		return eachPath(cmd, paths, func(j job) error { return formatFile(j, *check) })
	}
	return cmd
}

func formatFile(j job, check bool) error {
	data, err := readInput(j.path)
	if err != nil {
		return err
	}
	source := &diag.File{Path: registry.FSPath(j.path), Text: string(data)}
	text, found := format.Source(source)
	switch {
	case len(found) > 0:
		return printFaults(j.stderr, j.path, found)
	case j.path == stdinPath && !check:
		_, err := io.WriteString(j.stdout, text)
		return err
	case text == source.Text:
		return nil
	case check:
		say(j.stdout, "%s", j.path)
		return errFault
	default:
		return atomicfile.Rewrite(j.path, source.Text, text)
	}
}
