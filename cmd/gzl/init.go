package main

import (
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"gzl/internal/atomicfile"
	"gzl/internal/grammartest"
	"gzl/internal/registry"
)

// starter holds the files of a new language, with NAME wherever its name goes.
//
//go:embed starter
var starter embed.FS

func newInitCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "init [NAME]",
		Short:   "Start a language: a grammar, a sample and a test",
		Long:    `Write NAME.gzl, sample.NAME and NAME.gzltest. NAME may lie in a folder, and is "demo" by default.`,
		GroupID: groupGrammars,
		Example: `  gzl init calc
  gzl init languages/recipe`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			folder, name := filepath.Split(append(args, "demo")[0])
			name = strings.TrimSuffix(name, ".gzl")
			if !regexp.MustCompile(`^\pL[\pL\d_]*$`).MatchString(name) || registry.IsGrammar("."+name) || registry.HasExt("."+name, grammartest.Extension) {
				return fmt.Errorf("%q cannot name a language; use a word of letters, digits and _ that will end its files' names", name)
			}
			return writeStarter(cmd, folder, name)
		},
	}
}

func writeStarter(cmd *cobra.Command, folder, name string) error {
	fill := strings.NewReplacer("NAME", name).Replace
	target := func(template string) string { return filepath.Join(folder, fill(template)) }
	templates := []string{"NAME.gzl", "sample.NAME", "NAME.gzltest"}
	for _, template := range templates {
		if _, err := os.Lstat(target(template)); err == nil {
			return fmt.Errorf("%s is there already; nothing was written", target(template))
		}
	}
	if err := os.MkdirAll(filepath.Clean(folder), 0o777); err != nil {
		return err
	}
	for _, template := range templates {
		text, err := starter.ReadFile("starter/" + template + ".txt")
		if err != nil {
			return err
		}
		if err := atomicfile.Write(target(template), []byte(fill(string(text)))); err != nil {
			return err
		}
		say(cmd.OutOrStdout(), "wrote %s", target(template))
	}
	say(cmd.OutOrStdout(), "try: gzl highlight %s", target("sample.NAME"))
	return nil
}
