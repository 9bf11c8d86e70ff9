package server

import (
	"context"
	"fmt"
	"sync"
	"time"

	"go.uber.org/zap"
)

// tasks runs a session's background work.
type tasks struct {
	ctx     context.Context
	log     *zap.Logger
	running sync.WaitGroup

	mu      sync.Mutex
	stopped bool
	next    map[string]func() // by key; nil while that key's work runs and no more is asked for
}

func newTasks(ctx context.Context, log *zap.Logger) *tasks {
	return &tasks{ctx: ctx, log: log, next: map[string]func(){}}
}

// spawn runs work in a goroutine.
func (t *tasks) spawn(work func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.stopped {
		t.running.Go(func() { t.run(work) })
	}
}

// schedule runs work after a delay. Work under one key never overlaps, and of
// all that is asked for meanwhile only the last runs. So it should look at the
// session as it is by then, and what it sends to the client stays in order.
func (t *tasks) schedule(key string, delay time.Duration, work func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, active := t.next[key]
	t.next[key] = work
	if active || t.stopped {
		return
	}
	t.running.Go(func() {
		for sleep(t.ctx, delay) {
			t.run(t.take(key))
			if t.retire(key) {
				return
			}
		}
	})
}

func (t *tasks) take(key string) func() {
	t.mu.Lock()
	defer t.mu.Unlock()
	work := t.next[key]
	t.next[key] = nil
	return work
}

func (t *tasks) retire(key string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	idle := t.next[key] == nil
	if idle {
		delete(t.next, key)
	}
	return idle
}

func (t *tasks) run(work func()) {
	_ = guard(t.log, func() error { work(); return nil }) // guard has logged it
}

// stop waits for the work, whose context must have ended.
func (t *tasks) stop() {
	t.mu.Lock()
	t.stopped = true
	t.mu.Unlock()
	t.running.Wait()
}

// guard turns a panic into an error, so that one fault does not end the session.
func guard(log *zap.Logger, work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("internal error in gzl: %v", value)
			log.Error("recovered from a panic", zap.Error(err), zap.Stack("stack"))
		}
	}()
	return work()
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

func waitFor(ctx context.Context, done <-chan struct{}) error {
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}
