package server

import (
	"math"
	"strings"

	"go.lsp.dev/protocol"

	"gzl/analysis/diag"
	"gzl/highlight"
	"gzl/internal/analysis/grammar"
	"gzl/internal/registry"
	"gzl/internal/workspace"
)

// A mapper converts between byte offsets and LSP's positions: in one document, and
// in any grammar file that a span names. It is not safe for concurrent use.
type mapper struct {
	client   client
	snapshot *workspace.Snapshot
	text     positions
	mapped   map[*diag.File]*mappedFile
}

// A mappedFile is a file with the positions of its text.
type mappedFile struct {
	fileVersion
	text positions
	skip int // the byte order mark of a closed file, which an editor drops on opening it
}

// offset returns the byte offset of a position in the document, clamped to the text.
func (m *mapper) offset(p protocol.Position) int {
	return m.text.offset(highlight.Position{Line: int(p.Line), Character: int(p.Character)})
}

// offsets returns the ends of a range in the document, in order.
func (m *mapper) offsets(r protocol.Range) (start, end int) {
	start, end = m.offset(r.Start), m.offset(r.End)
	return min(start, end), max(start, end)
}

// lines is offsets, widened to whole lines.
func (m *mapper) lines(r protocol.Range) (start, end int) {
	r.Start.Character, r.End.Character = 0, math.MaxInt32
	return m.offsets(r)
}

// byteRange converts a range of bytes in the document.
func (m *mapper) byteRange(start, end int) protocol.Range { return rangeIn(m.text, start, end) }

func rangeIn(text positions, start, end int) protocol.Range {
	position := func(offset int) protocol.Position {
		p := text.position(offset)
		return protocol.Position{Line: uint32(p.Line), Character: uint32(p.Character)}
	}
	return protocol.Range{Start: position(start), End: position(end)}
}

// spanRange converts a span, in whichever file it lies.
func (m *mapper) spanRange(span diag.Span) protocol.Range { return m.location(span).Range }

// location converts a span. The zero Span gives the zero Location, as does one in a bundled grammar.
func (m *mapper) location(span diag.Span) protocol.Location {
	if span.File == nil || grammar.IsBundled(span.Path()) {
		return protocol.Location{}
	}
	return m.file(span.File).location(span.Start, span.End)
}

func (f *mappedFile) location(start, end int) protocol.Location {
	return protocol.Location{URI: f.URI, Range: rangeIn(f.text, max(start-f.skip, 0), max(end-f.skip, 0))}
}

func (m *mapper) file(f *diag.File) *mappedFile {
	if file := m.mapped[f]; file != nil {
		return file
	}
	real := registry.Real(f.Path)
	file := &mappedFile{fileVersion: fileVersion{URI: uriOf(m.snapshot, real)}}
	if open := m.snapshot.Buffers(real); len(open) > 0 {
		file.Version = new(open[0].Version)
	} else if strings.HasPrefix(f.Text, diag.ByteOrderMark) {
		file.skip = len(diag.ByteOrderMark)
	}
	file.text = m.client.positionsOfBytes([]byte(f.Text[file.skip:]))
	if m.mapped == nil {
		m.mapped = map[*diag.File]*mappedFile{}
	}
	m.mapped[f] = file
	return file
}
