package diag

import (
	"strings"
	"testing"
)

func spanOf(text, part string) Span {
	start := strings.Index(text, part)
	return Span{&File{Path: "g.gzl", Text: text}, start, start + len(part)}
}

func TestPosition(t *testing.T) {
	for text, want := range map[string]string{
		"x": "g.gzl:1:1", "\uFEFFx": "g.gzl:1:1", "é\t日x": "g.gzl:1:4",
		"a\nx": "g.gzl:2:1", "a\r\n x": "g.gzl:2:2", "a\r\r\n\nx": "g.gzl:4:1",
	} {
		if got := spanOf(text, "x").String(); got != want {
			t.Errorf("x in %q is at %s, want %s", text, got, want)
		}
	}
}

func TestRender(t *testing.T) {
	text := "a -> b;\r\n\ts -> \"日\x1b\" oops\r\n;"
	span := spanOf(text, "oops\r\n;")
	got := Renderer{}.Render(Diagnostic{
		Code: Undefined, Span: span, Message: "no \x1b", Notes: []string{"one\ntwo"}, Help: "mend it",
		Related: []Related{{Span{span.File, 5, 5}, "see"}},
	})
	want := `g.gzl:2:12: error[undefined]: no ␛
  2 |     s -> "日␛" oops
    |                ^^^^
  one
    two
  g.gzl:1:6: see
  1 | a -> b;
    |      ^
  help: mend it
`
	if got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestRenderClipsLongLines(t *testing.T) {
	side := strings.Repeat("日", 10000)
	got := Renderer{}.Render(Diagnostic{Code: Unused, Span: spanOf(side+" x "+side, "x")})
	if len(got) > 500 || strings.Contains(got, "\uFFFD") || !strings.Contains(got, "日 x 日") {
		t.Errorf("got:\n%s", got)
	}
}
