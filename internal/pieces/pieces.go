// Package pieces cuts a text between the nodes of its tree, about a kilobyte apart, and keeps something
// worked out from the tree of each piece. After an edit it parses only the pieces that the edit can have changed.
//
// A step is a parse from one checkpoint to the next, and a cut is the place within a step where a piece begins.
// A node is divided if it lies in several pieces. Its ending is the events that close it in a later piece.
package pieces

import (
	"context"
	"errors"
	"math"
	"slices"
	"sort"
	"sync"

	"gzl/internal/runtime/engine"
	"gzl/internal/table"
	"gzl/parser"
)

// A Range is a range of bytes in the whole text.
type Range struct{ Start, End int }

// Holds reports whether another range lies within r.
func (r Range) Holds(other Range) bool { return r.Start <= other.Start && other.End <= r.End }

// A Piece is a run of tokens, with the trivia before them.
type Piece[T any] struct {
	Start int
	*Body[T]
}

// Place returns where a span of the piece lies.
func (p Piece[T]) Place(s Span) Range { return Range{p.Start + int(s.Start), p.Start + int(s.End)} }

// A Body is all of a Piece but its place. Equal pointers mean that nothing in it has changed.
type Body[T any] struct {
	Value T
	syntax

	// The spans of the nodes that began earlier and of those that end later, by depth.
	earlier, later []Span
	Spanning       int // how many nodes both began earlier and end later
}

// The syntax is what parsing tells of a piece.
type syntax struct {
	entry
	Length int

	errors []int         // where its syntax errors start
	reach  int           // it depends on no byte from here on
	events int           // how many it has
	next   table.TokenID // the token after it, or endOfText

	before, after *ending // at its start and at its end
	ownEndings    int     // how many of before are its own events
	kept          int     // how many of the nodes that are open at its start are still open at its end
}

const endOfText = table.None

// An entry says how to parse from the start of a piece, which lies within a step from one checkpoint to the next.
type entry struct {
	from  *engine.Checkpoint
	back  int            // how many bytes before the piece its step begins
	until int            // where the step was asked to stop
	skip  int            // the step's events before the piece
	open  []parser.Event // an Open for each node that is open there

	regions int // how many regions of guests are open at the checkpoint
}

// A List is the pieces of one text. It never changes.
type List[T any] struct {
	Text   Text
	Pieces []Piece[T] // never empty
	Parsed int        // how many bytes were parsed to make it

	cutter *Cutter[T]
}

// A Cutter makes the lists of one grammar. It is safe for concurrent use.
type Cutter[T any] struct {
	grammar *engine.Grammar
	step    int // the usual distance between checkpoints
	analyse func(*Tree) T
}

// NewCutter returns a Cutter whose pieces keep what analyse returns.
func NewCutter[T any](g *parser.Grammar, analyse func(*Tree) T) *Cutter[T] {
	return &Cutter[T]{(*engine.Grammar)(g), stepBytes, analyse}
}

// WithStep returns a Cutter that may cut every so many bytes, so that tests get many pieces from a short text.
// Its parse stops at a syntax error.
func (c *Cutter[T]) WithStep(bytes int) *Cutter[T] { return &Cutter[T]{c.grammar, bytes, c.analyse} }

// ErrBudget says that an update needs to parse more than it was allowed.
var ErrBudget = errors.New("the edit needs a long parse")

// Unlimited is a budget that allows any parse.
const Unlimited = math.MaxInt

// Update returns the list for a text, which it keeps. It reuses what it can
// of an old list, which may be nil, and parses at most about budget bytes.
func (c *Cutter[T]) Update(ctx context.Context, old *List[T], text Text, budget int) (*List[T], error) {
	u := update[T]{list: &List[T]{Text: text, cutter: c}, budget: budget}
	if old == nil || old.Pieces[0].from.Spent() {
		u.entry = entry{from: c.grammar.Begin(parser.Events), until: c.step}
		if c.step < stepBytes {
			u.from = u.from.Strict()
		}
		return u.run(ctx)
	}
	prefix, suffix := Unchanged(old.Text, text)
	if prefix+suffix == text.Len() && text.Len() == old.Text.Len() {
		return &List[T]{Text: text, Pieces: old.Pieces, cutter: c}, nil
	}
	if old.Pieces[old.Index(prefix)].Length > budget {
		return nil, ErrBudget
	}
	first := old.firstReaching(prefix)
	rest := old.Pieces[first+1:]
	u.rest = rest[sort.Search(len(rest), func(i int) bool { return rest[i].Start-rest[i].back >= old.Text.Len()-suffix }):]
	u.list.Pieces = append(make([]Piece[T], 0, len(old.Pieces)+2), old.Pieces[:first]...)
	u.start, u.entry, u.shift = old.Pieces[first].Start, old.Pieces[first].entry, text.Len()-old.Text.Len()
	return u.run(ctx)
}

