package diagram

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/lists"
)

// A Definition is a rule, one expansion of a rule with parameters, or a named token.
type Definition struct {
	Name   string
	Anchor string      // railroads link its name to "#" + Anchor
	Span   diag.Span   // its name
	Parts  []diag.Span // its statement, then those that add alternatives to it
	Roles  []diag.Span // the directives that hand its text to a guest
	Doc    string
	Rule   *grammar.Rule  // nil for a token
	Token  *grammar.Token // nil for a rule

	grammar *grammar.Grammar
}

// Definitions lists the rules and then the named tokens of a grammar, which may be partial.
// Each part is in written order, the root file first.
func Definitions(g *grammar.Grammar) []Definition {
	added := map[string][]diag.Span{}
	for _, symbol := range g.Symbols {
		for _, extension := range symbol.Extensions {
			added[symbol.Name] = append(added[symbol.Name], extension.Span)
		}
	}
	var rules, tokens []Definition
	for _, r := range g.Rules {
		if !r.Predicate && !r.Variant {
			rules = append(rules, Definition{
				Name: r.Display, Anchor: ruleAnchor(r), Span: r.Span, Doc: r.Doc, Rule: r, grammar: g,
				Parts: append([]diag.Span{r.Whole}, added[r.Name]...), Roles: embedsOf(g, r),
			})
		}
	}
	for _, t := range g.Tokens {
		if anchor := tokenAnchor(t); anchor != "" {
			tokens = append(tokens, Definition{
				Name: t.Name, Anchor: anchor, Span: t.Span, Doc: t.Doc, Token: t, grammar: g,
				Parts: []diag.Span{t.Whole}, Roles: embedsOfToken(g, t),
			})
		}
	}
	written := func(a, b Definition) int {
		return cmp.Or(slices.Index(g.Files, a.Span.File)-slices.Index(g.Files, b.Span.File), a.Span.Start-b.Span.Start)
	}
	slices.SortStableFunc(rules, written)
	slices.SortStableFunc(tokens, written)
	return append(rules, tokens...)
}

func embedsOf(g *grammar.Grammar, r *grammar.Rule) (spans []diag.Span) {
	for _, e := range g.Embeds {
		isCalled := e.Region.Name == r.Name
		r.Body.Walk(func(part *grammar.Expr) { isCalled = isCalled || part.Label == e.Region.Name })
		if isCalled && e.Region.Slot != "" {
			spans = append(spans, e.Span)
		}
	}
	return spans
}

func embedsOfToken(g *grammar.Grammar, t *grammar.Token) (spans []diag.Span) {
	for _, e := range g.Embeds {
		if t.ID == e.Region.Token || t.ID == e.Branch || t.ID == e.BranchEnd {
			spans = append(spans, e.Span)
		}
	}
	return spans
}

// Listing returns the definition with its Roles, as they are written.
func (d Definition) Listing() string { return joinLines(slices.Concat(d.Parts, d.Roles)) }

func joinLines(spans []diag.Span) string { return strings.Join(lists.Map(spans, diag.Span.Text), "\n") }

// SVG draws the railroad diagram of a rule. For a token it is one box, with the pattern as written.
func (d Definition) SVG() string {
	if d.Rule != nil {
		return drawRailroad(d.Name, railroad{grammar: d.grammar}.lay(d.Rule.Body, pageWidth))
	}
	pattern := box{class: "special", text: strings.TrimSuffix(joinLines(d.Parts), ";"), round: true}
	if d.Token.Kind != grammar.Inserted {
		_, body, _ := strings.Cut(pattern.text, ":")
		pattern.class, pattern.text = "literal", strings.TrimSpace(body)
	}
	return drawRailroad(d.Name, station(pattern))
}

func ruleAnchor(rule *grammar.Rule) string {
	if rule.Display != rule.Name {
		return fmt.Sprintf("rule-%s-%d", rule.Name, rule.ID) // expansions share their name
	}
	return "rule-" + rule.Name
}

// tokenAnchor is empty for a token that has no definition.
func tokenAnchor(token *grammar.Token) string {
	if token.Name == "" || token.Kind == grammar.Builtin {
		return ""
	}
	return "token-" + token.Name
}
