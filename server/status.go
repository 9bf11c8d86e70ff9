package server

import (
	"context"

	"go.lsp.dev/uri"

	"gzl/analysis/diag"
)

const methodStatus = "gzl/status"

func init() { handle(methodStatus, documentStatus, grammarFile, testFile, sampleFile) }

type status struct {
	Grammar  uri.URI `json:"grammar"`
	Language string  `json:"language,omitempty"`
	State    string  `json:"state"`
	Stale    bool    `json:"stale"`
	Errors   int     `json:"errors"`
	Warnings int     `json:"warnings"`
	Class    string  `json:"class,omitempty"`
}

// stale reports whether the unit does not compile, and an earlier version colours.
func (u *unit) stale() bool {
	return u.compiled && u.language != nil && (u.build.err != nil || u.build.result.Parser == nil)
}

func (s *session) statusOf(u *unit) *status {
	st := &status{Grammar: s.uriOf(u.entry.Path), Language: u.entry.Name, State: "compiling", Stale: u.stale()}
	if s.units[u.entry.Path] != u {
		st.Grammar, st.State = u.uri, "removed"
		return st
	}
	if !u.compiled {
		return st
	}
	b := u.build
	checked := isClosed(b.checked)
	for _, d := range b.diagnostics() {
		if d.Code.Severity() == diag.Error {
			st.Errors++
		} else {
			st.Warnings++
		}
	}
	switch {
	case st.Errors > 0:
		st.State = "error"
	case checked:
		st.State = "ok"
	default:
		st.State = "checking"
	}
	if checked && b.report != nil && b.result.Parser != nil {
		st.Class = b.report.Class.String()
	}
	return st
}

func (s *session) announceStatus(u *unit) {
	if s.units[u.entry.Path] == u {
		u.uri = s.uriOf(u.entry.Path)
	}
	s.tasks.schedule("status "+u.entry.Path, 0, func() {
		s.notify(methodStatus, locked(s, func() *status { return s.statusOf(u) }))
	})
}

func documentStatus(ctx context.Context, snap *snapshot, _ *documentParams) (*status, error) {
	s, doc := snap.s, snap.doc
	var st *status
	err := s.await(ctx, func() bool {
		name := map[kind]string{grammarFile: doc.real, testFile: doc.uses, sampleFile: doc.entry.Path}[doc.kind]
		if u := s.units[name]; u != nil {
			st = s.statusOf(u)
		} else if doc.language != nil {
			st = &status{Language: doc.entry.Name, State: "ok"}
		}
		return st != nil || s.settled(doc)
	})
	return st, err
}