// Index returns the index of the last piece that starts at or before an offset.
func (l *List[T]) Index(offset int) int {
	return max(sort.Search(len(l.Pieces), func(i int) bool { return l.Pieces[i].Start > offset })-1, 0)
}

// firstReaching returns the index of the first piece that depends on the text from an offset on.
func (l *List[T]) firstReaching(offset int) int {
	i := 0
	for i < len(l.Pieces)-1 && l.Pieces[i].Start+l.Pieces[i].reach <= offset {
		i++
	}
	return i
}

// Broken reports whether the text has a syntax error.
func (l *List[T]) Broken() bool {
	return slices.ContainsFunc(l.Pieces, func(p Piece[T]) bool { return len(p.errors) > 0 })
}

// BrokenIn reports whether a syntax error starts in a range, or at its end.
func (l *List[T]) BrokenIn(r Range) bool {
	return slices.ContainsFunc(l.Pieces, func(p Piece[T]) bool {
		return slices.ContainsFunc(p.errors, func(at int) bool { return r.Start <= p.Start+at && p.Start+at <= r.End })
	})
}

// Range returns where a node of one piece lies, with its parts in the others.
func (l *List[T]) Range(piece int, e Extent) Range {
	r, depth := l.Pieces[piece].Place(e.Span), int(e.Depth)
	join := func(p Piece[T], parts []Span) (goesOn bool) {
		part := p.Place(parts[depth])
		if r.Start == r.End {
			r = part
		} else if part.Start < part.End {
			r = Range{min(r.Start, part.Start), max(r.End, part.End)}
		}
		return depth < p.Spanning
	}
	for i, goesOn := piece-1, e.Earlier; goesOn; i-- {
		goesOn = join(l.Pieces[i], l.Pieces[i].later)
	}
	for i, goesOn := piece+1, e.Later; goesOn && i < len(l.Pieces); i++ {
		goesOn = join(l.Pieces[i], l.Pieces[i].earlier)
	}
	return r
}

// Inspect parses one piece again, and passes its tree to use.
func (l *List[T]) Inspect(ctx context.Context, piece int, use func(*Tree)) error {
	p := l.Pieces[piece]
	events, err := p.parse(ctx, l.Text, p.Start)
	if err == nil {
		body := *p.Body
		l.withTree(Piece[T]{p.Start, &body}, events, use)
	}
	return err
}

// parse returns the events of a piece that starts at an offset of a text, counted from there.
func (s *syntax) parse(ctx context.Context, text Text, start int) (events []parser.Event, err error) {
	events = make([]parser.Event, 0, 2*(s.skip+s.events))
	for from, at := s.from, start-s.back; from != nil && len(events) < s.skip+s.events; {
		stretch, err := parseStep(ctx, from, text, at, max(start+s.Length-at, stepBytes), func(b *engine.Batch, _ []engine.Mark) {
			events = append(events, b.Events...)
			move(events[len(events)-len(b.Events):], at-start)
		})
		if err != nil {
			return nil, err
		}
		from, at = stretch.End, at+stretch.Length
	}
	return events[min(s.skip, len(events)):min(s.skip+s.events, len(events))], nil
}

// lookahead is how much text past its end is enough for nearly every step.
const lookahead = 4 << 10

// parseStep is [engine.Checkpoint.Parse] from an offset of a text, of which it takes only as much as is needed.
func parseStep(ctx context.Context, from *engine.Checkpoint, text Text, at, until int, use func(*engine.Batch, []engine.Mark)) (engine.Stretch, error) {
	for size := until + lookahead; ; size *= 4 {
		stretch, err := from.Parse(ctx, text.Slice(at, at+size), at+size >= text.Len(), until, use)
		if !errors.Is(err, engine.ErrShortText) {
			return stretch, err
		}
	}
}

func move(events []parser.Event, by int) {
	for i := range events {
		events[i].Start += uint32(by)
		events[i].End += uint32(by)
	}
}

var trees = sync.Pool{New: func() any { return new(Tree) }}

// maxKeptNodes is the largest tree whose room is kept for the next piece.
const maxKeptNodes = 64 << 10

// withTree builds the tree of a piece, and notes in its body where the divided nodes lie.
func (l *List[T]) withTree(p Piece[T], events []parser.Event, use func(*Tree)) {
	t := trees.Get().(*Tree)
	t.build(l.cutter.grammar.Table(), l.Text.Slice(p.Start, p.Start+p.Length), &p.syntax, events)
	p.earlier, p.later = t.edges()
	p.Spanning = 0
	for n := &t.Nodes[t.Nodes[0].First]; n.Earlier && n.Later; n = &t.Nodes[n.First] {
		p.Spanning++
	}
	use(t)
	t.Text = nil
	if len(t.Nodes) <= maxKeptNodes {
		trees.Put(t)
	}
}
