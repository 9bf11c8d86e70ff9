// Package server is the language server, and the only code that knows LSP.
//
// One loop reads messages. Notifications change the session there and then, so
// edits apply in order. A request takes a snapshot on the loop and is answered
// off it. One mutex guards the session, and is never held while compiling,
// parsing or writing to the client. docs/server.md says how to add a feature.
package server

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"gzl/internal/registry"
)

// Options configure a server.
type Options struct {
	Version string
	UserDir string      // a [registry.FSPath] of the user's own grammars, or ""
	Log     *zap.Logger // nil logs nothing

	// These let a test run out of watches, and make a grammar slow.
	addWatch    watchFunc
	beforeCheck func(ctx context.Context, path string)
}

// ErrNoShutdown says that the client left without the request shutdown, for
// which LSP prescribes the exit code 1.
var ErrNoShutdown = errors.New("the client left without asking the server to shut down")

// grace is how long the end of a session waits for answers that are nearly ready,
// and then for cancelled work. Editors kill a server that takes two seconds.
const grace = 750 * time.Millisecond

// A session is the state of one connection.
type session struct {
	opts    Options
	log     *zap.Logger
	ctx     context.Context // ends with the session
	end     context.CancelCauseFunc
	stream  *stream
	conn    jsonrpc2.Conn
	tasks   *tasks
	watcher *watcher
	client  client // set once, by initialize

	announced announced
	answering sync.WaitGroup // requests off the loop
	slots     slots

	mu       sync.Mutex
	wake     chan struct{} // closed and replaced whenever something that await may wait for changes
	phase    phase
	requests map[jsonrpc2.ID]context.CancelFunc
	bundled  []string // the languages that the user turned on
	folders  []folder
	scans    struct{ wanted, done int }

	documents map[uri.URI]*document // by canonical URI
	buffers   map[string]*document  // the open grammars, by real path
	units     map[string]*unit      // by real path
	languages registry.Set
	builtin   map[string]*language // the bundled languages in use

	published map[string][]uri.URI // where a grammar file has diagnostics, by real path
	refreshes int                  // how often the client was told to drop its tokens
	serial    int                  // the last number given to a result or a progress report
}

// Serve speaks LSP until the client exits or ctx ends. It returns nil after an
// orderly shutdown. It closes in, and writes nothing but messages to out.
func Serve(ctx context.Context, in io.ReadCloser, out io.Writer, opts Options) error {
	s := newSession(ctx, opts)
	s.stream = newStream(in, out, s.endOfInput)
	s.conn = jsonrpc2.NewConn(s.stream, jsonrpc2.WithCodec(codec{}))
	s.conn.Go(context.WithoutCancel(ctx), s.dispatch) // cancelled requests are still answered

	select {
	case <-s.ctx.Done():
	case <-s.conn.Done():
		s.end(s.conn.Err())
	}
	_ = in.Close() // only to wake the reader
	if !within(grace, s.tasks.stop) {
		s.log.Warn("work was still running at the end of the session")
	}

	within(grace/4, func() { <-s.conn.Done() }) // closing does not wake a read of standard input

	err := context.Cause(s.ctx)
	if !errors.Is(err, io.EOF) {
		return err
	}
	if locked(s, func() phase { return s.phase }) != shutDown {
		return ErrNoShutdown
	}
	return nil
}

func newSession(ctx context.Context, opts Options) *session {
	s := &session{
		opts:      opts,
		log:       opts.Log,
		slots:     newSlots(),
		wake:      make(chan struct{}),
		requests:  map[jsonrpc2.ID]context.CancelFunc{},
		documents: map[uri.URI]*document{},
		buffers:   map[string]*document{},
		units:     map[string]*unit{},
		languages: registry.BundledSet(),
		published: map[string][]uri.URI{},
		builtin:   map[string]*language{},
	}
	if s.log == nil {
		s.log = zap.NewNop()
	}
	s.ctx, s.end = context.WithCancelCause(ctx)
	s.tasks = newTasks(s.ctx, s.log)
	s.watcher = newWatcher(s)
	return s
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
	go func() { defer close(done); wait() }()
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}

// locked returns what read returns under the session's lock.
func locked[T any](s *session, read func() T) T {
	s.mu.Lock()
	defer s.mu.Unlock()
	return read()
}

// update runs change under the session's lock, and wakes whoever awaits a change.
func (s *session) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	close(s.wake)
	s.wake = make(chan struct{})
}

// await calls ready under the session's lock after each update, until it holds.
func (s *session) await(ctx context.Context, ready func() bool) error {
	for {
		wake := locked(s, func() chan struct{} {
			if ready() {
				return nil
			}
			return s.wake
		})
		if wake == nil {
			return nil
		}
		if err := waitFor(ctx, wake); err != nil {
			return err
		}
	}
}
