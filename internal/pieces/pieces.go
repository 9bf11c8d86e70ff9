// Package pieces cuts the events of a text between its top-level nodes, and keeps something
// worked out from each piece. After an edit it parses only the pieces that the edit can have changed.
package pieces

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sort"

	"gzl/internal/runtime/engine"
	"gzl/internal/table"
	"gzl/parser"
)

// An Input is a piece as it is parsed. It is valid only during the call that it is passed to.
type Input struct {
	Text []byte
	// Events count from the start of Text. They begin by opening the nodes that began
	// in earlier pieces, and do not close those that go on in later ones.
	Events []parser.Event
	Next   parser.TokenID // the token after the piece
}

// A Piece is one or more top-level nodes, with the trivia before them.
type Piece[T any] struct {
	Start int
	*Body[T]
}

// A Body is all of a Piece but its place. Equal pointers mean that nothing in it has changed.
type Body[T any] struct {
	Value  T
	Length int
	Broken bool // it has a syntax error

	entry
	reach int // it depends on no byte from here on
}

// An entry says how to parse from the start of a piece, which lies within a step.
type entry struct {
	from  *engine.Checkpoint
	back  int // bytes from the step's start to the piece's
	until int // where the step was asked to stop
	skip  int // the step's events before the piece
	open  []parser.Event
}

// A List is the pieces of one text. It never changes.
type List[T any] struct {
	Text   []byte
	Pieces []Piece[T] // never empty
	Parsed int        // how many bytes were parsed to make it
}

// A Cutter makes the lists of one grammar. It is safe for concurrent use.
type Cutter[T any] struct {
	grammar *engine.Grammar
	loose   []bool // by rule: a piece may end between the children of its node
	analyse func(Input) T
}

// NewCutter returns a Cutter that never divides a node with one of some names.
func NewCutter[T any](g *parser.Grammar, whole []parser.NameID, analyse func(Input) T) *Cutter[T] {
	c := &Cutter[T]{grammar: (*engine.Grammar)(g), analyse: analyse}
	t := c.grammar.Table()
	for _, rule := range t.Rules {
		c.loose = append(c.loose, !slices.Contains(whole, rule.Name))
	}
	// What a node is must be known when it opens, and a label or a Wrap comes only at its end.
	for _, state := range t.States {
		for _, o := range state.Options {
			if o.Kind == table.Wrap {
				c.loose[o.Symbol] = false
			} else if o.Kind == table.Close && o.Slot != 0 {
				c.loose[state.Rule] = false
			}
		}
	}
	return c
}

// ErrBudget says that an update needs to parse more than it was allowed.
var ErrBudget = errors.New("the edit needs a long parse")

// Unlimited is a budget that allows any parse.
const Unlimited = int(^uint(0) >> 1)

// Update returns the list for a text, which it keeps. It reuses what it can
// of an old list, which may be nil, and parses at most about budget bytes.
func (c *Cutter[T]) Update(ctx context.Context, old *List[T], text []byte, budget int) (*List[T], error) {
	if old == nil || old.Pieces[0].from.Spent() {
		u := update[T]{Cutter: c, list: &List[T]{Text: text}, entry: entry{from: c.grammar.Begin(parser.Events), until: stepBytes}}
		return u.run(ctx, budget)
	}
	prefix, suffix := Unchanged(old.Text, text)
	if prefix == len(text) && prefix == len(old.Text) {
		return old, nil
	}
	unchanged := len(old.Text) - suffix
	first := 0
	for first < len(old.Pieces)-1 && old.Pieces[first].Start+old.Pieces[first].reach <= prefix {
		first++
	}
	if old.Pieces[old.Index(prefix)].Length > budget {
		return nil, ErrBudget
	}
	rest := old.Pieces[first+1:]
	rest = rest[sort.Search(len(rest), func(i int) bool { return rest[i].Start-rest[i].back >= unchanged }):]
	list := &List[T]{Text: text, Pieces: append(make([]Piece[T], 0, len(old.Pieces)+1), old.Pieces[:first]...)}
	u := update[T]{Cutter: c, list: list, start: old.Pieces[first].Start, entry: old.Pieces[first].entry, rest: rest, shift: len(text) - len(old.Text)}
	return u.run(ctx, budget)
}

// Unchanged returns how many bytes two texts share at their starts, and then at their ends.
func Unchanged(a, b []byte) (prefix, suffix int) {
	prefix = commonPrefix(a, b)
	return prefix, commonSuffix(a[prefix:], b[prefix:])
}

// block is how many bytes are compared at once.
const block = 1 << 10

func commonPrefix(a, b []byte) (n int) {
	most := min(len(a), len(b))
	for n+block <= most && bytes.Equal(a[n:n+block], b[n:n+block]) {
		n += block
	}
	for n < most && a[n] == b[n] {
		n++
	}
	return n
}

func commonSuffix(a, b []byte) (n int) {
	most := min(len(a), len(b))
	a, b = a[len(a)-most:], b[len(b)-most:]
	for n+block <= most && bytes.Equal(a[most-n-block:most-n], b[most-n-block:most-n]) {
		n += block
	}
	for n < most && a[most-n-1] == b[most-n-1] {
		n++
	}
	return n
}

// Index returns the index of the last piece that starts at or before an offset.
func (l *List[T]) Index(offset int) int {
	return max(sort.Search(len(l.Pieces), func(i int) bool { return l.Pieces[i].Start > offset })-1, 0)
}

// CheckpointBefore returns a checkpoint that depends on no text from an offset on, and where its text starts.
func (l *List[T]) CheckpointBefore(offset int) (*engine.Checkpoint, int) {
	i := 0
	for i < len(l.Pieces)-1 && l.Pieces[i].Start+l.Pieces[i].reach <= offset {
		i++
	}
	return l.Pieces[i].from, l.Pieces[i].Start - l.Pieces[i].back
}

// Broken reports whether the text has a syntax error.
func (l *List[T]) Broken() bool {
	return slices.ContainsFunc(l.Pieces, func(p Piece[T]) bool { return p.Broken })
}
