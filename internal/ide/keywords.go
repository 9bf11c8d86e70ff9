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
	"gzl/internal/runtime/output"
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
// Those of an embedded language follow its host's.
func Keywords(ctx context.Context, g *parser.Grammar, text pieces.Text, parsed pieces.Checkpoints, offset int) []Keyword {
	host := (*engine.Grammar)(g)
	list := ownKeywords(host, text, offset, func(start int) *engine.Probe {
		probe, _ := parsed.Probe(ctx, start)
		return probe
	})
	if !embedsLanguage(host) {
		return list
	}
	around, from := parsed.Around(max(offset-1, 0))
	for _, k := range guestKeywords(ctx, host, text.Slice(around.Start, around.End), from, offset-around.Start, 1) {
		if k.Start += around.Start; !slices.Contains(list, k) {
			list = append(list, k)
		}
	}
	return list
}

// embedsLanguage leaves out the guests that are files of the grammar, which mostly pick its comments and strings apart.
func embedsLanguage(g *engine.Grammar) bool {
	return slices.ContainsFunc(g.Table().Embeds, func(e table.Embed) bool { return e.Guest == table.None && e.Branch == table.None })
}

// guestKeywords returns those of the embedded language whose text holds an offset, or else ends there.
func guestKeywords(ctx context.Context, host *engine.Grammar, text []byte, from *engine.Checkpoint, offset, depth int) []Keyword {
	opts := engine.Options{Context: ctx}
	guest, excerpt, within := host.GuestAt(opts, text, offset, from)
	if guest == nil && offset > 0 {
		guest, excerpt, within = host.GuestAt(opts, text, offset-1, from)
		within++
	}
	if guest == nil || slices.Contains(host.Table().Guests, guest.Table()) {
		return nil
	}
	begin := guest.Begin(output.Events)
	list := ownKeywords(guest, pieces.Bytes(excerpt.Text), within, func(start int) *engine.Probe { return begin.Probe(ctx, excerpt.Text, start) })
	if depth < engine.MaxGuestDepth && embedsLanguage(guest) {
		list = append(list, guestKeywords(ctx, guest, excerpt.Text, begin, within, depth+1)...)
	}
	// What has been typed of a keyword may lie in an earlier piece of the guest's text, and cannot then be replaced.
	list = slices.DeleteFunc(list, func(k Keyword) bool {
		return k.Start < within && excerpt.HostStart(k.Start) != offset-(within-k.Start)
	})
	for i := range list {
		list[i].Start += offset - within
	}
	return list
}

func ownKeywords(g *engine.Grammar, text pieces.Text, offset int, probeAt func(int) *engine.Probe) (list []Keyword) {
	tokens, before := g.Table().Tokens, text.Slice(offset-maxWordBytes, offset)
	word, probes := WordAt(text, offset).Start, map[int]*engine.Probe{}
	takes := func(start int, id table.TokenID) bool {
		if _, made := probes[start]; !made {
			probes[start] = probeAt(start)
		}
		return probes[start] != nil && probes[start].Takes("", id)
	}
	for id := range table.TokenID(len(tokens)) {
		t := &tokens[id]
		if !isKeyword(t) {
			continue
		}
		start := offset - typedLength(before, offset-word, t.Text)
		if start == word || !takes(start, id) {
			start = word
			if !takes(start, id) {
				continue
			}
		}
		probe, typed := probes[start], before[len(before)-(offset-start):]
		phrase := spell(t, typed)
		for range maxPhrase - 1 {
			next, ok := probe.Only(phrase + " ")
			if !ok || !isKeyword(&tokens[next]) || !probe.Takes(phrase+" ", next) {
				break
			}
			phrase += " " + spell(&tokens[next], typed)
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

// maxWordBytes is how far a word is followed on each side of an offset.
const maxWordBytes = 256

// WordAt returns the letters, digits and underscores around an offset.
func WordAt(text pieces.Text, offset int) Range {
	before, after := text.Slice(offset-maxWordBytes, offset), text.Slice(offset, offset+maxWordBytes)
	return Range{
		Start: offset - len(before) + len(bytes.TrimRightFunc(before, isInWord)),
		End:   offset + len(after) - len(bytes.TrimLeftFunc(after, isInWord)),
	}
}

func isInWord(r rune) bool { return isWord(r) || r == '_' || unicode.IsMark(r) }

// typedLength returns how much of a keyword a text ends with: its last word, or more if the keyword has signs, as @font-face does.
func typedLength(text []byte, word int, keyword string) int {
	first, _ := utf8.DecodeRuneInString(keyword)
	for n := min(len(text), len(keyword)); n > word; n-- {
		before, typed := text[:len(text)-n], text[len(text)-n:]
		previous, _ := utf8.DecodeLastRune(before)
		if utf8.Valid(typed) && strings.EqualFold(string(typed), keyword[:n]) && (!isInWord(first) || !isInWord(previous)) {
			return n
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
