package server

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"gzl/highlight"
	"gzl/internal/ide"
	"gzl/internal/names"
	"gzl/internal/pieces"
	"gzl/internal/workspace"
)

// A reading is what was last worked out from an open document. Each part is brought up to date when it is asked for.
type reading struct {
	names     atomic.Pointer[namesOf]
	structure atomic.Pointer[ide.Structure]
	turn      sync.Mutex // held while names are read with no budget, so that two requests do not both read a whole file
}

// documentText is a [pieces.Text]. Nothing may edit or parse its Document.
type documentText struct{ *highlight.Document }

func (t documentText) Slice(start, end int) []byte { return t.AppendText(nil, start, end) }

func (t documentText) Shared(other pieces.Text) (prefix, suffix int) {
	if other, ok := other.(documentText); ok {
		return t.Untouched(other.Document)
	}
	return 0, 0
}

// namesOf is the names of one version of a document.
type namesOf struct {
	version context.Context // the document's Current
	lang    *workspace.Language
	file    *names.File
}

func (s *session) readingOf(doc workspace.Document) *reading {
	a, known := s.readings.LoadOrStore(doc.Key, &reading{})
	if _, open := s.workspace.Document(doc.Key); !known && !open {
		s.readings.Delete(doc.Key)
	}
	return a.(*reading)
}

// latest returns the names last read in a language, or nil, and whether they are those of this version.
func (a *reading) latest(doc workspace.Document, lang *workspace.Language) (*names.File, bool) {
	if last := a.names.Load(); last != nil && last.lang == lang {
		return last.file, last.version == doc.Current
	}
	return nil, false
}

// readNames returns the names of a document whose language has them.
func (s *session) readNames(ctx context.Context, doc workspace.Document) (*names.File, error) {
	a := s.readingOf(doc)
	a.turn.Lock()
	defer a.turn.Unlock()
	old, current := a.latest(doc, doc.Language)
	if current {
		return old, nil
	}
	file, err := doc.Language.Names().Update(ctx, old, documentText{doc.Text()}, pieces.Unlimited)
	if err == nil {
		a.names.Store(&namesOf{doc.Current, doc.Language, file})
	}
	return file, err
}

// names returns those of the request's document, or nil if it has none.
func (r *request) names(ctx context.Context) (*names.File, error) {
	lang, err := r.language(ctx)
	if lang == nil || lang.Names() == nil {
		return nil, err
	}
	return r.session.readNames(ctx, r.doc)
}

const (
	// colourBudget is how many bytes are parsed for names while colours wait: a few milliseconds' worth.
	colourBudget = 32 << 10

	// namesDelay is the least time between two readings of names that take longer.
	namesDelay = 250 * time.Millisecond
)

// nameColours returns the colours that names give a document. If they would take long to work out, it returns
// those that the edits have left, or none, and tells the client to ask again once they are ready.
func (r *request) nameColours(ctx context.Context, parsed *highlight.Document, lang *workspace.Language) (names.Colouring, error) {
	if lang.Names() == nil || r.doc.Kind() != workspace.SampleFile {
		return names.Colouring{}, nil
	}
	s, a := r.session, r.session.readingOf(r.doc)
	old, current := a.latest(r.doc, lang)
	if current {
		return old.Colouring(), nil
	}
	if old == nil && r.text.Len() > colourBudget {
		s.recolourLater(r.doc.Key)
		return names.Colouring{}, nil
	}
	text := documentText{parsed.Snapshot()}
	file, err := lang.Names().Update(ctx, old, text, colourBudget)
	if errors.Is(err, pieces.ErrBudget) {
		s.recolourLater(r.doc.Key)
		return old.ColouringOf(text), nil
	} else if err != nil {
		return names.Colouring{}, err
	}
	a.names.Store(&namesOf{r.doc.Current, lang, file})
	return file.Colouring(), nil
}

func (s *session) recolourLater(key string) {
	s.tasks.Schedule("names "+key, namesDelay, func() {
		doc, open := s.workspace.Document(key)
		if !open || doc.Language == nil || doc.Language.Names() == nil {
			return
		}
		if _, err := s.readNames(s.ctx, doc); err == nil {
			s.ColoursChanged()
		}
	})
}

// structure returns that of the request's document, or nil if it has no language.
func (r *request) structure(ctx context.Context) (*ide.Structure, error) {
	lang, err := r.language(ctx)
	if lang == nil {
		return nil, err
	}
	a := r.session.readingOf(r.doc)
	structure, err := ide.ReadStructure(ctx, lang.Parser, a.structure.Load(), documentText{r.doc.Text()})
	if err == nil {
		a.structure.Store(structure)
	}
	return structure, err
}

// checkpoints returns those of the request's document, or nil if it has no language.
// They come from its names, if it has any, as those are kept up to date anyway.
func (r *request) checkpoints(ctx context.Context) (text pieces.Text, parsed pieces.Checkpoints, err error) {
	file, err := r.names(ctx)
	if err != nil {
		return nil, nil, err
	} else if file != nil {
		return file.Text(), file.Checkpoints(), nil
	}
	structure, err := r.structure(ctx)
	if structure == nil {
		return nil, nil, err
	}
	return structure.Text, structure, nil
}

// namesChanged follows the opening, editing or closing of a document, which may mend or break the names in others.
func (s *session) namesChanged(doc workspace.Document) {
	if doc.Kind() != workspace.SampleFile || doc.Language == nil {
		return
	}
	if lang := doc.Language.Names(); lang == nil || !lang.Reports() || lang.Reach() == names.OwnFile {
		return
	}
	for _, other := range s.workspace.Samples() {
		if other.Language == doc.Language && other.Key != doc.Key {
			s.ErrorsChanged(other.Identity)
		}
	}
}
