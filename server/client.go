package server

import (
	"context"
	"slices"
	"strconv"
	"time"

	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"gzl/highlight"
	"gzl/internal/markdown"
	"gzl/internal/tasks"
)

// client says what the client can do, and what it has asked for.
type client struct {
	encoding       highlight.Encoding
	loneCR         bool     // it ends a line at a lone CR, as LSP says
	dynamic        bool     // it wants the globs registered
	notifications  []string // those of gzl's own that it wants
	pulls          bool     // it asks for diagnostics, and can be told when to ask again
	watches        bool     // it can be asked to watch files
	progress       bool
	outlines       bool // it takes nested symbols
	plainHovers    bool
	literalActions bool
	preparesRename bool
	versionedEdits bool
	maxFolds       int             // 0 if it has no limit
	refresh        map[string]bool // by method
}

// orZero follows a pointer to something that the client may have left out.
func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

func describeClient(caps protocol.ClientCapabilities, options settings) client {
	text, workspace := orZero(caps.TextDocument), orZero(caps.Workspace)
	refreshesDiagnostics := orZero(orZero(workspace.Diagnostics).RefreshSupport)
	formats := orZero(text.Hover).ContentFormat
	c := client{
		encoding:      highlight.UTF16,
		loneCR:        !options.loneCRIsText,
		dynamic:       options.dynamicRegistration,
		notifications: options.notifications,
		// VS Code drops what it pulled when a tab closes, though the document stays open.
		pulls:          text.Diagnostic != nil && refreshesDiagnostics && !options.dynamicRegistration,
		watches:        orZero(orZero(workspace.DidChangeWatchedFiles).DynamicRegistration),
		progress:       orZero(orZero(caps.Window).WorkDoneProgress),
		outlines:       orZero(orZero(text.DocumentSymbol).HierarchicalDocumentSymbolSupport),
		plainHovers:    len(formats) > 0 && formats[0] != protocol.MarkupKindMarkdown,
		literalActions: orZero(text.CodeAction).CodeActionLiteralSupport.CodeActionKind.ValueSet != nil,
		preparesRename: orZero(orZero(text.Rename).PrepareSupport),
		versionedEdits: orZero(orZero(workspace.WorkspaceEdit).DocumentChanges),
		maxFolds:       int(orZero(orZero(text.FoldingRange).RangeLimit)),
		refresh: map[string]bool{
			protocol.MethodWorkspaceSemanticTokensRefresh: orZero(orZero(workspace.SemanticTokens).RefreshSupport),
			protocol.MethodWorkspaceDiagnosticRefresh:     refreshesDiagnostics,
			protocol.MethodWorkspaceInlayHintRefresh:      orZero(orZero(workspace.InlayHint).RefreshSupport),
		},
	}
	if slices.Contains(orZero(caps.General).PositionEncodings, protocol.PositionEncodingKindUTF8) {
		c.encoding = highlight.UTF8
	}
	return c
}

func (c client) encodingName() protocol.PositionEncodingKind {
	if c.encoding == highlight.UTF8 {
		return protocol.PositionEncodingKindUTF8
	}
	return protocol.PositionEncodingKindUTF16
}

// hover returns Markdown as a hover in the format that the client prefers.
func (c client) hover(text string, at protocol.Range) *protocol.Hover {
	content := &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}
	if c.plainHovers {
		content = &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: markdown.Strip(text)}
	}
	return &protocol.Hover{Contents: content, Range: &at}
}

const (
	// callTimeout keeps a client that ignores one of our requests from holding up the next.
	callTimeout = 2 * time.Second

	// progressDelay keeps quick work from flickering in the status bar.
	progressDelay = 400 * time.Millisecond
)

// notify sends a notification. Like call it must run off the loop, because it blocks while the client is not reading.
func (s *session) notify(method string, params any) {
	if s.mayWrite() {
		s.logFailure(method, s.conn.Notify(s.ctx, method, params))
	}
}

// call sends a request and reports whether the client agreed.
func (s *session) call(method string, params any) bool {
	if !s.mayWrite() {
		return false
	}
	ctx, cancel := context.WithTimeout(s.ctx, callTimeout)
	defer cancel()
	_, err := s.conn.Call(ctx, method, params, nil)
	s.logFailure(method, err)
	return err == nil
}

// mayWrite waits until the client is ready, and reports whether it is still there.
func (s *session) mayWrite() bool {
	return tasks.WaitFor(s.ctx, s.ready) == nil && s.phase.Load() == running
}

func (s *session) logFailure(method string, err error) {
	if err != nil && s.ctx.Err() == nil {
		s.log.Warn("the client did not take a message", zap.String("method", method), zap.Error(err))
	}
}

// Warn tells the client's log of something that has no request to be the answer to.
func (s *session) Warn(message string) { s.sendWarning(protocol.MethodWindowLogMessage, message) }

// alert shows the user a mistake in their settings.
func (s *session) alert(message string) {
	s.sendWarning(protocol.MethodWindowShowMessage, "gzl: "+message)
}

func (s *session) sendWarning(method, message string) {
	s.log.Warn(message)
	s.tasks.Spawn(func() { s.notify(method, object{"type": protocol.MessageTypeWarning, "message": message}) })
}

// refresh asks the client to request something again.
func (s *session) refresh(method string) {
	if s.client.refresh[method] {
		s.tasks.Schedule(method, 0, func() { s.call(method, nil) })
	}
}

// Progress shows a title in the editor until end is called, if that takes a while.
func (s *session) Progress(title string) (end func()) {
	if !s.client.progress {
		return func() {}
	}
	ctx, end := context.WithCancel(s.ctx)
	s.tasks.Spawn(func() {
		if !tasks.Sleep(ctx, progressDelay) {
			return
		}
		token := "gzl-" + s.nextSerial()
		if !s.call(protocol.MethodWindowWorkDoneProgressCreate, object{"token": token}) {
			return
		}
		s.notify(protocol.MethodProgress, object{"token": token, "value": object{"kind": "begin", "title": title}})
		<-ctx.Done()
		s.notify(protocol.MethodProgress, object{"token": token, "value": object{"kind": "end"}})
	})
	return end
}

func (s *session) nextSerial() string { return strconv.FormatInt(s.serial.Add(1), 10) }
