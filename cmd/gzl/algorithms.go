package main

import (
	"context"
	"errors"
	"io"

	"gzl/internal/analysis/lr/automaton"
	"gzl/internal/analysis/peg"
	"gzl/internal/lists"
	"gzl/parser"
)

// A backend parses a whole text by another algorithm than the runtime's. Like
// Grammar.Run without Recover, it gives sink events and returns the first *parser.Error.
type backend func(text []byte, opts parser.Options, sink func(*parser.Batch) error) error

func lrAlgorithms() []string {
	return lists.Map(automaton.Algorithms, func(a automaton.Algorithm) string { return string(a) })
}

// backends builds one algorithm's backend once for each grammar.
type backends struct {
	algorithm string
	built     onceEach[*loadedGrammar, backend]
}

// forGrammar returns nil for the runtime's own algorithm.
func (b *backends) forGrammar(ctx context.Context, g *loadedGrammar, stderr io.Writer) (backend, error) {
	if b.algorithm == "ll" {
		return nil, nil
	}
	return b.built.get(g, stderr, func() (backend, error) {
		source, err := g.withSource(ctx)
		if err != nil {
			return nil, err
		}
		if b.algorithm == "peg" {
			return peg.New(source.result.Network, source.parser).Run, nil
		}
		return newLRBackend(ctx, source, automaton.Algorithm(b.algorithm), stderr)
	})
}

// parseFile hands sink a syntax error in a last batch, as the runtime does with Recover.
func (b backend) parseFile(path string, opts parser.Options, sink func(*parser.Batch) error) error {
	text, err := readInput(path)
	if err != nil {
		return err
	}
	err = b(text, opts, sink)
	if syntax, ok := errors.AsType[*parser.Error](err); ok {
		return sink(&parser.Batch{Errors: []*parser.Error{syntax}})
	}
	return err
}

func (b backend) tree(g *parser.Grammar, text []byte, opts parser.Options) (*parser.Tree, error) {
	builder := g.NewBuilder(text)
	if err := b(text, opts, builder.Batch); err != nil {
		return nil, err
	}
	return builder.Tree(), nil
}
