package server

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"gzl/internal/workspace"
)

// decode reads params. Absent ones are the zero value.
func decode[P any](raw []byte) (*P, error) {
	params := new(P)
	if len(raw) == 0 {
		return params, nil
	}
	if err := protocol.Unmarshal(raw, params); err != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "invalid params: %v", err)
	}
	return params, nil
}

// failed is the error for a sound request that cannot be met. Clients show its message.
func failed(format string, args ...any) error {
	return jsonrpc2.Errorf(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), format, args...)
}

// dispatch runs on the loop.
func (s *session) dispatch(ctx context.Context, req *jsonrpc2.Request) (result any, err error) {
	if entry := s.log.Check(zap.DebugLevel, strings.Clone(req.Method())); entry != nil {
		defer func(began time.Time) { entry.Write(zap.Duration("took", time.Since(began)), zap.Error(err)) }(time.Now())
	}
	if !req.IsCall() {
		// An error returned for a notification would end the connection.
		if err := s.tasks.Guard(func() error { return s.notified(req.Method(), req.Params()) }); err != nil {
			s.Warn(req.Method() + ": " + err.Error())
		}
		return nil, nil
	}
	err = s.tasks.Guard(func() error {
		result, err = s.requested(ctx, req)
		return err
	})
	_, coded := errors.AsType[*jsonrpc2.Error](err)
	switch {
	case err == nil || coded:
		return result, err
	case errors.Is(err, context.Canceled):
		return nil, protocol.ErrRequestCancelled
	case errors.Is(err, workspace.ErrSuperseded):
		return nil, protocol.ErrContentModified // the client asks again
	}
	s.log.Error("request failed", zap.String("method", req.Method()), zap.Error(err))
	return nil, jsonrpc2.NewError(jsonrpc2.InternalError, err.Error())
}

func (s *session) notified(method string, raw []byte) error {
	phase := s.phase.Load()
	switch {
	case method == protocol.MethodExit:
		s.stream.stop()
		return nil
	case method == protocol.MethodCancelRequest:
		return apply(raw, s.cancel)
	case phase == starting || phase == shutDown:
		return nil
	}
	switch method {
	case protocol.MethodInitialized:
		return apply(raw, s.initialized)
	case protocol.MethodTextDocumentDidOpen:
		return apply(raw, s.didOpen)
	case protocol.MethodTextDocumentDidChange:
		return apply(raw, s.didChange)
	case protocol.MethodTextDocumentDidSave:
		return apply(raw, s.didSave)
	case protocol.MethodTextDocumentDidClose:
		return apply(raw, s.didClose)
	case protocol.MethodWorkspaceDidChangeWatchedFiles:
		return apply(raw, s.didChangeWatchedFiles)
	case protocol.MethodWorkspaceDidChangeWorkspaceFolders:
		return apply(raw, s.didChangeWorkspaceFolders)
	case protocol.MethodWorkspaceDidChangeConfiguration:
		return apply(raw, s.didChangeConfiguration)
	}
	return nil
}

// apply decodes a notification and makes its change.
func apply[P any](raw []byte, change func(*P) error) error {
	params, err := decode[P](raw)
	if err != nil {
		return err
	}
	return change(params)
}

func (s *session) requested(ctx context.Context, req *jsonrpc2.Request) (any, error) {
	phase, method := s.phase.Load(), req.Method()
	switch {
	case phase == starting && method == protocol.MethodInitialize:
		return s.initialize(req.Params())
	case phase == starting:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the first request must be initialize")
	case phase == shutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down")
	case method == protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	case method == protocol.MethodShutdown:
		s.phase.Store(shutDown)
		return nil, nil
	}
	i := slices.IndexFunc(s.features, func(f feature) bool { return f.method == method })
	if i < 0 {
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "unknown method %.100q", method)
	}
	answer := s.features[i].workspace
	var doc workspace.Document
	if answer == nil {
		var err error
		if doc, err = s.requestedDocument(req.Params()); err != nil {
			return nil, err
		}
		answer = s.features[i].handlerFor(doc.Kind())
	}
	if answer == nil {
		return nil, nil
	}
	r := s.newRequest(doc)
	work, done := s.detach(ctx, req.ID())
	defer done()
	return answer(work, r, req.Params())
}

// requestedDocument returns the document that params name. A grammar of the workspace need not be open.
func (s *session) requestedDocument(raw []byte) (workspace.Document, error) {
	params, err := decode[documentParams](raw)
	if err != nil {
		return workspace.Document{}, err
	}
	doc, notOpen := s.find(params.TextDocument.URI)
	if notOpen == nil {
		return doc, nil
	}
	if id, err := identify(params.TextDocument.URI, ""); err == nil {
		if doc, ok := s.workspace.ClosedGrammar(id); ok {
			return doc, nil
		}
	}
	return doc, notOpen
}

// detach lets the loop go on. It returns a context that $/cancelRequest ends.
func (s *session) detach(ctx context.Context, id jsonrpc2.ID) (work context.Context, done func()) {
	work, cancel := context.WithCancel(s.ctx)
	s.requests.Store(id, cancel)
	s.answering.Add(1)
	jsonrpc2.Async(ctx)
	context.AfterFunc(ctx, s.answering.Done) // the connection ends ctx once the answer is written
	return work, func() {
		cancel()
		s.requests.Delete(id)
	}
}

func (s *session) cancel(params *protocol.CancelParams) error {
	var id jsonrpc2.ID
	switch value := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(value))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(value))
	}
	if cancel, ok := s.requests.Load(id); ok {
		cancel.(context.CancelFunc)()
	}
	return nil
}
