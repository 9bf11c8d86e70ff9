package agreement

import (
	"bytes"
	"testing"

	"golang.org/x/net/html"
)

func init() {
	register(language{
		name:       "html",
		extensions: []string{".html", ".htm"},
		start:      func(*testing.T) oracle { return judgeHTML },
		closer:     ">",
		tokensOnly: true,
	})
}

// judgeHTML refuses only a file that ends inside a tag. It gives no tokens for a script or a style sheet.
func judgeHTML(text []byte, _ bool) (v verdict) {
	body := bytes.TrimPrefix(text, []byte("\ufeff"))
	tokenizer := html.NewTokenizer(bytes.NewReader(body))
	end, inGuest := len(text)-len(body), false
	for {
		kind, start := tokenizer.Next(), end
		end += len(tokenizer.Raw())
		name, _ := tokenizer.TagName()
		switch kind {
		case html.ErrorToken:
			if start < len(text) {
				return verdict{Error: "the file ends inside a tag"}
			}
			return v
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			v.Tokens = append(v.Tokens, tagTokens(text, start, end)...)
		case html.CommentToken:
			v.Tokens = append(v.Tokens, token{start, end, "comment"})
		case html.TextToken:
			if !inGuest {
				v.Tokens = append(v.Tokens, textTokens(text, start, end)...)
			}
		}
		// The grammar reads these as a browser does in SVG, and with scripts turned off.
		if kind == html.SelfClosingTagToken || string(name) == "noscript" {
			tokenizer.NextIsNotRawText()
		}
		inGuest = kind == html.StartTagToken && (string(name) == "script" || string(name) == "style")
	}
}
