package workspace

import (
	"errors"
	"io/fs"

	"gzl/analysis/diag"
)

// A Status says how far a grammar has got. The JSON names are those of docs/protocol.md.
type Status struct {
	Root     string `json:"-"` // the grammar that it is about: the file itself, or its importer
	Language string `json:"language,omitempty"`
	State    string `json:"state"`
	Stale    bool   `json:"stale"`
	Errors   int    `json:"errors"`
	Warnings int    `json:"warnings"`
	Class    string `json:"class,omitempty"`
}

// The states of a Status.
const (
	Compiling = "compiling"
	Checking  = "checking"
	OK        = "ok"
	Faulty    = "error"
	Removed   = "removed"
)

// Status returns the status of a grammar file.
func (s *Snapshot) Status(real string) Status {
	if s.grammars[real] == nil {
		return Status{Root: real, State: Removed}
	}
	g := s.judges(real)[0]
	status := Status{Root: g.Entry.Path, Language: g.Entry.Name, State: Compiling, Stale: g.Stale()}
	if !g.installed {
		return status
	}
	if errors.Is(g.Build.err, fs.ErrNotExist) {
		return Status{Root: real, State: Removed}
	}
	report := g.Build.ReportSoFar() // first, so that a report never goes with the diagnostics of before it
	for _, d := range g.Build.diagnostics() {
		if d.Code.Severity() == diag.Error {
			status.Errors++
		} else {
			status.Warnings++
		}
	}
	switch {
	case status.Errors > 0:
		status.State = Faulty
	case report != nil:
		status.State = OK
	default:
		status.State = Checking
	}
	if report != nil && g.Build.result.Grammar != nil && g.Build.result.Parser != nil {
		status.Class = report.Class.String()
	}
	return status
}
