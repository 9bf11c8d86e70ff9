package main

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"gzl/analysis/diag"
	"gzl/internal/analysis/lr"
	"gzl/internal/analysis/lr/automaton"
	"gzl/internal/analysis/sample"
	"gzl/internal/importer"
	"gzl/internal/visible"
	"gzl/parser"
)

func newLRBackend(ctx context.Context, g *loadedGrammar, algorithm automaton.Algorithm, stderr io.Writer) (backend, error) {
	p, err := lr.NewParser(ctx, g.result.Network, g.parser, algorithm)
	run := func(text []byte, _ parser.Options, sink func(*parser.Batch) error) error { return p.Run(text, sink) }
	return run, faultIfTooLarge(stderr, g.path, err)
}

func newLRCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lr GRAMMAR",
		Short: "Show the LR states and conflicts of a .gzl or yacc grammar",
		Long: `Build an LR automaton and explain each conflict that precedence leaves: a real ambiguity,
a need for more lookahead, or a product of merging states. Conflicts do not change the exit code.`,
		GroupID: groupGrammars,
		Example: `  gzl lr calc.gzl
  gzl lr --algorithm ielr1 --format json parse.y`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFiles("gzl", "y", "yy"),
	}
	algorithm := addChoice(cmd, "algorithm", "which states to merge", lrAlgorithms()...)
	format := addChoice(cmd, "format", "output format", "text", "json")
	states := cmd.Flags().Bool("states", false, "list every state with its items and actions, in the text format")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		path, stderr := args[0], cmd.ErrOrStderr()
		source, err := readLRSource(cmd.Context(), path, stderr)
		if err != nil {
			return faultIfTooLarge(stderr, path, err)
		}
		report, err := source.Report(cmd.Context(), automaton.Algorithm(*algorithm))
		if err != nil {
			return faultIfTooLarge(stderr, path, err)
		}
		display := newRenderer(path, os.Stdout).Path
		if *format == "json" {
			return writeJSON(cmd.OutOrStdout(), report.Record(display))
		}
		text := report.Text(display)
		if *states {
			text = visible.String(report.Automaton.String()) + text
		}
		_, err = io.WriteString(cmd.OutOrStdout(), text)
		return err
	}
	return cmd
}

// readLRSource needs only a grammar that compiles, since an ambiguous one is what the command is for.
func readLRSource(ctx context.Context, path string, stderr io.Writer) (*lr.Source, error) {
	if notation, _ := importer.NotationOf(path); notation == importer.Yacc {
		file, err := readForeign(path)
		if err != nil {
			return nil, err
		}
		source, faults, err := importer.ReadYacc(file)
		if err != nil {
			return nil, err
		}
		return source, printFaults(stderr, path, faults)
	}
	g, err := loadSource(ctx, path, stderr)
	if err != nil {
		return nil, err
	}
	return lr.FromNetwork(ctx, g.result.Network, sample.New(g.result.Network, g.parser))
}

// faultIfTooLarge reports a passed limit as a fault of the grammar, and returns any other error as it is.
func faultIfTooLarge(stderr io.Writer, path string, err error) error {
	if errors.Is(err, automaton.ErrLimit) {
		say(stderr, "%s: error[%s]: %v: it takes more than %d steps to build", path, diag.Limit, err, automaton.MaxSteps)
		return errFault
	}
	return err
}
