package workbench

import (
	"context"
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/syntax"
)

// A use is a term in a rule, with the expression that holds it.
type use struct {
	rule         *syntax.Rule
	parent, term *syntax.Expr
}

// Inline returns the change that writes a rule's body in place of the use at offset, or on the
// rule's definition, of all its uses. A rule left with no use is removed, and its comments go to the first.
func (v *View) Inline(ctx context.Context, offset int) (diag.Fix, bool) {
	at, ok := v.mentionAt(offset)
	if !ok || !v.compiles() || at.Symbol.Kind != grammar.RuleSymbol || !v.inlinable(at.Symbol) {
		return diag.Fix{}, false
	}
	def := at.Symbol.Statement.(*syntax.Rule)
	uses := slices.DeleteFunc(v.uses(def.Name.Text), func(u use) bool { return !at.Defines && u.term.Token.Span != at.Span })
	if len(uses) == 0 || slices.ContainsFunc(uses, func(u use) bool { return !u.fits(def) }) {
		return diag.Fix{}, false
	}
	var edits []diag.Edit
	var comments []syntax.Token
	if len(uses)+1 == len(v.mentionsOf(at.Symbol, at.Span)) && !slices.Contains(at.Symbol.Rules, v.grammar.Start) && !isBundled(def.Span) {
		whole := withComments(v.fileOf(def.Span), def)
		edits, comments = []diag.Edit{removeLines(whole)}, v.commentsAround(whole, def.Body)
	}
	for _, u := range uses {
		var passed []*syntax.Expr
		for i, arg := range u.term.Kids {
			if names(def.Body, def.Params[i].Text) {
				passed = append(passed, arg)
			}
		}
		comments = append(comments, v.commentsAround(u.term.Span, passed...)...)
		text := writeComments(v.fileOf(u.term.Span), u.term.Span.Start, comments) + fit(def.Body, instantiate(def, u.term.Kids), u.parent)
		edits, comments = append(edits, replace(u.term.Span, text)), nil
	}
	return diag.Fix{Title: "Inline the rule " + def.Name.Text, Edits: edits}, v.keepsMeaning(ctx, edits, def.Name.Text)
}

// fits reports whether a use gives a rule all its arguments, and has no parameter that would hide a name in the rule's body.
func (u use) fits(def *syntax.Rule) bool {
	hides := func(param syntax.Token) bool { return names(def.Body, param.Text) && !hasParam(def, param.Text) }
	return len(u.term.Kids) == len(def.Params) && !slices.ContainsFunc(u.rule.Params, hides)
}

// commentsAround returns the comments of a span that lie in none of some parts of it.
func (v *View) commentsAround(span diag.Span, parts ...*syntax.Expr) []syntax.Token {
	return slices.DeleteFunc(v.fileOf(span).Comments(span), func(comment syntax.Token) bool {
		return slices.ContainsFunc(parts, func(part *syntax.Expr) bool { return holds(part.Span, comment.Span) })
	})
}

// inlinable reports whether a rule's body means the same elsewhere: it is not recursive, has
// nothing that only a rule's own alternative can have, does not bound where trivia stands, and no dialect changes it.
func (v *View) inlinable(symbol *grammar.Symbol) bool {
	def := symbol.Statement.(*syntax.Rule)
	ok := !names(def.Body, def.Name.Text)
	def.Body.Walk(func(e *syntax.Expr) { ok = ok && !e.Label.Present() && !e.Level.Present() })
	for _, g := range v.grammars() {
		for _, file := range g.Syntax {
			ok = ok && !slices.ContainsFunc(file.Statements, func(s syntax.Statement) bool { return changes(s, symbol.Name) })
		}
		for _, allow := range g.Allows {
			ok = ok && !slices.ContainsFunc(slices.Concat(allow.In, allow.Stop), func(id grammar.RuleID) bool {
				return v.locate(g.Rules[id].Span) == v.locate(symbol.Span)
			})
		}
	}
	return ok
}

// changes reports whether a statement replaces a name, or adds alternatives to it.
func changes(statement syntax.Statement, name string) bool {
	switch s := statement.(type) {
	case *syntax.Rule:
		return s.Name.Text == name && (s.Replaces || s.Extends.Present())
	case *syntax.TokenDef:
		return s.Name.Text == name && s.Replaces
	}
	return false
}

func hasParam(rule *syntax.Rule, name string) bool {
	return slices.ContainsFunc(rule.Params, func(param syntax.Token) bool { return param.Text == name })
}

// uses returns the terms that name a rule, in every file of the grammar.
func (v *View) uses(name string) []use {
	var found []use
	for _, file := range v.grammar.Syntax {
		for _, statement := range file.Statements {
			if rule, ok := statement.(*syntax.Rule); ok && !hasParam(rule, name) {
				found = append(found, usesIn(rule, name)...)
			}
		}
	}
	return found
}

func usesIn(rule *syntax.Rule, name string) []use {
	var found []use
	add := func(parent, e *syntax.Expr) {
		if e != nil && isName(e) && e.Token.Text == name {
			found = append(found, use{rule, parent, e})
		}
	}
	rule.Body.Walk(func(e *syntax.Expr) {
		for _, kid := range e.Kids {
			add(e, kid)
		}
		add(&syntax.Expr{Op: syntax.Group}, e.Sep)
	})
	return found
}

// instantiate returns the text of a rule's body, with arguments in place of its parameters.
func instantiate(def *syntax.Rule, args []*syntax.Expr) string {
	var edits []diag.Edit
	for i, param := range def.Params {
		for _, u := range usesIn(def, param.Text) {
			edits = append(edits, replace(u.term.Token.Span, fit(args[i], args[i].Span.Text(), u.parent)))
		}
	}
	text, _ := applyWithin(def.Body.Span, edits) // a parameter is one token, so its uses cannot overlap
	return text
}

// fit returns the text of e, in parentheses unless it reads the same without them within parent.
func fit(e *syntax.Expr, text string, parent *syntax.Expr) string {
	if e.Op == syntax.Alternative {
		e = e.Kids[0]
	}
	var bare bool
	switch {
	case text == "":
	case parent.Op == syntax.Group || parent.Op == syntax.Term:
		bare = true
	case e.Op == syntax.Choice || e.Op == syntax.Priority:
	case parent.Op == syntax.Sequence:
		bare = text[0] != '/'
	case parent.Op == syntax.Repeat || parent.Op == syntax.Slot || parent.Op == syntax.Predicate:
		bare = (e.Op == syntax.Term || e.Op == syntax.Group) && text == e.Span.Text() && text[0] != '/'
	default:
		bare = true
	}
	if bare {
		return text
	}
	return "(" + text + ")"
}
