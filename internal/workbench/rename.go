package workbench

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/syntax"
)

// Renamable returns the name at offset, if there is one that can be renamed.
func (v *View) Renamable(offset int) (diag.Span, bool) {
	m, ok := v.mentionAt(offset)
	return m.Span, ok
}

// Rename returns the edits that give the name at offset a new one, in every file
// that mentions it. It refuses, with a message fit to show, a name that would change what any name means.
func (v *View) Rename(offset int, name string) ([]diag.Edit, error) {
	at, ok := v.mentionAt(offset)
	switch {
	case !ok:
		return nil, errors.New("there is no name here to rename")
	case !syntax.IsName(name):
		return nil, fmt.Errorf("%s is not a name: start with a letter or _, and go on with letters, digits or _", syntax.Quote(name))
	}
	var edits []diag.Edit
	for _, m := range v.mentionsOf(at.Symbol, at.Span) {
		edits = append(edits, diag.Edit{Span: m.Span, Text: name})
	}
	for _, before := range v.affected(edits) {
		if after, ok := v.resolvesAsWell(before, edits); !ok || !slices.Equal(bindings(before), bindings(after)) {
			return nil, fmt.Errorf("%s already has a meaning in %s", name, path.Base(before.Files[0].Path))
		}
	}
	return edits, nil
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
