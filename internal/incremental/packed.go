package incremental

import (
	"bytes"
	"context"
	"encoding/binary"
	"iter"
	"slices"

	"gzl/internal/tally"
	"gzl/parser"
)

// A Token is a coloured span within one line, in the document's Encoding.
type Token struct {
	Line, Character, Length int
	Style                   parser.StyleID
}

// newBody packs spans as tokens. Each is four varints: lines since the one
// before, its distance from that one's start or else from the line's, its length and its style.
func (d *Document) newBody(text []byte, spans []parser.Span) *body {
	b := &body{text: text, extent: d.encoding.measure(text)}
	if len(spans) == 0 {
		return b
	}
	enc := d.encoding
	if runes, _ := tally.Runes(text); runes == len(text) {
		enc = UTF8
	}
	hasCR := bytes.IndexByte(text, '\r') >= 0
	lineEnd := func(from int) int {
		i := bytes.IndexByte(text[from:], '\n')
		if hasCR {
			i = bytes.IndexAny(text[from:], "\r\n")
		}
		if i < 0 {
			return len(text)
		}
		return from + i
	}
	packed := make([]byte, 0, 4<<10)
	lines, from, stop := 0, 0, lineEnd(0)
	for _, s := range spans {
		for start, end := max(int(s.Start), from), int(s.End); start < end; {
			for start >= stop && stop < len(text) && start < end {
				if from = stop + 1; text[stop] == '\r' && from < len(text) && text[from] == '\n' {
					from++
				}
				lines, start, stop = lines+1, max(start, from), lineEnd(from)
			}
			if piece := min(end, stop); start < piece {
				packed = pack(packed, lines, enc.width(text[from:start]), enc.width(text[start:piece]), int(s.Style))
				b.tokens, lines, from, start = b.tokens+1, 0, start, piece
			}
		}
	}
	b.packed = slices.Clone(packed)
	return b
}

func pack(packed []byte, lines, distance, length, style int) []byte {
	if lines|distance|length|style < 0x80 {
		return append(packed, byte(lines), byte(distance), byte(length), byte(style))
	}
	for _, n := range [...]int{lines, distance, length, style} {
		packed = binary.AppendUvarint(packed, uint64(n))
	}
	return packed
}

// An unpacker reads the tokens of a body.
type unpacker struct {
	data            []byte
	line, character int
}

// unpacker starts on a body that follows some text.
func (b *body) unpacker(before *extent) unpacker {
	u := unpacker{b.packed, before.lines, before.units}
	if before.endsCR && b.extent.startsLF {
		u.line--
	}
	return u
}

// read fills a list with the next tokens.
func (u *unpacker) read(tokens []Token) {
	data, line, character := u.data, u.line, u.character
	for i := range tokens {
		var n [4]int
		if first := binary.LittleEndian.Uint32(data); first&0x80808080 == 0 {
			n, data = [4]int{int(data[0]), int(data[1]), int(data[2]), int(data[3])}, data[4:]
		} else {
			for i := range n {
				value, size := binary.Uvarint(data)
				n[i], data = int(value), data[size:]
			}
		}
		if n[0] > 0 {
			line, character = line+n[0], 0
		}
		character += n[1]
		tokens[i] = Token{line, character, n[2], parser.StyleID(n[3])}
	}
	*u = unpacker{data, line, character}
}

// runTokens is the most tokens in a run. One chunk has millions if it is a huge string of short lines.
const runTokens = 128

// runs yields the tokens numbered from i up to j, in a list that it reuses.
func (l chunkList) runs(i, j int) iter.Seq[[]Token] {
	return func(yield func([]Token) bool) {
		first, before := l.find(func(s *sum) bool { return s.tokens > i })
		list := make([]Token, runTokens)
		for r := l.reader(first); r.chunk() != nil && before.tokens < j; r.next() {
			u, at := r.chunk().unpacker(&before.extent), before.tokens
			before.add(r.chunk().sum())
			for end := min(j, before.tokens); at < end; at += runTokens {
				run := list[:min(runTokens, end-at)]
				if u.read(run); at+len(run) > i && !yield(run[max(i-at, 0):]) {
					return
				}
			}
		}
	}
}

