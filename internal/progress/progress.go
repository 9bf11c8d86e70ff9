// Package progress shows a line of status on a terminal while a long run lasts.
package progress

import (
	"fmt"
	"io"
	"sync"
	"time"
)

const (
	delay    = 500 * time.Millisecond // a shorter run shows nothing
	interval = 100 * time.Millisecond
	erase    = "\r\x1b[K"
	// maxWidth fits a narrow terminal: a line that wraps cannot be erased.
	maxWidth = 60
)

// A Line is the last line of a terminal. A nil Line shows nothing.
type Line struct {
	terminal io.Writer

	mu      sync.Mutex
	drawn   bool
	midLine bool // other output has left a line unfinished
}

// NewLine returns the status line of a terminal.
func NewLine(terminal io.Writer) *Line { return &Line{terminal: terminal} }

// Show keeps the line up to date with status until stop is called, which erases it.
func (l *Line) Show(status func() string) (stop func()) {
	if l == nil {
		return func() {}
	}
	done := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for wait := delay; ; wait = interval {
			select {
			case <-time.After(wait):
				l.draw(status())
			case <-done:
				l.draw("")
				return
			}
		}
	})
	return func() {
		close(done)
		running.Wait()
	}
}

func (l *Line) draw(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.replace(text)
}

func (l *Line) replace(text string) {
	if !l.midLine && (l.drawn || text != "") {
		_, _ = fmt.Fprintf(l.terminal, "%s%.*s", erase, maxWidth, text) // status is not worth failing for
		l.drawn = text != ""
	}
}

// Share wraps another writer to the same terminal, so that its text never mixes with the status.
func (l *Line) Share(to io.Writer) io.Writer { return shared{l, to} }

type shared struct {
	line *Line
	to   io.Writer
}

func (s shared) Write(data []byte) (int, error) {
	s.line.mu.Lock()
	defer s.line.mu.Unlock()
	s.line.replace("")
	if len(data) > 0 {
		s.line.midLine = data[len(data)-1] != '\n'
	}
	return s.to.Write(data)
}
