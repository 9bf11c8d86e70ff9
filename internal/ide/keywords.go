package ide

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gzl/internal/pieces"
	"gzl/internal/runtime/engine"
	"gzl/internal/table"
	"gzl/parser"
)

// A Keyword is a literal with a letter in it that can come next, with the words that must follow it.
type Keyword struct {
	Text  string
	Start int // of what has been typed of it
}

// maxPhrase is the most keywords in one completion. A grammar may have a phrase without end.
const maxPhrase = 8

// Keywords returns those that can stand in place of the word that ends at an offset, in the grammar's order.
func Keywords(ctx context.Context, g *parser.Grammar, text []byte, parsed pieces.Checkpoints, offset int) (list []Keyword) {
	tokens := (*engine.Grammar)(g).Table().Tokens
	word := WordAt(text, offset).Start
	probes := map[int]*engine.Probe{}
	for id := range tokens {
		t := &tokens[id]
		if !isKeyword(t) {
			continue
		}
		start := typedFrom(text[:offset], word, t.Text)
		probe, made := probes[start]
		if !made {
			from, at := parsed.CheckpointBefore(start)
			probe = from.Probe(ctx, text[at:], start-at)
			probes[start] = probe
		}
		if probe == nil || !probe.Takes(table.TokenID(id)) {
			continue
		}
		phrase := spell(t, text[start:offset])
		for range maxPhrase - 1 {
			next, ok := probe.Only(phrase + " ")
			if !ok || !isKeyword(&tokens[next]) {
				break
			}
			phrase += " " + spell(&tokens[next], text[start:offset])
		}
		if found := (Keyword{phrase, start}); !slices.Contains(list, found) {
			list = append(list, found)
		}
	}
	return list
}

// isKeyword leaves out escapes, such as \n.
func isKeyword(t *table.Token) bool {
	return strings.ContainsFunc(t.Text, unicode.IsLetter) && t.Text[0] != '\\'
}

// WordAt returns the letters, digits and underscores around an offset.
func WordAt(text []byte, offset int) Range {
	return Range{Start: len(bytes.TrimRightFunc(text[:offset], isInWord)), End: len(text) - len(bytes.TrimLeftFunc(text[offset:], isInWord))}
}

func isInWord(r rune) bool { return isWord(r) || r == '_' || unicode.IsMark(r) }

// typedFrom returns where a keyword would start: at the last word of a text, or earlier if it has signs, as @font-face does.
func typedFrom(text []byte, word int, keyword string) int {
	for start := max(len(text)-len(keyword), 0); start < word; start++ {
		first, _ := utf8.DecodeRuneInString(keyword)
		previous, _ := utf8.DecodeLastRune(text[:start])
		if strings.EqualFold(string(text[start:]), keyword[:len(text)-start]) && (!isInWord(first) || !isInWord(previous)) {
			return start
		}
	}
	return word
}

// spell writes a keyword that ignores case as the user has begun to.
func spell(t *table.Token, typed []byte) string {
	switch {
	case !t.Fold:
	case bytes.ContainsFunc(typed, unicode.IsLower):
		return strings.ToLower(t.Text)
	case bytes.ContainsFunc(typed, unicode.IsUpper):
		return strings.ToUpper(t.Text)
	}
	return t.Text
}
