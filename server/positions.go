package server

import (
	"math"
	"sort"

	"gzl/highlight"
	"gzl/internal/workspace"
)

// positions converts between the byte offsets of one text and the client's positions.
type positions struct {
	*highlight.Document

	// joins lists the lone CRs, for a client to which they are characters and not line ends.
	joins []join
}

// A join is a lone CR, which joins two of the document's lines into one of the client's.
type join struct {
	line  int                // the document's line that follows it
	start highlight.Position // where that line starts, to the client
}

func (c client) positionsIn(doc workspace.Document) positions {
	if !doc.MayHaveLoneCR {
		return positions{Document: doc.Text()}
	}
	return c.positionsOf(doc.Text())
}

func (c client) positionsOfBytes(text []byte) positions {
	return c.positionsOf(highlight.DocumentOwning(nil, text, c.encoding))
}

func (c client) positionsOf(text *highlight.Document) positions {
	p := positions{Document: text}
	if c.loneCR {
		return p
	}
	for at := range workspace.LoneCRs(text.Text()) {
		end := text.Position(at)
		start := p.toClient(end)
		start.Character++
		p.joins = append(p.joins, join{end.Line + 1, start})
	}
	return p
}

// toClient converts one of the document's own positions.
func (p positions) toClient(at highlight.Position) highlight.Position {
	n := sort.Search(len(p.joins), func(i int) bool { return p.joins[i].line > at.Line })
	if n > 0 && p.joins[n-1].line == at.Line {
		at.Character += p.joins[n-1].start.Character
	}
	at.Line -= n
	return at
}

func (p positions) position(offset int) highlight.Position { return p.toClient(p.Position(offset)) }

// offset returns the offset of a client's position, clamped to its line and to the text.
func (p positions) offset(at highlight.Position) int {
	n := sort.Search(len(p.joins), func(i int) bool {
		start := p.joins[i].start
		return start.Line > at.Line || start.Line == at.Line && start.Character > at.Character
	})
	if n > 0 && p.joins[n-1].start.Line == at.Line {
		at.Character -= p.joins[n-1].start.Character
	}
	at.Line = min(at.Line, math.MaxInt-n) + n
	return p.Offset(at)
}
