package main

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"gzl/internal/analysis/sample"
	"gzl/internal/visible"
)

func newGenerateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate [GRAMMAR]",
		Short: "Print random sentences of a grammar",
		Long: `Print random sentences of a grammar. Each has been parsed before it is printed, and
the same seed gives the same ones. In the format text each ends with a line break,
which need not be part of it; json gives an array of the exact texts.`,
		GroupID: groupGrammars,
		Example: `  gzl generate calc.gzl
  gzl generate -l json --count 1 --size 200 --seed 7`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFiles("gzl"),
	}
	languages := addLanguageFlags(cmd, loadGrammar)
	format := addChoice(cmd, "format", "output format", "text", "json")
	seed := cmd.Flags().Uint64("seed", 1, "draw from the seed `N`")
	count := cmd.Flags().UintP("count", "n", 10, "print `N` sentences")
	size := cmd.Flags().Uint("size", sample.DefaultSize, "use at most `N` tokens more than the shortest sentence")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *size > sample.MaxSize {
			return usageError(cmd, fmt.Errorf("--size is at most %d", sample.MaxSize))
		}
		g, err := grammarToSample(cmd, languages, args)
		if err != nil {
			return err
		}
		sampler, rng, all := sample.New(g.result.Network, g.parser), rand.New(rand.NewPCG(*seed, 0)), []string{}
		for range *count {
			text, ok := sampler.Sentence(rng, int(*size))
			if !ok {
				say(cmd.ErrOrStderr(), "%s: no sentence found; predicates or overlapping tokens refuse each one tried, or the shortest is too long", g.path)
				return errFault
			}
			if *format == "json" {
				all = append(all, text)
			} else if err := printSentence(cmd.OutOrStdout(), text); err != nil {
				return err
			}
			if err := cmd.Context().Err(); err != nil {
				return err
			}
		}
		if *format == "json" {
			return writeJSON(cmd.OutOrStdout(), all)
		}
		return nil
	}
	return cmd
}

// grammarToSample returns the grammar that the argument or a flag names, with its source.
func grammarToSample(cmd *cobra.Command, languages *chooser, args []string) (*loadedGrammar, error) {
	flagged := languages.grammarPath != "" || languages.language != ""
	switch {
	case flagged == (len(args) > 0):
		return nil, usageError(cmd, errors.New("name one grammar: a file, or -l NAME"))
	case !flagged:
		g, err := loadGrammar(cmd.Context(), args[0], cmd.ErrOrStderr())
		if err != nil {
			return nil, err
		}
		return g.withSource(cmd.Context())
	}
	if err := languages.prepare(cmd); err != nil {
		return nil, err
	}
	return languages.named.withSource(cmd.Context())
}

func printSentence(to io.Writer, text string) error {
	if isTerminal(os.Stdout) {
		text = visible.String(text)
	}
	_, err := fmt.Fprintln(to, strings.TrimSuffix(text, "\n"))
	return err
}
