package parser

import (
	"slices"

	"gzl/internal/table"
	"gzl/parser/internal/paint"
	"gzl/parser/internal/store"
)

// A record's Style is a StyleID in its low half. While that may yet change
// with the next token, its high half numbers a row of patches. If its top bit
// is set, it numbers a script instead.
const (
	styleBits = 16
	styleMask = 1<<styleBits - 1
	scriptBit = 1 << 31
)

// colours holds the styles that depend on the next token.
type colours struct {
	patches    []StyleID // for each row, the style before each awaited token
	patchIndex store.Table[int]
}

func (e *engine) initColours() {
	e.colours = colours{patches: make([]StyleID, len(e.awaited))}
}

// colour returns the record for a token.
func (e *engine) colour(within paint.Context, token TokenID) StyleID {
	c := e.painter.Token(within, token)
	style, _ := e.painter.Resolve(c, table.None)
	if len(c.Selectors) == 0 || e.tables.Selectors[c.Selectors[0]].Next == table.None {
		return style
	}
	row := make([]StyleID, 0, 8)
	for _, next := range e.awaited {
		patched, _ := e.painter.Resolve(c, next)
		row = append(row, patched)
	}
	key := store.Hash(0, row)
	id, ok := e.patchIndex.Find(key, func(id int) bool { return slices.Equal(e.patches[id*len(row):][:len(row)], row) })
	if !ok {
		if id = e.patchIndex.Len() + 1; id >= scriptBit>>styleBits {
			e.overflow = true
			return style
		}
		e.patchIndex.Add(key, id)
		e.patches = append(e.patches, row...)
	}
	return StyleID(id)<<styleBits | style
}

func waits(s Span) bool { return s.Style > styleMask && s.Style < scriptBit }

// patch settles the records that were waiting for an awaited token.
func (e *engine) patch(records []Span, awaited uint16) {
	for i := range records {
		if r := &records[i]; waits(*r) {
			r.Style = e.patches[int(r.Style>>styleBits)*len(e.awaited)+int(awaited)-1]
		}
	}
}

// settle turns records into spans, in place where it can.
func (p *Parser) settle(records []Span) []Span {
	if p.late {
		return p.colourLate(records)
	}
	if len(p.awaited) == 0 && !p.untidy {
		return records
	}
	n := 0
	for _, r := range records {
		r.Style &= styleMask
		records[n] = r
		n += int(bit(r.Style != 0) & bit(r.End > r.Start))
	}
	return records[:n]
}
