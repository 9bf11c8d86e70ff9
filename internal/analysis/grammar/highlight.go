package grammar

import (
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
	"escape", "constant", "punctuation", "none",
}

// HighlightModifiers lists the standard token modifiers of LSP 3.17, then our own.
var HighlightModifiers = []string{
	"declaration", "definition", "readonly", "static", "deprecated",
	"abstract", "async", "modification", "documentation", "defaultLibrary",
	"storage",
}

func (r *resolver) applyHighlights() {
	matcher := newMatcher(r.Grammar)
	for s := range only[*syntax.Highlight](r.statements) {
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
			r.Highlights = append(r.Highlights, h)
			if r.broken || r.Start == NoRule || !r.inRoot(h.Span) {
				continue
			}
			if reason := matcher.whyNot(h); reason != "" {
				r.report(diag.Unused, h.Span, "this selector matches nothing: %s", reason)
			}
		}
	}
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
		step := Step{Token: r.selectorToken(written.Name), Slot: written.Slot.Text}
		if step.Token == NoToken {
			step.Name, ok = written.Name.Text, ok && r.bound[written.Name.Span] != nil
		} else if written.Slot.Present() {
			r.report(diag.Unused, s.Span, "this selector matches nothing: %s is a token, which has no slots", written.Name.Text)
			ok = false
		}
		if written.Slot.Kind == syntax.Literal {
			step.Slot = r.Tokens[r.writtenToken(written.Slot)].Display
		}
		h.Path = append(h.Path, step)
	}
	if s.Next.Present() {
		h.Next = r.selectorToken(s.Next)
		ok = ok && h.Next != NoToken
	}
	return h, ok
}

func (r *resolver) selectorToken(t syntax.Token) TokenID {
	id := r.operandToken(t)
	if id == NoToken && slices.Contains(Builtins, t.Text) {
		r.report(diag.Undefined, t.Span, "%s is not a token, so a selector cannot name it", t.Text)
	}
	return id
}
