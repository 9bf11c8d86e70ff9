package highlight

import (
	"html"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gzl/internal/visible"
	"gzl/parser"
)

var writerStyles = []parser.Style{{}, {Type: "keyword"}, {Type: "function", Modifiers: []string{"declaration"}}}

func terminalTheme() Theme {
	theme, _ := BuiltinTheme("terminal")
	return theme
}

var writerFormats = map[string]func(io.Writer) Writer{
	"ansi":   func(to io.Writer) Writer { return NewANSI(to, writerStyles, terminalTheme()) },
	"plain":  func(to io.Writer) Writer { return NewANSI(to, writerStyles, nil) },
	"html":   func(to io.Writer) Writer { return NewHTML(to, writerStyles) },
	"tokens": func(to io.Writer) Writer { return NewSpanList(to, writerStyles) },
}

func writeBatches(t *testing.T, format string, batches ...*parser.Batch) string {
	t.Helper()
	var out strings.Builder
	w := writerFormats[format](&out)
	for _, b := range batches {
		if err := w.Batch(b); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestWriterFormats(t *testing.T) {
	first := &parser.Batch{Text: []byte("\uFEFFa\r\nb <"), Spans: []parser.Span{{Start: 3, End: 7, Style: 1}}}
	second := &parser.Batch{Offset: 9, Text: []byte("f\x1b\r\n"), Spans: []parser.Span{{Start: 0, End: 3, Style: 2}}}
	for format, want := range map[string]string{
		"ansi":   "\x1b[35ma\x1b[0m\r\n\x1b[35mb\x1b[0m <\x1b[1;34mf␛\x1b[0m\r\n",
		"plain":  "a\r\nb <f␛\r\n",
		"tokens": "3\t7\tkeyword\n9\t12\tfunction.declaration\n",
		"html": `<pre class="gzl"><code><span class="keyword">a</span>` + "\r\n" +
			`<span class="keyword">b</span> &lt;<span class="function declaration">f␛</span>` + "\r\n</code></pre>\n",
	} {
		if got := writeBatches(t, format, first, second); got != want {
			t.Errorf("%s: got %q, want %q", format, got, want)
		}
	}
}

func TestMarkupKeepsTextHoweverItIsCut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{"a", " ", "\r", "\n", "\r\n", "é", "日", "😀", "\x1b[1m", "\u009b", "\x9b", "\xe6", "<b>", "&amp;"}
	colors, tags := regexp.MustCompile("\x1b\\[[0-9;]*m"), regexp.MustCompile("<[^>]*>")
	for range 3000 {
		var text string
		for range random.IntN(12) {
			text += parts[random.IntN(len(parts))]
		}
		var batches []*parser.Batch
		for at := 0; at < len(text); {
			size := random.IntN(min(6, len(text)-at) + 1)
			b := &parser.Batch{Offset: int64(at), Text: []byte(text[at : at+size])}
			if size > 0 {
				start := random.IntN(size)
				b.Spans = []parser.Span{{Start: uint32(start), End: uint32(start + 1 + random.IntN(size-start)), Style: 1}}
			}
			batches, at = append(batches, b), at+size
		}
		want := visible.String(strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text))
		if got := colors.ReplaceAllString(writeBatches(t, "ansi", batches...), ""); got != want {
			t.Fatalf("ANSI of %q holds %q, want %q", text, got, want)
		}
		if got := html.UnescapeString(tags.ReplaceAllString(writeBatches(t, "html", batches...), "")); got != want+"\n" {
			t.Fatalf("HTML of %q holds %q, want %q", text, got, want)
		}
	}
}

func TestAWriterIsNotSwayedByEarlierOnes(t *testing.T) {
	styles, theme := slices.Clone(writerStyles), terminalTheme()
	write := func() string {
		var out strings.Builder
		w := NewANSI(&out, styles, theme)
		if w.Batch(&parser.Batch{Text: []byte("a"), Spans: []parser.Span{{End: 1, Style: 1}}}) != nil || w.Close() != nil {
			t.Fatal("writing failed")
		}
		return out.String()
	}
	first := write()
	theme["keyword"] = theme["string"]
	second := write()
	styles[1].Type = "comment"
	if third := write(); first == second || second == third {
		t.Errorf("with a changed theme, and then a changed style: %q, %q, %q", first, second, third)
	}
}

func TestWritersDoNotAllocate(t *testing.T) {
	b := &parser.Batch{Text: []byte(strings.Repeat("if é<\n", 20000))}
	for at := uint32(0); int(at) < len(b.Text); at += 7 {
		b.Spans = append(b.Spans, parser.Span{Start: at, End: at + 2, Style: 1})
	}
	for format, newWriter := range writerFormats {
		w := newWriter(io.Discard)
		if n := testing.AllocsPerRun(5, func() { _ = w.Batch(b) }); n > 0 {
			t.Errorf("%s: %v allocations a batch", format, n)
		}
	}
}

func TestThemes(t *testing.T) {
	for _, name := range ThemeNames() {
		if theme, ok := BuiltinTheme(name); !ok || theme["keyword"].ansi() == "" {
			t.Errorf("%s does not colour keywords", name)
		}
	}
	theme, err := ParseTheme([]byte(`{"function": "italic red", "function.declaration": "bold #0102ff"}`))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := theme.look(writerStyles[2]).ansi(), "\x1b[1;3;38;2;1;2;255m"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	want := ".gzl .function{font-style:italic;color:red}\n.gzl .function.declaration{font-weight:bold;color:#0102ff}\n"
	if got := theme.CSS(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, bad := range []string{`{"keyword": "#12"}`, `{"</style>": "red"}`, `{"keyword": "red}"}`, `[]`} {
		if _, err := ParseTheme([]byte(bad)); err == nil {
			t.Errorf("%s is accepted", bad)
		}
	}
}
