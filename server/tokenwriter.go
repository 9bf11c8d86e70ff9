package server

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"gzl/highlight"
	"gzl/internal/analysis/grammar"
	"gzl/internal/lists"
	"gzl/parser"
)

// tokenTypes returns those of the legend. Its modifiers are the notation's.
func tokenTypes() []string {
	return lists.Filter(grammar.HighlightTypes, func(name string) bool { return name != "none" })
}

// encodeStyle returns a style in the legend's numbers, each followed by a comma.
func encodeStyle(style parser.Style) string {
	types := tokenTypes()
	kind := slices.Index(types, style.Type)
	if kind < 0 { // only a .gzc file from elsewhere has such a type
		kind = slices.Index(types, "variable")
	}
	modifiers := 0
	for _, name := range style.Modifiers {
		if bit := slices.Index(grammar.HighlightModifiers, name); bit >= 0 {
			modifiers |= 1 << bit
		}
	}
	return fmt.Sprintf("%d,%d,", kind, modifiers)
}

// usualTokenBytes is a little over the mean length of a token in JSON.
const usualTokenBytes = 12

// A tokenWriter writes the members of an answer in JSON. A megabyte of text
// has a million numbers, so they skip the general encoder.
type tokenWriter struct {
	out     rawJSON
	palette func() []parser.Style
	text    positions
	names   recolouring
	styles  []string // by parser.StyleID; each is encoded when it is first met
}

func (w *tokenWriter) writeAll(ctx context.Context, text *highlight.Document) error {
	count, runs, err := text.AllTokens(ctx)
	if err != nil {
		return err
	}
	w.out = slices.Grow(w.out, usualTokenBytes*count)
	w.writeData(highlight.Token{}, runs)
	return nil
}

func (w *tokenWriter) writeDelta(ctx context.Context, text *highlight.Document, old colouring) error {
	delta, err := text.Since(ctx, old.text)
	if err != nil {
		return err
	}
	delta = w.names.widen(text, delta, old.names)
	w.out = append(w.out, `"edits":[`...)
	if delta.Delete > 0 || len(delta.Insert) > 0 {
		w.out = fmt.Appendf(w.out, `{"start":%d,"deleteCount":%d,`, tokenWidth*delta.Index, tokenWidth*delta.Delete)
		w.writeData(delta.Before, oneRun(delta.Insert))
		w.out = append(w.out, '}')
	}
	w.out = append(w.out, ']')
	return nil
}

func oneRun(tokens []highlight.Token) iter.Seq[[]highlight.Token] {
	return slices.Values([][]highlight.Token{tokens})
}

// writeData writes an array that gives each token's position relative to the one before it.
func (w *tokenWriter) writeData(before highlight.Token, runs iter.Seq[[]highlight.Token]) {
	w.out = append(w.out, `"data":[`...)
	for tokens := range runs {
		w.names.apply(tokens)
		before = w.writeRun(before, tokens)
	}
	w.out = append(bytes.TrimSuffix(w.out, []byte(",")), ']')
}

func (w *tokenWriter) writeRun(before highlight.Token, tokens []highlight.Token) highlight.Token {
	out := slices.Grow(w.out, usualTokenBytes*len(tokens))
	for _, t := range tokens {
		if w.text.joins != nil {
			at := w.text.toClient(highlight.Position{Line: t.Line, Character: t.Character})
			t.Line, t.Character = at.Line, at.Character
		}
		character := t.Character
		if t.Line == before.Line {
			character -= before.Character
		}
		for _, n := range [...]int{t.Line - before.Line, character, t.Length} {
			switch {
			case n < 10:
				out = append(out, '0'+byte(n), ',')
			case n < 100:
				out = append(out, '0'+byte(n/10), '0'+byte(n%10), ',')
			default:
				out = append(strconv.AppendInt(out, int64(n), 10), ',')
			}
		}
		if int(t.Style) >= len(w.styles) || w.styles[t.Style] == "" {
			w.addStyle(t.Style)
		}
		out, before = append(out, w.styles[t.Style]...), t
	}
	w.out = out
	return before
}

func (w *tokenWriter) addStyle(id parser.StyleID) {
	all := w.palette()
	w.styles = append(w.styles, make([]string, len(all)-len(w.styles))...)
	w.styles[id] = encodeStyle(all[id])
}
