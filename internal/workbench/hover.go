package workbench

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/phrase"
	"gzl/internal/analysis/sample"
	"gzl/internal/analysis/syntax"
	"gzl/internal/markdown"
)

// What one hover shows; more would not fit on a screen.
const (
	maxHoverLines  = 12
	maxHoverText   = 1000 // characters in one block
	maxHoverTokens = 30
)

// Hover describes what is at offset, in Markdown in which the author's text stays text.
// It returns "" if there is nothing to say.
func (v *View) Hover(offset int) (text string, span diag.Span) {
	var parts []string
	t := v.tokenAt(offset)
	if symbol, at := v.symbolAt(offset); symbol != nil && holds(at, v.span(offset, offset+1)) || t.Kind == syntax.Level && symbol != nil {
		parts, span = v.describe(symbol), at
	} else if topic, ok := manual[t.Text]; ok && v.isKeyword(t) {
		parts, span = []string{block("gzl", topic.form), markdown.Text(topic.meaning)}, t.Span
	}
	if operator, at := v.describeOperator(offset); len(operator) > 0 {
		parts, span = append(parts, operator...), at
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n"), span
}

// isKeyword reports whether a token is the notation's own, and not a name or text of the author's.
func (v *View) isKeyword(t syntax.Token) bool {
	if t.Kind == syntax.Name {
		def, ok := v.statementAt(t.Span.Start).(*syntax.TokenDef)
		return ok && def.Ends.Present() && t != def.Ends && t != def.Name
	}
	return t.Kind == syntax.Directive || t.Kind == syntax.Builtin || t.Kind == syntax.Sign
}

func block(language, text string) string {
	lines := slices.Collect(strings.Lines(cut(text, maxHoverText)))
	if len(lines) > maxHoverLines {
		lines = append(lines[:maxHoverLines], "…")
	}
	return markdown.Block(language, strings.Join(lines, ""))
}

// describe returns the paragraphs about a symbol.
func (v *View) describe(symbol *grammar.Symbol) []string {
	head := symbol.Statement.Head()
	if rule, ok := symbol.Statement.(*syntax.Rule); ok && symbol.Kind != grammar.RuleSymbol {
		return []string{fmt.Sprintf("%s: a %s of %s", markdown.Code(symbol.Name), symbol.Kind, markdown.Code(rule.Name.Text))}
	}
	source := head.Span.Text()
	for _, extension := range symbol.Extensions {
		source += "\n" + extension.Span.Text()
	}
	parts := []string{block("gzl", source), markdown.Text(cut(head.Doc, maxHoverText))}
	if !v.compiles() {
		return parts
	}
	switch {
	case len(symbol.Rules) > 0:
		parts = append(parts, v.describeRule(v.grammar.Rules[symbol.Rules[0]])...)
	case symbol.Kind == grammar.TokenSymbol && v.grammar.Tokens[symbol.Token].Kind == grammar.Regex:
		parts = append(parts, example("Example", v.sampler().Token(symbol.Token)))
	}
	return parts
}

func (v *View) sampler() *sample.Sampler { return sample.New(v.result.Network, v.result.Parser) }

func (v *View) describeRule(rule *grammar.Rule) []string {
	var parts []string
	if rule.Display != rule.Name {
		parts = append(parts, "As "+markdown.Code(rule.Display)+":")
	}
	if v.Report != nil {
		tokens, empty := v.Report.FirstTokens(rule.ID)
		if len(tokens) > 0 {
			parts = append(parts, "**Starts with** "+v.listTokens(tokens))
		}
		if empty {
			parts = append(parts, "It can be empty.")
		}
	}
	short, _ := v.sampler().Example(rule.ID)
	return append(parts, example("Example", short.Text))
}

func (v *View) listTokens(tokens []grammar.TokenID) string {
	var shown []string
	for _, id := range tokens[:min(len(tokens), maxHoverTokens)] {
		shown = append(shown, markdown.Code(cut(v.grammar.Tokens[id].Display, maxHoverText/maxHoverTokens)))
	}
	if rest := len(tokens) - len(shown); rest > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", rest))
	}
	return strings.Join(shown, " ")
}

// example returns a titled text, or "" for an empty one.
func example(title, text string) string {
	if text == "" {
		return ""
	}
	if strings.TrimSpace(text) == "" {
		text = syntax.Quote(text)
	}
	return "**" + title + "**\n" + block("text", text)
}

// describeOperator says which texts the operator at offset resolves, and what its decision costs.
func (v *View) describeOperator(offset int) (parts []string, span diag.Span) {
	t := v.tokenAt(offset)
	if v.Report == nil || t.Kind != syntax.Sign && t.Kind != syntax.Level {
		return nil, span
	}
	marks, whole := v.operatorAt(t)
	title := "This text has two parses"
	for _, r := range v.Report.Resolved {
		if slices.ContainsFunc(marks, func(mark diag.Span) bool { return holds(r.Span, mark) }) {
			trees := phrase.Differing(r.Winner, r.Loser)
			parts = append(parts, example(title, cmp.Or(r.Example, `""`)), example("This one wins", trees[0]), example("over", trees[1]))
			title = "So has this"
		}
	}
	if hints := v.Hints(whole.Start, whole.Start); len(marks) > 0 && t.Kind == syntax.Sign && len(hints) > 0 {
		parts = append(parts, "**"+markdown.Text(hints[0].Class.String())+"**: "+markdown.Text(hints[0].Reason))
	}
	return parts, t.Span
}

// operatorAt returns the marks that act as one with a token, and their expression.
func (v *View) operatorAt(t syntax.Token) (marks []diag.Span, whole diag.Span) {
	if rule, ok := v.statementAt(t.Span.Start).(*syntax.Rule); ok {
		rule.Body.Walk(func(e *syntax.Expr) {
			if e.Op == syntax.Repeat && (e.Token == t || e.Greed == t) {
				marks, whole = []diag.Span{e.Token.Span, e.Greed.Span}, e.Span
			} else if e.Level == t || slices.Contains(e.Marks, t.Span) {
				marks, whole = []diag.Span{t.Span}, e.Span
			}
		})
	}
	return marks, whole
}
