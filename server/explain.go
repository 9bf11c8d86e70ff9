package server

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"gzl/highlight"
	"gzl/internal/ide"
	"gzl/internal/markdown"
	"gzl/internal/table"
	"gzl/internal/workspace"
	"gzl/parser"
)

const (
	// maxExplainedRules caps the nodes that an explanation lists.
	maxExplainedRules = 50

	// hoverNames is how many rules, and how many tokens that did not match, fit in a hover.
	hoverNames = 12
)

type explanation struct {
	Range    protocol.Range `json:"range"`
	Token    named          `json:"token"`
	Rules    []named        `json:"rules"`
	Tried    []attempt      `json:"tried"`
	Language string         `json:"language,omitempty"`
	Reason   string         `json:"reason"`
	Style    string         `json:"style,omitempty"`
	Selector *named         `json:"selector,omitzero"`
}

type named struct {
	Name     string            `json:"name"`
	Location protocol.Location `json:"location,omitzero"`
}

type attempt struct {
	Name   string `json:"name"`
	Length int    `json:"length"`
}

func explainToken(ctx context.Context, r *request, params *protocol.TextDocumentPositionParams) (*explanation, error) {
	if _, err := r.latestLanguage(ctx); err != nil {
		return nil, err
	}
	return r.explain(ctx, params.Position)
}

// explain returns nil where there is no language or no token.
func (r *request) explain(ctx context.Context, position protocol.Position) (*explanation, error) {
	_, parsed, err := r.checkpoints(ctx)
	if parsed == nil {
		return nil, err
	}
	found, ok := parsed.Explain(ctx, r.offset(position))
	if !ok {
		return nil, ctx.Err()
	}
	lang, g := r.doc.Language, (*parser.Grammar)(found.Grammar)
	if g != lang.Parser {
		lang = &workspace.Language{Parser: g} // a guest, whose source is not at hand
	}
	e := &explanation{
		Range: r.byteRange(found.Start, found.End), Token: named{Name: g.TokenName(found.Token)},
		Reason: found.Reason, Language: g.Language().Name,
	}
	for _, node := range found.Within[:min(len(found.Within), maxExplainedRules)] {
		e.Rules = append(e.Rules, named{node.Name, r.ruleLocation(lang, node.Rule)})
	}
	for _, tried := range found.Tried {
		e.Tried = append(e.Tried, attempt{g.TokenName(tried.Token), tried.Length})
	}
	if found.Style != 0 {
		e.Style = highlight.StyleName(g.Styles()[found.Style])
	}
	if lang.Source != nil {
		e.Token.Location = r.location(lang.Source.Tokens[found.Token].Span)
		if found.Selector >= 0 {
			span := lang.Source.Highlights[found.Selector].Span
			e.Selector = &named{span.Text(), r.location(span)}
		}
	}
	return e, nil
}

func (m *mapper) ruleLocation(lang *workspace.Language, rule parser.RuleID) protocol.Location {
	if lang.Source == nil {
		return protocol.Location{}
	}
	return m.location(lang.Source.Rules[rule].Span)
}

// matchedRule goes from a token to the rule that matched it.
func matchedRule(ctx context.Context, r *request, params *protocol.ImplementationParams) ([]protocol.Location, error) {
	lang, err := r.language(ctx)
	if lang == nil || lang.Source == nil {
		return nil, err
	}
	structure, err := r.structure(ctx)
	if structure == nil {
		return nil, err
	}
	around, err := structure.Ancestors(ctx, r.offset(params.Position))
	i := slices.IndexFunc(around, func(a ide.Ancestor) bool { return a.Rule != table.None })
	if i < 0 {
		return nil, err
	}
	at := r.ruleLocation(r.doc.Language, around[i].Rule)
	if at.URI == "" {
		return nil, nil
	}
	return []protocol.Location{at}, nil
}

func parserHover(ctx context.Context, r *request, params *protocol.HoverParams) (*protocol.Hover, error) {
	if hover, err := r.hiddenTokenHover(ctx, params.Position); hover != nil || err != nil {
		return hover, err
	}
	e, err := r.explain(ctx, params.Position)
	if e == nil {
		return nil, err
	}
	return r.client.hover(e.markdown(), e.Range), nil
}

func (e *explanation) markdown() string {
	var rules, matched, unmatched []string
	for _, rule := range e.Rules {
		rules = append(rules, markdown.Code(rule.Name))
	}
	for _, tried := range e.Tried {
		if tried.Length < 0 {
			unmatched = append(unmatched, markdown.Code(tried.Name))
		} else {
			matched = append(matched, fmt.Sprintf("%s (%d)", markdown.Code(tried.Name), tried.Length))
		}
	}
	lines := []string{markdown.Code(e.Token.Name) + " in " + joinSome(rules, " in ") + "\n"}
	if e.Language != "" {
		lines = append(lines, "- Language: "+markdown.Code(e.Language))
	}
	if e.Reason != "" {
		lines = append(lines, "- Why: "+markdown.Text(e.Reason))
	}
	if len(matched) > 1 {
		lines = append(lines, "- Matched here, with lengths in bytes: "+joinSome(matched, ", "))
	}
	if len(unmatched) > 0 {
		lines = append(lines, "- Also tried: "+joinSome(unmatched, ", "))
	}
	switch {
	case e.Style == "":
		lines = append(lines, "- Not coloured")
	case e.Selector != nil:
		lines = append(lines, "- Coloured "+markdown.Code(e.Style)+" by the selector "+markdown.Code(e.Selector.Name))
	default:
		lines = append(lines, "- Coloured "+markdown.Code(e.Style))
	}
	return strings.Join(lines, "\n")
}

func joinSome(names []string, separator string) string {
	if len(names) > hoverNames {
		names = append(names[:hoverNames:hoverNames], "…")
	}
	return strings.Join(names, separator)
}
