package grammar

import (
	"slices"
	"strings"

	"gzl/internal/analysis/syntax"
)

// mentionCaptures makes a symbol of each named group, and ties to it the \k and "ends" that name
// it. The name in a delimited token, which has both the group and the \k, is that token's own.
func (r *resolver) mentionCaptures() {
	shared := map[string]*Symbol{}
	var uses []syntax.Token
	for _, file := range r.Syntax {
		for _, statement := range file.Statements {
			span := statement.Head().Span
			for _, t := range file.Tokens[file.TokenFrom(span.Start):file.TokenFrom(span.End)] {
				if t.Kind == syntax.Regex && strings.Contains(t.Text, "<") {
					uses = append(uses, r.declareGroups(t, statement, shared)...)
				}
			}
			if def, ok := statement.(*syntax.TokenDef); ok && def.Ends.Present() {
				uses = append(uses, def.Ends)
			}
		}
	}
	for _, use := range uses {
		if symbol := shared[use.Text]; symbol != nil {
			r.mention(use, symbol)
		}
	}
}

// declareGroups defines the groups of a regex, and returns the names in its \k that are none of them.
func (r *resolver) declareGroups(regex syntax.Token, in syntax.Statement, shared map[string]*Symbol) (recalled []syntax.Token) {
	s := &source{pieces: regex.Pieces()}
	for _, piece := range s.pieces {
		if isBackReference(piece) && strings.HasSuffix(piece.Text, ">") {
			span := piece.Span
			span.Start, span.End = span.Start+len(`\k<`), span.End-len(">")
			recalled = append(recalled, syntax.Token{Kind: syntax.Name, Span: span, Text: span.Text()})
		}
	}
	for _, g := range s.groups() {
		name := syntax.Token{Kind: syntax.Name, Span: s.span(g), Text: g.name}
		own := slices.IndexFunc(recalled, func(t syntax.Token) bool { return t.Text == g.name })
		if own < 0 {
			define(r, shared, g.name, CaptureSymbol, name, in)
			continue
		}
		r.mention(recalled[own], define(r, map[string]*Symbol{}, g.name, CaptureSymbol, name, in))
		recalled = slices.Delete(recalled, own, own+1)
	}
	return recalled
}
