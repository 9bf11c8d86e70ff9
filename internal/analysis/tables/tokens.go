package tables

import (
	"regexp/syntax"
	"sync"

	"gzl/internal/analysis/grammar"
	"gzl/internal/table"
)

var lineEnd = sync.OnceValue(func() *syntax.Regexp {
	re, _ := syntax.Parse(`\r\n?|\n`, syntax.Perl) // a constant, and valid
	return re
})

func (b *builder) addTokens() {
	b.out.Word = b.patterns.Pattern(b.g.WordToken().Regex)
	for _, t := range b.g.Tokens {
		b.out.Tokens = append(b.out.Tokens, b.token(t))
	}
	for _, group := range b.g.Competitors {
		b.out.Competitors = append(b.out.Competitors, convert[table.TokenID](group))
	}
}

func (b *builder) token(t *grammar.Token) table.Token {
	out := table.Token{
		Display: t.Display, Text: t.Text, Fold: t.Fold || t.FoldRecall, Lazy: t.Lazy, Word: t.IsWord() && !b.g.WordsTouch,
		Pattern: b.patterns.Pattern(t.Regex), NotBefore: b.patterns.Pattern(t.NotBefore), NotAfter: t.NotAfter,
		Reserved: convert[table.TokenID](t.Reserved), Beats: convert[table.TokenID](t.Beats), Ties: convert[table.TokenID](t.Ties),
		Default: b.defaultFor(t.Name), Ends: b.name(t.Ends), Layout: t.Layout,
	}
	if t.ID == grammar.EOL {
		out.Pattern = b.patterns.Pattern(lineEnd())
	}
	if t.IsWord() && out.Default == 0 {
		out.Default = b.style("keyword", nil)
	}
	switch {
	case t.Delimiter != nil:
		d := t.Delimiter
		out.Capture = b.patterns.Capture(b.name(d.Name), t.Regex)
		out.Recall = b.patterns.Recall(b.name(d.Name), d.Before, d.After)
	case t.Capture != "":
		out.Capture = b.patterns.Capture(b.name(t.Capture), t.Regex)
	case t.Recall != "":
		out.Recall = b.patterns.RecallAt(b.name(t.Recall), t.Regex)
	}
	if in := t.Insert; in != nil {
		out.InsertAfter = convert[table.TokenID](in.After)
		out.InsertBefore = convert[table.TokenID](in.Before)
		out.InsertFor = convert[table.TokenID](in.For)
		out.InsertAtBreak = in.AtBreak
	}
	return out
}
