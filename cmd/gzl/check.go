package main

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"gzl/analysis/diag"
	"gzl/internal/registry"
)

func init() { commands = append(commands, newCheckCommand) }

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
		records := make([][]diag.Record, len(paths))
		err = eachPath(cmd, paths, func(j job) error {
			if filepath.Ext(j.path) == registry.CompiledExt {
				_, err := loadGrammar(cmd.Context(), j.path, j.stderr)
				return err
			}
			g, err := checkGrammar(cmd.Context(), j.path)
			if err != nil {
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
