package agreement

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"gzl/parser"
)

var xmlLanguage = language{
	name:       "xml",
	extensions: []string{".xml", ".svg", ".xsd", ".xsl", ".xhtml", ".plist", ".csproj"},
	start:      func(*testing.T) oracle { return judgeXML },
	closer:     ">",
}

func init() { register(xmlLanguage) }

// judgeXML adds to encoding/xml a check that it leaves to its caller: one root, with no text beside it.
func judgeXML(text []byte, _ bool) (v verdict) {
	body := bytes.TrimPrefix(text, []byte("\ufeff"))
	decoder := xml.NewDecoder(bytes.NewReader(body))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	offset := func() int { return len(text) - len(body) + int(decoder.InputOffset()) }
	depth, roots := 0, 0
	for {
		start := offset()
		next, err := decoder.Token()
		if errors.Is(err, io.EOF) && roots == 1 {
			return v
		} else if err != nil {
			return verdict{Error: err.Error()}
		}
		end := offset()
		switch next := next.(type) {
		case xml.StartElement:
			if depth == 0 {
				roots++
			}
			depth++
			v.Tokens = append(v.Tokens, tagTokens(text, start, end)...)
		case xml.EndElement:
			depth--
			v.Tokens = append(v.Tokens, tagTokens(text, start, end)...)
		case xml.Comment:
			v.Tokens = append(v.Tokens, token{start, end, "comment"})
		case xml.CharData:
			if depth == 0 && len(bytes.TrimSpace(next)) > 0 {
				return verdict{Error: "text outside the root"}
			}
			if text[start] != '<' { // a CDATA section is coloured
				v.Tokens = append(v.Tokens, textTokens(text, start, end)...)
			}
		}
	}
}

// The references for markup say where a tag or a text lies, but not where its parts do.
var (
	tagPart   = regexp.MustCompile(`</?([^\s/>]+)|([^\s/>=]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]+))?|(>)`)
	tagKinds  = []string{"tag", "attribute", "string", "other"}
	plainText = regexp.MustCompile(`&[#\w.:-]+;|([^\s&][^&\r\n]*)`)
)

func tagTokens(text []byte, start, end int) []token {
	return groupTokens(tagPart, tagKinds, text, start, end)
}

func textTokens(text []byte, start, end int) []token {
	return groupTokens(plainText, []string{"text"}, text, start, end)
}

// groupTokens makes a token of each group that a pattern matches in a stretch of text.
func groupTokens(pattern *regexp.Regexp, kinds []string, text []byte, start, end int) (tokens []token) {
	for _, match := range pattern.FindAllSubmatchIndex(text[start:end], -1) {
		for i, kind := range kinds {
			if from, to := match[2*i+2], match[2*i+3]; from >= 0 {
				tokens = append(tokens, token{start + from, start + to, kind})
			}
		}
	}
	return tokens
}

// TestDeletedEndTags deletes end tags of XML, one at a time. Each loss must be reported.
func TestDeletedEndTags(t *testing.T) {
	const triesPerFile = 3
	tr, random, total := trial{xmlLanguage, load(t, "xml"), judgeXML}, rand.New(rand.NewPCG(4, 4)), 0
	for src := range tr.sources(t) {
		names := slices.DeleteFunc(src.tokens, func(tok token) bool { return tok.Kind != "tag" || src.text[tok.Start-1] != '/' })
		for range min(triesPerFile, len(names)) {
			name := names[random.IntN(len(names))]
			tag := token{Start: name.Start - len("</"), End: name.End + bytes.IndexByte(src.text[name.End:], '>') + 1}
			total++
			if tr.grammar.Run(mutate(src.text, tag, tag, false), parser.Spans, parser.Options{}, nil) == nil {
				t.Errorf("accepted: %s:%s", src.path, lineAt(src.text, tag.Start))
			}
		}
	}
	if total == 0 {
		t.Error("no file has an end tag")
	}
	t.Logf("%d end tags were deleted", total)
}
