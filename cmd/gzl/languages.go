package main

import (
	"cmp"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
)

func newLanguagesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "languages",
		Short: "List the languages that can be used from here",
		Long: `List the languages that can be used from here, in order of precedence: grammars
in, below and above the working folder, those in your configuration folder, and the bundled ones.`,
		GroupID: groupFiles,
		Example: `  gzl languages
  gzl languages --format json`,
		Args: cobra.NoArgs,
	}
	format := addChoice(cmd, "format", "output format", "text", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		type record struct {
			Name      string   `json:"name"`
			Globs     []string `json:"globs"`
			Origin    string   `json:"origin"`
			Grammar   string   `json:"grammar,omitempty"`
			Aliases   []string `json:"aliases,omitempty"`
			FirstLine string   `json:"firstLine,omitempty"`
		}
		records := []record{}
		all := newFinder(cmd, ".").All()
		for _, entry := range all {
			warnOfConflicts(cmd.ErrOrStderr(), all, entry)
			records = append(records, record{entry.Name, append([]string{}, entry.Globs...), entry.Origin.String(), entryPath(entry), entry.Aliases, entry.FirstLine})
		}
		if *format == "json" {
			return writeJSON(cmd.OutOrStdout(), records)
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		for _, r := range records {
			files := strings.Join(r.Globs, " ")
			if len(r.Aliases) > 0 {
				files += "  (also called " + strings.Join(r.Aliases, ", ") + ")"
			}
			say(table, "%s\t%s\t%s", r.Name, cmp.Or(r.Grammar, r.Origin), files)
		}
		return table.Flush()
	}
	return cmd
}
