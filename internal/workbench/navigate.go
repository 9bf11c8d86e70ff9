package workbench

import (
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/syntax"
)

// Definition returns where the name at offset is defined: a label, slot, level or capture can have
// several places, and so has a rule that is added to. On the path of a file it returns that file's start.
func (v *View) Definition(offset int) []diag.Span {
	if path := pathIn(v.statementAt(offset)); path.Kind == syntax.Literal && v.touches(path.Span, offset) {
		for _, file := range allFiles(v.grammar) {
			if file.Path == grammar.FilePath(path) && !grammar.IsBundled(file.Path) {
				return []diag.Span{{File: file}}
			}
		}
		return nil
	}
	var spans []diag.Span
	for _, m := range v.References(offset) {
		if m.Defines || slices.ContainsFunc(m.Symbol.Extensions, func(rule *syntax.Rule) bool { return rule.Name.Span == m.Span }) {
			spans = append(spans, m.Span)
		}
	}
	return spans
}

// pathIn returns what an @import or an @embed names, or an absent token.
func pathIn(statement syntax.Statement) syntax.Token {
	switch s := statement.(type) {
	case *syntax.Import:
		return s.Path
	case *syntax.Embed:
		return s.Guest
	}
	return syntax.Token{}
}

// References returns every mention of the name at offset, in this grammar and those linked, in order of place.
func (v *View) References(offset int) []grammar.Mention {
	symbol, span := v.symbolAt(offset)
	if symbol == nil {
		// A file that is only a part can use a name that the files importing it define.
		t := v.tokenAt(offset)
		if t.Kind != syntax.Name {
			return nil
		}
		symbol, span = &grammar.Symbol{Name: t.Text}, t.Span
	}
	return slices.DeleteFunc(v.mentionsOf(symbol, span), func(m grammar.Mention) bool { return isBundled(m.Span) })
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
	symbols, locations := map[*grammar.Symbol]bool{symbol: true}, map[location]bool{v.locate(at): true}
	for known := -1; known < len(found); {
		known = len(found)
		candidates = slices.DeleteFunc(candidates, func(m grammar.Mention) bool {
			linked := symbols[m.Symbol] || locations[v.locate(m.Span)]
			if linked {
				symbols[m.Symbol], locations[v.locate(m.Span)] = true, true
				found = append(found, m)
			}
			return linked
		})
	}
	slices.SortStableFunc(found, func(a, b grammar.Mention) int { return v.locate(a.Span).compare(v.locate(b.Span)) })
	return slices.CompactFunc(found, func(a, b grammar.Mention) bool { return v.locate(a.Span) == v.locate(b.Span) })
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
		if sameLiteral(t, at) {
			found = append(found, grammar.Mention{Span: t.Span})
		}
	}
	return found
}
