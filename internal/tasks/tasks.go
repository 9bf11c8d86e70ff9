// Package tasks runs the background work of the language server.
package tasks

import (
	"context"
	"fmt"
	"sync"
	"time"

	"go.uber.org/zap"
)

// A Group is background work that ends with a context. A panic in it is logged, and ends nothing else.
type Group struct {
	ctx     context.Context
	log     *zap.Logger
	running sync.WaitGroup

	mu      sync.Mutex
	stopped bool
	next    map[string]func() // by key; nil while that key's work runs and no more is asked for
}

// NewGroup returns a group with no work yet.
func NewGroup(ctx context.Context, log *zap.Logger) *Group {
	return &Group{ctx: ctx, log: log, next: map[string]func(){}}
}

// Spawn runs work in a goroutine.
func (g *Group) Spawn(work func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.stopped {
		g.running.Go(func() { g.Run(work) })
	}
}

// Schedule runs work after a delay. Work under one key never overlaps, and of
// all that is asked for meanwhile only the last runs. So it should look at the
// session as it is by then, and what it sends to the client stays in order.
func (g *Group) Schedule(key string, delay time.Duration, work func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	_, active := g.next[key]
	g.next[key] = work
	if active || g.stopped {
		return
	}
	g.running.Go(func() {
		for Sleep(g.ctx, delay) {
			g.Run(g.take(key))
			if g.retire(key) {
				return
			}
		}
	})
}

func (g *Group) take(key string) func() {
	g.mu.Lock()
	defer g.mu.Unlock()
	work := g.next[key]
	g.next[key] = nil
	return work
}

func (g *Group) retire(key string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	idle := g.next[key] == nil
	if idle {
		delete(g.next, key)
	}
	return idle
}

// Run runs work on the caller's goroutine.
func (g *Group) Run(work func()) {
	_ = g.Guard(func() error { // Guard has logged it
		work()
		return nil
	})
}

// Stop waits for the work, whose context must have ended.
func (g *Group) Stop() {
	g.mu.Lock()
	g.stopped = true
	g.mu.Unlock()
	g.running.Wait()
}

// Guard turns a panic into an error, so that one fault does not end the session.
func (g *Group) Guard(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("internal error in gzl: %v", value)
			g.log.Error("recovered from a panic", zap.Error(err), zap.Stack("stack"))
		}
	}()
	return work()
}

// Sleep reports whether the time passed before ctx ended.
func Sleep(ctx context.Context, d time.Duration) bool {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

// WaitFor waits until done is closed, or returns the error of ctx.
func WaitFor(ctx context.Context, done <-chan struct{}) error {
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// IsClosed reports whether done is closed, without waiting.
func IsClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}
