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
	// CheckpointBefore returns a checkpoint that depends on no text from an offset on, and where its text starts.
	CheckpointBefore(offset int) (*engine.Checkpoint, int)
	// Explain is [parser.Grammar.Explain] that parses only around the offset.
	Explain(ctx context.Context, offset int) (explain.Explanation, bool)
}

// CheckpointBefore is that of [Checkpoints].
func (l *List[T]) CheckpointBefore(offset int) (*engine.Checkpoint, int) {
	p := l.Pieces[l.firstReaching(offset)]
	return p.from, p.Start - p.back
}

// Explain is that of [Checkpoints].
func (l *List[T]) Explain(ctx context.Context, offset int) (explain.Explanation, bool) {
	p := l.Pieces[l.Index(offset)]
	own, err := p.parse(ctx, l.Text, p.Start)
	if err != nil {
		return explain.Explanation{}, false
	}
	move(own, p.Start)
	near := explain.Vicinity{Events: slices.Concat(p.open, own)}
	for e := p.after; e != nil; e = e.next {
		near.Events = append(near.Events, e.event)
	}
	near.Events = append(near.Events, parser.Event{Kind: parser.Missing, Token: max(p.next, table.EOF)})
	first := l.firstReaching(offset)
	for first > 0 && l.Pieces[first].regions > 0 {
		first--
	}
	near.From, near.Start = l.Pieces[first].from, l.Pieces[first].Start-l.Pieces[first].back
	return explain.Token(ctx, l.cutter.grammar, l.Text, offset, &near)
}
