package agreement

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"slices"
	"testing"

	"gzl/parser"
)

// TestRealFiles checks that each valid file parses, and that its strings,
// comments, numbers and keywords lie where the language's own tokenizer finds them.
func TestRealFiles(t *testing.T) {
	eachLanguage(t, func(t *testing.T, tr trial) {
		var got tally
		for src := range tr.sources(t) {
			got.Valid = append(got.Valid, src.path)
			kinds, err := kindsOf(tr.grammar, src.text)
			if fault := (*parser.Error)(nil); errors.As(err, &fault) {
				t.Errorf("%s:%s: %s", src.path, lineAt(src.text, int(fault.Start)), fault.Message)
				continue
			} else if err != nil {
				t.Fatal(err)
			}
			got.Parsed++
			wrong := disagreements(src, kinds)
			if len(wrong) > 0 {
				t.Errorf("%s:%s: not coloured as %s (%d such tokens)", src.path, lineAt(src.text, wrong[0].Start), wrong[0].Kind, len(wrong))
			}
			got.Tokens += len(src.tokens)
			got.Agreed += len(src.tokens) - len(wrong)
		}
		got.report(t)
	})
}

var reportFile = flag.String("report", "", "a `file` for the tally of one language, as JSON; bench reads it")

// A tally counts what agrees in real files. For Markdown its tokens are bytes.
type tally struct {
	Valid                  []string
	Parsed, Tokens, Agreed int
}

func (got tally) report(t *testing.T) {
	t.Logf("%d of %d valid files parse; %d of %d tokens agree", got.Parsed, len(got.Valid), got.Agreed, got.Tokens)
	if got.Tokens == 0 {
		t.Error("the oracle gave no token")
	}
	if *reportFile != "" {
		data, _ := json.Marshal(got) // strings and numbers always encode
		if err := os.WriteFile(*reportFile, data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// kindsOf gives each byte the kind of token that its colour stands for.
func kindsOf(g *parser.Grammar, text []byte) ([]string, error) {
	kinds := make([]string, len(text))
	for i := range kinds {
		kinds[i] = "other"
	}
	return kinds, g.Run(text, parser.Spans, parser.Options{}, func(b *parser.Batch) error {
		styles := g.Styles() // a guest adds its own when it is first met
		for _, span := range b.Spans {
			kind := kindOfStyle(styles[span.Style].Type, styles[span.Style].Modifiers)
			for i := span.Start; i < span.End; i++ {
				kinds[b.Offset+int64(i)] = kind
			}
		}
		return nil
	})
}

// A modifier, or a built-in such as `int` or `this`, is a keyword to some tokenizers and a name to others, so it is contextual.
// The tags of a documentation comment are part of the comment.
func kindOfStyle(name string, modifiers []string) string {
	if slices.Contains(modifiers, "documentation") && name != "string" {
		return "comment"
	}
	if slices.Contains(modifiers, "defaultLibrary") {
		return "contextual"
	}
	switch name {
	case "string", "comment", "number", "regexp", "keyword", "tag", "attribute":
		return name
	case "escape":
		return "string"
	case "modifier":
		return "contextual"
	}
	return "other"
}

// agree compares the kind of a colour with that of the reference's token. Only the references for markup tell tags, attributes and text apart.
func agree(a, b string) bool {
	switch {
	case b == "tag" || b == "attribute":
		return a == b
	case b == "text":
		return a == "other"
	case a == "tag" || a == "attribute":
		a = "other"
	}
	isWord := func(kind string) bool { return kind == "keyword" || kind == "other" }
	return a == b || b == "name" && a != "comment" || a == "contextual" && isWord(b) || b == "contextual" && isWord(a)
}

func disagreements(src source, kinds []string) (wrong []token) {
	for _, tok := range src.tokens {
		for i := tok.Start; i < tok.End; i++ {
			if tok.Kind == "regexp" && i > tok.Start && i < tok.End-1 {
				continue // its parts have colours of their own
			}
			if !agree(kinds[i], tok.Kind) && src.text[i] != '\r' {
				wrong = append(wrong, tok)
				break
			}
		}
	}
	return wrong
}
