package sample

import (
	"errors"
	"slices"

	"gzl/internal/analysis/grammar"
	"gzl/internal/runtime/output"
	"gzl/parser"
)

// A Reading is a text as the runtime reads it.
type Reading struct {
	Text   string
	Tokens []Lexeme // the last is grammar.EOF
	Tree   *parser.Tree

	nodes []node // in the order that they end, those of hidden rules too
}

// A node is a match of a rule, from one token up to another.
type node struct {
	rule     grammar.RuleID
	from, to int
}

// A Lexeme is a token with the trivia before it, which starts at Gap.
type Lexeme struct {
	Token           grammar.TokenID
	Gap, Start, End int
	Trivia          []parser.Event
}

// A parse of a sample gets so many steps, and so many more for each byte and each state of the network. Samples of real
// languages take a few dozen; a grammar that is ambiguous all over can take any number.
const (
	stepsPerText  = 20_000
	stepsPerByte  = 200
	stepsPerState = 100
)

// Options returns the bounds on a parse of a text that the Sampler wrote.
func (s *Sampler) Options(text string) parser.Options {
	return parser.Options{Context: s.Context, MaxSteps: stepsPerText + stepsPerByte*len(text) + stepsPerState*len(s.net.States)}
}

// Read returns nil unless the runtime accepts text as exactly the given tokens; a last grammar.EOF is optional.
// It also returns the steps that the runtime took.
func (s *Sampler) Read(text string, want []grammar.TokenID) (_ *Reading, steps int) {
	r, builder := &Reading{Text: text}, s.runtime.NewBuilder([]byte(text))
	var next Lexeme
	var starts []int // of the open nodes
	var trivia output.TriviaReader
	p := s.runtime.NewParser(parser.Events, s.Options(text), func(b *parser.Batch) error {
		builder.Add(b.Offset, b.Events)
		for _, e := range b.Events {
			inTrivia, _ := trivia.Read(e)
			switch {
			case inTrivia:
				next.Trivia = append(next.Trivia, e)
			case e.Kind == parser.Open:
				starts = append(starts, len(r.Tokens))
			case e.Kind == parser.Wrap:
				starts = append(starts, r.nodes[len(r.nodes)-1].from)
			case e.Kind == parser.Close:
				r.nodes = append(r.nodes, node{grammar.RuleID(e.Rule), starts[len(starts)-1], len(r.Tokens)})
				starts = starts[:len(starts)-1]
			case e.Kind == parser.Token:
				next.Token, next.Start, next.End = grammar.TokenID(e.Token), int(b.Offset)+int(e.Start), int(b.Offset)+int(e.End)
				r.Tokens, next = append(r.Tokens, next), Lexeme{Gap: next.End}
			}
		}
		return nil
	})
	_, err := p.Write([]byte(text))
	err = errors.Join(err, p.Close())
	if stop, ok := errors.AsType[*parser.Error](err); ok && stop.Limit {
		return nil, s.Options(text).MaxSteps // not all the work that leads to a cap counts as steps
	}
	if err != nil || !slices.EqualFunc(r.Tokens, withoutEOF(want), func(l Lexeme, id grammar.TokenID) bool { return l.Token == id }) {
		return nil, p.Stats().Steps
	}
	next.Token, next.Start, next.End = grammar.EOF, len(text), len(text)
	r.Tokens, r.Tree = append(r.Tokens, next), builder.Tree()
	return r, p.Stats().Steps
}

// CutsWord reports whether a token is a word that stands at the front of a longer one. Only a rule with no trivia reads it there.
func (s *Sampler) CutsWord(text string, l Lexeme) bool {
	g := s.net.Grammar
	if g.WordsTouch || !g.Tokens[l.Token].IsWord() {
		return false
	}
	return s.speller.matchesPast(g.WordToken(), text[l.Start:l.End], text[l.End:])
}
