package workbench

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/syntax"
)

// Extract returns the change that makes a new rule of the selected part of one,
// if that is a whole term, or neighbours in a sequence or choice. The new rule is
// hidden if a node for it would come between a selector and what it matches.
func (v *View) Extract(ctx context.Context, start, end int) (diag.Fix, bool) {
	selection, ok := v.trim(start, end)
	rule, inRule := v.statementAt(selection.Start).(*syntax.Rule)
	if !ok || !inRule || !v.compiles() {
		return diag.Fix{}, false
	}
	parts := selectedParts(rule.Body, selection)
	if len(parts) == 0 || !v.movable(rule, selection) {
		return diag.Fix{}, false
	}
	var params []string
	for _, param := range rule.Params {
		if slices.ContainsFunc(parts, func(part *syntax.Expr) bool { return names(part, param.Text) }) {
			params = append(params, param.Text)
		}
	}
	body := selection.Text()
	if only := parts[0]; len(parts) == 1 && only.Op == syntax.Group {
		body = v.inside(only)
	} else if only.Token.Kind == syntax.Bare {
		body = syntax.Quote(body)
	}
	base := rule.Name.Text + "_part"
	for _, base := range slices.Compact([]string{base, "_" + strings.TrimPrefix(base, "_")}) {
		name := v.freshName(base)
		head := withArguments(name, params)
		edits := []diag.Edit{replace(selection, head), v.define(rule, head+" -> "+body+";")}
		if v.keepsMeaning(ctx, edits, name) {
			return diag.Fix{Title: "Extract the rule " + name, Edits: edits}, true
		}
	}
	return diag.Fix{}, false
}

// inside returns the text between the parentheses of a group, ready for a ";".
func (v *View) inside(group *syntax.Expr) string {
	inner := v.span(group.Span.Start+1, group.Span.End-1)
	if last := v.file.Tokens[v.file.TokenFrom(inner.End)-1]; last.Kind == syntax.Comment && strings.HasPrefix(last.Text, "//") {
		return strings.TrimSpace(inner.Text()) + v.file.LineEnd()
	}
	return strings.TrimSpace(inner.Text())
}

// trim narrows a range to the tokens that lie wholly in it, comments at its ends aside.
func (v *View) trim(start, end int) (diag.Span, bool) {
	tokens := withoutComments(v.file.Tokens[v.file.TokenFrom(start):v.file.TokenFrom(max(start, end))])
	if len(tokens) == 0 || tokens[len(tokens)-1].Span.End > end {
		return diag.Span{}, false
	}
	return v.span(tokens[0].Span.Start, tokens[len(tokens)-1].Span.End), true
}

// selectedParts returns the expression, or the run of siblings, that covers exactly a selection.
func selectedParts(body *syntax.Expr, selection diag.Span) (parts []*syntax.Expr) {
	body.Walk(func(e *syntax.Expr) {
		if e.Span == selection {
			parts = []*syntax.Expr{e}
		} else if e.Op == syntax.Sequence || e.Op == syntax.Choice || e.Op == syntax.Priority {
			first := slices.IndexFunc(e.Kids, func(kid *syntax.Expr) bool { return kid.Span.Start == selection.Start })
			last := slices.IndexFunc(e.Kids, func(kid *syntax.Expr) bool { return kid.Span.End == selection.End })
			if 0 <= first && first <= last {
				parts = e.Kids[first : last+1]
			}
		}
	})
	return parts
}

// movable reports whether a selection leaves levels meaning what they did. A level ranks
// the operands at the two ends of its own alternative, so those cannot move to another rule.
func (v *View) movable(rule *syntax.Rule, selection diag.Span) bool {
	ok := true
	rule.Body.Walk(func(e *syntax.Expr) {
		if !e.Level.Present() {
			return
		}
		for _, end := range ends(e.Kids[0]) {
			ok = ok && (!holds(selection, end.Span) || !v.callsRule(end))
		}
		ok = ok && !holds(selection, e.Level.Span)
	})
	return ok
}

// ends returns the first and last terms of a sequence.
func ends(e *syntax.Expr) []*syntax.Expr {
	if e.Op == syntax.Sequence && len(e.Kids) > 0 {
		return []*syntax.Expr{e.Kids[0], e.Kids[len(e.Kids)-1]}
	}
	return []*syntax.Expr{e}
}

func (v *View) callsRule(e *syntax.Expr) (calls bool) {
	e.Walk(func(term *syntax.Expr) {
		if isName(term) {
			symbol := v.global(term.Token.Text)
			calls = calls || symbol == nil || symbol.Kind == grammar.RuleSymbol
		}
	})
	return calls
}

// names reports whether a term within e is the given name.
func names(e *syntax.Expr, name string) (found bool) {
	e.Walk(func(term *syntax.Expr) { found = found || isName(term) && term.Token.Text == name })
	return found
}

func isName(e *syntax.Expr) bool { return e.Op == syntax.Term && e.Token.Kind == syntax.Name }

func (v *View) freshName(base string) string {
	taken := map[string]bool{}
	for _, g := range v.grammars() {
		for _, symbol := range g.Symbols {
			taken[symbol.Name] = true
		}
	}
	name := base
	for n := 2; taken[name]; n++ {
		name = fmt.Sprint(base, n)
	}
	return name
}