// tokensOf returns the tokens numbered from i up to j.
func (d *Document) tokensOf(i, j int) []Token {
	tokens := make([]Token, 0, j-i)
	for run := range d.chunks.runs(i, j) {
		tokens = append(tokens, run...)
	}
	return tokens
}

// AllTokens returns how many tokens there are, and all of them a few at a time.
// Each list is valid until the next, so a large text needs no large list.
func (d *Document) AllTokens(ctx context.Context) (int, iter.Seq[[]Token], error) {
	if err := d.parse(ctx, d.Len()); err != nil {
		return 0, nil, err
	}
	count := d.chunks.total().tokens
	return count, d.chunks.runs(0, count), nil
}

// Tokens returns the tokens that overlap a range of bytes.
func (d *Document) Tokens(ctx context.Context, start, end int) ([]Token, error) {
	if err := d.parse(ctx, end); err != nil || start >= end {
		return nil, err
	}
	_, before := d.chunks.find(func(s *sum) bool { return s.bytes > start })
	last, upTo := d.chunks.find(func(s *sum) bool { return s.bytes >= end })
	if c := d.chunks.reader(last).chunk(); c != nil {
		upTo.tokens += c.tokens
	}
	tokens := d.tokensOf(before.tokens, upTo.tokens)
	from, to := d.Position(start), d.Position(end)
	for len(tokens) > 0 && (tokens[0].Line < from.Line || tokens[0].Line == from.Line && tokens[0].Character+tokens[0].Length <= from.Character) {
		tokens = tokens[1:]
	}
	for n := len(tokens); n > 0 && (tokens[n-1].Line > to.Line || tokens[n-1].Line == to.Line && tokens[n-1].Character >= to.Character); n-- {
		tokens = tokens[:n-1]
	}
	return tokens, nil
}

// A Delta is that of package highlight, which describes it.
type Delta struct {
	Index, Delete int
	Insert        []Token
	Before        Token
}

// Since returns the change in all tokens since an earlier Snapshot. Its cost
// follows the change, not the text, if the snapshot had been parsed to its end.
func (d *Document) Since(ctx context.Context, old *Document) (Delta, error) {
	old = old.Snapshot()
	for _, doc := range []*Document{d, old} {
		if err := doc.parse(ctx, doc.Len()); err != nil {
			return Delta{}, err
		}
	}
	if d.grammar != old.grammar {
		return Delta{Delete: old.chunks.total().tokens, Insert: d.tokensOf(0, d.chunks.total().tokens)}, nil
	}
	prefix, suffix := shared(old.chunks, d.chunks)
	_, head := d.chunks.find(func(s *sum) bool { return s.chunks > prefix })
	// Each list is the token before the changed chunks, their own, and the one after, which may have moved.
	changed := func(doc *Document) []Token {
		chunks := doc.chunks.total().chunks - suffix
		_, upTo := doc.chunks.find(func(s *sum) bool { return s.chunks > chunks })
		if head.tokens == 0 {
			return append([]Token{{}}, doc.tokensOf(0, upTo.tokens+1)...)
		}
		return doc.tokensOf(head.tokens-1, upTo.tokens+1)
	}
	was, now := changed(old), changed(d)
	index := head.tokens
	for ; len(was) > 1 && len(now) > 1 && was[1] == now[1]; index++ {
		was, now = was[1:], now[1:]
	}
	for len(was) > 1 && len(now) > 1 && lastStep(was) == lastStep(now) {
		was, now = was[:len(was)-1], now[:len(now)-1]
	}
	return Delta{index, len(was) - 1, now[1:], now[0]}, nil
}

// lastStep returns the last token relative to the one before it.
func lastStep(tokens []Token) Token {
	before, last := tokens[len(tokens)-2], tokens[len(tokens)-1]
	if last.Line -= before.Line; last.Line == 0 {
		last.Character -= before.Character
	}
	return last
}
