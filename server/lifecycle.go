package server

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"go.lsp.dev/protocol"

	"gzl/highlight"
)

type phase uint8

const (
	starting phase = iota // until initialize
	greeted               // until initialized: the server may not call the client yet
	running
	shutDown
)

// settings are the options of docs/protocol.md.
type settings struct {
	Bundled             []string `json:"bundled"`
	DynamicRegistration bool     `json:"dynamicRegistration"`
}

// client says what the client can do.
type client struct {
	encoding highlight.Encoding
	dynamic  bool // it wants each glob registered
	pulls    bool // it asks for diagnostics
	progress bool
	outlines bool            // it takes nested symbols
	maxFolds int             // 0 if it has no limit
	refresh  map[string]bool // by method
}

func (s *session) initialize(raw []byte) (any, error) {
	params, err := decode[protocol.InitializeParams](raw)
	if err != nil {
		return nil, err
	}
	options := &settings{}
	if params.InitializationOptions.Kind() == '{' { // Lua writes an empty table as []
		if options, err = decode[settings](params.InitializationOptions); err != nil {
			return nil, err
		}
	}
	s.update(func() {
		s.phase = greeted
		s.client = describe(params.Capabilities)
		s.client.dynamic, s.bundled = options.DynamicRegistration, options.Bundled
		s.addFolders(firstFolders(params))
	})
	s.tasks.spawn(s.watcher.run)
	if params.ProcessID != nil {
		s.tasks.spawn(func() { s.followParent(int(*params.ProcessID)) })
	}
	return object{
		"capabilities": s.client.capabilities(),
		"serverInfo":   object{"name": "gzl", "version": s.opts.Version},
	}, nil
}

func (s *session) initialized(*struct{}) error {
	s.phase = running
	s.announceLanguages()
	return nil
}

func (s *session) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) error {
	if params.Settings.Kind() != '{' {
		return nil
	}
	all, err := decode[struct {
		Gzl settings `json:"gzl"`
	}](params.Settings)
	if err == nil && all.Gzl.Bundled != nil {
		s.bundled = all.Gzl.Bundled
		s.announceLanguages()
	}
	return err
}

// orZero follows a pointer to something that the client may have left out.
func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

func describe(caps protocol.ClientCapabilities) client {
	text, workspace := orZero(caps.TextDocument), orZero(caps.Workspace)
	c := client{
		encoding: highlight.UTF16,
		pulls:    text.Diagnostic != nil,
		progress: orZero(orZero(caps.Window).WorkDoneProgress),
		outlines: orZero(orZero(text.DocumentSymbol).HierarchicalDocumentSymbolSupport),
		maxFolds: int(orZero(orZero(text.FoldingRange).RangeLimit)),
		refresh: map[string]bool{
			protocol.MethodWorkspaceSemanticTokensRefresh: orZero(orZero(workspace.SemanticTokens).RefreshSupport),
			protocol.MethodWorkspaceDiagnosticRefresh:     orZero(orZero(workspace.Diagnostics).RefreshSupport),
			protocol.MethodWorkspaceInlayHintRefresh:      orZero(orZero(workspace.InlayHint).RefreshSupport),
		},
	}
	if slices.Contains(orZero(caps.General).PositionEncodings, protocol.PositionEncodingKindUTF8) {
		c.encoding = highlight.UTF8
	}
	return c
}

// parentInterval is how often the client's process is looked for.
const parentInterval = time.Second

// followParent ends the session when the client's process ends, in case another
// process keeps the pipe open. One that is absent from the start is in another container.
func (s *session) followParent(pid int) {
	if pid <= 0 || !alive(pid) {
		return
	}
	for sleep(s.ctx, parentInterval) {
		if !alive(pid) {
			s.end(fmt.Errorf("the client's process %d has ended", pid))
		}
	}
}

func alive(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
