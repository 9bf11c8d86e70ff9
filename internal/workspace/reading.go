package workspace

import (
	"context"
	"sync"
	"sync/atomic"

	"gzl/highlight"
	"gzl/internal/ide"
	"gzl/internal/incremental"
	"gzl/internal/names"
	"gzl/internal/pieces"
)

// A reading is what was last worked out from an open document. Each part is brought up to date when it is asked for.
type reading struct {
	names     atomic.Pointer[namesOf]
	structure atomic.Pointer[ide.Structure]
	turn      sync.Mutex // held while names are read with no budget, so that two requests do not both read a whole file
}

// namesOf is the names of one version of a document.
type namesOf struct {
	version context.Context // the document's Current
	lang    *Language
	file    *names.File
}

// latest returns the names last read in a language, or nil, and whether they are those of this version.
func (d Document) latest(lang *Language) (*names.File, bool) {
	if last := d.open.reading.names.Load(); last != nil && last.lang == lang {
		return last.file, last.version == d.Current
	}
	return nil, false
}

// Names returns those of the document, or nil if its language has none.
func (d Document) Names(ctx context.Context) (*names.File, error) {
	if d.Language == nil || d.Language.Names() == nil {
		return nil, nil
	}
	d.open.reading.turn.Lock()
	defer d.open.reading.turn.Unlock()
	return d.readNames(ctx, d.Text(), d.Language, pieces.Unlimited)
}

func (d Document) readNames(ctx context.Context, text *highlight.Document, lang *Language, budget int) (*names.File, error) {
	old, current := d.latest(lang)
	if current {
		return old, nil
	}
	file, err := lang.Names().Update(ctx, old, pieceText{text}, budget)
	if err == nil {
		d.open.reading.names.Store(&namesOf{d.Current, lang, file})
	}
	return file, err
}

// colourBudget is how many bytes are parsed for names while colours wait: a few milliseconds' worth.
const colourBudget = 32 << 10

// NameColours returns the colours that names give the text of a [Query]. If they would take long to work
// out, it returns those that the edits have left, or none, with [pieces.ErrBudget].
func (d Document) NameColours(ctx context.Context, text *highlight.Document, lang *Language) (names.Colouring, error) {
	if lang.Names() == nil || d.Kind() != SampleFile {
		return names.Colouring{}, nil
	}
	old, _ := d.latest(lang)
	if old == nil && text.Len() > colourBudget {
		return names.Colouring{}, pieces.ErrBudget
	}
	file, err := d.readNames(ctx, text.Snapshot(), lang, colourBudget)
	if err != nil {
		return old.ColouringOf(pieceText{text.Snapshot()}), err
	}
	return file.Colouring(), nil
}

// Structure returns that of the document, or nil if it has no language.
func (d Document) Structure(ctx context.Context) (*ide.Structure, error) {
	if d.Language == nil {
		return nil, nil
	}
	last := &d.open.reading.structure
	structure, err := ide.ReadStructure(ctx, d.Language.Parser, last.Load(), pieceText{d.Text()})
	if err == nil {
		last.Store(structure)
	}
	return structure, err
}

// pieceText is a [pieces.Text]. Nothing may edit or parse its Document.
type pieceText struct{ *highlight.Document }

func (t pieceText) Slice(start, end int) []byte { return t.AppendText(nil, start, end) }

func (t pieceText) Shared(other pieces.Text) (prefix, suffix int) {
	if other, ok := other.(pieceText); ok {
		return (*incremental.Document)(t.Document).Untouched((*incremental.Document)(other.Document))
	}
	return 0, 0
}
