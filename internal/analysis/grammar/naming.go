package grammar

import (
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
	"gzl/internal/table"
)

// A NameRule is one selector of an @scope, @declare or @use. Its Type is "none" unless it declares.
type NameRule struct {
	Highlight
	Role          table.Role
	Traits        table.Traits
	As, In, After string
}

// FileScope is the class of the scope that holds a whole file.
const FileScope = "file"

var nameRoles = map[string]table.Role{"@scope": table.Scope, "@declare": table.Declare, "@use": table.Use}

var nameTraits = map[string]table.Traits{
	"none": table.Ignored, "closed": table.Closed, "outside": table.Outside, "hoisted": table.Hoisted, "outer": table.Outer,
	"assigns": table.Assigns, "shadows": table.Shadows, "member": table.Member, "exported": table.Exported,
	"nearby": table.Nearby, "fixed": table.Fixed, "optional": table.Optional, "rebinds": table.Rebinds, "unsure": table.Unsure,
	"implicit": table.Implicit, "inner": table.Inner, "joins": table.Joins, "dynamic": table.Dynamic, "unique": table.Unique,
}

func (r *resolver) bindNaming(s *syntax.Naming) {
	for _, selector := range s.Selectors {
		r.bindSelector(selector)
	}
	for _, option := range s.Options {
		if option.Key.Text == "after" {
			r.bindSteps(syntax.Step{Name: option.Value})
		}
	}
}

func (r *resolver) applyNaming(m *matcher) {
	for s := range only[*syntax.Names](r.statements) {
		for _, setting := range s.Settings {
			r.NameSettings = append(r.NameSettings, setting.Text)
		}
	}
	classes := []string{FileScope}
	for s := range only[*syntax.Naming](r.statements) {
		for _, option := range s.Options {
			if option.Key.Text == "as" && nameRoles[s.Directive.Text] == table.Scope && !slices.Contains(classes, option.Value.Text) {
				classes = append(classes, option.Value.Text)
			}
		}
	}
	for s := range only[*syntax.Naming](r.statements) {
		rule := r.lowerOptions(s, classes)
		for _, h := range r.lowerHighlight(&s.Highlight, m) {
			r.checkText(h)
			rule.Highlight = h
			if rule.Role != table.Declare {
				rule.Type = "none"
			}
			r.NameRules = append(r.NameRules, rule)
		}
	}
}

// checkText warns of a selector that asks for the text of a rule which never counts as one token.
func (r *resolver) checkText(h Highlight) {
	last := h.Path[len(h.Path)-1]
	if h.Text == nil || last.Token != NoToken || last.Slot != "" || r.broken || !r.inRoot(h.Span) {
		return
	}
	single, nodes := r.SingleTokenRules(), r.nodesCalled(last.Name)
	isSingle := func(rule *Rule) bool { return rule.Name == last.Name && single[rule.ID] }
	if nodes != nil && !slices.ContainsFunc(r.Rules, isSingle) && !slices.ContainsFunc(nodes, func(e *Expr) bool { return e.Label != "" }) {
		r.report(diag.Unused, h.Span, "this selector matches nothing: only a token's text is tested, and %s is not always one token", last.Name)
	}
}

func (r *resolver) lowerOptions(s *syntax.Naming, classes []string) NameRule {
	rule := NameRule{Role: nameRoles[s.Directive.Text]}
	seen := map[string]diag.Span{}
	for _, option := range s.Options {
		key := option.Key.Text
		if first, again := seen[key]; again && option.Key.Present() {
			r.duplicate(option.Key.Span, first, "%s is already among the options", key)
		}
		seen[key] = option.Key.Span
		switch key {
		case "as":
			rule.As = option.Value.Text
		case "in":
			r.checkWord(option.Value, classes, "no @scope is declared as %s")
			rule.In = option.Value.Text
		case "after":
			if r.operandToken(option.Value) != NoToken {
				r.report(diag.Undefined, option.Value.Span, "%s is a token, but a rule or a label is needed here", option.Value.Text)
			}
			rule.After = option.Value.Text
		default:
			rule.Traits |= nameTraits[key]
		}
	}
	if rule.After != "" && rule.Traits&table.Hoisted != 0 {
		r.duplicate(seen["after"], seen["hoisted"], "a name cannot be visible both in its whole scope and only after a node")
	}
	return rule
}
