package incremental

import (
	"context"
	"errors"
	"slices"

	"gzl/internal/runtime/engine"
	"gzl/internal/spare"
)

// slackBytes is the text given to the parser beyond where it should stop. It asks for more if it must.
const slackBytes = 1 << 10

var windows spare.Pool[byte]

// A reparse brings a run of chunks up to date.
type reparse struct {
	*Document
	state  *engine.Checkpoint // nil at the end of the text
	offset int
	reader reader // the old chunks that are left
	rest   []byte // text before those, left over from a chunk that was cut
	done   []*chunk
}

// parse makes the chunks valid up to an offset. What it has done is kept even if ctx ends.
func (d *Document) parse(ctx context.Context, until int) error {
	r := reparse{Document: d, state: d.begin, reader: d.chunks.reader(0)}
	if until >= d.Len() {
		until = d.Len() + 1
	}
	for r.skipValid(until); r.state != nil && r.offset < until; r.skipValid(until) {
		if err := ctx.Err(); err != nil {
			return err
		}
		from := r.reader.passed
		for r.done = r.done[:0]; r.state != nil && r.offset < until && ctx.Err() == nil && !r.valid(); {
			r.step(ctx)
		}
		to, next := r.reader.passed, from+len(r.done)
		if r.state == nil {
			to = d.chunks.total().chunks
		}
		d.chunks = d.chunks.splice(from, to, append(r.done, d.split(slices.Clone(r.rest))...))
		r.reader, r.rest = d.chunks.reader(next), nil
	}
	return nil
}

// valid reports whether the next chunk was parsed from the present state.
func (r *reparse) valid() bool {
	c := r.reader.chunk()
	return len(r.rest) == 0 && c != nil && c.stretch.Start == r.state
}

func (r *reparse) skipValid(until int) {
	for r.state != nil && r.offset < until && r.valid() {
		if g := r.chunks[r.reader.group]; r.reader.index == 0 && g.linked {
			r.state, r.offset = g.list[len(g.list)-1].stretch.End, r.offset+g.bytes
			r.reader.group, r.reader.passed = r.reader.group+1, r.reader.passed+g.chunks
			continue
		}
		c := r.reader.chunk()
		r.state, r.offset = c.stretch.End, r.offset+len(c.text)
		r.reader.next()
	}
}

// step makes one more valid chunk: the next old one if its parse still holds, or else a new one.
// It makes none if ctx ends.
func (r *reparse) step(ctx context.Context) {
	made := r.reuse()
	if made == nil {
		made = r.parseChunk(ctx)
	}
	if made == nil {
		return
	}
	r.done, r.state, r.offset = append(r.done, made), made.stretch.End, r.offset+len(made.text)
}

func (r *reparse) reuse() *chunk {
	c := r.reader.chunk()
	if len(r.rest) > 0 || c == nil || c.stretch.Start == nil {
		return nil
	}
	stretch, ok := c.stretch.Reuse(r.state)
	if !ok {
		return nil
	}
	r.reader.next()
	return &chunk{c.body, stretch}
}

// target returns where to stop: where an old chunk began, if one is near, so that the parses can meet.
func (r *reparse) target() int {
	distance := len(r.rest)
	for ahead := r.reader; ahead.chunk() != nil && distance <= 2*chunkBytes; ahead.next() {
		c := ahead.chunk()
		if c.stretch.Start != nil && distance > 0 && (distance >= chunkBytes/4 || len(r.done) > 0) {
			return distance + c.stretch.Start.Ahead()
		}
		distance += len(c.text)
	}
	return chunkBytes
}

func (r *reparse) parseChunk(ctx context.Context) *chunk {
	text, ahead, until := append(windows.Get(), r.rest...), r.reader, r.target()
	var made chunk
	err := engine.ErrShortText
	for want := until + slackBytes; errors.Is(err, engine.ErrShortText); want = 4 * len(text) {
		text = slices.Grow(text, max(min(want+2*chunkBytes, r.Len()-r.offset)-len(text), 0))
		for ; len(text) < want && ahead.chunk() != nil; ahead.next() {
			text = append(text, ahead.chunk().text...)
		}
		made.stretch, err = r.state.Parse(ctx, text, ahead.chunk() == nil, until, func(b *engine.Batch, _ []engine.Mark) {
			made.body = r.newBody(slices.Clone(b.Text), b.Spans)
		})
	}
	windows.Put(&text)
	if err != nil {
		return nil
	}
	r.parsed += len(made.text)
	for left := len(made.text); left > 0; {
		if len(r.rest) == 0 {
			r.rest = r.reader.chunk().text
			r.reader.next()
		}
		n := min(left, len(r.rest))
		r.rest, left = r.rest[n:], left-n
	}
	return &made
}
