package highlight

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"gzl/parser"
)

func TestOffsetsArePrintedAsFmtDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var got, want strings.Builder
	w := NewSpanList(&got, []parser.Style{{}, {Type: "string"}})
	for offset := int64(0); offset < 1<<61; offset = 2*offset + 5000 {
		b := &parser.Batch{Offset: offset}
		for at := uint32(0); at < 5000; at += 40 {
			span := parser.Span{Start: at + random.Uint32N(20), End: at + 20 + random.Uint32N(20), Style: 1}
			b.Spans = append(b.Spans, span)
			fmt.Fprintf(&want, "%d\t%d\tstring\n", offset+int64(span.Start), offset+int64(span.End))
		}
		if err := w.Batch(b); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil || got.String() != want.String() {
		t.Fatalf("got %v and\n%s", err, got.String())
	}
}

func TestSnippetsOfAnyLengthFitAnyBuffer(t *testing.T) {
	for length := range 2 * headBytes {
		text := strings.Repeat("abcdefg", length)[:length]
		for room := range 2 * headBytes {
			buffer := append(make([]byte, 0, 1+room), 'x')
			if got := string(newSnippet(text).appendTo(buffer)); got != "x"+text {
				t.Fatalf("with room for %d bytes, %q became %q", room, text, got)
			}
		}
	}
}
