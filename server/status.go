package server

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"gzl/internal/workspace"
)

type status struct {
	Grammar  uri.URI `json:"grammar"`
	Importer uri.URI `json:"importer,omitzero"`
	workspace.Status
}

func statusOf(snapshot *workspace.Snapshot, real string) *status {
	st := &status{Grammar: uriOf(snapshot, real), Status: snapshot.Status(real)}
	if st.Root != real {
		st.Importer = uriOf(snapshot, st.Root)
	}
	return st
}

// StatusChanged sends the status of a grammar, if the client has asked for that.
func (s *session) StatusChanged(real string) {
	if !slices.Contains(s.client.notifications, methodStatus) {
		return
	}
	s.tasks.Schedule("status "+real, 0, func() {
		if !s.mayWrite() {
			return
		}
		st := statusOf(s.workspace.Snapshot(), real)
		if st.State != workspace.Removed {
			s.statusURIs.Store(real, st.Grammar)
		} else if last, ok := s.statusURIs.LoadAndDelete(real); ok {
			st.Grammar = last.(uri.URI) // a closed untitled buffer has no other
		}
		s.notify(methodStatus, st)
	})
}

// HintsChanged has the client ask again for inlay hints.
func (s *session) HintsChanged() { s.refresh(protocol.MethodWorkspaceInlayHintRefresh) }

func documentStatus(ctx context.Context, r *request, _ *documentParams) (*status, error) {
	real := r.doc.Real
	switch r.doc.Kind() {
	case workspace.GrammarFile:
		root, err := r.root(ctx)
		if err != nil {
			return nil, err
		}
		snapshot := r.session.workspace.Snapshot()
		st := statusOf(snapshot, root.Build.Path())
		if root.File > 0 {
			st.Grammar, st.Importer = uriOf(snapshot, real), st.Grammar
		}
		return st, nil
	case workspace.TestFile:
		test, err := r.session.workspace.Test(ctx, r.doc)
		if test.Build == nil || err != nil {
			return nil, err
		}
		real = test.Build.Path()
	case workspace.SampleFile:
		if _, err := r.language(ctx); err != nil || r.doc.Entry.Name == "" {
			return nil, err
		}
		real = r.doc.Entry.Path
	}
	if real == "" {
		return &status{Status: workspace.Status{Language: r.doc.Entry.Name, State: workspace.OK}}, nil
	}
	return statusOf(r.session.workspace.Snapshot(), real), nil
}
