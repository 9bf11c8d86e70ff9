package server

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"go.lsp.dev/protocol"

	"gzl/highlight"
	"gzl/internal/analysis/grammar"
	"gzl/parser"
)

func init() {
	handle(protocol.MethodTextDocumentSemanticTokensFull, fullTokens, grammarFile, sampleFile)
	handle(protocol.MethodTextDocumentSemanticTokensFullDelta, deltaTokens, grammarFile, sampleFile)
	handle(protocol.MethodTextDocumentSemanticTokensRange, rangeTokens, grammarFile, sampleFile)
}

// The legend.
var (
	tokenTypes     = slices.DeleteFunc(slices.Clone(grammar.HighlightTypes), func(name string) bool { return name == "none" })
	tokenModifiers = grammar.HighlightModifiers
)

// tokenWidth is how many integers LSP gives a token.
const tokenWidth = 5

// A tokenStyle is a style in the legend's numbers, each followed by a comma.
type tokenStyle string

func tokenStyles(styles []parser.Style) []tokenStyle {
	list := make([]tokenStyle, len(styles))
	for i, style := range styles {
		kind := slices.Index(tokenTypes, style.Type)
		if kind < 0 { // only a .gzc file from elsewhere has such a type
			kind = slices.Index(tokenTypes, "variable")
		}
		modifiers := 0
		for _, name := range style.Modifiers {
			if bit := slices.Index(tokenModifiers, name); bit >= 0 {
				modifiers |= 1 << bit
			}
		}
		list[i] = tokenStyle(fmt.Sprintf("%d,%d,", kind, modifiers))
	}
	return list
}

// usualTokenBytes is a little over the mean length of a token in JSON.
const usualTokenBytes = 12

// appendTokens appends a JSON array that gives each token's position relative to
// the one before it. A megabyte of text has a million numbers, so they skip the general encoder.
func (l *language) appendTokens(out rawJSON, before highlight.Token, runs iter.Seq[[]highlight.Token]) rawJSON {
	out = append(out, '[')
	for tokens := range runs {
		out, before = l.appendRun(out, before, tokens)
	}
	return append(bytes.TrimSuffix(out, []byte(",")), ']')
}

func (l *language) appendRun(out rawJSON, before highlight.Token, tokens []highlight.Token) (rawJSON, highlight.Token) {
	out = slices.Grow(out, usualTokenBytes*len(tokens))
	for _, t := range tokens {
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
		out, before = append(out, l.styles[t.Style]...), t
	}
	return out, before
}

func oneRun(tokens []highlight.Token) iter.Seq[[]highlight.Token] {
	return slices.Values([][]highlight.Token{tokens})
}

// A tokenResult is what the client was sent. It is kept as a snapshot, which
// shares nearly everything with the document, and not as an array.
type tokenResult struct {
	id        string
	text      *highlight.Document
	lang      *language
	refreshes int
}

// keptResults lets a client that dropped a few answers, having cancelled them
// too late, still get a delta.
const keptResults = 8

func fullTokens(ctx context.Context, snap *snapshot, _ *protocol.SemanticTokensParams) (any, error) {
	lang, err := snap.language(ctx)
	if lang == nil {
		return nil, err
	}
	var runs iter.Seq[[]highlight.Token]
	count, err := parseWhole(ctx, snap, func() (count int, err error) {
		count, runs, err = snap.text.AllTokens(ctx)
		return count, err
	})
	if err != nil {
		return nil, err
	}
	out := fmt.Appendf(make([]byte, 0, usualTokenBytes*count), `{"resultId":%q,"data":`, snap.keepResult())
	return append(lang.appendTokens(out, highlight.Token{}, runs), '}'), nil
}

func deltaTokens(ctx context.Context, snap *snapshot, params *protocol.SemanticTokensDeltaParams) (any, error) {
	lang, err := snap.language(ctx)
	if lang == nil {
		return nil, err
	}
	old := snap.previousResult(params.PreviousResultID)
	if old == nil {
		return fullTokens(ctx, snap, nil)
	}
	delta, err := parseWhole(ctx, snap, func() (highlight.Delta, error) { return snap.text.Since(ctx, old) })
	if err != nil {
		return nil, err
	}
	out := rawJSON(fmt.Appendf(nil, `{"resultId":%q,"edits":[`, snap.keepResult()))
	if delta.Delete > 0 || len(delta.Insert) > 0 {
		out = fmt.Appendf(out, `{"start":%d,"deleteCount":%d,"data":`, tokenWidth*delta.Index, tokenWidth*delta.Delete)
		out = append(lang.appendTokens(out, delta.Before, oneRun(delta.Insert)), '}')
	}
	return append(out, "]}"...), nil
}

func rangeTokens(ctx context.Context, snap *snapshot, params *protocol.SemanticTokensRangeParams) (any, error) {
	lang, err := snap.language(ctx)
	if lang == nil {
		return nil, err
	}
	start, end := snap.offsets(params.Range)
	defer snap.shareWork()
	tokens, err := snap.text.Tokens(ctx, start, end)
	if err != nil {
		return nil, err
	}
	return append(lang.appendTokens(rawJSON(`{"data":`), highlight.Token{}, oneRun(tokens)), '}'), nil
}

// keepResult records that the client now has the snapshot's tokens, and returns their id.
func (snap *snapshot) keepResult() string {
	s, doc := snap.s, snap.doc
	return locked(s, func() string {
		id := s.nextSerial()
		doc.results = append(doc.results, tokenResult{id, snap.text.Snapshot(), snap.lang, snap.refreshes})
		doc.results = slices.Delete(doc.results, 0, max(len(doc.results)-keptResults, 0))
		return id
	})
}

// previousResult returns the text of an earlier result, or nil if a delta will not do.
func (snap *snapshot) previousResult(id string) *highlight.Document {
	doc := snap.doc
	return locked(snap.s, func() *highlight.Document {
		i := slices.IndexFunc(doc.results, func(r tokenResult) bool { return r.id == id })
		if i < 0 || doc.results[i].lang != snap.lang || doc.results[i].refreshes != snap.refreshes {
			return nil
		}
		doc.results = slices.Delete(doc.results, 0, i)
		return doc.results[0].text.Snapshot()
	})
}

// refreshTokens tells the client to ask for all tokens again. Neovim would apply a
// delta that follows to its last range and lose the rest, so no earlier result
// may be the base of one.
func (s *session) refreshTokens() {
	const method = protocol.MethodWorkspaceSemanticTokensRefresh
	if !s.client.refresh[method] {
		return
	}
	s.tasks.schedule(method, 0, func() {
		s.update(func() { s.refreshes++ })
		s.call(method, nil)
	})
}
