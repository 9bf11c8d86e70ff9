package server

import (
	"context"
	"strconv"
	"time"

	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

const (
	// callTimeout keeps a client that ignores one of our requests from holding up the next.
	callTimeout = 2 * time.Second

	// progressDelay keeps quick work from flickering in the status bar.
	progressDelay = 400 * time.Millisecond
)

// notify sends a notification. Like call it must run off the loop and outside
// the lock, because it blocks while the client is not reading.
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
	var p phase
	err := s.await(s.ctx, func() bool { p = s.phase; return p >= running })
	return err == nil && p == running
}

func (s *session) logFailure(method string, err error) {
	if err != nil && s.ctx.Err() == nil {
		s.log.Warn("the client did not take a message", zap.String("method", method), zap.Error(err))
	}
}

// warn tells the client's log of something that has no request to be the answer to.
func (s *session) warn(message string) {
	s.log.Warn(message)
	s.tasks.spawn(func() {
		s.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: protocol.MessageTypeWarning, Message: message})
	})
}

// refresh asks the client to request something again.
func (s *session) refresh(method string) {
	if s.client.refresh[method] {
		s.tasks.schedule(method, 0, func() { s.call(method, nil) })
	}
}

// progress shows a title in the editor until end is called, if that takes a while.
func (s *session) progress(title string) (end func()) {
	if !s.client.progress {
		return func() {}
	}
	ctx, end := context.WithCancel(s.ctx)
	s.tasks.spawn(func() {
		if !sleep(ctx, progressDelay) {
			return
		}
		token := "gzl-" + locked(s, s.nextSerial)
		if !s.call(protocol.MethodWindowWorkDoneProgressCreate, object{"token": token}) {
			return
		}
		s.notify(protocol.MethodProgress, object{"token": token, "value": object{"kind": "begin", "title": title}})
		<-ctx.Done()
		s.notify(protocol.MethodProgress, object{"token": token, "value": object{"kind": "end"}})
	})
	return end
}

func (s *session) nextSerial() string {
	s.serial++
	return strconv.Itoa(s.serial)
}
