package agreement

import (
	"errors"
	"slices"
	"testing"

	"gzl/parser"
)

// TestRealFiles checks that each valid file parses, and that its strings,
// comments, numbers and keywords lie where the language's own tokenizer finds them.
func TestRealFiles(t *testing.T) {
	eachLanguage(t, func(t *testing.T, tr trial) {
		var files, parsed, tokens, agreed int
		for src := range tr.sources(t) {
			files++
			kinds, err := kindsOf(tr.grammar, src.text)
			if fault := (*parser.Error)(nil); errors.As(err, &fault) {
				t.Errorf("%s:%s: %s", src.path, lineAt(src.text, int(fault.Start)), fault.Message)
				continue
			} else if err != nil {
				t.Fatal(err)
			}
			parsed++
			wrong := disagreements(src, kinds)
			if len(wrong) > 0 {
				t.Errorf("%s:%s: not coloured as %s (%d such tokens)", src.path, lineAt(src.text, wrong[0].Start), wrong[0].Kind, len(wrong))
			}
			tokens += len(src.tokens)
			agreed += len(src.tokens) - len(wrong)
		}
		if files == 0 {
			t.Error("the oracle accepts no file")
		}
		t.Logf("%d of %d valid files parse; %d of %d tokens agree", parsed, files, agreed, tokens)
	})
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
