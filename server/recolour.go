package server

import (
	"gzl/highlight"
	"gzl/internal/incremental"
	"gzl/internal/names"
)

// A recolouring gives names the colours of their declarations. The zero value changes nothing.
type recolouring struct {
	names  names.Colouring
	cursor *cursor
}

func (r *request) recolouring(colours names.Colouring) recolouring {
	if colours.IsZero() {
		return recolouring{}
	}
	return recolouring{colours, r.cursor()}
}

// apply changes the styles of some tokens in a row.
func (c recolouring) apply(tokens []highlight.Token) {
	if c.cursor == nil || len(tokens) == 0 {
		return
	}
	start := c.cursor.doc.Offset(highlight.Position{Line: tokens[0].Line, Character: tokens[0].Character})
	last := tokens[len(tokens)-1]
	for colour := range c.names.Within(start, c.cursor.doc.Offset(highlight.Position{Line: last.Line, Character: last.Character})) {
		at := c.cursor.position(colour.Start)
		for len(tokens) > 0 && (tokens[0].Line < at.Line || tokens[0].Line == at.Line && tokens[0].Character < at.Character) {
			tokens = tokens[1:]
		}
		if len(tokens) > 0 && tokens[0].Line == at.Line && tokens[0].Character == at.Character {
			tokens[0].Style = colour.Over(tokens[0].Style)
		}
	}
}

// widen makes a change in the syntax's tokens take in those whose names have changed colour.
func (c recolouring) widen(text *highlight.Document, delta highlight.Delta, old names.Colouring) highlight.Delta {
	changed := c.names.Since(old, text.Len())
	if changed.Start >= text.Len() && changed.End <= 0 {
		return delta
	}
	doc := (*incremental.Document)(text)
	from, to := doc.TokensBefore(changed.Start), doc.TokensBefore(changed.End)
	if delta.Delete == 0 && len(delta.Insert) == 0 {
		delta.Index = min(from, to) // it changes nothing, wherever it stands
	}
	return doc.Widen(delta, from, to)
}
