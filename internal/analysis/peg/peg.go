// Package peg reads a grammar as a parsing expression grammar (Ford 2004): every
// choice is ordered, and neither a choice nor a loop gives back what it has matched.
// It has a packrat parser, and an account of where that differs from the runtime.
package peg

import (
	"cmp"
	"fmt"
	"sync"

	"gzl/analysis/diag"
	"gzl/internal/analysis/expect"
	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/runtime/engine"
	"gzl/parser"
)

const (
	// defaultMaxDepth is the runtime's default too.
	defaultMaxDepth = 100_000

	// maxNesting bounds the recursion through terms even when the cap on depth is
	// lifted, so that it stays within the 1 GB that Go allows a goroutine's stack.
	maxNesting = 600_000
)

// A Parser is a packrat parser. It keeps the whole text and all that it has
// tried, so its memory grows with the input. It is safe for concurrent use.
type Parser struct {
	net      *graph.Network
	runtime  *parser.Grammar
	wide     map[occurrence]*graph.Option // the options of states that have many
	paths    *facts.Paths
	expected *expect.Table
	follows  sync.Map // from an encoded set to its *follow
}

// New returns a parser for a network. The runtime lends it its lexer and its names.
func New(net *graph.Network, runtime *parser.Grammar) *Parser {
	paths := facts.NewPaths(net)
	return &Parser{
		net:      net,
		runtime:  runtime,
		wide:     indexWideStates(net),
		paths:    paths,
		expected: expect.New(paths, runtime),
	}
}

// Run parses a text and gives sink its events, in one batch. It heeds only the
// MaxDepth of opts. A text that is refused gives a *parser.Error, and no events.
func (p *Parser) Run(text []byte, opts parser.Options, sink func(*parser.Batch) error) error {
	if p.net.Hidden != nil {
		return graph.ErrHidden
	}
	events, err := p.parse(text, opts, nil)
	if err != nil {
		return err
	}
	if sink == nil {
		return nil
	}
	return sink(&parser.Batch{Text: text, Events: events})
}

// Parse builds a tree.
func (p *Parser) Parse(text []byte, opts parser.Options) (*parser.Tree, error) {
	return p.tree(text, opts, nil)
}

func (p *Parser) tree(text []byte, opts parser.Options, overrule func(commitment) bool) (*parser.Tree, error) {
	events, err := p.parse(text, opts, overrule)
	if err != nil {
		return nil, err
	}
	builder := p.runtime.NewBuilder(text)
	builder.Add(0, events)
	return builder.Tree(), nil
}

func (p *Parser) parse(text []byte, opts parser.Options, overrule func(commitment) bool) ([]parser.Event, *parser.Error) {
	r := &run{
		Parser:     p,
		text:       text,
		lexer:      (*engine.Grammar)(p.runtime).NewLexer(text, engine.Options{}),
		boundaries: map[engine.Cursor]*boundary{},
		maxDepth:   cmp.Or(opts.MaxDepth, defaultMaxDepth),
		overrule:   overrule,
	}
	start := &p.net.States[p.net.Start]
	f := frame{follow: p.intern(p.expected.None()), level: grammar.NoLevel}
	at := position{state: p.net.Start, gap: start.Scope}
	at.next = r.lex(r.boundary(r.lexer.Start()), p.after(at.state, f.follow))
	r.furthest = []*token{at.next}
	ok := r.call(&start.Options[0], &at, &f) && r.shift(&p.net.States[at.state].Options[0], &at, &f)
	switch {
	case r.tooDeep != nil:
		return nil, r.tooDeep
	case !ok:
		return nil, r.syntaxError()
	default:
		return p.events(at.last), nil
	}
}

// errorAt returns an error at a token.
func (r *run) errorAt(t *token, format string, args ...any) *parser.Error {
	place := (&diag.File{Text: string(r.text)}).Position(t.Start)
	return &parser.Error{
		Start:   int64(t.Start),
		End:     int64(t.End),
		Line:    place.Line,
		Column:  place.Column,
		Message: fmt.Sprintf(format, args...),
	}
}

// syntaxError describes the furthest failure.
func (r *run) syntaxError() *parser.Error {
	expected := r.expected.None()
	found := r.furthest[0]
	for _, t := range r.furthest {
		if t.expected == nil {
			found = t
		} else {
			expected.AddAll(t.expected.set)
		}
	}
	if found.expected != nil {
		if _, err := r.lexer.Next(found.before.cursor, r.intern(expected).candidates); err != nil {
			return err
		}
		return r.errorAt(found, "unexpected text")
	}
	name := r.runtime.TokenName(found.Token)
	if grammar.TokenID(found.Token) == grammar.EOF {
		name = "end of input"
	}
	return r.errorAt(found, "unexpected %s after what ordered choice has matched", name)
}
