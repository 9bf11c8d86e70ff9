package server

import (
	"context"
	"slices"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"gzl/internal/lists"
	"gzl/internal/workspace"
)

// typingDelay is the least time between two pushes of a sample's or a test's
// diagnostics. They look at the whole file, and colours come first.
const typingDelay = 60 * time.Millisecond

func pullDiagnostics(ctx context.Context, r *request, _ *protocol.DocumentDiagnosticParams) (*protocol.FullDocumentDiagnosticReport, error) {
	items, err := r.diagnostics(ctx)
	return &protocol.FullDocumentDiagnosticReport{Kind: string(protocol.DocumentDiagnosticReportKindFull), Items: items}, err
}

// ErrorsChanged gets a document's new diagnostics to the client, whether it pulls or not.
func (s *session) ErrorsChanged(id workspace.Identity) {
	if s.client.pulls {
		s.refresh(protocol.MethodWorkspaceDiagnosticRefresh)
	}
	s.push(id)
}

// VerdictChanged does the same for a grammar file.
func (s *session) VerdictChanged(real string, open bool) {
	if s.client.pulls && open {
		s.refresh(protocol.MethodWorkspaceDiagnosticRefresh)
	}
	s.pushGrammar(real)
}

// push sends a document's diagnostics soon, unless the client pulls them. Once it is closed, that clears them.
func (s *session) push(id workspace.Identity) {
	if id.Kind() == workspace.GrammarFile {
		s.pushGrammar(id.Real)
		return
	}
	if s.client.pulls {
		return
	}
	s.tasks.Schedule("diagnostics "+id.URI, typingDelay, func() {
		params := &protocol.PublishDiagnosticsParams{URI: uri.URI(id.URI), Diagnostics: []protocol.Diagnostic{}}
		if doc, open := s.workspace.Document(id.Key); open {
			var err error
			if params.Diagnostics, err = s.newRequest(doc).diagnostics(doc.Current); err != nil {
				return // it was edited or closed, so another push is due
			}
			params.Version.Set(doc.Version)
		}
		s.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
	})
}

// pushGrammar pushes a grammar file's diagnostics. A client that pulls gets only
// those of closed files in this way, since it never asks for them.
func (s *session) pushGrammar(real string) {
	s.tasks.Schedule("verdict "+real, 0, func() {
		if !s.mayWrite() {
			return
		}
		m := &mapper{client: s.client, snapshot: s.workspace.Snapshot()}
		open := m.snapshot.Buffers(real)
		if s.client.pulls && len(open) > 0 {
			s.publish(real, nil)
			return
		}
		found, ready := m.snapshot.Diagnostics(real)
		if !ready {
			return
		}
		list := convertAll(found, m.diagnostic)
		messages := lists.Map(open, func(b workspace.Buffer) *protocol.PublishDiagnosticsParams {
			return &protocol.PublishDiagnosticsParams{URI: uri.URI(b.URI), Version: protocol.NewOptional(b.Version), Diagnostics: list}
		})
		if len(open) == 0 && len(list) > 0 {
			messages = append(messages, &protocol.PublishDiagnosticsParams{URI: uriOf(m.snapshot, real), Diagnostics: list})
		}
		s.publish(real, messages)
	})
}

// publish sends a grammar file's diagnostics, and clears those that it sent to other URIs before.
func (s *session) publish(real string, messages []*protocol.PublishDiagnosticsParams) {
	// Clearing comes first: to the client, two spellings may be one file.
	if before, ok := s.published.LoadAndDelete(real); ok {
		for _, to := range before.([]uri.URI) {
			if !slices.ContainsFunc(messages, func(m *protocol.PublishDiagnosticsParams) bool { return m.URI == to }) {
				s.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: to})
			}
		}
	}
	var marked []uri.URI
	for _, m := range messages {
		if len(m.Diagnostics) > 0 {
			marked = append(marked, m.URI)
		}
		s.notify(protocol.MethodTextDocumentPublishDiagnostics, m)
	}
	if marked != nil {
		s.published.Store(real, marked)
	}
}
