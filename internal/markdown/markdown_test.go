package markdown

import "testing"

func TestTextStaysText(t *testing.T) {
	for _, c := range [][2]string{
		{Text("<script> ![a](b) *c* &amp;"), `\<script\> !\[a\](b) \*c\* \&amp;`},
		{Text("# a\r\n    - b\r1. c-d.\n```"), "\\# a\n\\- b\n1\\. c-d.\n\\`\\`\\`"},
		{Code("<b>"), "`<b>`"},
		{Code("`a``\n\n<b>"), "``` `a``  <b> ```"},
		{Block("gzl", "```\n<b>\n"), "````gzl\n```\n<b>\n````"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
