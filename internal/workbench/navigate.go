package workbench

import (
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/syntax"
)

// Definition returns where the name at offset is defined: a label, slot or level
// can have several places. On an @import it returns the start of that file.
func (v *View) Definition(offset int) []diag.Span {
	if s, ok := v.statementAt(offset).(*syntax.Import); ok && v.touches(s.Path.Span, offset) {
		for _, file := range v.grammar.Files {
			if file.Path == grammar.ImportPath(s) {
				return []diag.Span{{File: file}}
			}
		}
		return nil
	}
	var spans []diag.Span
	for _, m := range v.References(offset) {
		if m.Defines {
			spans = append(spans, m.Span)
		}
	}
	return spans
}

// References returns every mention of the name at offset, in this grammar and those linked, in order of place.
func (v *View) References(offset int) []grammar.Mention {
	if symbol, span := v.symbolAt(offset); symbol != nil {
		return v.mentionsOf(symbol, span)
	}
	// A file that is only a part can use a name that the files importing it define.
	if t := v.tokenAt(offset); t.Kind == syntax.Name {
		return v.mentionsOf(&grammar.Symbol{Name: t.Text}, t.Span)
	}
	return nil
}

// mentionsOf follows a symbol from one of its places. Two symbols that are
// mentioned at one place, in one grammar or in two, are the same name.
func (v *View) mentionsOf(symbol *grammar.Symbol, at diag.Span) []grammar.Mention {
	var candidates, found []grammar.Mention
	for _, g := range v.grammars() {
		for _, m := range g.Mentions {
			if m.Symbol.Name == symbol.Name {
				candidates = append(candidates, m)
			}
		}
	}
	symbols, places := map[*grammar.Symbol]bool{symbol: true}, map[place]bool{v.placeOf(at): true}
	for known := -1; known < len(found); {
		known = len(found)
		candidates = slices.DeleteFunc(candidates, func(m grammar.Mention) bool {
			linked := symbols[m.Symbol] || places[v.placeOf(m.Span)]
			if linked {
				symbols[m.Symbol], places[v.placeOf(m.Span)], found = true, true, append(found, m)
			}
			return linked
		})
	}
	slices.SortStableFunc(found, func(a, b grammar.Mention) int { return v.placeOf(a.Span).compare(v.placeOf(b.Span)) })
	return slices.CompactFunc(found, func(a, b grammar.Mention) bool { return v.placeOf(a.Span) == v.placeOf(b.Span) })
}

// Highlights returns the mentions in this file of the name at offset. On a
// literal they are the equal literals, and have no Symbol.
func (v *View) Highlights(offset int) []grammar.Mention {
	at := v.tokenAt(offset)
	if at.Kind != syntax.Literal {
		return slices.DeleteFunc(v.References(offset), func(m grammar.Mention) bool { return v.realPath(m.Span.File) != v.realPath(v.File()) })
	}
	var found []grammar.Mention
	for _, t := range v.file.Tokens {
		if t.Kind == syntax.Literal && t.Text == at.Text && t.Fold == at.Fold {
			found = append(found, grammar.Mention{Span: t.Span})
		}
	}
	return found
}
