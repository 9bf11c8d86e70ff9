package main

import (
	"cmp"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
)

func init() { commands = append(commands, newLanguagesCommand) }

func newLanguagesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "languages",
		Short: "List the languages that can be used from here",
		Long: `List the languages that can be used from here, in order of precedence: grammars
in and above the working folder, those in your configuration folder, and the bundled ones.`,
		GroupID: groupFiles,
		Example: `  gzl languages
  gzl languages --format json`,
		Args: cobra.NoArgs,
	}
	format := addChoice(cmd, "format", "output format", "text", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		type record struct {
			Name    string   `json:"name"`
			Globs   []string `json:"globs"`
			Origin  string   `json:"origin"`
			Grammar string   `json:"grammar,omitempty"`
		}
		records := []record{}
		for _, entry := range newFinder(cmd.Context()).All(cmd.Context()) {
			records = append(records, record{entry.Name, append([]string{}, entry.Globs...), entry.Origin.String(), entryPath(entry)})
		}
		if *format == "json" {
			return writeJSON(cmd.OutOrStdout(), records)
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		for _, r := range records {
			say(table, "%s\t%s\t%s", r.Name, cmp.Or(r.Grammar, r.Origin), strings.Join(r.Globs, " "))
		}
		return table.Flush()
	}
	return cmd
}
