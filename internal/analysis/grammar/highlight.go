package grammar

import (
	resyntax "regexp/syntax"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
)

// HighlightTypes lists what @highlight can name: the standard token types of LSP 3.17, then our own.
var HighlightTypes = []string{
	"namespace", "type", "class", "enum", "interface", "struct", "typeParameter", "parameter",
	"variable", "property", "enumMember", "event", "function", "method", "macro", "keyword",
	"modifier", "comment", "string", "number", "regexp", "operator", "decorator",
	"escape", "constant", "punctuation", "tag", "attribute", "heading", "emphasis", "strong", "link", "none",
}

// HighlightModifiers lists the standard token modifiers of LSP 3.17, then our own.
var HighlightModifiers = []string{
	"declaration", "definition", "readonly", "static", "deprecated",
	"abstract", "async", "modification", "documentation", "defaultLibrary",
	"storage", "operator",
}

func (r *resolver) applyHighlights() {
	matcher := newMatcher(r.Grammar)
	for s := range only[*syntax.Highlight](r.statements) {
		r.Highlights = append(r.Highlights, r.lowerHighlight(s, matcher)...)
	}
	r.applyNaming(matcher)
}

// lowerHighlight returns the selectors that are sound, each with the style.
func (r *resolver) lowerHighlight(s *syntax.Highlight, m *matcher) (list []Highlight) {
	r.checkWord(s.Type, HighlightTypes, "%s is not a highlight type")
	var modifiers []string
	for _, modifier := range s.Modifiers {
		r.checkWord(modifier, HighlightModifiers, "%s is not a highlight modifier")
		modifiers = append(modifiers, modifier.Text)
	}
	for _, selector := range s.Selectors {
		h, ok := r.lowerSelector(selector)
		if !ok {
			continue
		}
		h.Type, h.Modifiers = s.Type.Text, modifiers
		list = append(list, h)
		if r.broken || r.Start == NoRule || !r.inRoot(h.Span) {
			continue
		}
		if reason := m.whyNot(h); reason != "" {
			r.report(diag.Unused, h.Span, "this selector matches nothing: %s", reason)
		}
	}
	return list
}

func (r *resolver) checkWord(word syntax.Token, known []string, format string) {
	if word.Present() && !slices.Contains(known, word.Text) {
		r.undefined(word, slices.Values(known), format).Notes = []string{"there are " + strings.Join(known, ", ")}
	}
}

// lowerSelector reports false if a part of the selector is faulty.
func (r *resolver) lowerSelector(s syntax.Selector) (Highlight, bool) {
	h, ok := Highlight{Next: NoToken, Span: s.Span}, true
	for _, written := range s.Steps {
		step, bound := r.lowerStep(written)
		if step.Token != NoToken && written.Slot.Present() {
			r.report(diag.Unused, s.Span, "this selector matches nothing: %s is a token, which has no slots", written.Name.Text)
			bound = false
		}
		h.Path = append(h.Path, step)
		ok = ok && bound
	}
	if len(s.Texts) > 0 {
		h.Text = &resyntax.Regexp{Op: resyntax.OpAlternate}
		for _, text := range s.Texts {
			h.Text.Sub = append(h.Text.Sub, r.plainRegex(text))
		}
	}
	if s.Next.Present() {
		h.Next = r.selectorToken(s.Next)
		ok = ok && h.Next != NoToken
	}
	return h, ok
}

// lowerStep reports false if the step's name is not defined.
func (r *resolver) lowerStep(written syntax.Step) (Step, bool) {
	step := Step{Token: r.selectorToken(written.Name), Slot: written.Slot.Text}
	if written.Slot.Kind == syntax.Literal {
		step.Slot = r.Tokens[r.writtenToken(written.Slot)].Display
	}
	if step.Token != NoToken {
		return step, true
	}
	step.Name = written.Name.Text
	return step, r.names.bound[written.Name.Span] != nil
}

func (r *resolver) selectorToken(t syntax.Token) TokenID {
	id := r.operandToken(t)
	if id == NoToken && isBuiltin(t) {
		r.report(diag.Undefined, t.Span, "%s is not a token, so a selector cannot name it", t.Text)
	}
	return id
}
