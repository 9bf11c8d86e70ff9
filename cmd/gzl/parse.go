package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"gzl/parser"
	"gzl/treeprint"
)

func newParseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "parse PATH...",
		Short: "Parse files and print their trees or events",
		Long: `Parse files and print their trees or events. Every file is tried, and each syntax
error is a line on standard error. The formats events and none stream the input.
A folder stands for the files under it that a language claims.`,
		GroupID: groupFiles,
		Example: `  gzl parse -g calc.gzl sample.calc
  gzl parse --format none src
  gzl parse -l json --format events - < big.json`,
		Args: cobra.MinimumNArgs(1),
	}
	languages, caps := addLanguageFlags(cmd, loadGrammar), addCaps(cmd)
	format := addChoice(cmd, "format", "output format", "sexp", "json", "events", "none")
	algorithm := addChoice(cmd, "algorithm", "how to parse", append([]string{"ll", "peg"}, lrAlgorithms()...)...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := languages.inputs(cmd, args)
		if err != nil {
			return err
		}
		run := parseRun{format: *format, opts: caps(), several: len(paths) > 1 || paths[0] != args[0], backends: &backends{algorithm: *algorithm}}
		run.opts.Recover = true
		return eachPath(cmd, paths, func(j job) error {
			g, err := languages.grammarFor(cmd.Context(), j)
			if err != nil {
				return err
			}
			return run.parse(cmd.Context(), g, j)
		})
	}
	return cmd
}

type parseRun struct {
	format   string
	opts     parser.Options
	several  bool
	backends *backends
}

func (r parseRun) parse(ctx context.Context, g *loadedGrammar, j job) error {
	other, err := r.backends.forGrammar(ctx, g, j.stderr)
	if err != nil {
		return err
	}
	if r.format == "sexp" || r.format == "json" {
		return r.printTree(g.parser, other, j)
	}
	output, events := parser.Spans, treeprint.NewEventWriter(j.stdout, g.parser)
	if r.format == "events" {
		output = parser.Events
		if r.several {
			if err := events.File(j.path); err != nil {
				return err
			}
		}
	}
	faulty, encoding := false, encodingCheck{}
	sink := func(b *parser.Batch) error {
		faulty = printErrors(j, b.Errors) || faulty
		encoding.see(b.Offset, b.Text)
		if output == parser.Events {
			return events.Batch(b)
		}
		return nil
	}
	if other == nil {
		err = parseInput(j.path, g.parser, output, r.opts, sink)
	} else {
		err = other.parseFile(j.path, r.opts, sink)
	}
	if err != nil {
		return err
	}
	encoding.warn(j)
	return faultIf(faulty)
}

func (r parseRun) printTree(g *parser.Grammar, other backend, j job) error {
	text, err := readInput(j.path)
	if err != nil {
		return err
	}
	var tree *parser.Tree
	if other == nil {
		tree, err = g.Parse(text, r.opts)
	} else {
		tree, err = other.tree(g, text, r.opts)
	}
	if syntax, ok := errors.AsType[*parser.Error](err); ok {
		return faultIf(printErrors(j, []*parser.Error{syntax}))
	} else if err != nil {
		return err
	}
	if r.format == "json" {
		err = treeprint.JSON(j.stdout, g, tree)
	} else {
		err = treeprint.Sexp(j.stdout, tree)
	}
	if err != nil {
		return err
	}
	faulty := printErrors(j, tree.Errors)
	var encoding encodingCheck
	encoding.see(0, text)
	encoding.warn(j)
	return faultIf(faulty)
}
