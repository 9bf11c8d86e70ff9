package workbench

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/syntax"
	"gzl/internal/analysis/tables"
)

// Renamable returns the name at offset, if there is one that can be renamed.
func (v *View) Renamable(offset int) (diag.Span, bool) {
	m, ok := v.mentionAt(offset)
	return m.Span, ok && !isBundled(m.Symbol.Span)
}

// Rename returns the edits that give the name at offset a new one, in every file
// that mentions it. It refuses, with a message fit to show, a name that would change what any name means, or any colour.
func (v *View) Rename(offset int, name string) ([]diag.Edit, error) {
	at, ok := v.mentionAt(offset)
	switch {
	case !ok:
		return nil, errors.New("there is no name here to rename")
	case !syntax.IsName(name):
		return nil, fmt.Errorf("%s is not a name: start with a letter or _, and go on with letters, digits or _", syntax.Quote(name))
	}
	var edits []diag.Edit
	mentions := v.mentionsOf(at.Symbol, at.Span)
	for _, m := range mentions {
		if isBundled(m.Span) {
			return nil, fmt.Errorf("%s belongs to a bundled grammar, which cannot be changed", at.Symbol.Name)
		}
		edits = append(edits, diag.Edit{Span: m.Span, Text: name})
	}
	for _, before := range v.affected(edits) {
		file := path.Base(before.Files[0].Path)
		after, ok := v.reload(before, edits)
		if ok && !slices.EqualFunc(slotMatches(before), slotMatches(after), slices.Equal) {
			return nil, fmt.Errorf("with the name %s, a selector in %s would match other children, and colours would change", name, file)
		}
		if !ok || !slices.Equal(bindings(before), bindings(after)) {
			return nil, fmt.Errorf("%s already has a meaning in %s", name, file)
		}
	}
	for _, m := range mentions {
		if err := v.keepsDefaultColour(m.Symbol, name); err != nil {
			return nil, err
		}
	}
	return edits, nil
}

// keepsDefaultColour fails if a symbol has its colour from its name, or would from a new one.
func (v *View) keepsDefaultColour(symbol *grammar.Symbol, name string) error {
	old, renamed := tables.DefaultType(symbol.Name), tables.DefaultType(name)
	if old == renamed || slices.Contains([]grammar.SymbolKind{grammar.LevelSymbol, grammar.ParamSymbol, grammar.CaptureSymbol}, symbol.Kind) {
		return nil
	}
	if slices.ContainsFunc(v.grammars(), func(g *grammar.Grammar) bool { return slices.Contains(g.Symbols, symbol) && alwaysColoured(g, symbol) }) {
		return nil
	}
	selector := symbol.Name
	if symbol.Kind == grammar.SlotSymbol {
		selector = symbol.Statement.(*syntax.Rule).Name.Text + "." + selector
	}
	if old == "" {
		return fmt.Errorf("a %s named %s is coloured as a %s by default; first write @highlight %[3]s %s; or @highlight none %[4]s;", symbol.Kind, name, renamed, selector)
	}
	return fmt.Errorf("%s is coloured as a %s only because of its name; first write @highlight %[2]s %s;", symbol.Name, old, selector)
}

// bindings tells which mentions go together, whatever they are called.
func bindings(g *grammar.Grammar) []int {
	first := map[*grammar.Symbol]int{}
	pattern := make([]int, len(g.Mentions))
	for i, m := range g.Mentions {
		if _, seen := first[m.Symbol]; !seen {
			first[m.Symbol] = i
		}
		pattern[i] = first[m.Symbol]
	}
	return pattern
}
