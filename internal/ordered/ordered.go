// Package ordered runs jobs on all cores while their output appears as if they ran one by one.
package ordered

import (
	"bytes"
	"io"
	"runtime"
	"sync/atomic"
)

const (
	// maxHeld bounds the output kept for jobs whose turn has not come. It is
	// several times the HTML of a 1 MB file, so that files of usual sizes never wait.
	maxHeld = 32 << 20
	// maxAhead bounds the finished jobs that wait behind a slow one.
	maxAhead = 1024
)

// A Job writes the output of the item with an index.
type Job func(index int, stdout, stderr io.Writer)

// Run calls job for each index below n. After a write fails it starts no more
// jobs, every later write fails too, and Run returns that error.
func Run(n int, stdout, stderr io.Writer, job Job) error {
	var all shared
	running := make(chan struct{}, runtime.GOMAXPROCS(0))
	started := make(chan struct{}, maxAhead)
	turn := make(chan struct{})
	close(turn)
	for index := 0; index < n && all.err() == nil; index++ {
		started <- struct{}{}
		running <- struct{}{}
		q, next := &queue{shared: &all, turn: turn}, make(chan struct{})
		go func() {
			job(index, stream{q, stdout}, stream{q, stderr})
			<-running
			q.flush()
			close(next)
			<-started
		}()
		turn = next
	}
	<-turn
	return all.err()
}

type shared struct {
	held   atomic.Int64
	failed atomic.Pointer[error]
}

func (s *shared) err() error {
	if err := s.failed.Load(); err != nil {
		return *err
	}
	return nil
}

func (s *shared) write(to io.Writer, data []byte) {
	if s.err() != nil {
		return
	}
	if _, err := to.Write(data); err != nil {
		s.failed.Store(&err)
	}
}

// A queue holds one job's output until its turn.
type queue struct {
	*shared
	turn   <-chan struct{} // closed when all earlier jobs have written everything
	chunks []chunk
}

type chunk struct {
	to   io.Writer
	data []byte
}

// hold keeps data for later, unless it is the job's turn or too much is held.
func (q *queue) hold(to io.Writer, data []byte) bool {
	select {
	case <-q.turn:
		return false
	default:
	}
	if size := int64(len(data)); q.held.Add(size) > maxHeld {
		q.held.Add(-size)
		return false
	}
	q.chunks = append(q.chunks, chunk{to, bytes.Clone(data)})
	return true
}

// flush waits for the job's turn and writes what it holds.
func (q *queue) flush() {
	<-q.turn
	for _, c := range q.chunks {
		q.write(c.to, c.data)
		q.held.Add(-int64(len(c.data)))
	}
	q.chunks = nil
}

type stream struct {
	queue *queue
	to    io.Writer
}

func (s stream) Write(data []byte) (int, error) {
	if !s.queue.hold(s.to, data) {
		s.queue.flush()
		s.queue.write(s.to, data)
	}
	if err := s.queue.err(); err != nil {
		return 0, err
	}
	return len(data), nil
}
