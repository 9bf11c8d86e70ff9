package main

import (
	"encoding/json"
	"io"
	"os"

	"github.com/spf13/cobra"

	"gzl/analysis/diag"
	"gzl/internal/registry"
)

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "check PATH...",
		Short:   "Report a grammar's errors, ambiguities and warnings",
		Long:    "Report the errors, ambiguities and warnings of grammars. A folder stands for every .gzl file under it.",
		GroupID: groupGrammars,
		Example: `  gzl check calc.gzl
  gzl check --format json .`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeFiles("gzl", "gzc"),
	}
	format := addChoice(cmd, "format", "output format", "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := expandFolders(cmd.Context(), args, registry.SourceExt)
		if err != nil {
			return err
		}
		records, entries := make([][]diag.Record, len(paths)), make([]registry.Entry, len(paths))
		err = eachPath(cmd, paths, func(j job) error {
			g, err := readGrammar(cmd.Context(), j.path, j.stderr)
			if err != nil {
				return err
			}
			if g.parser != nil {
				entries[j.index] = registry.Entry{Language: g.parser.Language(), Path: registry.Real(registry.FSPath(j.path))}
			}
			if err := g.check(cmd.Context()); err != nil || g.report == nil {
				return err
			}
			renderer := newRenderer(j.path, os.Stdout)
			for _, d := range g.report.Diagnostics {
				if *format == "json" {
					records[j.index] = append(records[j.index], renderer.Record(d))
				} else if _, err := io.WriteString(j.stdout, renderer.Render(d)); err != nil {
					return err
				}
			}
			return faultIf(diag.HasErrors(g.report.Diagnostics))
		})
		checked := registry.NewSet(entries...)
		for _, entry := range checked {
			warnOfConflicts(cmd.ErrOrStderr(), checked, entry)
		}
		if *format == "json" {
			all := []diag.Record{}
			for _, list := range records {
				all = append(all, list...)
			}
			if err := writeJSON(cmd.OutOrStdout(), all); err != nil {
				return err
			}
		}
		return err
	}
	return cmd
}

// writeJSON prints the result of a command's --format json.
func writeJSON(to io.Writer, value any) error {
	encoder := json.NewEncoder(to)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// faultIf returns errFault if something faulty has been reported.
func faultIf(faulty bool) error {
	if faulty {
		return errFault
	}
	return nil
}
