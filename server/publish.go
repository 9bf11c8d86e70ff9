package server

import (
	"context"
	"slices"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"gzl/internal/registry"
)

func init() {
	handle(protocol.MethodTextDocumentDiagnostic, pullDiagnostics, grammarFile, testFile, sampleFile)
}

// typingDelay is the least time between two pushes of a sample's or a test's
// diagnostics. They look at the whole file, and colours come first.
const typingDelay = 60 * time.Millisecond

func pullDiagnostics(ctx context.Context, snap *snapshot, _ *protocol.DocumentDiagnosticParams) (*protocol.FullDocumentDiagnosticReport, error) {
	items, err := snap.diagnostics(ctx)
	return &protocol.FullDocumentDiagnosticReport{Kind: string(protocol.DocumentDiagnosticReportKindFull), Items: items}, err
}

// invalidate says that something other than its own text changed a document's diagnostics.
func (s *session) invalidate(doc *document) {
	if s.client.pulls {
		s.refresh(protocol.MethodWorkspaceDiagnosticRefresh)
	}
	s.push(doc)
}

func (s *session) invalidateFile(real string) {
	if doc := s.buffers[real]; doc != nil {
		s.invalidate(doc)
	} else {
		s.publishFile(real)
	}
}

// push sends a document's diagnostics soon, unless the client pulls them. Once it
// is closed, that clears them.
func (s *session) push(doc *document) {
	if doc.kind == grammarFile {
		s.publishFile(doc.real)
	} else if !s.client.pulls {
		s.schedulePush(doc.uri)
	}
}

func (s *session) schedulePush(to uri.URI) {
	s.tasks.schedule("diagnostics "+string(to), typingDelay, func() {
		snap := locked(s, func() *snapshot {
			if _, doc, _ := s.find(string(to)); doc != nil {
				return s.snapshot(doc)
			}
			return nil
		})
		params := &protocol.PublishDiagnosticsParams{URI: to, Diagnostics: []protocol.Diagnostic{}}
		if snap != nil {
			var err error
			if params.Diagnostics, err = snap.diagnostics(snap.doc.ctx); err != nil {
				return // it was closed
			}
			params.Version.Set(snap.version)
		}
		s.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
	})
}

// publishBuild publishes the diagnostics of each file that a build read.
func (s *session) publishBuild(b *build) {
	if b == nil {
		return
	}
	for name := range b.reads {
		s.invalidateFile(name)
	}
}

// publishConflicts publishes for the grammars that share a glob, or did before.
func (s *session) publishConflicts(previous registry.Set) {
	for name, u := range s.units {
		if len(previous.Conflicts(u.entry))+len(s.languages.Conflicts(u.entry)) > 0 && u.shown != nil {
			s.invalidateFile(name)
		}
	}
}

// publishFile pushes a grammar file's diagnostics. A client that pulls gets only
// those of closed files in this way, since it never asks for them.
func (s *session) publishFile(real string) {
	s.tasks.schedule("verdict "+real, 0, func() {
		var v verdict
		var targets []*protocol.PublishDiagnosticsParams
		ready := locked(s, func() (ready bool) {
			v, ready = s.verdictOn(real)
			targets = s.audience(real)
			return ready || len(targets) == 0
		})
		if ready {
			s.replaceDiagnostics(real, targets, convertAll(v.diagnostics(), (&mapper{s: s}).diagnostic))
		}
	})
}

// replaceDiagnostics sends a file's list to its targets, and clears what it sent elsewhere before.
func (s *session) replaceDiagnostics(real string, targets []*protocol.PublishDiagnosticsParams, list []protocol.Diagnostic) {
	var marked []uri.URI
	targets = slices.DeleteFunc(targets, func(params *protocol.PublishDiagnosticsParams) bool {
		if params.Diagnostics = list; len(list) > 0 {
			marked = append(marked, params.URI)
		}
		return len(list) == 0 && params.Version.IsZero() // a closed file with no faults is no news
	})
	before := locked(s, func() []uri.URI {
		before := s.published[real]
		if s.published[real] = marked; marked == nil {
			delete(s.published, real)
		}
		return before
	})
	// Clearing comes first: to the client, two spellings may be one file.
	for _, to := range before {
		if !slices.ContainsFunc(targets, func(params *protocol.PublishDiagnosticsParams) bool { return params.URI == to }) {
			s.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: to})
		}
	}
	for _, params := range targets {
		s.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
	}
}

// audience returns the URIs, with their versions, at which a grammar file's diagnostics are pushed.
func (s *session) audience(real string) []*protocol.PublishDiagnosticsParams {
	buffer := s.buffers[real]
	if buffer == nil {
		return []*protocol.PublishDiagnosticsParams{{URI: s.uriOf(real)}}
	}
	var list []*protocol.PublishDiagnosticsParams
	for _, doc := range s.documents {
		if doc.real == real && doc.digest == buffer.digest && !s.client.pulls {
			list = append(list, &protocol.PublishDiagnosticsParams{URI: doc.uri, Version: protocol.NewOptional(doc.version)})
		}
	}
	return list
}
