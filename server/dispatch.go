package server

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

// A handler answers a request from a snapshot. It runs off the loop.
type handler func(ctx context.Context, snap *snapshot, params []byte) (any, error)

// handlers holds each method's handler for each kind of document. The init
// function of a feature's file fills it, through handle.
var handlers = map[string]map[kind]handler{}

// handle registers the answer to a request about some kinds of document. A method
// that is in providers is then declared to the client; other kinds are answered null.
func handle[P, R any](method string, answer func(context.Context, *snapshot, *P) (R, error), kinds ...kind) {
	if handlers[method] == nil {
		handlers[method] = map[kind]handler{}
	}
	for _, k := range kinds {
		handlers[method][k] = func(ctx context.Context, snap *snapshot, raw []byte) (any, error) {
			params, err := decode[P](raw)
			if err != nil {
				return nil, err
			}
			result, err := answer(ctx, snap, params)
			if v := reflect.ValueOf(result); v.Kind() == reflect.Pointer && v.IsNil() {
				return nil, err
			}
			return result, err
		}
	}
}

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
		if err := guard(s.log, func() error { return s.notified(req.Method(), req.Params()) }); err != nil {
			s.warn(req.Method() + ": " + err.Error())
		}
		return nil, nil
	}
	err = guard(s.log, func() error {
		result, err = s.requested(ctx, req)
		return err
	})
	if _, coded := errors.AsType[*jsonrpc2.Error](err); err == nil || coded {
		return result, err
	}
	if errors.Is(err, context.Canceled) {
		return nil, protocol.ErrRequestCancelled
	}
	s.log.Error("request failed", zap.String("method", req.Method()), zap.Error(err))
	return nil, jsonrpc2.NewError(jsonrpc2.InternalError, err.Error())
}

func (s *session) notified(method string, raw []byte) error {
	if method == protocol.MethodExit {
		s.stream.stop()
		return nil
	}
	if method == protocol.MethodCancelRequest {
		return apply(s, raw, s.cancel)
	}
	if p := locked(s, func() phase { return s.phase }); p == starting || p == shutDown {
		return nil
	}
	switch method {
	case protocol.MethodInitialized:
		return apply(s, raw, s.initialized)
	case protocol.MethodTextDocumentDidOpen:
		return apply(s, raw, s.didOpen)
	case protocol.MethodTextDocumentDidChange:
		return apply(s, raw, s.didChange)
	case protocol.MethodTextDocumentDidSave:
		return apply(s, raw, s.didSave)
	case protocol.MethodTextDocumentDidClose:
		return apply(s, raw, s.didClose)
	case protocol.MethodWorkspaceDidChangeWatchedFiles:
		return apply(s, raw, s.didChangeWatchedFiles)
	case protocol.MethodWorkspaceDidChangeWorkspaceFolders:
		return apply(s, raw, s.didChangeWorkspaceFolders)
	case protocol.MethodWorkspaceDidChangeConfiguration:
		return apply(s, raw, s.didChangeConfiguration)
	}
	return nil
}

// apply decodes a notification and makes its change under the lock.
func apply[P any](s *session, raw []byte, change func(*P) error) error {
	params, err := decode[P](raw)
	if err == nil {
		s.update(func() { err = change(params) })
	}
	return err
}

func (s *session) requested(ctx context.Context, req *jsonrpc2.Request) (any, error) {
	switch p := locked(s, func() phase { return s.phase }); {
	case p == starting && req.Method() == protocol.MethodInitialize:
		return s.initialize(req.Params())
	case p == starting:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the first request must be initialize")
	case p == shutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down")
	case req.Method() == protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	case req.Method() == protocol.MethodShutdown:
		s.update(func() { s.phase = shutDown })
		return nil, nil
	}
	byKind, ok := handlers[req.Method()]
	if !ok {
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "unknown method %.100q", req.Method())
	}
	snap, err := s.snapshotFor(req.Params(), byKind[noDocument] == nil)
	if err != nil || byKind[snap.kind] == nil {
		return nil, err
	}
	work, done := s.detach(ctx, req.ID())
	defer done()
	return byKind[snap.kind](work, snap, req.Params())
}

// detach lets the loop go on. It returns a context that $/cancelRequest ends.
func (s *session) detach(ctx context.Context, id jsonrpc2.ID) (work context.Context, done func()) {
	work, cancel := context.WithCancel(s.ctx)
	s.mu.Lock()
	s.requests[id] = cancel
	s.mu.Unlock()
	s.answering.Add(1)
	jsonrpc2.Async(ctx)
	context.AfterFunc(ctx, s.answering.Done) // the connection ends ctx once the answer is written
	return work, func() {
		cancel()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.requests, id)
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
	if cancel := s.requests[id]; cancel != nil {
		cancel()
	}
	return nil
}
