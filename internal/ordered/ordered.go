// Package ordered runs jobs on all cores while their output appears as if they ran one by one.
package ordered

import (
	"io"
	"runtime"
	"sync"

	"gzl/internal/spare"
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
	r := &run{jobs: n, finished: map[int]*queue{}}
	r.moved.L = &r.mu
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for q := r.start(); q != nil; q = r.start() {
				job(q.index, stream{q, stdout}, stream{q, stderr})
				r.finish(q)
			}
		})
	}
	workers.Wait()
	return r.err
}

type run struct {
	mu            sync.Mutex
	moved         sync.Cond // signals a change of turn
	jobs, started int
	turn          int            // the job that may write; all before it have written everything
	finished      map[int]*queue // jobs after that one
	held          int
	err           error
}

// A queue holds one job's output until its turn.
type queue struct {
	*run
	index  int
	chunks []chunk
}

type chunk struct {
	to   io.Writer
	data []byte
}

var buffers spare.Pool[byte]

// start returns the queue of the next job, or nil.
func (r *run) start() *queue {
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.started-r.turn >= maxAhead {
		r.moved.Wait()
	}
	if r.started == r.jobs || r.err != nil {
		return nil
	}
	r.started++
	return &queue{run: r, index: r.started - 1}
}

// finish ends a job. If it has the turn, it also writes for the finished jobs that follow.
func (r *run) finish(q *queue) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if q.index != r.turn {
		r.finished[q.index] = q
		return
	}
	for ; q != nil; q = r.finished[r.turn] {
		q.flush()
		delete(r.finished, r.turn)
		r.turn++
	}
	r.moved.Broadcast()
}

// write needs the lock and the turn. It lets go of the lock meanwhile.
func (r *run) write(to io.Writer, data []byte) {
	if r.err == nil {
		r.mu.Unlock()
		_, err := to.Write(data)
		r.mu.Lock()
		r.err = err
	}
}

func (q *queue) flush() {
	for _, c := range q.chunks {
		q.write(c.to, c.data)
		q.held -= cap(c.data)
		buffers.Put(&c.data)
	}
	q.chunks = nil
}

type stream struct {
	*queue
	to io.Writer
}

func (s stream) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.index != s.turn && s.held+len(data) <= maxHeld {
		kept := append(buffers.Get(), data...)
		s.chunks, s.held = append(s.chunks, chunk{s.to, kept}), s.held+cap(kept)
	} else {
		for s.index != s.turn {
			s.moved.Wait()
		}
		s.flush()
		s.write(s.to, data)
	}
	if s.err != nil {
		return 0, s.err
	}
	return len(data), nil
}
