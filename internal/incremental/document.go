// Package incremental is the document behind highlight.Document, with the further methods that the server needs.
package incremental

import (
	"context"
	"slices"
	"unicode/utf8"

	"gzl/internal/runtime/engine"
	"gzl/internal/runtime/output"
	"gzl/parser"
)

// A Document is a list of chunks of text, each with its packed tokens and the parser's state at its start.
// Package highlight describes how it behaves.
type Document struct {
	grammar  *parser.Grammar
	encoding Encoding
	begin    *engine.Checkpoint
	chunks   chunkList
	parsed   int
}

// New returns a document that owns text.
func New(g *parser.Grammar, text []byte, enc Encoding) *Document {
	d := &Document{encoding: enc}
	d.chunks = d.chunks.splice(0, 0, d.split(text))
	d.SetGrammar(g)
	return d
}

// SetGrammar changes the grammar. It does no parsing.
func (d *Document) SetGrammar(g *parser.Grammar) {
	if g == d.grammar {
		return
	}
	if d.grammar != nil {
		var plain []*chunk
		for r := d.chunks.reader(0); r.chunk() != nil; r.next() {
			plain = append(plain, r.chunk().plain())
		}
		d.chunks = chunkList(nil).splice(0, 0, plain)
	}
	d.grammar, d.begin = g, nil
	if g != nil {
		d.begin = (*engine.Grammar)(g).Begin(parser.Spans)
	}
}

// Snapshot returns an independent copy, in constant time.
func (d *Document) Snapshot() *Document {
	snapshot := *d
	return &snapshot
}

// Len returns the length of the text in bytes.
func (d *Document) Len() int { return d.chunks.total().bytes }

// Parsed returns how many bytes the document has parsed so far, counting each time.
func (d *Document) Parsed() int { return d.parsed }

// AppendText appends a range of bytes, which it clamps to the text.
func (d *Document) AppendText(out []byte, start, end int) []byte {
	end = max(min(end, d.Len()), 0)
	start = max(min(start, end), 0)
	out = slices.Grow(out, end-start)
	first, before := d.chunks.find(func(s *sum) bool { return s.bytes > start })
	for r, at := d.chunks.reader(first), before.bytes; at < end; r.next() {
		text := r.chunk().text
		out, at = append(out, text[max(start-at, 0):min(end-at, len(text))]...), at+len(text)
	}
	return out
}

func (d *Document) between(start, end int64) []byte { return d.AppendText(nil, int(start), int(end)) }

// Untouched returns how many bytes at the start of the text, and then at its end, lie in chunks that it shares with
// another Snapshot. It reads no text, so the two may have more in common.
func (d *Document) Untouched(other *Document) (prefix, suffix int) {
	first, last := shared(other.chunks, d.chunks)
	total := d.chunks.total()
	_, head := d.chunks.find(func(s *sum) bool { return s.chunks > first })
	_, upToTail := d.chunks.find(func(s *sum) bool { return s.chunks > total.chunks-last })
	return head.bytes, total.bytes - upToTail.bytes
}

// split makes chunks, not yet parsed, that share text.
func (d *Document) split(text []byte) []*chunk {
	var chunks []*chunk
	for len(text) > 0 {
		n := len(text)
		if n > 2*chunkBytes {
			for n = chunkBytes; n < chunkBytes+utf8.UTFMax && !utf8.RuneStart(text[n]); {
				n++
			}
		}
		chunks, text = append(chunks, &chunk{body: d.newBody(text[:n:n], nil)}), text[n:]
	}
	return chunks
}

// Edit replaces a range of bytes, which it clamps to the text. It does no parsing.
func (d *Document) Edit(start, end int, text []byte) {
	// Tables that one text has filled to their bound would fail every later one.
	if d.begin != nil && d.begin.Spent() {
		d.begin = (*engine.Grammar)(d.grammar).Begin(parser.Spans)
	}
	end = max(min(end, d.Len()), 0)
	start = max(min(start, end), 0)
	first, before := d.chunks.find(func(s *sum) bool { return s.bytes > start })
	last, beforeLast := d.chunks.find(func(s *sum) bool { return s.bytes > end })
	var head, tail []byte
	if c := d.chunks.reader(first).chunk(); c != nil {
		head = c.text[:start-before.bytes]
	}
	if c := d.chunks.reader(last).chunk(); c != nil {
		tail, last = c.text[end-beforeLast.bytes:], last+1
	}

	// Earlier chunks that looked at the changed text must be parsed again too.
	from, passed := d.chunks.find(func(s *sum) bool { return s.reach > start })
	var chunks []*chunk
	for r, offset := d.chunks.reader(from), passed.bytes; from+len(chunks) < first; r.next() {
		c := r.chunk()
		if offset+c.stretch.Reach > start {
			c = &chunk{body: c.body}
		}
		chunks, offset = append(chunks, c), offset+len(c.text)
	}
	d.chunks = d.chunks.splice(min(from, first), last, append(chunks, d.split(slices.Concat(head, text, tail))...))
}

// Errors returns the syntax errors, with their repairs.
func (d *Document) Errors(ctx context.Context) ([]*parser.Error, error) {
	if err := d.parse(ctx, d.Len()); err != nil {
		return nil, err
	}
	var list []*parser.Error
	var lastAnchor int64
	for {
		i, before := d.chunks.find(func(s *sum) bool { return s.errors > len(list) })
		c := d.chunks.reader(i).chunk()
		if c == nil {
			return list, nil
		}
		offset := int64(before.bytes)
		for _, found := range c.stretch.Errors {
			e := *found
			e.Move(offset)
			output.Settle(&e, lastAnchor, d.between)
			lastAnchor = max(lastAnchor, output.Anchor(&e))
			at := d.extentTo(int(e.Start))
			e.Line, e.Column = at.lines+1, at.runes+1
			list = append(list, &e)
		}
	}
}
