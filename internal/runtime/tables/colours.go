package tables

import (
	"slices"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/paint"
	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// A colour is a token's style once its case and the next token are known.
type colour struct {
	style     table.StyleID
	selectors []int32    // that ask for a text, best first; the first that gets it gives the style instead
	texts     *lex.State // matches their texts
}

func (c colour) equal(other colour) bool {
	return c.style == other.style && slices.Equal(c.selectors, other.selectors)
}

// colourCode returns the code that gives a token its colour, and says nothing else.
func (r *Records) colourCode(within paint.Context, token table.TokenID) Code {
	key := store.Pair(within, token)
	if code, ok := r.tokenCodes.Get(key); ok {
		return code
	}
	cases := make([]paint.Colour, 0, 8)
	for _, c := range r.painter.Each(within) {
		cases = append(cases, r.painter.Token(paint.Context(c), token))
	}
	otherwise := r.codeBefore(cases, table.None)
	next := slices.Repeat([]Code{otherwise}, len(r.net.Awaited)+1)
	for i, awaited := range r.net.Awaited {
		awaits := func(id int32) bool { return r.net.Grammar.Selectors[id].Next == awaited }
		if slices.ContainsFunc(cases, func(c paint.Colour) bool { return slices.ContainsFunc(c.Selectors, awaits) }) {
			next[i] = r.codeBefore(cases, awaited)
		}
	}
	if slices.Min(next) == slices.Max(next) {
		return r.tokenCodes.Add(key, otherwise)
	}
	m := r.copyOfMeaning(otherwise)
	m.next = next
	return r.tokenCodes.Add(key, r.internColours(m))
}

// codeBefore returns the code for the colours of some cases if a token comes next.
func (r *Records) codeBefore(cases []paint.Colour, next table.TokenID) Code {
	colours := make([]colour, len(cases))
	for i, c := range cases {
		colours[i] = r.colourBefore(c, next)
	}
	if !slices.ContainsFunc(colours, func(c colour) bool { return !c.equal(colours[0]) }) {
		colours = colours[:1]
	}
	if len(colours) == 1 && len(colours[0].selectors) == 0 {
		return colours[0].style
	}
	return r.internColours(meaning{colours: colours})
}

func (r *Records) colourBefore(c paint.Colour, next table.TokenID) colour {
	made := colour{style: r.net.Styles[c.Fallback]}
	for _, id := range c.Selectors {
		s := &r.net.Grammar.Selectors[id]
		if s.Next != table.None && s.Next != next {
			continue
		}
		if len(s.Text) == 0 {
			made.style = r.net.Styles[s.Style]
			break
		}
		made.selectors = append(made.selectors, id)
	}
	return made
}

// internColours returns the code for a meaning with an empty draft.
func (r *Records) internColours(m meaning) Code {
	key := store.Hash(store.Key(m.style), m.next)
	for _, c := range m.colours {
		key = store.Hash(key.With(store.Key(c.style)), c.selectors)
	}
	code, ok := r.coloured.Find(key, func(code Code) bool {
		known := r.meaning(code)
		return known.style == m.style && slices.Equal(known.next, m.next) && slices.EqualFunc(known.colours, m.colours, colour.equal)
	})
	if ok {
		return code
	}
	for i, c := range m.colours {
		if c.texts != nil || len(c.selectors) == 0 {
			continue
		}
		var candidates []lex.Candidate
		for _, id := range c.selectors {
			candidates = append(candidates, lex.Candidate{Token: table.TokenID(id)})
		}
		m.colours[i].texts = r.texts.Start(candidates, lex.Options{})
	}
	return r.coloured.Add(key, r.add(m))
}

func (r *Records) styleByText(c *colour, text []byte) table.StyleID {
	matches := r.texts.Whole(c.texts, text)
	if len(matches) == 0 {
		return c.style
	}
	i := slices.IndexFunc(c.selectors, func(id int32) bool { return slices.Contains(matches, lex.Candidate{Token: table.TokenID(id)}) })
	return r.net.Styles[r.net.Grammar.Selectors[c.selectors[i]].Style]
}

// HasText reports whether a text is one that a selector asks for. The records must be for spans.
func (r *Records) HasText(selector int, text []byte) bool {
	return len(r.net.Grammar.Selectors[selector].Text) == 0 || r.texts.Matches(table.TokenID(selector), text)
}
