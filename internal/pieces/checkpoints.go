package pieces

import (
	"context"
	"slices"

	"gzl/internal/runtime/engine"
	"gzl/internal/runtime/explain"
	"gzl/internal/table"
	"gzl/parser"
)

// Checkpoints let a parse begin near any place in a text. Every List has them, whatever it keeps.
type Checkpoints interface {
	// Probe returns a parse that has stopped at an offset, or nil, and the offset that its places count from.
	Probe(ctx context.Context, offset int) (*engine.Probe, int)
	// Around returns a range that holds an offset and all of any guest's region there, and the checkpoint at its start.
	Around(offset int) (Range, *engine.Checkpoint)
	// Explain is [parser.Grammar.Explain] that parses only around the offset.
	Explain(ctx context.Context, offset int) (explain.Explanation, bool)
}

// repairReach is how much text past a place is given to the repair of the errors before it.
const repairReach = 16 << 10

// Probe is that of [Checkpoints].
func (l *List[T]) Probe(ctx context.Context, offset int) (*engine.Probe, int) {
	p := l.Pieces[l.firstReaching(offset)]
	start := p.Start - p.back
	return p.from.Probe(ctx, l.Text.Slice(start, offset+repairReach), offset-start), start
}

// Around is that of [Checkpoints].
func (l *List[T]) Around(offset int) (Range, *engine.Checkpoint) {
	first, last := l.firstReaching(offset), l.Index(offset)
	p := l.Pieces[last]
	for first > 0 && l.Pieces[first].regions > 0 {
		first--
	}
	for last+1 < len(l.Pieces) && l.Pieces[last+1].regions > 0 {
		last++
	}
	end := max(p.Start+p.reach, l.Pieces[last].Start+l.Pieces[last].reach) + repairReach
	return Range{Start: l.Pieces[first].Start - l.Pieces[first].back, End: end}, l.Pieces[first].from
}

// Explain is that of [Checkpoints].
func (l *List[T]) Explain(ctx context.Context, offset int) (explain.Explanation, bool) {
	around, from := l.Around(offset)
	p, start := l.Pieces[l.Index(offset)], around.Start
	own, err := p.parse(ctx, l.Text, p.Start)
	if err != nil {
		return explain.Explanation{}, false
	}
	move(own, p.Start-start)
	near := explain.Vicinity{From: from, Events: slices.Concat(p.open, own)}
	for e := p.after; e != nil; e = e.next {
		near.Events = append(near.Events, e.event)
	}
	near.Events = append(near.Events, parser.Event{Kind: parser.Missing, Token: max(p.next, table.EOF)})
	x, ok := explain.Token(ctx, l.cutter.grammar, l.Text.Slice(start, around.End), offset-start, &near)
	if ok {
		x.Start, x.End = x.Start+start, x.End+start
	}
	return x, ok
}
