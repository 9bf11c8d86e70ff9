package names

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"gzl/internal/table"
)

// A shape is what a grammar can tell of a declared name from its text. Names of one shape are taken to fit the same places.
type shape struct {
	token   table.TokenID
	texts   uint16 // a bit for each of the selectors' texts that it matches; past 16 they share bits
	capital bool   // a use may be another token than the declaration, and case is what mostly tells those apart
}

func (l *Language) shapeOf(token table.TokenID, text []byte) shape {
	text = l.normal(text)
	first, _ := utf8.DecodeRune(text)
	s := shape{token: token, capital: unicode.IsUpper(first)}
	for i, rule := range l.textRules {
		if l.texts.Matches(table.TokenID(rule), text) {
			s.texts |= 1 << (i % 16)
		}
	}
	return s
}

// A sample is the first declaration of some shape, and how many there are.
type sample struct {
	shape
	first Name // in a part, only its index is set
	count int
}

func addSample(list []sample, s sample) []sample {
	for i := range list {
		if list[i].shape == s.shape {
			list[i].count += s.count
			return list
		}
	}
	return append(list, s)
}

// maxPlaceholders bounds the shapes that one completion tries, since each costs as much as an edit.
// A name of a rarer shape is offered wherever another is.
const maxPlaceholders = 4

// placeholders returns a declaration for each of the commonest shapes.
func (p Project) placeholders() (list []Name) {
	var samples []sample
	for _, m := range p {
		for i, piece := range m.list.Pieces {
			for _, s := range piece.Value.samples {
				s.first.File, s.first.piece = m.File, int32(i)
				samples = addSample(samples, s)
			}
		}
	}
	slices.SortStableFunc(samples, func(a, b sample) int { return b.count - a.count })
	for _, s := range samples[:min(len(samples), maxPlaceholders)] {
		list = append(list, s.first)
	}
	return list
}
