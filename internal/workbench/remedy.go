package workbench

import (
	"fmt"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/syntax"
)

// remedies returns the candidate fixes that add or remove whole definitions.
func (v *View) remedies(d diag.Diagnostic) []diag.Fix {
	statement := v.statementAt(d.Span.Start)
	switch {
	case statement == nil:
		return nil
	case d.Code == diag.Undefined && syntax.IsName(d.Span.Text()) && strings.HasSuffix(statement.Head().Span.Text(), ";"):
		return v.creations(statement, d.Span)
	case d.Code != diag.Unused:
		return nil
	}
	if s, ok := statement.(*syntax.Highlight); ok {
		edits := v.removeSelectors(s, func(selector syntax.Selector) bool { return selector.Span == d.Span })
		return []diag.Fix{{Title: "Remove this selector", Edits: edits}}
	}
	if m, ok := v.mentionAt(d.Span.Start); ok {
		return []diag.Fix{{Title: fmt.Sprintf("Remove the %s %s", m.Symbol.Kind, m.Symbol.Name), Edits: v.removal(m.Symbol)}}
	}
	return nil
}

// creations returns ways to define a name that is used at a span. A new rule or token matches its own name.
func (v *View) creations(user syntax.Statement, use diag.Span) []diag.Fix {
	name := use.Text()
	create := func(title, text string) diag.Fix {
		return diag.Fix{Title: title + name, Edits: []diag.Edit{v.file.InsertAfter(user.Head().Span, text)}}
	}
	if v.tokenAt(use.Start).Kind == syntax.Level {
		return []diag.Fix{create("Declare the level ", "@precedence "+name+" left;")}
	}
	head, body := name, syntax.Quote(name)
	if rule, ok := user.(*syntax.Rule); ok {
		rule.Body.Walk(func(e *syntax.Expr) {
			if e.Op == syntax.Term && e.Token.Span == use && len(e.Kids) > 0 {
				params := make([]string, len(e.Kids))
				for i := range params {
					params[i] = fmt.Sprint("item", i+1)
				}
				head, body = withArguments(name, params), strings.Join(params, " ")
			}
		})
	}
	rule := diag.Fix{Title: "Create the rule " + name, Edits: []diag.Edit{v.define(user, head+" -> "+body+";")}}
	return []diag.Fix{rule, create("Create the token ", name+": /"+name+"/;")}
}

// define returns the edit that adds a rule below a statement. If the rule would then
// be the start rule, it goes below the present one, or else comes with an @start.
func (v *View) define(after syntax.Statement, text string) diag.Edit {
	edit := v.file.InsertAfter(after.Head().Span, text)
	if changed, _ := v.reload(v.grammar, []diag.Edit{edit}); changed == nil || keepsStart(v.grammar, changed) {
		return edit
	}
	start := v.grammar.Rules[v.grammar.Start]
	if start.Whole.File == v.File() {
		return v.file.InsertAfter(start.Whole, text)
	}
	edit.Text += v.file.LineEnd() + "@start " + start.Name + ";"
	return edit
}

func withArguments(name string, arguments []string) string {
	if len(arguments) == 0 {
		return name
	}
	return name + "<" + strings.Join(arguments, ", ") + ">"
}

// removal returns the edits that delete a definition, and the selectors of this file that name it.
func (v *View) removal(symbol *grammar.Symbol) []diag.Edit {
	// A label can have the rule's name, and then its selectors still have a use.
	mentions := v.mentionsOf(symbol, symbol.Span)
	if slices.ContainsFunc(v.grammar.Symbols, func(s *grammar.Symbol) bool { return s.Kind == grammar.LabelSymbol && s.Name == symbol.Name }) {
		mentions = nil
	}
	edits := []diag.Edit{removeLines(withComments(v.file, symbol.Statement))}
	for _, statement := range v.file.Statements {
		if s, ok := statement.(*syntax.Highlight); ok {
			edits = append(edits, v.removeSelectors(s, func(selector syntax.Selector) bool {
				return slices.ContainsFunc(mentions, func(m grammar.Mention) bool { return holds(selector.Span, m.Span) })
			})...)
		}
	}
	return separate(edits)
}

// separate trims deletions that claim the same white space.
func separate(deletions []diag.Edit) []diag.Edit {
	slices.SortFunc(deletions, func(a, b diag.Edit) int { return a.Span.Start - b.Span.Start })
	for i := 1; i < len(deletions); i++ {
		deletions[i].Span.Start = max(deletions[i].Span.Start, deletions[i-1].Span.End)
	}
	return deletions
}

// removeSelectors deletes some selectors with their commas, or the statement if none is left. Comments stay.
func (v *View) removeSelectors(s *syntax.Highlight, doomed func(syntax.Selector) bool) []diag.Edit {
	var edits []diag.Edit
	keptLater := false
	for i, selector := range slices.Backward(s.Selectors) {
		span := selector.Span
		switch {
		case !doomed(selector):
			keptLater = true
		case keptLater:
			span.End = s.Selectors[i+1].Span.Start
			edits = append(edits, removeCode(v.file, span))
		case i > 0:
			span.Start = s.Selectors[i-1].Span.End
			edits = append(edits, removeCode(v.file, span))
		case len(v.file.Comments(s.Span)) > 0:
			return []diag.Edit{removeCode(v.file, s.Span)}
		default:
			return []diag.Edit{removeLines(s.Span)}
		}
	}
	return edits
}
