// Package server is the language server, and the only code that knows LSP.
//
// One loop reads messages. Notifications change the workspace there and then, so
// edits apply in order. A request takes its document and a snapshot of the workspace
// on the loop, and is answered off it. docs/server.md says how to add a feature.
package server

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.uber.org/zap"

	"gzl/internal/tasks"
	"gzl/internal/workspace"
)

// Options configure a server.
type Options struct {
	Version string
	UserDir string      // the folder of the user's own grammars, or ""
	Log     *zap.Logger // nil logs nothing

	// Only tests set these.
	hooks    workspace.Hooks
	features []feature
}

// ErrNoShutdown says that the client left without the request shutdown, for
// which LSP prescribes the exit code 1.
var ErrNoShutdown = errors.New("the client left without asking the server to shut down")

// grace is how long the end of a session waits for answers that are nearly ready,
// and then for cancelled work. Editors kill a server that takes two seconds.
const grace = 750 * time.Millisecond

// A session is one connection: what the client can do, and what it has been told.
type session struct {
	opts     Options
	log      *zap.Logger
	ctx      context.Context // ends with the session
	end      context.CancelCauseFunc
	stream   *stream
	conn     jsonrpc2.Conn
	tasks    *tasks.Group
	features []feature

	// initialize sets these once.
	client    client
	workspace *workspace.Workspace

	phase    atomic.Int32
	ready    chan struct{} // closed once the client may be written to
	settings atomic.Pointer[settings]
	folders  []string // only the loop uses them

	requests  sync.Map       // from the id of a request in flight to its context.CancelFunc
	answering sync.WaitGroup // requests off the loop
	serial    atomic.Int64   // the last number given to a result or a progress report

	announced   announced
	statusURIs  sync.Map // from a grammar's real path to its uri.URI, as last announced
	published   sync.Map // from a grammar file's real path to the []uri.URI at which it has diagnostics
	sentColours sentColours
}

// Serve speaks LSP until the client exits or ctx ends. It returns nil after an
// orderly shutdown. It closes in, and writes nothing but messages to out.
func Serve(ctx context.Context, in io.ReadCloser, out io.Writer, opts Options) error {
	s := &session{opts: opts, log: cmp.Or(opts.Log, zap.NewNop()), ready: make(chan struct{})}
	s.features = append(allFeatures(), opts.features...)
	s.ctx, s.end = context.WithCancelCause(ctx)
	s.tasks = tasks.NewGroup(s.ctx, s.log)
	s.stream = newStream(in, out, s.endOfInput)
	s.conn = jsonrpc2.NewConn(s.stream, jsonrpc2.WithCodec(codec{}))
	s.conn.Go(context.WithoutCancel(ctx), s.dispatch) // cancelled requests are still answered

	select {
	case <-s.ctx.Done():
	case <-s.conn.Done():
		s.end(s.conn.Err())
	}
	_ = in.Close() // only to wake the reader
	if !within(grace, s.tasks.Stop) {
		s.log.Warn("work was still running at the end of the session")
	}

	within(grace/4, func() { <-s.conn.Done() }) // closing does not wake a read of standard input

	err := context.Cause(s.ctx)
	if !errors.Is(err, io.EOF) {
		return err
	}
	if s.phase.Load() != shutDown {
		return ErrNoShutdown
	}
	return nil
}

// endOfInput runs on the loop before the connection learns that input has ended,
// because from then on it refuses to write answers.
func (s *session) endOfInput(err error) {
	within(grace, s.answering.Wait)
	s.end(err)
	within(grace/4, s.answering.Wait)
}

// within runs wait and reports whether it returned in time.
func within(limit time.Duration, wait func()) bool {
	done := make(chan struct{})
	go func() {
		defer close(done)
		wait()
	}()
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}
