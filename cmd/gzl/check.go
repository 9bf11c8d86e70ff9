package main

import (
	"cmp"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"gzl/analysis/diag"
	"gzl/internal/lists"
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
			if *format == "json" {
				records[j.index] = lists.Map(g.report.Diagnostics, renderer.Record)
			} else {
				render(j.stdout, renderer, g.report.Diagnostics)
			}
			return faultIf(diag.HasErrors(g.report.Diagnostics))
		})
		checked := registry.NewSet(entries...)
		for _, entry := range checked {
			warnOfConflicts(cmd.ErrOrStderr(), checked, entry)
		}
		if *format == "json" {
			all := append([]diag.Record{}, slices.Concat(records...)...) // none is [], not null
			return cmp.Or(writeJSON(cmd.OutOrStdout(), all), err)
		}
		return err
	}
	return cmd
}
