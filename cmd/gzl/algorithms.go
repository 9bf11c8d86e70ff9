package main

import (
	"context"
	"errors"
	"io"

	"gzl/internal/analysis/lr/automaton"
	"gzl/internal/analysis/peg"
	"gzl/parser"
)

// A backend parses a whole text by another algorithm than the runtime's. Like
// Grammar.Run without Recover, it gives sink events and returns the first *parser.Error.
type backend func(text []byte, opts parser.Options, sink func(*parser.Batch) error) error

// algorithmNames lists the values of --algorithm. The first is the runtime's own.
func algorithmNames() []string {
	names := []string{"ll", "peg"}
	for _, algorithm := range automaton.Algorithms {
		names = append(names, string(algorithm))
	}
	return names
}

// backends builds one algorithm's backend once for each grammar.
type backends struct {
	algorithm string
	built     onceEach[*loadedGrammar, backend]
}

func newBackends(algorithm string) *backends { return &backends{algorithm: algorithm} }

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
	err := b(text, opts, func(batch *parser.Batch) error {
		builder.Add(batch.Offset, batch.Events)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return builder.Tree(), nil
}
