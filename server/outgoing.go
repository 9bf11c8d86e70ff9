package server

import (
	"context"
	"strconv"
	"time"

	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"gzl/internal/tasks"
)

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
