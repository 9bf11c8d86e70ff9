package main

import (
	"cmp"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"gzl/internal/analysis/digest"
	"gzl/internal/analysis/peg"
)

func newAnalyzeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "analyze GRAMMAR [--profile FILE...]",
		Short: "Show how far each decision looks ahead, and what each operator resolves",
		Long: `Show the class of each decision and why it needs it, and for each operator a text
that it resolves. With --profile, parse the files and list the decisions that
looked furthest ahead in them.`,
		GroupID: groupGrammars,
		Example: `  gzl analyze calc.gzl
  gzl analyze calc.gzl --profile samples/*.calc
  gzl analyze --peg calc.gzl`,
		Args: cobra.MinimumNArgs(1),
	}
	format := addChoice(cmd, "format", "output format", "text", "json")
	profile := cmd.Flags().Bool("profile", false, "measure lookahead on the files named after the grammar")
	asPEG := cmd.Flags().Bool("peg", false, "compare with a PEG: where ordered choice loses text or picks another tree")
	cmd.MarkFlagsMutuallyExclusive("profile", "peg")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case *profile && len(args) == 1:
			return errors.New("--profile needs a grammar and then the files to parse")
		case *profile:
			return profileFiles(cmd, args[0], args[1:], *format)
		case len(args) > 1:
			return errors.New("analyze takes one grammar; to parse files with it, add --profile")
		case *asPEG:
			return analyzePEG(cmd, args[0], *format)
		}
		return analyze(cmd, args[0], *format)
	}
	return cmd
}

// analyze prints what it can of a grammar with errors too: the classes help in mending them.
func analyze(cmd *cobra.Command, path, format string) error {
	g, err := checkGrammar(cmd.Context(), path)
	if err != nil {
		return err
	}
	fault := g.printErrors(cmd.ErrOrStderr())
	g.printWarnings(cmd.ErrOrStderr())
	if g.parser == nil {
		return errFault
	}
	return cmp.Or(writeAs(cmd, format, digest.New(g.result.Grammar, g.report, newRenderer(path, os.Stdout).Path)), fault)
}

func profileFiles(cmd *cobra.Command, path string, inputs []string, format string) error {
	g, err := loadSource(cmd.Context(), path, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	profiler, faulty := digest.NewProfiler(g.result.Grammar, g.parser), false
	for _, input := range inputs {
		text, err := readInput(input)
		if err != nil {
			return err
		}
		faults, err := profiler.Add(input, text)
		if err != nil {
			return err
		}
		faulty = printErrors(job{path: input, stderr: cmd.ErrOrStderr()}, faults) || faulty
	}
	return cmp.Or(writeAs(cmd, format, profiler.Profile(newRenderer(path, os.Stdout).Path)), faultIf(faulty))
}

// analyzePEG is "analyze --peg". It needs only a grammar that compiles: one
// written for a PEG tool is seldom free of ambiguities and idle operators.
func analyzePEG(cmd *cobra.Command, path, format string) error {
	g, err := loadSource(cmd.Context(), path, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	report, err := peg.New(g.result.Network, g.parser).Analyze(cmd.Context())
	if err != nil {
		return err
	}
	return writeAs(cmd, format, report.Record(newRenderer(path, os.Stdout).Path))
}
