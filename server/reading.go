package server

import (
	"context"
	"errors"
	"time"

	"gzl/highlight"
	"gzl/internal/ide"
	"gzl/internal/names"
	"gzl/internal/pieces"
	"gzl/internal/workspace"
)

// names returns those of the request's document, or nil if it has none.
func (r *request) names(ctx context.Context) (*names.File, error) {
	if _, err := r.language(ctx); err != nil {
		return nil, err
	}
	return r.doc.Names(ctx)
}

// structure returns that of the request's document, or nil if it has no language.
func (r *request) structure(ctx context.Context) (*ide.Structure, error) {
	if _, err := r.language(ctx); err != nil {
		return nil, err
	}
	return r.doc.Structure(ctx)
}

// namesDelay is the least time between two readings of names that are too slow for colours to wait for.
const namesDelay = 250 * time.Millisecond

// nameColours returns the colours that names give a text. If they are not ready, it tells the client to ask again once they are.
func (r *request) nameColours(ctx context.Context, text *highlight.Document, lang *workspace.Language) (names.Colouring, error) {
	colours, err := r.doc.NameColours(ctx, text, lang)
	if !errors.Is(err, pieces.ErrBudget) {
		return colours, err
	}
	s, key := r.session, r.doc.Key
	s.tasks.Schedule("names "+key, namesDelay, func() {
		doc, _ := s.workspace.Document(key)
		if file, _ := doc.Names(s.ctx); file != nil {
			s.ColoursChanged()
		}
	})
	return colours, nil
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
