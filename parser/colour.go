package parser

import (
	"encoding/binary"

	"gzl/parser/internal/paint"
	"gzl/parser/table"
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
	patchIndex map[string]StyleID
}

func (e *engine) initColours() {
	e.colours = colours{make([]StyleID, len(e.awaited)), map[string]StyleID{}}
}

// colour returns the record for a token.
func (e *engine) colour(within paint.Context, token TokenID) StyleID {
	c := e.painter.Token(within, token)
	style, _ := e.painter.Resolve(c, table.None)
	if len(c.Selectors) == 0 || e.tables.Selectors[c.Selectors[0]].Next == table.None {
		return style
	}
	var row []StyleID
	var key []byte
	for _, next := range e.awaited {
		patched, _ := e.painter.Resolve(c, next)
		row, key = append(row, patched), binary.AppendUvarint(key, uint64(patched))
	}
	id, ok := e.patchIndex[string(key)]
	if !ok {
		if id = StyleID(len(e.patchIndex)+1) << styleBits; id >= scriptBit {
			e.overflow = true
			return style
		}
		e.patchIndex[string(key)] = id
		e.patches = append(e.patches, row...)
	}
	return id | style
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
